// Merging across pieces that each keep their own points, on one rank or on several. All of it is
// collective, and works on host arrays. A rank numbers its points through all its pieces.
#pragma once

#include <winnow/Route.h>
#include <winnow/operations/Merge.h>

namespace winnow
{

struct WINNOW_CORE_EXPORT Seams
{
  /// Points that another owns.
  const std::vector<Id>& Copies() const { return this->ToOwners.Items(); }

  Route ToOwners;
  /// For each copy that arrives by that route, the point here that owns it.
  std::vector<Id> Owners;
  /// For each point. The owners count from 0, by rank and then by point.
  Array GlobalIds;
};

/// The pieces, whose points these are, must each have been merged alone. Their points
/// then claim each other by the same rule, in order of rank and number, with ghosts last. A group
/// takes only the first point of any one piece. The tolerance must be absolute, and all ranks'
/// arrays alike. `mustMatch` and `ghosts` are optional.
WINNOW_CORE_EXPORT Seams FindSeams(const Ranks& ranks, const Partition& pieces, const Array& points,
  const Array& mustMatch, const Array& ghosts, const MergeOptions& options);

/// The input points that the owners and copies stand for. Those of one global id meet at a rank
/// that the id picks, so that their data is merged in one step, as within a piece.
struct WINNOW_CORE_EXPORT SeamGroups
{
  /// Its items are this rank's input points.
  Route Members;
  /// For each of those, the merged point that it went into.
  std::vector<Id> Points;
  /// The arrivals of each global id, and the first of each, which is the owner's survivor.
  IdLists Groups;
  GatherMap Firsts;
  /// Each arrival's group.
  GatherMap GroupOf;
};

/// membersOf(merged point) gives its input points, the survivor first.
WINNOW_CORE_EXPORT SeamGroups GroupSeams(
  const Ranks& ranks, const Seams& seams, const std::function<std::vector<Id>(Id)>& membersOf);

/// What to add to the sum of all pieces' own counts, so that edges on seams count across them.
WINNOW_CORE_EXPORT EdgeCounts CorrectSeamEdges(
  const Ranks& ranks, const Seams& seams, const CellSet& cells, const Array& cellGhosts);

}
