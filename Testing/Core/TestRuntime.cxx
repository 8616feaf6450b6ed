// Contexts, transfers, pools, limits and errors.
#include "Harness.h"

#include <tbb/task_arena.h>
#include <winnow/HostParallel.h>

#include <future>

namespace winnow::test
{
namespace
{

void ExpectRoundTrip(Context& context, Id size, Word seed)
{
  // One byte on each side shows an overrun, and leaves both ends of the transfer unaligned.
  Random random(seed);
  auto sent = Tabulate(size + 2, [&](Id) { return static_cast<char>(random.Bits()); });
  const Memory memory = context.Allocate(size + 2);
  char* const backend = static_cast<char*>(memory.get());
  context.Upload(backend, "<", 1);
  context.Upload(backend + size + 1, ">", 1);
  context.Upload(backend + 1, sent.data() + 1, size);

  std::vector<char> received(size + 4, '!');
  context.Download(received.data() + 1, backend, size + 2);
  sent.front() = '<';
  sent.back() = '>';
  sent.insert(sent.begin(), '!');
  sent.push_back('!');
  EXPECT_TRUE(Same(received, sent));
}

TEST_ON(RunsOn::Both, Context, TransfersRoundTripAtOddSizes)
{
  for (const Id size : std::initializer_list<Id>{ 0, 1, 254, 255, 16382, 16383, 131071, 131073,
         MiB - 1, MiB + 1, 4 * MiB + 3, 37 * MiB + 11 })
  {
    ExpectRoundTrip(context, size, size);
  }
}

TEST_ON(RunsOn::Both, Context, TransfersRoundTripOnOneThread)
{
  SetThreadCount(1);
  WithThreadLimit([&] { ExpectRoundTrip(context, 19 * MiB + 5, 1); });
}

TEST_ON(RunsOn::Both, Context, SeveralThreadsEachUseTheirOwn)
{
  const Id before = GetCounters().DeviceBytesInUse;
  std::vector<std::future<void>> threads;
  threads.reserve(4);
  for (int thread = 0; thread < 4; ++thread)
  {
    threads.push_back(std::async(std::launch::async,
      [thread, backend = context.GetBackend()]
      {
        for (int round = 0; round < 6; ++round)
        {
          Context own(backend);
          ExpectRoundTrip(own, round * MiB / 2 + thread, 10 * thread + round);
        }
      }));
  }
  for (auto& thread : threads)
  {
    thread.get();
  }
  EXPECT_EQ(GetCounters().DeviceBytesInUse, before);
}

TEST_ON(RunsOn::Both, Context, MemoryOutlivesIt)
{
  Memory memory;
  {
    Context brief(context.GetBackend());
    memory = brief.Allocate(4);
    brief.Upload(memory.get(), "abc", 4);
  }
  char text[4] = {};
  context.Download(text, memory.get(), 4);
  EXPECT_STREQ(text, "abc");
}

TEST_ON(RunsOn::Both, Context, ImpossibleAllocationIsOutOfMemoryAndDoesNoHarm)
{
  EXPECT_THROW(context.Allocate(std::size_t{ 1 } << 46), OutOfMemory);
  ExpectRoundTrip(context, 1000, 1);
}

TEST_ON(RunsOn::Both, Context, StagesReachTheMonitorWhichCanAbort)
{
  struct Recorder : Monitor
  {
    void BeginStage(const char* name) override { this->Log += std::string("+") + name; }
    void EndStage(const char* name) override { this->Log += std::string("-") + name; }
    void Progress(double fraction) override
    {
      if (fraction > 0.5)
      {
        throw Aborted();
      }
    }
    std::string Log;
  } recorder;
  Context watched(context.GetBackend(), &recorder);
  const auto run = [&]
  {
    const Stage first(watched, "a", 0);
    const Stage second(watched, "b", 0.25);
    const Stage third(watched, "c", 0.75);
  };
  EXPECT_THROW(run(), Aborted);
  EXPECT_EQ(recorder.Log, "+a+b-b-a");
}

TEST_ON(RunsOn::SeparateMemory, DeviceMemory, LimitIsExactAndSaysWhatWasNeeded)
{
  ASSERT_EQ(GetCounters().DeviceBytesInUse, 0);
  SetDeviceMemoryLimit(3000);
  Memory held = context.Allocate(2000);
  EXPECT_EQ(context.Affordable(5000), 1000);
  EXPECT_EQ(context.Affordable(10), 10);
  EXPECT_PRED2(Contains, MessageOf<OutOfMemory>([&] { context.Allocate(1001); }), "3001 bytes");
  EXPECT_NO_THROW(context.Allocate(1000));
  held.reset();
  EXPECT_NO_THROW(context.Allocate(3000));
  SetDeviceMemoryLimit(0);
  EXPECT_NO_THROW(context.Allocate(MiB));
}

TEST_ON(RunsOn::SeparateMemory, DeviceMemory, CountersFollowUseAndTransfers)
{
  ResetPeakDeviceBytes();
  const Counters before = GetCounters();
  std::vector<char> host(5000);
  {
    const Memory memory = context.Allocate(5000);
    context.Upload(memory.get(), host.data(), 5000);
    context.Download(host.data(), memory.get(), 3000);
    EXPECT_EQ(GetCounters().DeviceBytesInUse - before.DeviceBytesInUse, 5000);
  }
  const Counters after = GetCounters();
  EXPECT_EQ(after.DeviceBytesInUse, before.DeviceBytesInUse);
  EXPECT_EQ(after.PeakDeviceBytes - before.PeakDeviceBytes, 5000);
  EXPECT_EQ(after.BytesUploaded - before.BytesUploaded, 5000);
  EXPECT_EQ(after.BytesDownloaded - before.BytesDownloaded, 3000);
}

TEST_ON(RunsOn::Cuda, DeviceMemory, PoolKeepsBlocksUntilReleased)
{
  ExpectRepeatsAllocateNothing(context, [&] { context.Allocate(100 * MiB); });
  EXPECT_GE(GetCounters().DevicePoolBytes, 100 * MiB);
  ReleaseMemory();
  EXPECT_EQ(GetCounters().DevicePoolBytes, 0);
}

TEST_ON(RunsOn::Cpu, Threads, LimitHoldsInsideWithThreadLimit)
{
  SetThreadCount(1);
  EXPECT_EQ(GetThreadCount(), 1);
  int inside = 0;
  WithThreadLimit([&] { inside = tbb::this_task_arena::max_concurrency(); });
  EXPECT_EQ(inside, 1);
  EXPECT_THROW(WithThreadLimit([] { throw Aborted(); }), Aborted);
}

TEST(Threads, ForEachSpanCoversEachItemOnce)
{
  for (const Id size : Sizes())
  {
    std::vector<int> visits(size, 0);
    ForEachSpan(size, 64,
      [&](Span span)
      {
        std::for_each(&visits[span.Begin], visits.data() + span.End, [](int& count) { ++count; });
      });
    EXPECT_TRUE(Same(visits, std::vector<int>(size, 1)));
  }
}

static_assert(std::is_base_of_v<Error, OutOfMemory> && std::is_base_of_v<Error, DeviceError>);
static_assert(!std::is_base_of_v<DeviceError, OutOfMemory>);
static_assert(!std::is_base_of_v<InvalidInput, OutOfMemory>);

TEST(Errors, CudaFailuresAreTypedWithOutOfMemoryDistinct)
{
  constexpr int invalidValue = 1;
  EXPECT_NO_THROW(CheckCuda(0, "testing"));
  EXPECT_PRED2(
    Contains, MessageOf<DeviceError>([] { CheckCuda(invalidValue, "testing"); }), "testing");
#ifdef WINNOW_HAS_CUDA
  constexpr int memoryAllocation = 2;
  EXPECT_THROW(CheckCuda(memoryAllocation, "testing"), OutOfMemory);
#endif
}

}
}
