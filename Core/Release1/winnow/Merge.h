// Point merging: key each point, sort, keep the first of each group, renumber.
#pragma once

#include <winnow/ArrayView.h>
#include <winnow/Cells.h>
#include <winnow/Context.h>
#include <winnow/Selection.h>
#include <winnow/operations/Merge.h>

#include <optional>
#include <vector>

namespace winnow
{

/// Polydata cells lose repeated points, and may then become a simpler kind or go.
struct CollapseRules
{
  /// A PolyKind for each cell. Without it, all are of Kind.
  std::optional<ArrayView> Kinds;
  PolyKind Kind = PolyKind::Polygon;
  bool LinesToPoints = true;
  bool PolysToLines = true;
  bool StripsToPolys = true;
};

struct MergeRequest
{
  /// Three components.
  ArrayView Points;
  ListedCells Cells;
  /// Going up the ids, each unclaimed point survives and claims the unclaimed ones in reach.
  double Tolerance = 0;
  /// The tolerance is a fraction of the diagonal of the finite coordinates' bounds.
  bool ToleranceIsRelative = false;
  /// Only points that are equal in this array merge, and only at tolerance 0.
  std::optional<ArrayView> MustMatch;
  /// One byte a point.
  std::optional<ArrayView> Ghosts;
  /// Without it, cells keep their sizes and their order.
  std::optional<CollapseRules> Collapse;
  bool RemoveUnused = true;
  bool WantMap = false;
  bool WantGroups = false;
  bool KeepOnDevice = false;
};

struct MergeResult
{
  /// The lowest id of each group that stays.
  Selection Points;
  /// What Gather would give for their coordinates, where the device gives it sooner; else empty.
  HostBuffer<char> Coordinates;
  /// One list, or with CollapseRules one for each PolyKind.
  std::vector<CellList> NewCells;
  /// The lists, one after the other.
  std::shared_ptr<Residence> NewCellsHome;
  /// The input id of each output cell, unless they are the same.
  std::optional<HostBuffer<Id>> CellOrder;
  /// For each output point, the ghost bits that its whole group has.
  HostBuffer<std::uint8_t> Ghosts;
  /// For each input point its output id, or -1.
  HostBuffer<Id> Map;
  Groups Members;
  /// The distance that was used.
  double Tolerance = 0;
};

/// Needs the whole job in device memory; otherwise throws OutOfMemory with the bytes needed.
WINNOW_CORE_EXPORT MergeResult Merge(Context& context, const MergeRequest& request);

}
