#include "DeviceLedger.h"

#include "HostPool.h"

#include <algorithm>

namespace winnow
{

DeviceLedger& DeviceLedger::Get()
{
  static auto* ledger = new DeviceLedger;
  return *ledger;
}

Memory DeviceLedger::Allocate(Queue& queue, std::size_t size)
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

Id DeviceLedger::Affordable(const Queue& queue, Id wanted)
{
  const Id limit = GetDeviceMemoryLimit();
  const std::lock_guard lock(this->Mutex);
  // Counting stops once the answer is yes, since there may be thousands of blocks in the cache.
  const Id enough = wanted + (limit > 0 ? std::max<Id>(this->InUse - limit, 0) : 0);
  Id evictable = 0;
  for (auto entry = this->ByAge.begin(); entry != this->ByAge.end() && evictable < enough; ++entry)
  {
    evictable += entry->Copy.use_count() == 1 ? entry->Copy->Bytes : 0;
  }
  const Id allowed = limit > 0 ? std::min(wanted, limit - this->InUse + evictable) : wanted;
  return allowed <= evictable ? std::max<Id>(allowed, 0)
                              : evictable + queue.FreeBytes(allowed - evictable);
}

std::shared_ptr<const DeviceCopy> DeviceLedger::Find(const Residence& home, Backend backend)
{
  const std::lock_guard lock(this->Mutex);
  const auto found = this->ByHome.find(&home);
  if (found == this->ByHome.end() || found->second->Where != backend)
  {
    return nullptr;
  }
  this->ByAge.splice(this->ByAge.end(), this->ByAge, found->second);
  return found->second->Copy;
}

bool DeviceLedger::IsFilled(const Residence& home)
{
  const std::lock_guard lock(this->Mutex);
  return this->ByHome.count(&home) != 0;
}

void DeviceLedger::Store(
  const Residence& home, std::shared_ptr<const DeviceCopy> copy, Context& context)
{
  const Id budget =
    this->CacheBudget >= 0 ? Id{ this->CacheBudget } : context.GetQueue().Capacity() / 4;
  const Id keptBytes = home.Lease == Residence::Term::Kept ? copy->Bytes : 0;
  this->Drop(home);
  if (keptBytes > budget)
  {
    return;
  }
  {
    const std::lock_guard lock(this->Mutex);
    if (this->ByHome.count(&home) == 0)
    {
      this->ByHome[&home] = this->ByAge.insert(
        this->ByAge.end(), { &home, std::move(copy), context.GetBackend(), keptBytes });
      this->KeptBytes += keptBytes;
    }
  }
  this->EvictKept(budget);
}

void DeviceLedger::Drop(const Residence& home)
{
  const std::lock_guard lock(this->Mutex);
  if (const auto found = this->ByHome.find(&home); found != this->ByHome.end())
  {
    this->Erase(found->second);
  }
}

void DeviceLedger::EvictKept(Id budget)
{
  const std::lock_guard lock(this->Mutex);
  for (auto entry = this->ByAge.begin(); this->KeptBytes > budget;)
  {
    entry = entry->KeptBytes > 0 ? this->Erase(entry) : std::next(entry);
  }
}

void DeviceLedger::Read(Counters& counters)
{
  const std::lock_guard lock(this->Mutex);
  counters.BytesUploaded = this->BytesUploaded;
  counters.BytesDownloaded = this->BytesDownloaded;
  counters.DeviceBytesInUse = this->InUse;
  counters.PeakDeviceBytes = this->Peak;
  counters.DeviceCacheBytes = this->KeptBytes;
}

void DeviceLedger::ResetPeak()
{
  const std::lock_guard lock(this->Mutex);
  this->Peak = this->InUse;
}

DeviceLedger::Entries::iterator DeviceLedger::Erase(Entries::iterator entry)
{
  this->KeptBytes -= entry->KeptBytes;
  this->ByHome.erase(entry->Home);
  return this->ByAge.erase(entry);
}

bool DeviceLedger::EvictOne()
{
  // Evicting a copy that a run is reading would free nothing.
  const auto idle = std::find_if(this->ByAge.begin(), this->ByAge.end(),
    [](const Entry& entry) { return entry.Copy.use_count() == 1; });
  if (idle == this->ByAge.end())
  {
    return false;
  }
  this->Erase(idle);
  return true;
}

Residence::~Residence()
{
  DeviceLedger::Get().Drop(*this);
}

bool Residence::IsFilled() const
{
  return DeviceLedger::Get().IsFilled(*this);
}

}
