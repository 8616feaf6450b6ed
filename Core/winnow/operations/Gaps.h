// Merging what has gaps: points that are absent, and arrays that some blocks lack. On the host.
#pragma once

#include <winnow/Joined.h>

namespace winnow
{

/// The checked lists, without the ids that the map leaves out. The others keep their numbers.
WINNOW_CORE_EXPORT IdLists KeepIds(const IdLists& lists, const GatherMap& ids);

/// The members of merged groups that have a value in an array. A group in which none has one is
/// left with its survivor, and so with a filler.
struct Holders
{
  /// The survivor if it is one of them, or else the first.
  GatherMap Firsts;
  IdLists Groups;
};

/// `holds` has a byte for each point, which is 0 in the gaps.
WINNOW_CORE_EXPORT Holders FindHolders(
  const GatherMap& survivors, const IdLists& groups, const Array& holds);

}
