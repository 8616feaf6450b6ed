#include <winnow/primitives/CountByKey.h>
#include <winnow/primitives/Schedule.h>

#include "PrimitiveHarness.h"

#include <string>

WINNOW_NAMESPACE_BEGIN
namespace
{

using namespace primitive_test;

struct CountVisit
{
  Id* Visits;
  WINNOW_HD void operator()(Id index) const { AtomicAdd(this->Visits + index, 1); }
};

/// Raises the message from every item from First on.
struct RaiseFrom
{
  ErrorSink Sink;
  Id First;
  const char* Message;
  WINNOW_HD void operator()(Id index) const
  {
    if (index >= this->First)
    {
      this->Sink.Raise(this->Message);
    }
  }
};

Buffer<char> Text(Context& context, const std::string& text)
{
  return { context, text.c_str(), static_cast<Id>(text.size()) + 1 };
}

std::string Raised(Context& context)
{
  return MessageOf<FunctorError>([&] { context.Synchronize(); });
}

PRIMITIVE_TEST(Schedule, VisitsEachItemOnce)
{
  for (const Id size : Sizes())
  {
    std::vector<Id> expected(size + 1, 0);
    const Buffer<Id> visits(context, expected);
    Schedule(context, size, CountVisit{ visits.begin() });
    std::fill_n(expected.begin(), size, 1);
    EXPECT_TRUE(Holds(context, visits, expected));
  }
}

PRIMITIVE_TEST(Schedule, VisitsEachItemOfThickAndThinBoxesOnce)
{
  // The last two need more blocks along y or z than a CUDA grid has.
  const Id3 boxes[] = { { 0, 4, 4 }, { 4, 0, 4 }, { 4, 4, 0 }, { 1, 1, 1 }, { 31, 33, 5 },
    { 256, 2, 2 }, { 257, 3, 65 }, { 67, 67, 67 }, { Large, 1, 1 }, { 1, Large, 1 },
    { 1, 1, Large }, { 1, 513, 511 }, { 513, 1, 511 }, { 2, 2, 70001 }, { 129, 262147, 1 },
    { 129, 1, 262147 } };
  for (const Id3 box : boxes)
  {
    // One counter a row keeps the largest boxes small. A visit outside the box goes to the last.
    const Id rows = box.Y * box.Z;
    const bool byRow = box.X * rows > 4 * Large;
    std::vector<Id> expected((byRow ? rows : box.X * rows) + 1, 0);
    const Buffer<Id> sumBuffer(context, expected);
    Id* const sums = sumBuffer.begin();
    const Id outside = sumBuffer.size() - 1;
    Schedule(context, box,
      [=] WINNOW_HD(Id x, Id y, Id z)
      {
        const bool inside = x >= 0 && x < box.X && y >= 0 && y < box.Y && z >= 0 && z < box.Z;
        const Id row = z * box.Y + y;
        AtomicAdd(sums + (inside ? (byRow ? row : row * box.X + x) : outside), byRow ? x + 1 : 1);
      });
    std::fill_n(expected.begin(), outside, byRow ? box.X * (box.X + 1) / 2 : 1);
    EXPECT_TRUE(Holds(context, sumBuffer, expected)) << box.X << " " << box.Y << " " << box.Z;
  }
}

PRIMITIVE_TEST(Schedule, ErrorSinkThrowsOnceAndTheContextGoesOn)
{
  for (const std::string message : { "bad cell", "", "another" })
  {
    const Buffer<char> text = Text(context, message);
    for (const Id first : { Id{ 0 }, Large - 1 })
    {
      Schedule(context, Large, RaiseFrom{ context.GetErrorSink(), first, text.begin() });
      EXPECT_EQ(Raised(context), message);
      Schedule(context, Large, RaiseFrom{ context.GetErrorSink(), Large, text.begin() });
      EXPECT_NO_THROW(context.Synchronize());
    }
  }
}

PRIMITIVE_TEST(Schedule, ErrorSinkKeepsTheFirstMessageAndCutsALongOne)
{
  const Buffer<char> first = Text(context, std::string(1000, 'a'));
  const Buffer<char> second = Text(context, "second");
  Schedule(context, 1, RaiseFrom{ context.GetErrorSink(), 0, first.begin() });
  Schedule(context, 1, RaiseFrom{ context.GetErrorSink(), 0, second.begin() });
  EXPECT_EQ(Raised(context), std::string(ErrorSink::Capacity - 2, 'a'));
}

PRIMITIVE_TEST(Schedule, ErrorSinkIsHeardByADownload)
{
  const Buffer<char> text = Text(context, "bad cell");
  Schedule(context, 1, RaiseFrom{ context.GetErrorSink(), 0, text.begin() });
  EXPECT_THROW(text.Read(context, 0), FunctorError);
}

PRIMITIVE_TEST(Schedule, ErrorSinkReachesNoOtherContext)
{
  const Buffer<char> text = Text(context, "bad cell");
  {
    Context abandoned(CompiledBackend);
    Schedule(abandoned, 1, RaiseFrom{ abandoned.GetErrorSink(), 0, text.begin() });
    EXPECT_NO_THROW(context.Synchronize());
  }
  Context next(CompiledBackend);
  EXPECT_NO_THROW(next.Synchronize());
  Schedule(next, 1, RaiseFrom{ next.GetErrorSink(), 0, text.begin() });
  EXPECT_EQ(Raised(next), "bad cell");
}

struct KeyAt
{
  ReadPortal<int> Keys;
  WINNOW_HD int operator()(Id index) const { return this->Keys.Get(index); }
};

void ExpectCounts(Context& context, const std::vector<int>& keys, Id bins)
{
  std::vector<Id> expected(bins, Id{ 1 } << 32);
  Buffer<Id> counts(context, expected);
  for (const int key : keys)
  {
    ++expected[key];
  }
  const Buffer<int> input(context, keys);
  CountByKey(context, input.size(), KeyAt{ input.Reader() }, counts.Writer());
  EXPECT_TRUE(Holds(context, counts, expected)) << keys.size() << " keys";
}

PRIMITIVE_TEST(CountByKey, AddsToTheCounts)
{
  ExpectCounts(context, {}, 0);
  for (const Id size : Sizes())
  {
    ExpectCounts(context, RandomInts(size, 1), 1);
    ExpectCounts(context, RandomInts(size, 257), 257);
  }
}

PRIMITIVE_TEST(CountByKey, WorksAtAndBeyondTheLimitOfPrivateBins)
{
  constexpr auto most = static_cast<int>(detail::MaxPrivateBins);
  for (const int bins : { most, most + 1 })
  {
    ExpectCounts(context, RandomInts(Large, bins), bins);
    ExpectCounts(context, std::vector<int>(Large, bins - 1), bins);
  }
}

#ifdef __CUDACC__

// This one needs no GPU: it is the CUDA compilation that must refuse the CPU's context.
TEST_ON(RunsOn::Cpu, Schedule, CudaCodeRefusesACpuContext)
{
  EXPECT_THROW(Schedule(context, 1, CountVisit{}), InvalidInput);
}

__global__ void Trap()
{
  __trap();
}

__global__ void SpinUntilSet(const volatile int* flag, long long mostCycles, int* gaveUp)
{
  const long long start = clock64();
  while (*flag == 0 && clock64() - start < mostCycles)
  {
  }
  *gaveUp = *flag == 0 ? 1 : 0;
}

// In a process of its own only so that it is left out under tools that run one kernel at a time.
PRIMITIVE_TEST(OwnProcess, ErrorSinkDoesNotWaitForOtherStreams)
{
  ExpectInOwnProcess(
    [&]
    {
      // The first launch of a kernel loads it, which may wait for the whole device.
      const Buffer<char> text = Text(context, "bad cell");
      const RaiseFrom raise{ context.GetErrorSink(), 0, text.begin() };
      Schedule(context, 1, raise);
      EXPECT_EQ(Raised(context), "bad cell");

      Context busy(Backend::CUDA);
      const Buffer<int> gaveUp(busy, 1);
      int* flag = nullptr;
      CheckCuda(cudaMallocHost(&flag, sizeof(int)), "allocating the flag");
      *flag = 0;
      SpinUntilSet<<<1, 1, 0, busy.GetStream()>>>(flag, 10'000'000'000, gaveUp.begin());
      Schedule(context, 1, raise);
      EXPECT_EQ(Raised(context), "bad cell");
      *static_cast<volatile int*>(flag) = 1;
      EXPECT_EQ(gaveUp.Read(busy, 0), 0);
    });
}

PRIMITIVE_TEST(OwnProcess, TrapInMidRunGivesDeviceErrorAndEndsCuda)
{
  ExpectInOwnProcess(
    [&]
    {
      const Buffer<Id> visits(context, std::vector<Id>(Large, 0));
      Schedule(context, Large, CountVisit{ visits.begin() });
      Trap<<<1, 1, 0, context.GetStream()>>>();
      EXPECT_THROW(visits.ToHost(context), DeviceError);
      EXPECT_PRED2(Contains, WhyNoCuda(), "an earlier GPU error");
      EXPECT_THROW(Schedule(context, Large, CountVisit{ visits.begin() }), DeviceError);
      EXPECT_THROW(Context{ Backend::CUDA }, DeviceError);
      EXPECT_NO_THROW(Context{ Backend::CPU });
    });
}

#endif

}
WINNOW_NAMESPACE_END
