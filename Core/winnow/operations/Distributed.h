// Making one result of those of many pieces, on one rank or on several. All are collective, and
// work on host arrays.
#pragma once

#include <winnow/Ranks.h>
#include <winnow/operations/GroupStatistics.h>
#include <winnow/operations/Histogram.h>
#include <winnow/operations/Surface.h>

#include <array>
#include <optional>

namespace winnow
{

struct PointsOfPiece
{
  /// Pieces with one number, on any rank, are parts of one mesh.
  int Mesh = 0;
  Id Count = 0;
  /// For a lattice: the first and last index along x, y and z.
  std::optional<std::array<Id, 6>> Extent;
  /// Or else, optional: packed Int32, Int64 or UInt64. A point with a negative one has none.
  Array GlobalIds;
  /// Called from several threads.
  std::function<Position(Id)> PositionOf;
  /// Optional: a byte a point.
  Array Ghosts;
  /// Optional: lattices with one number, and no others, have equal positions at equal indices.
  int Frame = -1;
  /// No other mesh owns a flagged point of this piece that has no id.
  bool KeepsToItsMesh = false;
};

/// Copies of a point have one mesh, one position, and one global id or place in the lattice. The
/// first that is neither hidden nor flagged as a duplicate counts. Given that there are no other
/// pieces, so does a flagged copy whose owner is gone; the owner of one without an id is any point
/// at its position. Pieces get new Ghosts where theirs say otherwise.
WINNOW_CORE_EXPORT void FlagSharedPoints(
  const Ranks& ranks, std::vector<PointsOfPiece>& pieces, bool hasAllPieces = true);

struct FacesOfPiece
{
  PointsOfPiece Points;
  CellSet Cells;
  /// Both have their Cells, and the input's point ids.
  Boundary Faces;
  /// Optional: the faces that the piece would have without its duplicate cells.
  Boundary Uncovered;
};

/// Takes out the Faces that cancel one of another piece. Their corners are copies, as above, or lie
/// at equal positions and are flagged as duplicates in one of the two. With `curvedApart`, the face
/// of a curved cell does not cancel that of a linear one.
WINNOW_CORE_EXPORT void RemoveWalls(
  const Ranks& ranks, std::vector<FacesOfPiece>& pieces, bool curvedApart);

WINNOW_CORE_EXPORT Interval EncloseOverRanks(const Ranks& ranks, Interval range);
WINNOW_CORE_EXPORT void SumOverRanks(const Ranks& ranks, BinTotals& totals);

/// Where a rank's rows belong in the table of all ranks.
struct RowPlaces
{
  /// The Labels of all ranks, ascending. With one rank they are its own, and there are no places.
  Array Labels;
  std::vector<Id> OfOwn;
};
WINNOW_CORE_EXPORT RowPlaces PlaceRows(const Ranks& ranks, const Array& labels);

/// The sum of all ranks' rows, on the root. A Row is a Total, Moments, an Interval, a
/// GroupGeometry, a GroupSkin or PositionMoments.
template <typename Row>
WINNOW_CORE_EXPORT Array AddUpRows(const Ranks& ranks, const RowPlaces& places, const Array& rows);

/// As FindQuantiles, from the `moments` and SortValues of each of several ranks, on the root. They
/// are exact, and no values are gathered.
WINNOW_CORE_EXPORT Array QuantilesOverRanks(const Ranks& ranks, const RowPlaces& places,
  const Array& moments, const Array& sorted, const std::vector<double>& fractions, KeyKind kind);

}
