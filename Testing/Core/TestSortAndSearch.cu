#include <winnow/primitives/Search.h>
#include <winnow/primitives/Sort.h>

#include "PrimitiveHarness.h"

#include <cmath>

WINNOW_NAMESPACE_BEGIN
namespace
{

using namespace primitive_test;

struct ByFirst
{
  WINNOW_HD bool operator()(const Pair& a, const Pair& b) const { return a.first < b.first; }
};

template <typename Key, typename Compare = Less>
void ExpectSort(Context& context, std::vector<Key> keys, Compare less = {})
{
  const Buffer<Key> buffer(context, keys);
  Sort(context, buffer, less);
  std::stable_sort(keys.begin(), keys.end(), less);
  EXPECT_TRUE(Holds(context, buffer, keys));
}

/// The values are the keys' first places, so they show whether equal keys kept their order.
template <typename Key, typename Order, typename Compare>
void ExpectSortByKey(Context& context, const std::vector<Key>& keys, Order order, Compare less)
{
  const Buffer<Key> keyBuffer(context, keys);
  auto places = Indices(keyBuffer.size());
  const Buffer<int> values(context, places);
  SortByKey(context, keyBuffer, values, order);
  std::stable_sort(
    places.begin(), places.end(), [&](int a, int b) { return less(keys[a], keys[b]); });
  EXPECT_TRUE(Holds(context, values, places));
  EXPECT_TRUE(Holds(
    context, keyBuffer, Tabulate(keyBuffer.size(), [&](Id rank) { return keys[places[rank]]; })));
}

template <typename Key>
std::vector<Key> RandomBits(Id count)
{
  Random random(count);
  return Tabulate(count, [&](Id) { return static_cast<Key>(random.Bits()); });
}

/// Both signs at every scale, with many zeros and infinities.
template <typename Real>
std::vector<Real> RandomReals(Id count)
{
  using Limits = std::numeric_limits<Real>;
  const Real special[] = { 0, Limits::denorm_min(), Limits::max(), Limits::infinity() };
  Random random(count);
  return Tabulate(count,
    [&](Id)
    {
      const int exponent = random.Below(200) - 100;
      const Real size = random.Below(4) == 0
        ? special[random.Below(4)]
        : static_cast<Real>(std::ldexp(random.Fraction(), exponent));
      return random.Below(2) == 0 ? size : -size;
    });
}

PRIMITIVE_TEST(Sort, SignedKeys)
{
  for (const Id size : Sizes())
  {
    ExpectSort(context, RandomBits<int>(size));
  }
}

PRIMITIVE_TEST(Sort, DoubleKeys)
{
  for (const Id size : { Id{ 1 }, Id{ 257 }, Large })
  {
    ExpectSort(context, RandomReals<double>(size));
  }
}

// One pass leaves the result in the spare buffer, from which it must come back.
PRIMITIVE_TEST(Sort, ByteKeys)
{
  for (const Id size : { Id{ 2 }, Id{ 257 }, Large })
  {
    ExpectSort(context, RandomBits<std::int8_t>(size));
  }
}

PRIMITIVE_TEST(Sort, PairsByComparatorIsStable)
{
  for (const Id size : Sizes())
  {
    ExpectSort(context, RandomPairs(size), ByFirst{});
  }
}

PRIMITIVE_TEST(SortByKey, FloatKeysAreStableAndTheZerosAreEqual)
{
  for (const Id size : Sizes())
  {
    ExpectSortByKey(context, RandomReals<float>(size), Less{}, Less{});
  }
}

PRIMITIVE_TEST(SortByKey, SkewedConstantAndOrderedKeysAreStable)
{
  Random random(1);
  const std::function<Word(Id)> shapes[] = {
    [&](Id) { return random.Bits(); },
    [&](Id) { return Word{ 0xDEADBEEF12345678 }; },
    [&](Id) { return random.Bits() % 3; },
    [&](Id) { return random.Bits() << 61; },
    [&](Id) { return Word{ 1 } << random.Below(64); },
    [&](Id index) { return index % 50 == 0 ? random.Bits() : random.Bits() % 1000; },
    [&](Id index) { return index == 1234 ? ~Word{ 0 } : Word{ 5 }; },
    [&](Id index) { return static_cast<Word>(index); },
    [&](Id index) { return static_cast<Word>(-index / 2); },
  };
  for (const auto& shape : shapes)
  {
    SCOPED_TRACE(&shape - shapes);
    ExpectSortByKey(context, Tabulate(Large, shape), Less{}, Less{});
  }
}

PRIMITIVE_TEST(SortByKey, SomeBitsAloneDecide)
{
  for (const Id size : { Id{ 0 }, Id{ 33 }, Id{ 4097 }, Large })
  {
    for (const KeyBits bits :
      std::vector<KeyBits>{ { 0, 1 }, { 3, 11 }, { 7, 7 }, { 20, 43 }, { 51, 64 } })
    {
      SCOPED_TRACE(bits.Low);
      const Word mask = ((Word{ 1 } << (bits.High - bits.Low)) - 1) << bits.Low;
      ExpectSortByKey(context, RandomBits<Word>(size), bits,
        [mask](Word a, Word b) { return (a & mask) < (b & mask); });
    }
  }
}

PRIMITIVE_TEST(SortByKey, ByComparatorIsStable)
{
  for (const Id size : Sizes())
  {
    ExpectSortByKey(context, RandomInts(size, 100), Greater{}, Greater{});
  }
}

PRIMITIVE_TEST(SortByKey, MismatchedSizesAndMissingBitsThrow)
{
  const Buffer<Word> keys(context, 3);
  const Buffer<int> two(context, 2);
  const Buffer<int> three(context, 3);
  EXPECT_THROW(SortByKey(context, keys, two), InvalidInput);
  EXPECT_THROW(SortByKey(context, three, two, Greater{}), InvalidInput);
  EXPECT_THROW(SortByKey(context, keys, two, KeyBits{ 0, 8 }), InvalidInput);
  EXPECT_THROW(SortByKey(context, keys, three, KeyBits{ -1, 8 }), InvalidInput);
  EXPECT_THROW(SortByKey(context, keys, three, KeyBits{ 0, 65 }), InvalidInput);
}

PRIMITIVE_TEST(Sort, RepeatsAllocateNothing)
{
  const Buffer<int> keys(context, RandomBits<int>(Large));
  const Buffer<int> values(context, Indices(Large));
  ExpectRepeatsAllocateNothing(context,
    [&]
    {
      Sort(context, keys);
      SortByKey(context, keys, values, Greater{});
    });
}

// The comparator's sort goes through Thrust, and the plain one does not.
PRIMITIVE_TEST(Sort, ScratchComesFromThePoolAndItsLackIsOutOfMemory)
{
  ExpectSurvivesEachRefusal(context, [&] { ExpectSort(context, RandomBits<int>(5000)); });
  ExpectSurvivesEachRefusal(context, [&] { ExpectSort(context, RandomPairs(5000), ByFirst{}); });

  const Buffer<Pair> pairs(context, RandomPairs(Large));
  SetAllocationGate([](MemorySpace, std::size_t) { throw OutOfMemory("refused by the test"); });
  EXPECT_THROW(Sort(context, pairs, ByFirst{}), OutOfMemory);
}

template <bool Upper, typename Compare>
void ExpectBounds(Context& context, Id sortedSize, Id size, Compare less)
{
  // The queries also fall below, between and above the sorted values.
  auto sorted = RandomInts(sortedSize, 500);
  std::transform(sorted.begin(), sorted.end(), sorted.begin(), [](int v) { return 2 * v + 10; });
  std::sort(sorted.begin(), sorted.end(), less);
  const auto queries = RandomInts(size, 1020, 2);
  const auto expected = Tabulate(size,
    [&](Id index)
    {
      const auto found = Upper
        ? std::upper_bound(sorted.begin(), sorted.end(), queries[index], less)
        : std::lower_bound(sorted.begin(), sorted.end(), queries[index], less);
      return static_cast<int>(found - sorted.begin());
    });

  const Buffer<int> table(context, sorted);
  const Buffer<int> values(context, queries);
  const auto searchInto = [&](const Buffer<int>& output)
  {
    Upper ? UpperBounds(context, table, values, output, less)
          : LowerBounds(context, table, values, output, less);
    return Holds(context, output, expected);
  };
  EXPECT_TRUE(searchInto(Buffer<int>(context, size))) << "among " << sortedSize;
  EXPECT_TRUE(searchInto(values)) << "in place, among " << sortedSize;
  EXPECT_THROW(static_cast<void>(searchInto(Buffer<int>(context, size + 1))), InvalidInput);
}

PRIMITIVE_TEST(LowerBounds, MatchStdApartAndInPlace)
{
  for (const Id size : Sizes())
  {
    ExpectBounds<false>(context, size, 100, Less{});
    ExpectBounds<false>(context, 1000, size, Greater{});
  }
}

PRIMITIVE_TEST(UpperBounds, MatchStdApartAndInPlace)
{
  for (const Id size : Sizes())
  {
    ExpectBounds<true>(context, size, 100, Less{});
    ExpectBounds<true>(context, 1000, size, Greater{});
  }
}

}
WINNOW_NAMESPACE_END
