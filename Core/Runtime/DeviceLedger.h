// Accounts for device memory: the limit, what is in use, and the copies that can be evicted.
#pragma once

#include "Queue.h"

#include <winnow/Residence.h>
#include <winnow/Runtime.h>

#include <atomic>
#include <list>
#include <mutex>
#include <unordered_map>

namespace winnow
{

/// What a Residence holds: an array, the flags of a selection, or cells.
struct DeviceCopy
{
  /// Interleaved tuples, flags, or connectivity.
  Memory Values;
  /// The ranks of the flags, or the offsets of cells whose sizes differ.
  Memory Index;
  Id Bytes = 0;

  // For cells alone.
  Id CellSize = 0;
  bool WideIds = false;
  bool WideOffsets = false;
  /// The ids were checked against this number of points.
  Id PointCount = 0;
  Id CellCount = 0;
};

class DeviceLedger
{
public:
  /// Never destroyed: residences may go while the process exits.
  static DeviceLedger& Get();

  /// Evicts what it must; throws OutOfMemory if that is not enough.
  Memory Allocate(Queue& queue, std::size_t size);
  Id Affordable(const Queue& queue, Id wanted);

  /// The copy cannot be freed while the result lives.
  std::shared_ptr<const DeviceCopy> Find(const Residence& home, Backend backend);
  bool IsFilled(const Residence& home);
  /// The work that made the copy must be complete.
  void Store(const Residence& home, std::shared_ptr<const DeviceCopy> copy, Context& context);
  void Drop(const Residence& home);
  void EvictKept(Id budget);

  void Read(Counters& counters);
  void ResetPeak();

  /// Below 0 until set: the environment's.
  std::atomic<Id> Limit{ -1 };
  std::atomic<Id> CacheBudget{ -1 };
  std::atomic<Id> BytesUploaded{ 0 };
  std::atomic<Id> BytesDownloaded{ 0 };

private:
  struct Entry
  {
    const Residence* Home;
    std::shared_ptr<const DeviceCopy> Copy;
    Backend Where;
    Id KeptBytes;
  };
  using Entries = std::list<Entry>;

  Entries::iterator Erase(Entries::iterator entry);
  bool EvictOne();

  std::mutex Mutex;
  /// The least recently used comes first.
  Entries ByAge;
  std::unordered_map<const Residence*, Entries::iterator> ByHome;
  Id KeptBytes = 0;
  std::atomic<Id> InUse{ 0 };
  Id Peak = 0;
};

}
