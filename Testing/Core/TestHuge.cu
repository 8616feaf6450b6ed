// More than 2^31 items, on the GPU alone.
#include <winnow/primitives/Compact.h>
#include <winnow/primitives/Copy.h>
#include <winnow/primitives/Scan.h>

#include "PrimitiveHarness.h"

#include <cstdint>

WINNOW_NAMESPACE_BEGIN
namespace
{

using namespace primitive_test;

/// Even without every Gap-th item, more than 2^31 are left.
constexpr Id Count = (Id{ 1 } << 31) + (Id{ 1 } << 20) + 5;
constexpr Id Gap = 4096;
constexpr Id KeptCount = Count - DivideUp(Count, Gap);

struct IsKept
{
  WINNOW_HD bool operator()(Id item) const { return item % Gap != 0; }
};

struct KeptBefore
{
  WINNOW_HD Id operator()(Id item) const { return item - DivideUp(item, Gap); }
};

struct KeptItem
{
  WINNOW_HD Id operator()(Id rank) const { return rank + rank / (Gap - 1) + 1; }
};

#define SKIP_UNLESS_ROOM_FOR(bytes)                                                                \
  if (context.Affordable(bytes) < (bytes))                                                         \
  {                                                                                                \
    GTEST_SKIP() << "this needs " << (bytes) << " bytes on the GPU";                               \
  }

/// Checks every value on the GPU, and the last on the host, which rests on no primitive.
template <typename Formula>
void ExpectFormula(Context& context, const Buffer<Id>& buffer, Formula formula)
{
  const auto values = buffer.Reader();
  const ErrorSink sink = context.GetErrorSink();
  Schedule(context, values.size(),
    [=] WINNOW_HD(Id index)
    {
      if (values.Get(index) != formula(index))
      {
        sink.Raise("a value is wrong");
      }
    });
  EXPECT_NO_THROW(context.Synchronize());
  EXPECT_EQ(buffer.Read(context, buffer.size() - 1), formula(buffer.size() - 1));
}

PRIMITIVE_TEST(Huge, ScheduleIn1DAnd3D)
{
  const Id3 box{ 2049, 1024, 1025 };
  const Id count = box.X * box.Y * box.Z;
  ASSERT_GT(count, Id{ 1 } << 31);
  SKIP_UNLESS_ROOM_FOR(count);
  Buffer<std::uint8_t> buffer(context, count);
  CheckCuda(cudaMemsetAsync(buffer.begin(), 0, count, context.GetStream()), "clearing");
  std::uint8_t* const visits = buffer.begin();
  Schedule(context, count, [=] WINNOW_HD(Id index) { visits[index] += 1; });
  Schedule(
    context, box, [=] WINNOW_HD(Id x, Id y, Id z) { visits[(z * box.Y + y) * box.X + x] += 16; });
  const auto host = buffer.ToHost(context);
  EXPECT_EQ(std::count(host.begin(), host.end(), 17), count);
}

PRIMITIVE_TEST(Huge, ScanExclusive)
{
  SKIP_UNLESS_ROOM_FOR(9 * Count);
  const Buffer<Id> output(context, Count);
  EXPECT_EQ(ScanExclusive(context, Generated(Count, IsKept{}), output), KeptCount);
  ExpectFormula(context, output, KeptBefore{});
}

PRIMITIVE_TEST(Huge, CopyIf)
{
  SKIP_UNLESS_ROOM_FOR(9 * Count);
  Buffer<Id> output(context, Count);
  ASSERT_EQ(CopyIf(context, Counting(Count), output, IsKept{}), KeptCount);
  output.Truncate(KeptCount);
  ExpectFormula(context, output, KeptItem{});
}

PRIMITIVE_TEST(Huge, CompactIf)
{
  SKIP_UNLESS_ROOM_FOR(9 * Count);
  const GatherMap map = CompactIf(context, Count, IsKept{});
  ASSERT_EQ(map.Count, KeptCount);
  Buffer<Id> output(context, KeptCount);
  // The pool may hand back the block in which another test left the right answer.
  Fill(context, output, -1);
  const auto items = output.Writer();
  ForEachMapped(context, map, [=] WINNOW_HD(Id from, Id to) { items.Set(to, from); });
  ExpectFormula(context, output, KeptItem{});
}

}
WINNOW_NAMESPACE_END
