// Making one result of those of many pieces, on one rank or on several. All are collective, and
// work on host arrays.
#pragma once

#include <winnow/Ranks.h>
#include <winnow/operations/GroupStatistics.h>
#include <winnow/operations/Histogram.h>

#include <array>
#include <optional>

namespace winnow
{

/// VTK's ghost bit.
constexpr std::uint8_t DuplicatePoint = 1;

struct PointsOfPiece
{
  /// Pieces with one number, on any rank, are parts of one mesh.
  int Mesh = 0;
  Id Count = 0;
  /// For a lattice: the first and last index along x, y and z, and the position of a point.
  std::optional<std::array<Id, 6>> Extent;
  std::function<Position(Id)> PositionOf;
  /// For any other piece: 64-bit ids. A negative one means that the point has none.
  Array GlobalIds;
  /// Optional: a byte a point.
  Array Ghosts;
};

/// A point that several pieces have must count once: in the first that does not flag it as a
/// duplicate. The others get new Ghosts that do.
WINNOW_CORE_EXPORT void FlagSharedPoints(const Ranks& ranks, std::vector<PointsOfPiece>& pieces);

WINNOW_CORE_EXPORT Interval EncloseOverRanks(const Ranks& ranks, Interval range);
WINNOW_CORE_EXPORT void SumOverRanks(const Ranks& ranks, BinTotals& totals);

/// Quantiles stay exact, and no values are gathered. With several ranks, `own` must have its
/// SortedKeys, and `fractions` must include the median.
WINNOW_CORE_EXPORT GroupTable TotalOverRanks(
  const Ranks& ranks, const GroupTable& own, const std::vector<double>& fractions);

}
