#include <winnow/primitives/Copy.h>
#include <winnow/primitives/Schedule.h>

#include "PrimitiveHarness.h"

WINNOW_NAMESPACE_BEGIN
namespace
{

using namespace primitive_test;

static_assert(sizeof(Vec<float, 3>) == 12 && alignof(Vec<float, 3>) == 4);
static_assert(alignof(Vec<float, 2>) == 8 && alignof(Vec<float, 4>) == 16);
static_assert(alignof(Vec<double, 2>) == 16 && alignof(Vec<double, 4>) == 16);

template <typename T>
void ExpectReverses(Context& context, const std::vector<T>& values)
{
  const Buffer<T> input(context, values);
  Buffer<T> output(context, input.size());
  const ReadPortal<T> from = input.Reader();
  const WritePortal<T> to = output.Writer();
  Schedule(context, from.size(),
    [=] WINNOW_HD(Id index) { to.Set(to.size() - 1 - index, from.Get(index)); });
  EXPECT_TRUE(Holds(context, output, std::vector<T>(values.rbegin(), values.rend())));
}

template <typename T, int N>
std::vector<Vec<T, N>> RandomVecs(Id count)
{
  Random random(count);
  std::vector<Vec<T, N>> values(count);
  for (auto& value : values)
  {
    std::generate_n(value.Components, N, [&] { return static_cast<T>(random.Below(100000)); });
  }
  return values;
}

PRIMITIVE_TEST(Portal, GetsAndSetsScalars)
{
  for (const Id size : Sizes())
  {
    ExpectReverses(context, RandomInts(size, 1 << 30));
  }
}

PRIMITIVE_TEST(Portal, GetsAndSetsVectorsOfEveryLoadWidth)
{
  for (const Id size : { 0, 1, 33, 4097 })
  {
    ExpectReverses(context, RandomVecs<std::uint8_t, 3>(size));
    ExpectReverses(context, RandomVecs<std::uint16_t, 3>(size));
    ExpectReverses(context, RandomVecs<float, 3>(size));
    ExpectReverses(context, RandomVecs<float, 2>(size));
    ExpectReverses(context, RandomVecs<float, 4>(size));
    ExpectReverses(context, RandomVecs<double, 4>(size));
  }
}

PRIMITIVE_TEST(Portal, SlicesAndIterates)
{
  const Buffer<int> input(context, Indices(10));
  Buffer<int> output(context, std::vector<int>(6, -1));
  const auto from = input.Reader().Slice({ 5, 8 });
  const auto to = output.Writer().Slice({ 1, 4 });
  EXPECT_EQ(from.end() - from.begin(), 3);
  EXPECT_EQ(to.end() - to.begin(), 3);
  Copy(context, from, to);
  EXPECT_TRUE(Holds(context, output, { -1, 5, 6, 7, -1, -1 }));
}

PRIMITIVE_TEST(Portal, StridedTouchesOneComponent)
{
  for (const Id size : Sizes())
  {
    const auto triples = RandomInts(3 * size + 3, 1000);
    const Buffer<int> input(context, triples);
    auto expected = RandomInts(4 * size + 4, 1000, 2);
    const Buffer<int> output(context, expected);
    const StridedReadPortal<int> from(input.begin() + 2, size, 3);
    const StridedWritePortal<int> byIterator(output.begin() + 1, size, 4);
    const StridedWritePortal<int> bySet(output.begin() + 3, size, 4);
    EXPECT_EQ(from.end() - from.begin(), size);
    EXPECT_EQ(bySet.end() - bySet.begin(), size);

    Copy(context, from, byIterator);
    Schedule(context, size,
      [=] WINNOW_HD(Id index) { bySet.Set(index, bySet.Get(index) + from.Get(index)); });
    for (Id index = 0; index < size; ++index)
    {
      expected[4 * index + 1] = triples[3 * index + 2];
      expected[4 * index + 3] += triples[3 * index + 2];
    }
    EXPECT_TRUE(Holds(context, output, expected));
  }
}

struct Triple
{
  WINNOW_HD int operator()(Id value) const { return static_cast<int>(3 * value); }
};

PRIMITIVE_TEST(Ranges, CountingConstantTransformedAndGenerated)
{
  const Buffer<int> output(context, 3);
  Copy(context, Counting(3, -1), output);
  EXPECT_TRUE(Holds(context, output, { -1, 0, 1 }));
  Copy(context, Transformed(output, Triple{}), output);
  EXPECT_TRUE(Holds(context, output, { -3, 0, 3 }));
  Copy(context, Generated(3, Triple{}), output);
  EXPECT_TRUE(Holds(context, output, { 0, 3, 6 }));
  Copy(context, Constant(7, 3), output);
  EXPECT_TRUE(Holds(context, output, { 7, 7, 7 }));
}

PRIMITIVE_TEST(Ranges, PermutedGathersAndScatters)
{
  const Buffer<int> values(context, std::vector<int>{ 10, 11, 12, 13 });
  const Buffer<int> indices(context, std::vector<int>{ 3, 0, 2 });
  const Buffer<int> gathered(context, 3);
  Copy(context, Permuted(values, indices), gathered);
  EXPECT_TRUE(Holds(context, gathered, { 13, 10, 12 }));
  Fill(context, Permuted(values, indices), 0);
  EXPECT_TRUE(Holds(context, values, { 0, 11, 0, 0 }));
}

PRIMITIVE_TEST(Buffer, ReadsTruncatesAndMoves)
{
  Buffer<int> first(context, Indices(10));
  EXPECT_EQ(first.Read(context, 9), 9);
  first.Truncate(3);
  first.Truncate(5);
  const Buffer<int> second = std::move(first);
  EXPECT_TRUE(Holds(context, second, { 0, 1, 2 }));
  EXPECT_TRUE(Holds(context, Buffer<int>(), {}));
}

PRIMITIVE_TEST(Buffer, RefusesImpossibleSizes)
{
  EXPECT_THROW(Buffer<int>(context, -1), InvalidInput);
  EXPECT_THROW(Buffer<int>(context, Id{ 1 } << 62), InvalidInput);
}

PRIMITIVE_TEST(Copy, CopiesAndConverts)
{
  for (const Id size : Sizes())
  {
    const auto values =
      Tabulate(size, [](Id index) { return 0.75 * static_cast<double>(index - 9); });
    const std::vector<int> truncated(values.begin(), values.end());
    const Buffer<int> converted(context, size);
    const Buffer<int> copied(context, size);
    Copy(context, Buffer<double>(context, values), converted);
    Copy(context, converted, copied);
    EXPECT_TRUE(Holds(context, copied, truncated));
  }
}

PRIMITIVE_TEST(Copy, MismatchedSizesThrow)
{
  EXPECT_THROW(Copy(context, Buffer<int>(context, 3), Buffer<int>(context, 2)), InvalidInput);
  EXPECT_THROW(Copy(context, Buffer<int>(context, 3), Buffer<int>(context, 4)), InvalidInput);
}

PRIMITIVE_TEST(Fill, SetsEveryValue)
{
  for (const Id size : Sizes())
  {
    const Buffer<int> output(context, size);
    Fill(context, output, 42);
    EXPECT_TRUE(Holds(context, output, std::vector<int>(size, 42)));
  }
}

}
WINNOW_NAMESPACE_END
