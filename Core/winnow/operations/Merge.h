// Point merging: key each point, sort, keep the first of each group, renumber.
#pragma once

#include <winnow/CellSet.h>

namespace winnow
{

struct MergeOptions
{
  /// Going up the ids, each unclaimed point survives and claims the unclaimed ones in reach.
  double Tolerance = 0;
  /// The tolerance is a fraction of the diagonal of the finite coordinates' bounds.
  bool ToleranceIsRelative = false;
  bool RemoveUnused = true;
  /// Polydata cells lose repeated points. Each then becomes a simpler kind, or else goes.
  bool LinesToPoints = true;
  bool PolysToLines = true;
  bool StripsToPolys = true;
};

struct Matches
{
  /// For each point, the lowest id of its group.
  Array Survivors;
  /// The distance that was used.
  double Tolerance = 0;
};

struct Merged : Matches
{
  /// The survivor of each group that stays.
  GatherMap Points;
  /// The identity, unless polydata cells change or move: they come out sorted by PolyKind.
  GatherMap Cells;
  CellSet NewCells;
  std::array<Id, PolyKindCount> KindCounts{};
};

/// With `mustMatch`, only points that are equal in it too merge, and only at tolerance 0. Chains
/// and crowds of near points are settled on the host, the one case of an operation that transfers.
WINNOW_CORE_EXPORT Matches MatchPoints(
  Context& context, const Array& points, const Array& mustMatch, const MergeOptions& options);
WINNOW_CORE_EXPORT Merged MergeMatches(
  Context& context, const Matches& matches, const CellSet& cells, const MergeOptions& options);

inline Merged Merge(Context& context, const Array& points, const CellSet& cells,
  const MergeOptions& options = {}, const Array& mustMatch = {})
{
  return MergeMatches(context, MatchPoints(context, points, mustMatch, options), cells, options);
}

/// For each input point its output id, or -1.
WINNOW_CORE_EXPORT Array MergedIds(Context& context, const Merged& merged);
/// For each output point, the input points of its group, ascending.
WINNOW_CORE_EXPORT IdLists GroupMembers(Context& context, const Merged& merged);
/// For each output point, the bits that its whole group has in `bytes`.
WINNOW_CORE_EXPORT Array SharedBits(Context& context, const Merged& merged, const Array& bytes);

/// On the host: the mean tuple of each group, in the array's own type. Integers are exact, then
/// rounded to nearest, halves away from zero.
WINNOW_CORE_EXPORT Array Average(const Array& array, const IdLists& groups);

struct MergeJob
{
  Array Points;
  CellSet Cells;
  MergeOptions Options;
  /// Optional.
  Array MustMatch;
  Array Ghosts;
  bool WantIds = false;
  bool WantGroups = false;
  /// The results stay on the device too.
  bool Cache = false;
};

/// Merged, without its Survivors, and with what else the job asked for.
struct MergeOutput : Merged
{
  /// The survivors' coordinates, where the device gathers them sooner than the host would.
  Array Coordinates;
  Array Ghosts;
  Array Ids;
  IdLists Groups;
};

/// From host arrays to host arrays. Needs the whole job in device memory; otherwise throws
/// OutOfMemory with the bytes needed.
WINNOW_CORE_EXPORT MergeOutput MergeFromHost(Context& context, const MergeJob& job);

}
