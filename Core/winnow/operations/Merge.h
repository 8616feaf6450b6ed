// Point merging: key each point, sort, keep the first of each group, renumber.
#pragma once

#include <winnow/CellSet.h>

namespace winnow
{

/// What makes points one.
enum class MergeBy
{
  Position,
  /// Equal tuples in `mustMatch`, wherever the points are.
  ValuesAlone,
  Nothing
};

/// Which points may merge, and which of a group survives.
enum class Precedence
{
  LowestId,
  /// Points that no cell uses take no part.
  LowestUsedId,
  /// Nor here. The first that a cell uses comes first, and duplicate ghosts come last.
  FirstUse
};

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
  MergeBy By = MergeBy::Position;
  Precedence Survives = Precedence::LowestId;
  /// Otherwise an array that must match makes the tolerance 0.
  bool MustMatchKeepsTolerance = false;
};

struct Matches
{
  /// For each point, the one of its group that survives.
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

/// The points that take part, in their order of precedence. `ghosts` is optional.
WINNOW_CORE_EXPORT GatherMap OrderPoints(
  Context& context, const CellSet& cells, const Array& ghosts, Precedence precedence);
/// With `mustMatch`, only points that are equal in it too merge. Chains and crowds of near points
/// are settled on the host, the one case of an operation that transfers.
WINNOW_CORE_EXPORT Matches MatchPoints(Context& context, const Array& points,
  const Array& mustMatch, const MergeOptions& options, const std::optional<GatherMap>& order = {});
WINNOW_CORE_EXPORT Merged MergeMatches(
  Context& context, const Matches& matches, const CellSet& cells, const MergeOptions& options);

inline Merged Merge(Context& context, const Array& points, const CellSet& cells,
  const MergeOptions& options = {}, const Array& mustMatch = {})
{
  const GatherMap order = OrderPoints(context, cells, {}, options.Survives);
  return MergeMatches(
    context, MatchPoints(context, points, mustMatch, options, order), cells, options);
}

/// For each input point its output id, or -1.
WINNOW_CORE_EXPORT Array MergedIds(Context& context, const Merged& merged);
/// For each output point, the input points of its group, ascending.
WINNOW_CORE_EXPORT IdLists GroupMembers(Context& context, const Merged& merged);
/// For each output point, the bits that its whole group has in `bytes`.
WINNOW_CORE_EXPORT Array SharedBits(Context& context, const Merged& merged, const Array& bytes);

/// On the host: the mean tuple of each group, in the array's own type. Integers are exact, then
/// rounded to nearest, halves away from zero. `weights`, a double for each input point, count in
/// the groups where they add up to more than 0.
WINNOW_CORE_EXPORT Array Average(
  const Array& array, const IdLists& groups, const Array& weights = {});
/// On the host: for each point, its even share of the size of each cell that uses it. Only the
/// cells of the highest dimension count.
WINNOW_CORE_EXPORT Array ShareCellSizes(const Array& points, const CellSet& cells);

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

/// Throws OutOfMemory, with the bytes needed, unless the job fits. Points that have their shape but
/// no values yet count as needed too.
WINNOW_CORE_EXPORT void RequireRoom(Context& context, const MergeJob& job);

/// From host arrays to host arrays. Needs the whole job in device memory.
WINNOW_CORE_EXPORT MergeOutput MergeFromHost(Context& context, const MergeJob& job);

}
