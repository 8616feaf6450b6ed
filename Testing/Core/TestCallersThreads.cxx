// The CPU backend where TBB would let it down: in a caller's cancelled group, and in a forked
// child.
#include <winnow/Primitives.h>

#include "PrimitiveHarness.h"

#include <tbb/task_group.h>
#include <winnow/AutoBackend.h>
#include <winnow/Fork.h>
#include <winnow/HostSort.h>

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <future>
#include <numeric>
#include <thread>

WINNOW_NAMESPACE_BEGIN
namespace
{

using namespace primitive_test;

/// One use of each kind of parallel loop.
void ExpectLoopsRunToTheirEnd()
{
  Context context(Backend::CPU);
  const std::vector<int> values = RandomInts(Large, 10);
  const Buffer<int> input(context, values);
  const Id sum = std::accumulate(values.begin(), values.end(), Id{ 0 });
  EXPECT_EQ(Reduce(context, input, Id{ 0 }), sum);
  EXPECT_EQ(ScanInclusive(context, input, Buffer<Id>(context, Large)), sum);
  EXPECT_EQ(CopyIf(context, input, Buffer<int>(context, Large), NonZero{}),
    Large - std::count(values.begin(), values.end(), 0));

  std::vector<Id> expected(10, 0);
  std::for_each(values.begin(), values.end(), [&](int value) { ++expected[value]; });
  Buffer<Id> counts(context, std::vector<Id>(10, 0));
  CountByKey(context, Large, [&](Id item) { return values[item]; }, counts.Writer());
  EXPECT_TRUE(Holds(context, counts, expected));

  std::vector<int> sorted = values;
  SortOnHost(sorted.begin(), sorted.end());
  EXPECT_TRUE(std::is_sorted(sorted.begin(), sorted.end()));
  const Buffer<int> keys(context, Large);
  Copy(context, input, keys);
  Sort(context, keys);
  EXPECT_TRUE(Holds(context, keys, sorted));
  Fill(context, counts, 0);
  EXPECT_EQ(RunLengthEncode(context, keys, Discarded(10), counts), 10);
  EXPECT_TRUE(Holds(context, counts, expected));
  const Buffer<int> few(context, std::vector<int>(values.begin(), values.begin() + 1000));
  Sort(context, few, Greater{});
  EXPECT_TRUE(std::is_sorted(few.begin(), few.end(), Greater{}));

  std::atomic<Id> visits{ 0 };
  Schedule(context, 10000, [&](Id) { ++visits; });
  Schedule(context, Id3{ 100, 10, 10 }, [&](Id, Id, Id) { ++visits; });
  ForEachToTheEnd(4, [&](Id) { ForEachSpan(2500, 10, [&](Span span) { visits += span.Size(); }); });
  EXPECT_EQ(visits, 30000);
}

TEST(CallersGroup, ThatIsCancelledStopsNoLoop)
{
  bool hasRun = false;
  tbb::task_group group;
  const auto work = [&]
  {
    group.cancel();
    ExpectLoopsRunToTheirEnd();
    WithThreadLimit([] { EXPECT_FALSE(tbb::is_current_task_group_canceling()); });
    hasRun = true;
  };
  EXPECT_EQ(group.run_and_wait(work), tbb::canceled);
  EXPECT_TRUE(hasRun);
}

/// A child that hangs is ended by its alarm.
void ExpectInForkedChild(const std::function<void()>& checks)
{
  const pid_t child = fork();
  if (child == 0)
  {
    alarm(60);
    checks();
    std::fflush(stdout);
    _exit(testing::Test::HasFailure() ? 1 : 0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(ForkedChild, WorksOnTheOneThreadThatItReports)
{
  ExpectLoopsRunToTheirEnd();
  ExpectInForkedChild(
    []
    {
      EXPECT_EQ(GetCounters().IdleHostBytes, 0);
      EXPECT_EQ(GetThreadCount(), 1);
      EXPECT_EQ(Context(Backend::CPU).GetDeviceName(), "1 thread");
      WithThreadLimit(ExpectLoopsRunToTheirEnd);
      ExpectInForkedChild([] { EXPECT_EQ(GetThreadCount(), 1); });
    });
}

TEST(ForkedChild, OfAProcessThatHasNotUsedTbbHasAllThreads)
{
  ExpectInOwnProcess(
    []
    {
      const int threads = GetThreadCount();
      ExpectInForkedChild([threads] { EXPECT_EQ(GetThreadCount(), threads); });
    });
}

TEST(ForkedChild, InheritsNoMutexLockedInWhateverOrderTheyNest)
{
  ForkSafeMutex first;
  ForkSafeMutex second;
  for (ForkSafeMutex* outer : { &first, &second })
  {
    std::promise<void> holds;
    bool isWhole = true;
    std::thread other(
      [&]
      {
        const std::lock_guard lock(*outer);
        isWhole = false;
        holds.set_value();
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        const std::lock_guard inner(outer == &first ? second : first);
        isWhole = true;
      });
    holds.get_future().wait();
    ExpectInForkedChild(
      [&]
      {
        const std::lock_guard lock(first);
        const std::lock_guard inner(second);
        EXPECT_TRUE(isWhole);
      });
    other.join();
  }
}

TEST(ForkedChild, MakesAValueThatAnotherThreadWasMaking)
{
  std::promise<void> makes;
  std::promise<void> forked;
  const auto get = [&](bool waits)
  {
    return Once(
      [&]
      {
        if (waits)
        {
          makes.set_value();
          forked.get_future().wait();
        }
        return waits ? 1 : 2;
      });
  };
  ExpectInOwnProcess(
    [&]
    {
      auto other = std::async(std::launch::async, get, true);
      makes.get_future().wait();
      ExpectInForkedChild([&] { EXPECT_EQ(get(false), 2); });
      EXPECT_EQ(get(false), 2);
      forked.set_value();
      EXPECT_EQ(other.get(), 2);
    });
}

TEST_ON(RunsOn::Cuda, ForkedChild, OfAProcessWithCudaTakesTheCpuAndSaysWhy)
{
  Memory memory = context.Allocate(1000);
  ExpectInForkedChild(
    [&]
    {
      EXPECT_EQ(ChooseBackend(Job::Merge, Id{ 1 } << 30, true), Backend::CPU);
      EXPECT_PRED2(Contains, MessageOf<DeviceError>([] { Context{ Backend::CUDA }; }), "forked");
      EXPECT_PRED2(Contains, MessageOf<DeviceError>([&] { context.Synchronize(); }), "forked");
      memory.reset();
      ReleaseMemory();
      EXPECT_EQ(GetCounters().DevicePoolBytes, 0);
    });
  EXPECT_NO_THROW(context.Upload(memory.get(), "abc", 4));
}

TEST_ON(RunsOn::Cpu, Reduce, RoundsAlikeOnAnyNumberOfThreads)
{
  Random random(1);
  const Buffer<double> values(context, Tabulate(Large, [&](Id) { return random.Fraction(); }));
  const double sum = Reduce(context, values, 0.0);
  SetThreadCount(1);
  WithThreadLimit([&] { EXPECT_EQ(Reduce(context, values, 0.0), sum); });
}

}
WINNOW_NAMESPACE_END
