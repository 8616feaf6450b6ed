#include <winnow/primitives/Compact.h>
#include <winnow/primitives/Copy.h>
#include <winnow/primitives/Expand.h>
#include <winnow/primitives/Flags.h>
#include <winnow/primitives/UniqueByKey.h>

#include "ArrayHarness.h"
#include "PrimitiveHarness.h"

#include <algorithm>
#include <iterator>

WINNOW_NAMESPACE_BEGIN
namespace
{

using namespace primitive_test;

struct IsBelow
{
  int Limit;
  WINNOW_HD bool operator()(int value) const { return value < this->Limit; }
};

struct SameFirst
{
  WINNOW_HD bool operator()(const Pair& a, const Pair& b) const { return a.first == b.first; }
};

/// Of values below 100, these keep none, few, half and all.
constexpr IsBelow Shares[] = { { 0 }, { 2 }, { 50 }, { 100 } };

std::vector<Id> PlacesWhere(const std::vector<int>& values, IsBelow keep)
{
  std::vector<Id> places;
  for (std::size_t place = 0; place < values.size(); ++place)
  {
    if (keep(values[place]))
    {
      places.push_back(static_cast<Id>(place));
    }
  }
  return places;
}

PRIMITIVE_TEST(CopyIf, KeepsOrderAndLeavesTheRestAlone)
{
  for (const Id size : Sizes())
  {
    const auto values = RandomInts(size, 100);
    const Buffer<int> input(context, values);
    for (const IsBelow keep : Shares)
    {
      std::vector<int> expected(size + 1, -1);
      const Buffer<int> output(context, expected);
      const auto end = std::copy_if(values.begin(), values.end(), expected.begin(), keep);
      EXPECT_EQ(CopyIf(context, input, output, keep), end - expected.begin());
      EXPECT_TRUE(Holds(context, output, expected));
    }
  }
}

PRIMITIVE_TEST(CopyIf, ShortOutputThrows)
{
  EXPECT_THROW(
    CopyIf(context, Buffer<int>(context, 3), Buffer<int>(context, 2), IsBelow{ 1 }), InvalidInput);
}

PRIMITIVE_TEST(CopyFlagged, GivesIndicesByPredicate)
{
  for (const Id size : Sizes())
  {
    const auto values = RandomInts(size, 100);
    const Buffer<int> stencil(context, values);
    for (const IsBelow keep : Shares)
    {
      Buffer<Id> output(context, size);
      output.Truncate(CopyFlagged(context, Counting(size), stencil, output, keep));
      EXPECT_TRUE(Holds(context, output, PlacesWhere(values, keep)));
    }
  }
}

PRIMITIVE_TEST(CopyFlagged, GivesVecValuesWhereTheStencilIsNotZero)
{
  using Point = Vec<float, 3>;
  for (const Id size : Sizes())
  {
    const auto flags = RandomInts(size, 3);
    const auto points =
      Tabulate(size, [](Id index) { return Point{ { static_cast<float>(index), 1, -2 } }; });
    std::vector<Point> expected;
    std::copy_if(points.begin(), points.end(), std::back_inserter(expected),
      [&](const Point& point) { return flags[static_cast<Id>(point[0])] != 0; });
    Buffer<Point> output(context, size);
    output.Truncate(
      CopyFlagged(context, Buffer<Point>(context, points), Buffer<int>(context, flags), output));
    EXPECT_TRUE(Holds(context, output, expected));
  }
}

PRIMITIVE_TEST(CopyFlagged, MismatchedSizesThrow)
{
  const Buffer<int> stencil(context, 3);
  const Buffer<Id> output(context, 2);
  EXPECT_THROW(CopyFlagged(context, Counting(2), stencil, output, IsBelow{ 1 }), InvalidInput);
  EXPECT_THROW(CopyFlagged(context, Counting(3), stencil, output, IsBelow{ 1 }), InvalidInput);
}

PRIMITIVE_TEST(Unique, MatchesStd)
{
  for (const Id size : Sizes())
  {
    for (const int longest : { 1, 5, 50000 })
    {
      auto expected = RandomRuns(size, longest);
      Buffer<int> values(context, expected);
      expected.erase(std::unique(expected.begin(), expected.end()), expected.end());
      values.Truncate(Unique(context, values));
      EXPECT_TRUE(Holds(context, values, expected)) << size;
    }
  }
}

PRIMITIVE_TEST(Unique, KeepsTheFirstPairThatAPredicateCallsEqual)
{
  for (const Id size : Sizes())
  {
    const auto runs = RandomRuns(size, 40);
    auto expected =
      Tabulate(size, [&](Id index) { return Pair{ runs[index], static_cast<int>(index) }; });
    Buffer<Pair> values(context, expected);
    expected.erase(std::unique(expected.begin(), expected.end(), SameFirst{}), expected.end());
    values.Truncate(Unique(context, values, SameFirst{}));
    EXPECT_TRUE(Holds(context, values, expected)) << size;
  }
}

PRIMITIVE_TEST(CopyIfAndUnique, RepeatsAllocateNothing)
{
  const Buffer<int> input(context, RandomInts(Large, 100));
  const Buffer<int> output(context, RandomInts(Large, 100));
  ExpectRepeatsAllocateNothing(context,
    [&]
    {
      CopyIf(context, input, output, IsBelow{ 50 });
      Unique(context, output);
    });
}

struct ValueIsBelow
{
  ReadPortal<int> Values;
  IsBelow Keep;
  WINNOW_HD bool operator()(Id index) const { return this->Keep(this->Values.Get(index)); }
};

PRIMITIVE_TEST(FlagIf, SetsOneBitAnItemAndClearsTheTail)
{
  for (const Id size : Sizes())
  {
    const auto values = RandomInts(size, 100);
    const Buffer<int> input(context, values);
    for (const IsBelow keep : Shares)
    {
      Buffer<Word> flags(context, std::vector<Word>(WordCount(size), ~Word{ 0 }));
      FlagIf(context, size, ValueIsBelow{ input.Reader(), keep }, flags.Writer());
      EXPECT_TRUE(Holds(context, flags, WordsFor(size, PlacesWhere(values, keep)))) << size;
    }
  }
}

PRIMITIVE_TEST(FlagIf, MismatchedSizesThrow)
{
  Buffer<Word> flags(context, 1);
  EXPECT_THROW(FlagIf(context, 65, ValueIsBelow{}, flags.Writer()), InvalidInput);
}

PRIMITIVE_TEST(SetFlag, LosesNoBitToANeighbour)
{
  const auto targets = RandomInts(Large, Large);
  const Buffer<int> targetBuffer(context, targets);
  Buffer<Word> flags(context, std::vector<Word>(WordCount(Large), 0));
  const auto from = targetBuffer.Reader();
  const auto to = flags.Writer();
  Schedule(context, Large, [=] WINNOW_HD(Id index) { SetFlag(to, from.Get(index)); });
  EXPECT_TRUE(Holds(context, flags, WordsFor(Large, { targets.begin(), targets.end() })));
}

PRIMITIVE_TEST(Compact, RanksWhatForEachFlaggedVisits)
{
  for (const Id size : Sizes())
  {
    for (const IsBelow keep : Shares)
    {
      const auto places = PlacesWhere(RandomInts(size, 100), keep);
      const Buffer<Word> flags(context, WordsFor(size, places));
      const GatherMap map = Compact(context, ArrayOf(context, flags), size);
      ASSERT_EQ(map.Count, static_cast<Id>(places.size()));
      // Adding, not storing, shows an item that is visited twice.
      const Buffer<Id> output(context, std::vector<Id>(places.size(), -1));
      Id* const slots = output.begin();
      const MapPortal kept(context, map);
      ForEachFlagged(context, flags.Reader(), [=] WINNOW_HD(Id item)
        { AtomicAdd(slots + kept.NewId(item), kept.Has(item) ? item + 1 : -1); });
      EXPECT_TRUE(Holds(context, output, places)) << size;
    }
  }
}

PRIMITIVE_TEST(Compact, MismatchedSizesThrow)
{
  const Buffer<Word> flags(context, 1);
  EXPECT_THROW(Compact(context, ArrayOf(context, flags), 65), InvalidInput);
  const GatherMap map = GatherMap::Identity(3);
  EXPECT_THROW(CopyMapped(context, Counting(2), map, Buffer<Id>(context, 3)), InvalidInput);
  EXPECT_THROW(CopyMapped(context, Counting(3), map, Buffer<Id>(context, 2)), InvalidInput);
}

void ExpectVisitsAndCopies(Context& context, const GatherMap& map, const Ids& sources)
{
  ASSERT_EQ(map.Count, static_cast<Id>(sources.size()));
  const Buffer<Id> visited(context, Ids(sources.size(), -1));
  Id* const slots = visited.begin();
  ForEachMapped(context, map, [=] WINNOW_HD(Id from, Id to) { AtomicAdd(slots + to, from + 1); });
  EXPECT_TRUE(Holds(context, visited, sources));

  const auto values = RandomInts(map.SourceCount, 1 << 30, 2);
  const Buffer<int> copied(context, map.Count);
  CopyMapped(context, Buffer<int>(context, values), map, copied);
  EXPECT_TRUE(Holds(context, copied, Picked(values, sources)));
}

PRIMITIVE_TEST(CompactIf, MapsTheItemsThatPass)
{
  for (const Id size : Sizes())
  {
    SCOPED_TRACE(size);
    const auto values = RandomInts(size, 100);
    const Buffer<int> input(context, values);
    for (const IsBelow keep : Shares)
    {
      const GatherMap map = CompactIf(context, size, ValueIsBelow{ input.Reader(), keep });
      EXPECT_EQ(map.SourceCount, size);
      ExpectVisitsAndCopies(context, map, PlacesWhere(values, keep));
    }
  }
}

PRIMITIVE_TEST(ForEachMapped, FollowsIdsAndTheIdentity)
{
  for (const Id size : Sizes())
  {
    SCOPED_TRACE(size);
    const auto all = Indices(size);
    ExpectVisitsAndCopies(context, GatherMap::Identity(size), { all.begin(), all.end() });

    const auto narrow = RandomInts(size, 1000);
    const Ids wide(narrow.begin(), narrow.end());
    ExpectVisitsAndCopies(
      context, GatherMap::Of(ArrayOf(context, Buffer<int>(context, narrow)), 1000), wide);
    ExpectVisitsAndCopies(
      context, GatherMap::Of(ArrayOf(context, Buffer<Id>(context, wide)), 1000), wide);
  }
}

/// Each item repeats its own id as often as its value says.
Buffer<Id> Repeated(Context& context, ReadPortal<int> times)
{
  const Expansion copies =
    Expand(context, times.size(), [=] WINNOW_HD(Id item) { return Id{ times.Get(item) }; });
  Buffer<Id> output(context, copies.Total);
  const auto ids = output.Writer();
  copies.Fill(context,
    [=] WINNOW_HD(Id item, Id, Span own)
    {
      for (Id place = own.Begin; place < own.End; ++place)
      {
        ids.Set(place, item);
      }
    });
  context.Synchronize();
  return output;
}

PRIMITIVE_TEST(Expand, GivesEachItemItsOutputsInOrder)
{
  for (const Id size : Sizes())
  {
    SCOPED_TRACE(size);
    const auto times = RandomInts(size, 4);
    Ids expected;
    for (Id item = 0; item < size; ++item)
    {
      expected.insert(expected.end(), times[item], item);
    }
    const Buffer<int> input(context, times);
    EXPECT_TRUE(Holds(context, Repeated(context, input.Reader()), expected));
  }
}

Buffer<Id> LengthsAtHeads(Context& context, ReadPortal<int> keys)
{
  Buffer<Id> output(context, Ids(keys.size(), 0));
  const auto lengths = output.Writer();
  ForEachRun(context, keys, [=] WINNOW_HD(Span run) { lengths.Set(run.Begin, run.Size()); });
  return output;
}

PRIMITIVE_TEST(UniqueByKey, FindsTheHeadsAndEndsOfShortAndLongRuns)
{
  for (const Id size : Sizes())
  {
    for (const int distinct : { 3, 50000 })
    {
      SCOPED_TRACE(size);
      auto keys = RandomInts(size, distinct);
      std::sort(keys.begin(), keys.end());
      Ids heads;
      Ids headOfEach;
      Ids lengths(size, 0);
      for (Id place = 0; place < size; ++place)
      {
        if (place == 0 || keys[place] != keys[place - 1])
        {
          heads.push_back(place);
        }
        headOfEach.push_back(heads.back());
        ++lengths[heads.back()];
      }

      const Buffer<int> sorted(context, keys);
      ExpectVisitsAndCopies(context, UniqueByKey(context, sorted.Reader()), heads);
      EXPECT_TRUE(Holds(context, LengthsAtHeads(context, sorted.Reader()), lengths));
      const Buffer<Id> ids(context, Tabulate(size, [](Id id) { return id; }));
      Buffer<Id> firsts(context, size);
      UniqueByKey(context, sorted.Reader(), ids.Reader(), firsts.Writer());
      EXPECT_TRUE(Holds(context, firsts, headOfEach));
    }
  }
}

PRIMITIVE_TEST(MapPortal, RefusesAMapOfIds)
{
  const GatherMap map = GatherMap::Of(ArrayOf(context, Buffer<Id>(context, Ids{ 1, 0 })), 2);
  EXPECT_THROW(MapPortal(context, map), InvalidInput);
}

}
WINNOW_NAMESPACE_END
