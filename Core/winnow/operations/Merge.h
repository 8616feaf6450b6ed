// Point merging: key each point, sort, keep the first of each group, renumber.
#pragma once

#include <winnow/Joined.h>
#include <winnow/operations/Histogram.h>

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
  /// The same points, in the order in which the cells use them, with duplicate ghosts last.
  FirstUse
};

struct MergeOptions
{
  bool Repairs() const
  {
    return this->RemoveTwins || this->RemoveGhostTwins || this->RemoveDegenerate;
  }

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
  /// Repair, once the points are merged and before polydata cells collapse. Hidden cells take no
  /// part. Twins have one type, in polydata one kind, and one set of points: the first owned one
  /// stays, or else the first.
  bool RemoveTwins = false;
  /// Just the duplicate ghosts that have an owned twin.
  bool RemoveGhostTwins = false;
  /// The cells with no more distinct points than dimensions.
  bool RemoveDegenerate = false;
};

/// The range of the finite coordinates along each axis.
struct WINNOW_CORE_EXPORT Bounds
{
  static Bounds Of(const Position& at)
  {
    return { { { { at.X, at.X }, { at.Y, at.Y }, { at.Z, at.Z } } } };
  }
  void Add(Context& context, const Array& points);
  /// Whether they are within `reach` of each other along every axis.
  bool IsNear(const Bounds& other, double reach) const
  {
    return std::equal(this->Axes.begin(), this->Axes.end(), other.Axes.begin(),
      [reach](Interval a, Interval b)
      { return a.Lower - b.Upper <= reach && b.Lower - a.Upper <= reach; });
  }
  /// That fraction of the diagonal, as a finite number.
  double PartOfDiagonal(double fraction) const;

  std::array<Interval, 3> Axes;
};

/// Of the edges of the 2-D cells that are neither hidden nor degenerate.
struct EdgeCounts
{
  /// Used by one owned cell, and by no ghost.
  Id Open = 0;
  /// Used by more than two owned cells.
  Id NonManifold = 0;
};

struct Matches
{
  /// For each point, the one of its group that survives.
  Array Survivors;
  /// The distance that was used.
  double Tolerance = 0;
};

/// Its Points are the survivor of each group that stays. Polydata cells come out sorted by
/// PolyKind.
struct Merged
  : Matches
  , Extraction
{
  std::array<Id, PolyKindCount> KindCounts{};
  /// How many points another has claimed.
  Id Claimed = 0;

  /// The survivors' coordinates, where the device gathers them sooner than the host would.
  Array Coordinates{};
  /// What a MergeJob asks for: the SharedBits of its Ghosts, MergedIds, GroupMembers, TallyEdges.
  Array Ghosts{};
  Array Ids{};
  IdLists Groups{};
  EdgeCounts Edges{};
};

/// The points that take part, in their order of precedence. `ghosts` is optional.
WINNOW_CORE_EXPORT GatherMap OrderPoints(
  Context& context, const CellSet& cells, const Array& ghosts, Precedence precedence);
/// With `mustMatch`, only points that are equal in it too merge. Chains and crowds of near points
/// are settled on the host.
WINNOW_CORE_EXPORT Matches MatchPoints(Context& context, const Array& points,
  const Array& mustMatch, const MergeOptions& options, const std::optional<GatherMap>& order = {});
WINNOW_CORE_EXPORT Merged MergeMatches(Context& context, const Matches& matches,
  const CellSet& cells, const MergeOptions& options, const Array& cellGhosts = {});

/// `ghosts`, a byte a cell, is optional. There may be 2^31 points at most.
WINNOW_CORE_EXPORT EdgeCounts TallyEdges(
  Context& context, const CellSet& cells, const Array& ghosts = {});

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

struct MergeJob
{
  Array Points;
  CellSet Cells;
  MergeOptions Options;
  /// Optional.
  Array MustMatch{};
  Array Ghosts{};
  Array CellGhosts{};
  bool WantIds = false;
  bool WantGroups = false;
  bool WantEdges = false;
};

/// Needs the whole job in device memory; otherwise throws OutOfMemory with the bytes needed.
WINNOW_CORE_EXPORT Merged Merge(Context& context, const MergeJob& job);

inline Merged Merge(Context& context, const Array& points, const CellSet& cells,
  const MergeOptions& options = {}, const Array& mustMatch = {})
{
  return Merge(context, { points, cells, options, mustMatch });
}

/// Merges blocks, each on its own, in as few launches as it can. The results are on the host,
/// without Survivors, and only the sum of their Claimed has a meaning. Among several, one that
/// cannot be joined with others gets none.
WINNOW_CORE_EXPORT std::vector<std::optional<Merged>> Drive(
  Context& context, const std::vector<std::optional<MergeJob>>& jobs, bool keep);

}
