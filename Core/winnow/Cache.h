// The device cache. Its one rule: a device copy is valid for one host array at one modification
// time, of everything it was made from. Whoever owns the host data gives its Array an entry, and
// lets go of the entry when any of that changes.
#pragma once

#include <winnow/Array.h>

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
};

/// The device copy in a host array's entry, or no array. It reads none of the host's values.
WINNOW_CORE_EXPORT Array FindCopy(Context& context, const Array& host);
/// Waits for the work that makes the copy, and leaves it in the host array's entry.
WINNOW_CORE_EXPORT void StoreCopy(Context& context, const Array& host, const Array& copy);

}
