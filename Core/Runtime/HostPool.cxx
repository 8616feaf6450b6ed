#include "HostPool.h"

#include "Environment.h"
#include "Machine.h"
#include "Mapping.h"

#include <winnow/Errors.h>
#include <winnow/Fork.h>
#include <winnow/HostBuffer.h>

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>
#include <unordered_map>
#include <vector>

namespace winnow
{
namespace
{

using Clock = std::chrono::steady_clock;

/// Below this, malloc recycles well enough.
constexpr Id SmallestPooled = Id{ 1 } << 20;
constexpr Id MostIdleBytes = Id{ 4 } << 30;
constexpr std::size_t MostIdleBlocks = 256;
/// Longer than the moves of a slider or the steps of a loop lie apart.
constexpr auto LongestIdle = std::chrono::seconds(5);

Id IdleBudget()
{
  return Once(
    [] { return std::min(MostIdleBytes, GetMachineLimits().Bytes / 8 / LocalRankCount()); });
}

/// A thread that nothing waits for, with a small stack, and deaf to the application's signals.
bool StartInBackground(void* (*work)(void*))
{
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, std::size_t{ 1 } << 20);
  sigset_t all;
  sigset_t callers;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &callers);
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, work, nullptr);
  pthread_sigmask(SIG_SETMASK, &callers, nullptr);
  pthread_attr_destroy(&attributes);
  return error == 0;
}

/// Idle blocks are freed as new ones are taken, so the pool adds little to the peak of what is in
/// use; and once nobody has wanted them for a while.
class HostPool
{
public:
  /// Never destroyed: arrays may give their memory back while the process exits.
  static HostPool& Get()
  {
    return Once([] { return HostPool(); });
  }

  /// Null if the system has no room.
  void* Allocate(Id bytes)
  {
    const std::lock_guard lock(this->Mutex);
    Mapping block = this->TakeIdle(bytes);
    if (!block.Start)
    {
      block = this->Map(bytes);
    }
    if (!block.Start)
    {
      return nullptr;
    }
    block.Use(bytes);
    this->Busy.emplace(block.Start, block);
    this->BusyBytes += block.Touched;
    this->PeakBusyBytes = std::max(this->PeakBusyBytes, this->BusyBytes);
    // Some slack lets a job's scratch and its outputs, which differ in size, both stay.
    const Id slack = std::clamp(this->PeakBusyBytes, Id{ 32 } << 20, Id{ 384 } << 20);
    this->Shrink(std::min(this->PeakBusyBytes + slack - this->BusyBytes, SpareAddressSpace()));
    return block.Start;
  }

  /// False if the pointer is not the pool's.
  bool Free(void* pointer)
  {
    const std::lock_guard lock(this->Mutex);
    const auto found = this->Busy.find(pointer);
    if (found == this->Busy.end())
    {
      return false;
    }
    this->Idle.push_back({ found->second, Clock::now() + LongestIdle });
    this->IdleBytes += found->second.Touched;
    this->BusyBytes -= found->second.Touched;
    this->Busy.erase(found);
    this->Shrink(std::min(IdleBudget(), SpareAddressSpace()));
    this->IsSwept = this->IsSwept || StartInBackground(Sweep);
    return true;
  }

  void Trim()
  {
    const std::lock_guard lock(this->Mutex);
    this->Shrink(0);
    this->PeakBusyBytes = this->BusyBytes;
  }

  /// A child has no sweeper, and would copy each page of an idle block as it wrote to it.
  static void ResetInChild()
  {
    Get().Shrink(0);
    Get().IsSwept = false;
  }

  void Read(Counters& counters)
  {
    const std::lock_guard lock(this->Mutex);
    counters.HostBytesInUse = this->BusyBytes;
    counters.IdleHostBytes = this->IdleBytes;
    counters.HostPoolMisses = this->Misses;
  }

private:
  struct IdleBlock : Mapping
  {
    Clock::time_point Expires;
  };

  HostPool() { this->Idle.reserve(MostIdleBlocks + 1); }

  Mapping TakeIdle(Id bytes)
  {
    auto best = this->Idle.end();
    for (auto block = this->Idle.begin(); block != this->Idle.end(); ++block)
    {
      const bool fits = bytes <= block->Capacity && block->Touched <= 2 * bytes;
      if (fits &&
        (best == this->Idle.end() ||
          std::abs(block->Touched - bytes) <= std::abs(best->Touched - bytes)))
      {
        best = block;
      }
    }
    if (best == this->Idle.end())
    {
      return {};
    }
    const Mapping block = *best;
    this->Idle.erase(best);
    this->IdleBytes -= block.Touched;
    return block;
  }

  Mapping Map(Id bytes)
  {
    ++this->Misses;
    // Room to grow, as the output does while a slider moves, where addresses cost nothing.
    const Id roomy = DivideUp(bytes + bytes / 2, HugePage) * HugePage;
    if (const Mapping block = Mapping::Make(SpareAddressSpace() == Unlimited ? roomy : bytes);
      block.Start)
    {
      return block;
    }
    this->Shrink(0);
    for (auto& [start, block] : this->Busy)
    {
      this->BusyBytes -= block.Touched;
      block.CutToUse();
      this->BusyBytes += block.Touched;
    }
    return Mapping::Make(bytes);
  }

  /// Frees the blocks that have been idle longest.
  void Shrink(Id idleBytes)
  {
    while (this->IdleBytes > idleBytes || this->Idle.size() > MostIdleBlocks)
    {
      this->Idle.front().Unmap();
      this->IdleBytes -= this->Idle.front().Touched;
      this->Idle.erase(this->Idle.begin());
    }
  }

  /// Runs on a thread of its own for as long as any block is idle.
  static void* Sweep(void* /*argument*/)
  {
    HostPool& pool = Get();
    std::unique_lock lock(pool.Mutex);
    while (!pool.Idle.empty())
    {
      const IdleBlock oldest = pool.Idle.front();
      if (oldest.Expires <= Clock::now())
      {
        pool.Shrink(pool.IdleBytes - oldest.Touched);
        // The job that set the peak is over.
        pool.PeakBusyBytes = std::min(pool.PeakBusyBytes, pool.BusyBytes + pool.IdleBytes);
      }
      lock.unlock();
      std::this_thread::sleep_until(oldest.Expires);
      lock.lock();
    }
    pool.IsSwept = false;
    return nullptr;
  }

  ForkSafeMutex Mutex;
  std::vector<IdleBlock> Idle;
  std::unordered_map<void*, Mapping> Busy;
  Id IdleBytes = 0;
  Id BusyBytes = 0;
  Id PeakBusyBytes = 0;
  Id Misses = 0;
  bool IsSwept = false;
};

/// The pool is made now, so that the handler allocates nothing.
[[maybe_unused]] const int PoolForkHandler =
  (HostPool::Get(), pthread_atfork(nullptr, nullptr, HostPool::ResetInChild));

AllocationGate& Gate()
{
  return Once([] { return AllocationGate(); });
}

}

void* AllocateHost(std::size_t bytes)
{
  PassAllocationGate(MemorySpace::Host, bytes);
  // With overcommit, a request beyond the machine would succeed and then kill the process.
  void* pointer = nullptr;
  if (bytes < SmallestPooled)
  {
    pointer = std::malloc(std::max<std::size_t>(bytes, 1));
  }
  else if (bytes <= static_cast<std::size_t>(GetMachineLimits().Bytes))
  {
    pointer = HostPool::Get().Allocate(static_cast<Id>(bytes));
  }
  if (!pointer)
  {
    throw OutOfMemory("out of host memory: " + std::to_string(bytes) + " bytes were needed");
  }
  return pointer;
}

void FreeHost(void* pointer)
{
  const bool mayBePooled = reinterpret_cast<std::uintptr_t>(pointer) % HugePage == 0;
  if (!mayBePooled || !HostPool::Get().Free(pointer))
  {
    std::free(pointer);
  }
}

void RequireHostBytes(Id bytes, const char* job)
{
  // Asking the system takes longer than a small job, or than one that finds its memory in the pool.
  if (bytes < Id{ 16 } << 20)
  {
    return;
  }
  Counters counters;
  HostPool::Get().Read(counters);
  if (bytes <= counters.IdleHostBytes)
  {
    return;
  }
  const int ranks = LocalRankCount();
  const Id available = counters.IdleHostBytes + AvailableBytes(ranks, "/");
  if (available < bytes)
  {
    throw OutOfMemory(std::string("out of host memory: ") + job + " needs " +
      std::to_string(bytes) + " bytes, and " + std::to_string(available) + " are available" +
      (ranks > 1 ? " to this one of the node's " + std::to_string(ranks) + " ranks" : ""));
  }
}

void ReadHostCounters(Counters& counters)
{
  HostPool::Get().Read(counters);
}

void TrimHostPool()
{
  HostPool::Get().Trim();
}

void SetAllocationGate(AllocationGate gate)
{
  Gate() = std::move(gate);
}

void PassAllocationGate(MemorySpace space, std::size_t bytes)
{
  if (Gate())
  {
    Gate()(space, bytes);
  }
}

}
