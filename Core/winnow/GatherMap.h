// Which tuples a result took from its input, and carrying other arrays along through that.
#pragma once

#include <winnow/Array.h>

namespace winnow
{

/// For each tuple of a result, the input tuple that it came from. It has Flags and Starts, for a
/// subset in order; or Ids, for any order; or neither, for the input as it is.
struct GatherMap
{
  static GatherMap Identity(Id count) { return { count, count, {}, {}, {} }; }
  static GatherMap Of(const Array& ids, Id sourceCount)
  {
    return { sourceCount, ids.Tuples, {}, {}, ids };
  }
  bool IsIdentity() const { return !this->Ids && this->Count == this->SourceCount; }

  Id SourceCount = 0;
  Id Count = 0;
  /// A Word for every 64 input tuples, and for each word the number of flags before it.
  Array Flags;
  Array Starts;
  Array Ids;
};

/// The map of the flagged ones among `count` items.
WINNOW_CORE_EXPORT GatherMap Compact(Context& context, const Array& flags, Id count);
/// How two flags make one. Bit 2 a + b is the result for the flags a and b.
enum class Logic
{
  None = 0,
  NotFirst = 3,
  FirstOnly = 4,
  Both = 8,
  Either = 14,
  All = 15
};

/// New flags for `count` items. Flags that are not given are not set.
WINNOW_CORE_EXPORT Array CombineFlags(
  Context& context, Id count, Logic logic, const Array& first = {}, const Array& second = {});

/// The flags of consecutive chunks as one array.
WINNOW_CORE_EXPORT Array JoinFlags(Context& context, const std::vector<Array>& chunks);

/// A new packed array of the mapped tuples, bit for bit.
WINNOW_CORE_EXPORT Array Gather(Context& context, const Array& array, const GatherMap& map);
WINNOW_CORE_EXPORT Array GatherOnHost(const Array& array, const GatherMap& map);
/// The same where the array is, since a map is smaller than the values.
WINNOW_CORE_EXPORT Array Take(Context& context, const Array& array, const GatherMap& map);

/// The input id of each result tuple.
WINNOW_CORE_EXPORT Array SourceIds(Context& context, const GatherMap& map);
/// The result id of each input tuple, or -1. The map must not have Ids.
WINNOW_CORE_EXPORT Array NewIds(Context& context, const GatherMap& map);

}
