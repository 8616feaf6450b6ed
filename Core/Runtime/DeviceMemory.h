// Accounts for device memory: the limit, what is in use, and the copies that can be evicted.
#pragma once

#include "Queue.h"

#include <winnow/Cache.h>
#include <winnow/Fork.h>
#include <winnow/Runtime.h>

#include <atomic>
#include <list>
#include <unordered_map>

namespace winnow
{

/// What a CacheEntry holds: an array, or the ids of IdLists with the rest that describes them.
struct DeviceCopy
{
  Array Values;
  Array Offsets;
  Id ListSize = 0;
  Id IdLimit = 0;
  /// For the links of Neighbours.
  int NumberBits = 0;

  Id Bytes() const { return this->Values.Bytes() + this->Offsets.Bytes(); }
  /// Evicting a copy that a run is reading would free nothing.
  bool IsIdle() const { return this->Values.Owner.use_count() == 1; }
};

/// As FindCopy and StoreCopy. A found copy stays until the context's queued work has read it.
DeviceCopy FindDeviceCopy(Context& context, const Array& host);
void StoreDeviceCopy(Context& context, const Array& host, DeviceCopy copy);

class DeviceMemory
{
public:
  /// Never destroyed: cache entries may go while the process exits.
  static DeviceMemory& Get();

  /// Evicts what it must; throws OutOfMemory if that is not enough.
  Memory Allocate(Queue& queue, std::size_t size);
  Id Affordable(const Queue& queue, Id wanted);

  /// Empty if the entry has no copy there.
  DeviceCopy Find(const CacheEntry& entry, Location location);
  /// The work that made the copy must be complete.
  void Store(const CacheEntry& entry, DeviceCopy copy, const Queue& queue);
  void Drop(const CacheEntry& entry);
  void DropAll(Location location);
  void EvictDownTo(Id budget);

  void Read(Counters& counters);
  void ResetPeak();

  /// Below 0 until set: the environment's.
  std::atomic<Id> Limit{ -1 };
  std::atomic<Id> CacheBudget{ -1 };
  /// The calls of DoubtCopies.
  std::atomic<Word> Doubts{ 0 };
  std::atomic<Id> BytesUploaded{ 0 };
  std::atomic<Id> BytesDownloaded{ 0 };

private:
  struct Stored
  {
    const CacheEntry* Entry;
    DeviceCopy Copy;
    /// Against the cache budget.
    Id ChargedBytes;
  };
  using Copies = std::list<Stored>;

  Copies::iterator Erase(Copies::iterator stored);
  bool EvictOne();

  ForkSafeMutex Mutex;
  /// The least recently used comes first.
  Copies ByAge;
  std::unordered_map<const CacheEntry*, Copies::iterator> ByEntry;
  Id ChargedBytes = 0;
  std::atomic<Id> InUse{ 0 };
  Id Peak = 0;
};

}
