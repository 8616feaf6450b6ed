// Threads on the cache and the pools at once. This file is also built with ThreadSanitizer, which
// cannot follow TBB's workers, so every transfer here is small enough to stay on its thread.
#include <winnow/Cache.h>

#include "ArrayHarness.h"

#include <atomic>
#include <thread>

namespace winnow::test
{
namespace
{

/// The least that the host pool handles. The CPU's device memory comes from that pool too.
constexpr Id PooledBytes = Id{ 1 } << 20;

using Chore = std::function<void(Context&, Random&)>;

/// Repeats each chore on two threads, until all threads have had their turns.
void RunAtOnce(Context& context, const std::vector<Chore>& chores)
{
  constexpr int turns = 300;
  const std::size_t threadCount = 2 * chores.size();
  std::atomic<std::size_t> finished{ 0 };
  const auto repeat = [&](std::size_t thread)
  {
    Random random(thread);
    for (int turn = 1; finished < threadCount; ++turn)
    {
      Context own(context.GetBackend());
      chores[thread / 2](own, random);
      finished += turn == turns ? 1 : 0;
      std::this_thread::yield();
    }
  };
  const auto run = [&](std::size_t thread)
  {
    try
    {
      repeat(thread);
    }
    catch (const Error& error)
    {
      ADD_FAILURE() << error.what();
      finished = threadCount;
    }
  };
  std::vector<std::thread> threads;
  threads.reserve(threadCount);
  for (std::size_t thread = 0; thread < threadCount; ++thread)
  {
    threads.emplace_back(run, thread);
  }
  for (std::thread& thread : threads)
  {
    thread.join();
  }
}

/// A block that two threads were lent at once would lose one of their marks.
void MarkHostBlocks(Context& /*context*/, Random& random)
{
  const Word mark = random.Bits();
  const HostBuffer<Word> block((1 + random.Below(3)) * PooledBytes / sizeof(Word));
  block[0] = mark;
  block[block.size() - 1] = mark;
  std::this_thread::yield();
  EXPECT_EQ(block[0], mark);
  EXPECT_EQ(block[block.size() - 1], mark);
}

void MarkDeviceBlocks(Context& context, Random& random)
{
  const Word mark = random.Bits();
  const Memory block = context.Allocate(random.Below(2) == 0 ? PooledBytes : sizeof(Word));
  context.Upload(block.get(), &mark, sizeof(Word));
  std::this_thread::yield();
  Word found = 0;
  context.Download(&found, block.get(), sizeof(Word));
  EXPECT_EQ(found, mark);
}

/// Host arrays whose entries any thread may use, or replace as an owner does after an edit.
class SharedArrays
{
public:
  static constexpr Id Count = 8;
  static constexpr Id Tuples = 256;
  static constexpr Id BytesOfOne = Tuples * sizeof(int);

  SharedArrays()
  {
    for (Id index = 0; index < Count; ++index)
    {
      this->Values[index] = RandomInts(Tuples, 1 << 30, index);
      this->Entries[index] = std::make_shared<CacheEntry>(CacheEntry::BetweenRuns);
    }
  }

  void Read(Context& context, Random& random)
  {
    const int index = random.Below(Count);
    Array host = Array::Of(this->Values[index].data(), Tuples);
    host.Entry = std::atomic_load(&this->Entries[index]);
    Array copy = FindCopy(context, host);
    ++(copy ? this->Hits : this->Misses);
    copy = copy ? copy : Upload(context, host);
    // The copy must outlast its entry and its place in the cache.
    host.Entry.reset();
    std::this_thread::yield();
    std::vector<int> found(Tuples);
    context.Download(found.data(), copy.First, BytesOfOne);
    EXPECT_TRUE(Same(found, this->Values[index]));
  }

  void ReplaceEntry(Random& random)
  {
    const auto lasts = random.Below(4) == 0 ? CacheEntry::OneRun : CacheEntry::BetweenRuns;
    std::atomic_store(&this->Entries[random.Below(Count)], std::make_shared<CacheEntry>(lasts));
  }

  std::atomic<Id> Hits{ 0 };
  std::atomic<Id> Misses{ 0 };

private:
  std::array<std::vector<int>, Count> Values;
  std::array<std::shared_ptr<CacheEntry>, Count> Entries;
};

void EvictOrCount(Context& context, Random& random)
{
  switch (random.Below(16))
  {
    case 0:
      ClearDeviceCache();
      break;
    case 1:
      ReleaseMemory();
      break;
    case 2:
      SetDeviceCacheBudget(random.Below(SharedArrays::Count + 1) * SharedArrays::BytesOfOne);
      break;
    case 3:
      ResetPeakDeviceBytes();
      break;
    default:
      EXPECT_EQ(context.Affordable(1), 1);
  }
  const Id cached = GetCounters().DeviceCacheBytes;
  EXPECT_TRUE(cached >= 0 && cached % SharedArrays::BytesOfOne == 0) << cached;
}

void ExpectNothingLeftInUse(const Counters& before)
{
  const Counters after = GetCounters();
  EXPECT_EQ(after.DeviceCacheBytes, before.DeviceCacheBytes);
  EXPECT_EQ(after.DeviceBytesInUse, before.DeviceBytesInUse);
  EXPECT_EQ(after.HostBytesInUse, before.HostBytesInUse);
}

TEST_ON(RunsOn::SeparateMemory, Contention, ReadersGetTheirValuesWhileOthersEvictAndAllocate)
{
  const Counters before = GetCounters();
  {
    SharedArrays arrays;
    const Chore read = [&](Context& own, Random& random) { arrays.Read(own, random); };
    const Chore replace = [&](Context& /*own*/, Random& random) { arrays.ReplaceEntry(random); };
    RunAtOnce(context, { read, read, replace, EvictOrCount, MarkDeviceBlocks, MarkHostBlocks });
    EXPECT_GT(arrays.Hits, 0);
    EXPECT_GT(arrays.Misses, SharedArrays::Count);
  }
  ExpectNothingLeftInUse(before);
}

TEST_ON(RunsOn::SeparateMemory, Contention, UploadsEvictEachOtherAndStayUnderTheLimit)
{
  // Room for a copy on each of the four threads and one to spare, but not for all the arrays.
  constexpr Id limit = 5 * SharedArrays::BytesOfOne;
  const Counters before = GetCounters();
  SetDeviceMemoryLimit(limit);
  ResetPeakDeviceBytes();
  {
    SharedArrays arrays;
    const Chore read = [&](Context& own, Random& random) { arrays.Read(own, random); };
    RunAtOnce(context, { read, read });
    EXPECT_GT(arrays.Hits, 0);
    EXPECT_GT(arrays.Misses, SharedArrays::Count);
  }
  EXPECT_LE(GetCounters().PeakDeviceBytes, limit);
  ExpectNothingLeftInUse(before);
}

TEST_ON(RunsOn::Cpu, Contention, TheHostPoolLendsEachBlockOnceWhileItIsTrimmed)
{
  const Counters before = GetCounters();
  const Chore trim = [](Context& /*own*/, Random& random)
  {
    if (random.Below(16) == 0)
    {
      ReleaseMemory();
    }
    EXPECT_GE(GetCounters().IdleHostBytes, 0);
  };
  RunAtOnce(context, { MarkHostBlocks, MarkHostBlocks, trim });
  ExpectNothingLeftInUse(before);
}

}
}
