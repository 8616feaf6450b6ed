// The steps of a merge that its files share. Index is std::uint32_t or Word.
#pragma once

#include <winnow/ArrayPortal.h>
#include <winnow/operations/Merge.h>

WINNOW_NAMESPACE_BEGIN

/// Interleaved coordinates, which the CPU reads with no branch.
template <typename Real>
struct PlainPoints
{
  static bool Fits(const ArrayPortal& points)
  {
    return points.Exists() && points.Type == ValueTypeOf<Real>() && points.Stride == 3 &&
      !points.Columns;
  }
  const Real* CoordinatesOf(Id point) const
  {
    return static_cast<const Real*>(this->First) + 3 * point;
  }
  Position At(Id point) const
  {
    const Real* xyz = this->CoordinatesOf(point);
    return { xyz[0], xyz[1], xyz[2] };
  }

  const void* First;
};

/// For each point, the lowest id that is equal in those of the two arrays that exist.
template <typename Index>
Buffer<Index> MatchEqual(Context& context, ArrayPortal points, ArrayPortal mustMatch, Id count);

/// Gives the result of the greedy loop in id order. With `classes`, an Index a point, only points
/// of one class are in reach of each other.
template <typename Index>
Buffer<Index> MatchNear(
  Context& context, const Array& points, const Array& classes, double tolerance);

/// The cells that the options' repair leaves, once each point is its survivor. `cells` are listed.
GatherMap RepairCells(Context& context, const CellSet& cells, const Array& survivors,
  const Array& ghosts, const MergeOptions& options);

/// For polydata: updates NewCells and Cells, and fills in KindCounts.
void CollapseCells(Context& context, const MergeOptions& options, Merged& merged);

WINNOW_NAMESPACE_END
