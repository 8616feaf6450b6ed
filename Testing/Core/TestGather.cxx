// Carrying arrays, lists and a lattice's points through each kind of GatherMap.
#include <winnow/LatticePoints.h>

#include "BruteForce.h"
#include "Layouts.h"

#include <cstring>

namespace winnow::test
{
namespace
{

struct KnownMap
{
  const char* Name;
  GatherMap Map;
  Ids Sources;
};

KnownMap FlaggedShare(Context& context, Id count, int percent)
{
  Random random(count + percent);
  Ids sources;
  for (Id item = 0; item < count; ++item)
  {
    if (random.Below(100) < percent)
    {
      sources.push_back(item);
    }
  }
  const Array flags = Upload(context, ToHostArray(WordsFor(count, sources)));
  return { "flags", Compact(context, flags, count), sources };
}

/// Those without Ids. Of the flags, 98 in 100 leave some words full and some not.
std::vector<KnownMap> MapsInOrder(Context& context, Id count)
{
  return { { "identity", GatherMap::Identity(count), Tabulate(count, [](Id id) { return id; }) },
    FlaggedShare(context, count, 0), FlaggedShare(context, count, 30),
    FlaggedShare(context, count, 98), FlaggedShare(context, count, 100) };
}

std::vector<KnownMap> MapsOfEachKind(Context& context, Id count)
{
  std::vector<KnownMap> maps = MapsInOrder(context, count);
  const auto addIds = [&](const char* name, const auto& ids)
  {
    maps.push_back({ name, GatherMap::Of(Upload(context, ToHostArray(ids)), count),
      { ids.begin(), ids.end() } });
  };
  // As many ids as sources, which must not pass for the identity.
  addIds("32-bit ids", RandomInts(count, static_cast<int>(count)));
  const std::vector<int> more = RandomInts(count + count / 2, static_cast<int>(count));
  addIds("64-bit ids", Ids(more.begin(), more.end()));
  addIds("no ids", Ids());
  return maps;
}

/// Random bits make NaNs of every kind, so the results are compared as bytes.
template <typename T>
void ExpectGathersBitForBit(Context& context, Id count, int components)
{
  SCOPED_TRACE(std::to_string(count) + " tuples of " + std::to_string(components));
  Random random(count);
  const auto values = Tabulate(count * components,
    [&](Id)
    {
      const Word bits = random.Bits();
      T value;
      std::memcpy(&value, &bits, sizeof(T));
      return value;
    });
  const std::vector<Array> layouts = InEachLayout(values, components);
  for (const KnownMap& known : MapsOfEachKind(context, count))
  {
    const std::vector<T> expected = Picked(values, known.Sources, components);
    for (const Array& array : layouts)
    {
      SCOPED_TRACE(known.Name + (" in layout " + std::to_string(&array - layouts.data())));
      const Array gathered = Download(context, Gather(context, Upload(context, array), known.Map));
      ASSERT_TRUE(gathered.IsPacked() && gathered.Type == array.Type);
      ASSERT_EQ(gathered.Components, components);
      ASSERT_EQ(gathered.Tuples, static_cast<Id>(known.Sources.size()));
      EXPECT_TRUE(
        expected.empty() || std::memcmp(gathered.First, expected.data(), gathered.Bytes()) == 0);
    }
  }
}

TEST_ON(RunsOn::Both, Gather, CopiesTuplesOfEachWidthAndLayout)
{
  for (const Id count : { 0, 1, 65, 1000 })
  {
    ExpectGathersBitForBit<std::uint8_t>(context, count, 1);
    ExpectGathersBitForBit<std::int16_t>(context, count, 3);
    ExpectGathersBitForBit<float>(context, count, 3);
    ExpectGathersBitForBit<Word>(context, count, 2);
    ExpectGathersBitForBit<double>(context, count, 17);
  }
  ExpectGathersBitForBit<float>(context, Large, 1);
}

TEST_ON(RunsOn::Both, Gather, PassesOnAnAbsentArrayAndRefusesAShortOne)
{
  EXPECT_FALSE(Gather(context, Array{}, GatherMap::Identity(3)));
  const Array two = Upload(context, ToHostArray(Indices(2)));
  EXPECT_THROW(Gather(context, two, GatherMap::Identity(3)), InvalidInput);
}

Ids NewIdsByLoop(const KnownMap& known)
{
  Ids newIds(known.Map.SourceCount, -1);
  Id next = 0;
  for (const Id source : known.Sources)
  {
    newIds[source] = next++;
  }
  return newIds;
}

TEST_ON(RunsOn::Both, Gather, MapsGiveTheirIdsBothWays)
{
  for (const Id count : { 0, 1, 64, 9001 })
  {
    for (const KnownMap& known : MapsOfEachKind(context, count))
    {
      SCOPED_TRACE(known.Name + (" of " + std::to_string(count)));
      EXPECT_TRUE(Same(SourcesIn(Download(context, known.Map)), known.Sources));
      EXPECT_TRUE(
        Same(ValuesIn<Id>(DownloadIds(context, SourceIds(context, known.Map))), known.Sources));
      if (!known.Map.Ids)
      {
        EXPECT_TRUE(Same(
          ValuesIn<Id>(DownloadIds(context, NewIds(context, known.Map))), NewIdsByLoop(known)));
      }
    }
  }
}

TEST_ON(RunsOn::Both, Gather, ListsArePickedAndRenumbered)
{
  constexpr Id limit = 700;
  for (const KnownMap& ids :
    { MapsInOrder(context, limit).front(), FlaggedShare(context, limit, 30) })
  {
    for (const Id count : { 0, 1, 65, 5001 })
    {
      for (const bool oneSize : { false, true })
      {
        Random random(count);
        const auto mappedId = [&](Id) { return ids.Sources[random.Below(ids.Map.Count)]; };
        const Lists lists =
          Tabulate(count, [&](Id) { return Tabulate(oneSize ? 4 : random.Below(6), mappedId); });
        const IdLists input = Upload(context, ToIdLists(lists, limit), { 0, count });
        for (const KnownMap& known : MapsOfEachKind(context, count))
        {
          SCOPED_TRACE(known.Name + (" of " + std::to_string(count)));
          const IdLists gathered =
            Download(context, GatherLists(context, input, known.Map, ids.Map));
          EXPECT_EQ(gathered.Limit, ids.Map.Count);
          EXPECT_TRUE(
            Same(ListsIn(gathered), Renumbered(Picked(lists, known.Sources), NewIdsByLoop(ids))));
        }
      }
    }
  }
}

TEST_ON(RunsOn::Both, Gather, ListsWithoutIdsGiveOffsetsAlone)
{
  IdLists lists = Upload(context, ToIdLists({ { 0 }, {}, { 1, 2, 0 }, { 2, 1 } }, 3), { 0, 4 });
  lists.Ids = {};
  const GatherMap map = GatherMap::Of(Upload(context, ToHostArray(Ids{ 3, 1, 2 })), 4);
  const IdLists gathered = GatherLists(context, lists, map, GatherMap::Identity(3));
  EXPECT_FALSE(gathered.Ids);
  EXPECT_EQ(ValuesIn<Id>(DownloadIds(context, gathered.Offsets)), (Ids{ 0, 2, 2, 5 }));
}

/// Coordinates are quarters and the turn is whole, so both types hold the positions exactly.
void ExpectLatticePoints(Context& context, const std::array<Id, 3>& shape, bool turned)
{
  SCOPED_TRACE(testing::PrintToString(shape) + (turned ? ", turned" : ""));
  Random random(shape[0]);
  LatticePoints lattice;
  std::array<std::vector<double>, 3> axes;
  for (int axis = 0; axis < 3; ++axis)
  {
    axes[axis] = Tabulate(shape[axis], [&](Id) { return (random.Below(4000) - 2000) / 4.0; });
    lattice.Axes[axis] = ToHostArray(axes[axis]);
  }
  if (turned)
  {
    lattice.Turn = { { 1, 2, 3, 4, -5, 6, 7, 8, 9, -10, 11, 12 } };
  }
  std::vector<double> all;
  for (const double z : axes[2])
  {
    for (const double y : axes[1])
    {
      for (const double x : axes[0])
      {
        all.push_back(turned ? x + 2 * y + 3 * z + 4 : x);
        all.push_back(turned ? -5 * x + 6 * y + 7 * z + 8 : y);
        all.push_back(turned ? 9 * x - 10 * y + 11 * z + 12 : z);
      }
    }
  }
  for (const KnownMap& known : MapsInOrder(context, shape[0] * shape[1] * shape[2]))
  {
    SCOPED_TRACE(known.Name);
    const GatherMap map = Download(context, known.Map);
    const std::vector<double> expected = Picked(all, known.Sources, 3);
    EXPECT_TRUE(
      Same(ValuesIn<double>(GatherOnHost(lattice.As(ValueType::Float64), map)), expected));
    EXPECT_TRUE(Same(ValuesIn<float>(GatherOnHost(lattice.As(ValueType::Float32), map)), expected));
  }
}

TEST_ON(RunsOn::Both, Gather, LatticePointsMatchBruteForce)
{
  const std::array<Id, 3> shapes[] = { { 1, 1, 1 }, { 130, 1, 1 }, { 1, 1, 70 }, { 1, 9, 8 },
    { 64, 3, 2 }, { 3, 50, 7 } };
  for (const auto& shape : shapes)
  {
    ExpectLatticePoints(context, shape, false);
    ExpectLatticePoints(context, shape, true);
  }
  // Several tasks, and more than the 8 MiB from which the output is written past the cache.
  ExpectLatticePoints(context, { 73, 71, 70 }, true);
}

}
}
