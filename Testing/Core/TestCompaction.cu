#include <winnow/primitives/Copy.h>
#include <winnow/primitives/Flags.h>

#include "PrimitiveHarness.h"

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

std::vector<Word> WordsFor(Id size, const std::vector<Id>& places)
{
  std::vector<Word> words(WordCount(size), 0);
  for (const Id place : places)
  {
    words[place / 64] |= Word{ 1 } << (place % 64);
  }
  return words;
}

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

PRIMITIVE_TEST(RankedFlags, CompactWithForEachFlagged)
{
  for (const Id size : Sizes())
  {
    for (const IsBelow keep : Shares)
    {
      const auto places = PlacesWhere(RandomInts(size, 100), keep);
      const RankedFlags flags(context, Buffer<Word>(context, WordsFor(size, places)));
      ASSERT_EQ(flags.Count(), static_cast<Id>(places.size()));
      // Adding, not storing, shows an item that is visited twice.
      const Buffer<Id> output(context, std::vector<Id>(places.size(), -1));
      Id* const slots = output.begin();
      const RankPortal kept = flags.Reader();
      ForEachFlagged(context, kept.Flags, [=] WINNOW_HD(Id item)
        { AtomicAdd(slots + kept.Rank(item), kept.Has(item) ? item + 1 : -1); });
      EXPECT_TRUE(Holds(context, output, places)) << size;
    }
  }
}

}
WINNOW_NAMESPACE_END
