#include <winnow/primitives/Predicates.h>
#include <winnow/primitives/Reduce.h>
#include <winnow/primitives/Scan.h>

#include "PrimitiveHarness.h"

#include <numeric>

WINNOW_NAMESPACE_BEGIN
namespace
{

using namespace primitive_test;

/// The map x -> [0] * x + [1]. An odd factor loses nothing, so any change of order shows.
using Affine = Vec<std::uint32_t, 2>;
constexpr Affine FirstMap{ { 3, 5 } };

struct Compose
{
  WINNOW_HD Affine operator()(const Affine& first, const Affine& then) const
  {
    return { { first[0] * then[0], first[1] * then[0] + then[1] } };
  }
};

std::vector<Affine> RandomMaps(Id count)
{
  Random random(count);
  const auto next = [&] { return static_cast<std::uint32_t>(random.Bits()); };
  return Tabulate(count, [&](Id) { return Affine{ { next() | 1, next() } }; });
}

/// Sums of these overflow 32 bits.
std::vector<int> BigInts(Id count)
{
  return RandomInts(count, 1 << 30);
}

template <bool Inclusive, typename In, typename T, typename Operator>
void ExpectScan(Context& context, const std::vector<In>& values, T initial, Operator combine)
{
  // std::partial_sum, unlike the standard scans, promises to go from left to right.
  std::vector<T> prefixes{ initial };
  prefixes.insert(prefixes.end(), values.begin(), values.end());
  std::partial_sum(prefixes.begin(), prefixes.end(), prefixes.begin(), combine);
  const std::vector<T> expected(prefixes.begin() + Inclusive, prefixes.end() - !Inclusive);

  const Buffer<In> input(context, values);
  const auto scanInto = [&](const Buffer<T>& output, const char* how)
  {
    T total = initial;
    if constexpr (Inclusive)
    {
      total = ScanInclusive(context, input, output, initial, combine);
    }
    else
    {
      total = ScanExclusive(context, input, output, initial, combine);
    }
    EXPECT_TRUE(total == prefixes.back()) << values.size() << how;
    EXPECT_TRUE(Holds(context, output, expected)) << how;
  };
  scanInto(Buffer<T>(context, input.size()), " apart");
  if constexpr (std::is_same_v<In, T>)
  {
    scanInto(input, " in place");
  }
}

PRIMITIVE_TEST(ScanInclusive, SumsIntoAWiderType)
{
  for (const Id size : Sizes())
  {
    ExpectScan<true>(context, BigInts(size), Id{ -7 }, Plus{});
  }
}

PRIMITIVE_TEST(ScanExclusive, SumsIntoAWiderType)
{
  for (const Id size : Sizes())
  {
    ExpectScan<false>(context, BigInts(size), Id{ -7 }, Plus{});
  }
}

PRIMITIVE_TEST(ScanInclusive, NonCommutativeOnVecApartAndInPlace)
{
  for (const Id size : Sizes())
  {
    ExpectScan<true>(context, RandomMaps(size), FirstMap, Compose{});
  }
}

PRIMITIVE_TEST(ScanExclusive, NonCommutativeOnVecApartAndInPlace)
{
  for (const Id size : Sizes())
  {
    ExpectScan<false>(context, RandomMaps(size), FirstMap, Compose{});
  }
}

PRIMITIVE_TEST(ScanInclusive, RunningMaximumOfPairs)
{
  for (const Id size : Sizes())
  {
    ExpectScan<true>(context, RandomPairs(size), Pair{ 500, 0 }, Maximum{});
  }
}

PRIMITIVE_TEST(Scan, DefaultsToASumFromZeroInTheOutputsType)
{
  const Buffer<int> input(context, std::vector<int>(4, 1 << 30));
  const Buffer<Id> output(context, 4);
  EXPECT_EQ(ScanInclusive(context, input, output), Id{ 1 } << 32);
  EXPECT_EQ(ScanExclusive(context, input, output), Id{ 1 } << 32);
}

PRIMITIVE_TEST(Scan, MismatchedSizesThrow)
{
  const Buffer<int> input(context, 3);
  EXPECT_THROW(ScanInclusive(context, input, Buffer<Id>(context, 2)), InvalidInput);
  EXPECT_THROW(ScanExclusive(context, input, Buffer<Id>(context, 4)), InvalidInput);
}

template <typename In, typename T, typename Operator>
void ExpectReduce(Context& context, const std::vector<In>& values, T initial, Operator combine)
{
  const T total = Reduce(context, Buffer<In>(context, values), initial, combine);
  EXPECT_TRUE(total == std::accumulate(values.begin(), values.end(), initial, combine))
    << values.size();
}

PRIMITIVE_TEST(Reduce, SumsIntoAWiderType)
{
  for (const Id size : Sizes())
  {
    ExpectReduce(context, BigInts(size), Id{ -7 }, Plus{});
  }
}

PRIMITIVE_TEST(Reduce, NonCommutativeOnVec)
{
  for (const Id size : Sizes())
  {
    ExpectReduce(context, RandomMaps(size), FirstMap, Compose{});
  }
}

PRIMITIVE_TEST(Reduce, MinimumOfPairs)
{
  for (const Id size : Sizes())
  {
    ExpectReduce(context, RandomPairs(size), Pair{ 500, 0 }, Minimum{});
  }
}

template <typename T>
struct Runs
{
  template <typename Operator>
  Runs(const std::vector<int>& keys, const std::vector<T>& values, Operator combine)
  {
    for (auto first = keys.begin(); first != keys.end();)
    {
      const auto last = std::find_if(first, keys.end(), [&](int key) { return key != *first; });
      const auto value = values.begin() + (first - keys.begin());
      this->Keys.push_back(*first);
      this->Totals.push_back(std::accumulate(value + 1, value + (last - first), *value, combine));
      first = last;
    }
  }

  Id Count() const { return static_cast<Id>(this->Keys.size()); }

  std::vector<int> Keys;
  std::vector<T> Totals;
};

/// From runs of one item to runs that span many blocks.
constexpr int LongestRuns[] = { 1, 6, 3000, 100000 };

PRIMITIVE_TEST(ReduceByKey, NonCommutativeOnVec)
{
  for (const Id size : Sizes())
  {
    const auto maps = RandomMaps(size);
    const Buffer<Affine> values(context, maps);
    for (const int longest : LongestRuns)
    {
      const auto keys = RandomRuns(size, longest);
      const Runs<Affine> expected(keys, maps, Compose{});
      const Buffer<int> outKeys(context, expected.Count());
      const Buffer<Affine> totals(context, expected.Count());
      EXPECT_EQ(
        ReduceByKey(context, Buffer<int>(context, keys), values, outKeys, totals, Compose{}),
        expected.Count());
      EXPECT_TRUE(Holds(context, outKeys, expected.Keys)) << size << " " << longest;
      EXPECT_TRUE(Holds(context, totals, expected.Totals)) << size << " " << longest;
    }
  }
}

PRIMITIVE_TEST(ReduceByKey, MismatchedSizesAndTooLittleRoomThrow)
{
  const Buffer<int> keys(context, std::vector<int>{ 1, 1, 2, 3 });
  const auto reduce = [&](Id values, Id outKeys, Id outValues)
  {
    return ReduceByKey(context, keys, Buffer<Affine>(context, RandomMaps(values)),
      Buffer<int>(context, outKeys), Buffer<Affine>(context, outValues), Compose{});
  };
  EXPECT_EQ(reduce(4, 4, 4), 3);
  EXPECT_THROW(reduce(3, 4, 4), InvalidInput);
  EXPECT_THROW(reduce(4, 4, 3), InvalidInput);
  EXPECT_THROW(reduce(4, 2, 2), InvalidInput);
}

PRIMITIVE_TEST(RunLengthEncode, GivesValuesAndLengths)
{
  for (const Id size : Sizes())
  {
    for (const int longest : LongestRuns)
    {
      const auto input = RandomRuns(size, longest);
      const Runs<Id> expected(input, std::vector<Id>(size, 1), std::plus<>{});
      Buffer<int> values(context, size);
      Buffer<Id> lengths(context, size);
      const Id count = RunLengthEncode(context, Buffer<int>(context, input), values, lengths);
      values.Truncate(count);
      lengths.Truncate(count);
      EXPECT_TRUE(Holds(context, values, expected.Keys)) << size << " " << longest;
      EXPECT_TRUE(Holds(context, lengths, expected.Totals)) << size << " " << longest;
    }
  }
}

PRIMITIVE_TEST(ScanAndReduce, RepeatsAllocateNothing)
{
  const Buffer<int> input(context, RandomRuns(Large, 6));
  const Buffer<int> values(context, Large);
  const Buffer<Id> output(context, Large);
  ExpectRepeatsAllocateNothing(context,
    [&]
    {
      ScanInclusive(context, input, output);
      ScanExclusive(context, input, output);
      Reduce(context, input, Id{ 0 });
      RunLengthEncode(context, input, values, output);
    });
}

/// Where one odd item is put: nowhere (-1), first, in the middle and last.
std::vector<Id> OddPlaces(Id size)
{
  return size == 0 ? std::vector<Id>{ -1 } : std::vector<Id>{ -1, 0, size / 2, size - 1 };
}

struct IsZero
{
  WINNOW_HD bool operator()(int value) const { return value == 0; }
};

PRIMITIVE_TEST(AnyAndAll, FindOneOddItem)
{
  for (const Id size : Sizes())
  {
    for (const Id odd : OddPlaces(size))
    {
      const auto values = Tabulate(size, [&](Id index) { return index == odd ? -4 : 0; });
      const Buffer<int> input(context, values);
      EXPECT_EQ(Any(context, input), std::any_of(values.begin(), values.end(), NonZero{})) << size;
      EXPECT_EQ(All(context, input, IsZero{}), std::all_of(values.begin(), values.end(), IsZero{}))
        << size;
    }
  }
}

PRIMITIVE_TEST(IsSorted, FindsOneItemOutOfOrder)
{
  for (const Id size : Sizes())
  {
    for (const Id odd : OddPlaces(size))
    {
      const auto values = Tabulate(size,
        [&](Id index) { return static_cast<int>(index != odd ? index / 3 : (odd == 0 ? 9 : -9)); });
      EXPECT_EQ(IsSorted(context, Buffer<int>(context, values)),
        std::is_sorted(values.begin(), values.end()))
        << size << " " << odd;
    }
  }
}

PRIMITIVE_TEST(IsSegmentSorted, AllowsAStepBackOnlyAtAHead)
{
  for (const Id size : Sizes())
  {
    const Buffer<int> values(
      context, Tabulate(size, [](Id index) { return -static_cast<int>(index % 32 / 2); }));
    auto heads = Tabulate(size, [](Id index) { return index % 32 == 0 ? 2 : 0; });
    EXPECT_TRUE(IsSegmentSorted(context, values, Buffer<int>(context, heads), Greater{})) << size;
    if (size > 32)
    {
      heads[(size - 1) / 32 * 32] = 0;
      EXPECT_FALSE(IsSegmentSorted(context, values, Buffer<int>(context, heads), Greater{}))
        << size;
    }
    EXPECT_THROW(
      IsSegmentSorted(context, values, Buffer<int>(context, size + 1), Greater{}), InvalidInput);
  }
}

}
WINNOW_NAMESPACE_END
