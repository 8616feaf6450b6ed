// The device cache. Its one rule: a device copy is valid for one host array at one modification
// time, of everything it was made from. Whoever owns the host data gives its Array an entry, and
// lets go of the entry when any of that changes.
#pragma once

#include <winnow/GatherMap.h>

#include <atomic>
#include <functional>

namespace winnow
{

/// Holds one device copy, or none: the least recently used go when memory is short.
class WINNOW_CORE_EXPORT CacheEntry
{
public:
  enum Lifetime
  {
    /// Lets the passes of one run share an upload. Not charged to the cache budget.
    OneRun,
    BetweenRuns
  };

  explicit CacheEntry(Lifetime lasts)
    : Lasts(lasts)
  {
  }
  ~CacheEntry();
  CacheEntry(const CacheEntry&) = delete;
  CacheEntry& operator=(const CacheEntry&) = delete;

  const Lifetime Lasts;
  /// Optional: the host array that the values were taken from, or no array once that is gone or has
  /// changed; and the map, whose flags have an entry. An upload may then be a gather on the device.
  std::function<Array()> Source;
  GatherMap Map;
  /// How often DoubtCopies had been called when the copy was last known to be right, and when the
  /// host's values were last summed.
  std::atomic<Word> TrustedAt{ 0 };
  std::atomic<Word> SummedAt{ 0 };
  std::atomic<Word> HostSum{ 0 };
};

/// For an owner who cannot know of every write: each copy that is there now is compared with the
/// host's values, by a checksum, before it is next used.
WINNOW_CORE_EXPORT void DoubtCopies();

/// The device copy in a host array's entry, or no array.
WINNOW_CORE_EXPORT Array FindCopy(Context& context, const Array& host);
/// Waits for the work that makes the copy, and leaves it in the host array's entry.
WINNOW_CORE_EXPORT void StoreCopy(Context& context, const Array& host, const Array& copy);

}
