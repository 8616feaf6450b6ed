#include "DeviceMemory.h"

#include "HostPool.h"

#include <algorithm>

namespace winnow
{

DeviceMemory& DeviceMemory::Get()
{
  return Once([] { return DeviceMemory(); });
}

Memory DeviceMemory::Allocate(Queue& queue, std::size_t size)
{
  PassAllocationGate(MemorySpace::Device, size);
  const auto bytes = static_cast<Id>(size);
  const Id limit = GetDeviceMemoryLimit();
  const std::lock_guard lock(this->Mutex);
  Memory memory;
  do
  {
    const bool allowed = limit == 0 || this->InUse + bytes <= limit;
    memory = allowed ? queue.TryAllocate(size) : nullptr;
  } while (!memory && this->EvictOne());
  if (!memory)
  {
    throw OutOfMemory("out of device memory: " + std::to_string(this->InUse + bytes) +
      " bytes were needed" + (limit > 0 ? ", and the limit is " + std::to_string(limit) : ""));
  }
  this->Peak = std::max(this->Peak, this->InUse += bytes);
  return { memory.get(), [this, memory, bytes](void* /*pointer*/) mutable
    {
      memory.reset();
      this->InUse -= bytes;
    } };
}

Id DeviceMemory::Affordable(const Queue& queue, Id wanted)
{
  const Id limit = GetDeviceMemoryLimit();
  const std::lock_guard lock(this->Mutex);
  // Counting stops once the answer is yes, since there may be thousands of blocks in the cache.
  const Id enough = wanted + (limit > 0 ? std::max<Id>(this->InUse - limit, 0) : 0);
  Id evictable = 0;
  for (auto next = this->ByAge.begin(); next != this->ByAge.end() && evictable < enough; ++next)
  {
    evictable += next->Copy.IsIdle() ? next->Copy.Bytes() : 0;
  }
  const Id allowed = limit > 0 ? std::min(wanted, limit - this->InUse + evictable) : wanted;
  return allowed <= evictable ? std::max<Id>(allowed, 0)
                              : evictable + queue.FreeBytes(allowed - evictable);
}

DeviceCopy DeviceMemory::Find(const CacheEntry& entry, Location location)
{
  const std::lock_guard lock(this->Mutex);
  const auto found = this->ByEntry.find(&entry);
  if (found == this->ByEntry.end() || found->second->Copy.Values.Where != location)
  {
    return {};
  }
  this->ByAge.splice(this->ByAge.end(), this->ByAge, found->second);
  return found->second->Copy;
}

void DeviceMemory::Store(const CacheEntry& entry, DeviceCopy copy, const Queue& queue)
{
  const Id budget = this->CacheBudget >= 0 ? Id{ this->CacheBudget } : queue.Capacity() / 4;
  const Id charged = entry.Lasts == CacheEntry::BetweenRuns ? copy.Bytes() : 0;
  this->Drop(entry);
  if (const std::lock_guard lock(this->Mutex); charged <= budget && !this->ByEntry.count(&entry))
  {
    this->ByEntry[&entry] =
      this->ByAge.insert(this->ByAge.end(), { &entry, std::move(copy), charged });
    this->ChargedBytes += charged;
  }
  this->EvictDownTo(budget);
}

void DeviceMemory::Drop(const CacheEntry& entry)
{
  const std::lock_guard lock(this->Mutex);
  if (const auto found = this->ByEntry.find(&entry); found != this->ByEntry.end())
  {
    this->Erase(found->second);
  }
}

void DeviceMemory::DropAll(Location location)
{
  const std::lock_guard lock(this->Mutex);
  for (auto next = this->ByAge.begin(); next != this->ByAge.end();)
  {
    next = next->Copy.Values.Where == location ? this->Erase(next) : std::next(next);
  }
}

void DeviceMemory::EvictDownTo(Id budget)
{
  const std::lock_guard lock(this->Mutex);
  for (auto next = this->ByAge.begin(); this->ChargedBytes > budget;)
  {
    next = next->ChargedBytes > 0 ? this->Erase(next) : std::next(next);
  }
}

void DeviceMemory::Read(Counters& counters)
{
  const std::lock_guard lock(this->Mutex);
  counters.BytesUploaded = this->BytesUploaded;
  counters.BytesDownloaded = this->BytesDownloaded;
  counters.DeviceBytesInUse = this->InUse;
  counters.PeakDeviceBytes = this->Peak;
  counters.DeviceCacheBytes = this->ChargedBytes;
}

void DeviceMemory::ResetPeak()
{
  const std::lock_guard lock(this->Mutex);
  this->Peak = this->InUse;
}

DeviceMemory::Copies::iterator DeviceMemory::Erase(Copies::iterator stored)
{
  this->ChargedBytes -= stored->ChargedBytes;
  this->ByEntry.erase(stored->Entry);
  return this->ByAge.erase(stored);
}

bool DeviceMemory::EvictOne()
{
  const auto idle = std::find_if(this->ByAge.begin(), this->ByAge.end(),
    [](const Stored& stored) { return stored.Copy.IsIdle(); });
  if (idle == this->ByAge.end())
  {
    return false;
  }
  this->Erase(idle);
  return true;
}

}
