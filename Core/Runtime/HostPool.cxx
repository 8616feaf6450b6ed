#include "HostPool.h"

#include "Environment.h"
#include "Machine.h"

#include <winnow/Errors.h>
#include <winnow/HostBuffer.h>

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace winnow
{
namespace
{

/// Below this, malloc recycles well enough.
constexpr Id SmallestPooled = Id{ 1 } << 20;
constexpr Id HugePage = Id{ 2 } << 20;
constexpr Id MostIdleBytes = Id{ 4 } << 30;
constexpr std::size_t MostIdleBlocks = 256;

struct Block
{
  void* Start;
  Id Capacity;
  /// The most that any user asked for. Pages past it were never touched, and cost nothing.
  Id Touched;
};

/// Idle blocks are freed as new ones are taken, so the pool adds little to the peak of what is in
/// use.
class HostPool
{
public:
  /// Never destroyed: arrays may give their memory back while the process exits.
  static HostPool& Get()
  {
    static auto* pool = new HostPool;
    return *pool;
  }

  void* Allocate(Id bytes)
  {
    const std::lock_guard lock(this->Mutex);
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
    Block block{};
    if (best != this->Idle.end())
    {
      block = *best;
      this->Idle.erase(best);
      this->IdleBytes -= block.Touched;
    }
    else
    {
      block = this->Map(bytes);
    }
    block.Touched = std::max(block.Touched, bytes);
    this->Busy.emplace(block.Start, block);
    this->BusyBytes += block.Touched;
    this->PeakBusyBytes = std::max(this->PeakBusyBytes, this->BusyBytes);
    // Some slack lets a job's scratch and its outputs, which differ in size, both stay.
    const Id slack = std::min(Id{ 384 } << 20, this->IdleBudget);
    this->Shrink(this->PeakBusyBytes + slack - this->BusyBytes);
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
    this->Idle.push_back(found->second);
    this->IdleBytes += found->second.Touched;
    this->BusyBytes -= found->second.Touched;
    this->Busy.erase(found);
    this->Shrink(this->IdleBudget);
    return true;
  }

  void Trim()
  {
    const std::lock_guard lock(this->Mutex);
    this->Shrink(0);
    this->PeakBusyBytes = this->BusyBytes;
  }

  void Read(Counters& counters)
  {
    const std::lock_guard lock(this->Mutex);
    counters.HostBytesInUse = this->BusyBytes;
    counters.IdleHostBytes = this->IdleBytes;
    counters.HostPoolMisses = this->Misses;
  }

private:
  HostPool() { this->Idle.reserve(MostIdleBlocks + 1); }

  Block Map(Id bytes)
  {
    // Room to grow, as the output does while a slider moves.
    const Id capacity = DivideUp(bytes + bytes / 2, HugePage) * HugePage;
    const auto tryToMap = [capacity]
    {
      return mmap(
        nullptr, capacity + HugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    };
    void* mapped = tryToMap();
    if (mapped == MAP_FAILED)
    {
      this->Shrink(0);
      mapped = tryToMap();
    }
    if (mapped == MAP_FAILED)
    {
      throw OutOfMemory("out of host memory: " + std::to_string(bytes) + " bytes were needed");
    }
    // Cut the mapping to whole huge pages, which fault in several times faster than small ones.
    const auto lead = static_cast<Id>(-reinterpret_cast<std::uintptr_t>(mapped) % HugePage);
    char* start = static_cast<char*>(mapped) + lead;
    if (lead > 0)
    {
      munmap(mapped, lead);
    }
    munmap(start + capacity, HugePage - lead);
    madvise(start, capacity, MADV_HUGEPAGE);
    ++this->Misses;
    return { start, capacity, 0 };
  }

  /// Frees the blocks that have been idle longest.
  void Shrink(Id idleBytes)
  {
    while (this->IdleBytes > idleBytes || this->Idle.size() > MostIdleBlocks)
    {
      munmap(this->Idle.front().Start, this->Idle.front().Capacity);
      this->IdleBytes -= this->Idle.front().Touched;
      this->Idle.erase(this->Idle.begin());
    }
  }

  std::mutex Mutex;
  std::vector<Block> Idle;
  std::unordered_map<void*, Block> Busy;
  Id IdleBytes = 0;
  Id BusyBytes = 0;
  Id PeakBusyBytes = 0;
  Id Misses = 0;
  Id IdleBudget = std::min(MostIdleBytes, GetMachineLimits().Bytes / 8 / LocalRankCount());
};

AllocationGate& Gate()
{
  static auto* gate = new AllocationGate;
  return *gate;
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
  // Asking the system takes longer than a small job.
  if (bytes < Id{ 16 } << 20)
  {
    return;
  }
  Counters counters;
  HostPool::Get().Read(counters);
  const Id available = GetMachineLimits().Bytes - ResidentBytes() + counters.IdleHostBytes;
  if (available < bytes)
  {
    throw OutOfMemory(std::string("out of host memory: ") + job + " needs " +
      std::to_string(bytes) + " bytes, and " + std::to_string(available) + " are available");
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
