#include "CellShapes.h"
#include "Runtime/Environment.h"
#include "Vectors.h"

#include <winnow/HostParallel.h>
#include <winnow/Transfer.h>
#include <winnow/operations/Measure.h>

#include <atomic>

namespace winnow
{
namespace
{

/// What a lattice's turn multiplies a size by, along the axes that it spans.
double StretchOf(const LatticePoints& lattice)
{
  std::vector<Position> sides;
  for (int axis = 0; lattice.Turn && axis < 3; ++axis)
  {
    if (const auto& turn = *lattice.Turn; lattice.Axes[axis].Tuples > 1)
    {
      sides.push_back({ turn[axis], turn[4 + axis], turn[8 + axis] });
    }
  }
  if (sides.size() < 2)
  {
    return sides.empty() ? 1 : Length(sides[0]);
  }
  const Position normal = Cross(sides[0], sides[1]);
  return sides.size() == 2 ? Length(normal) : std::abs(Dot(normal, sides[2]));
}

/// With no array as long as the cells.
CellSizes SizesOfLattice(const LatticePoints& lattice, int leastDimension)
{
  const auto spanned = std::count_if(
    lattice.Axes.begin(), lattice.Axes.end(), [](const Array& axis) { return axis.Tuples > 1; });
  CellSizes sizes;
  for (int axis = 0; axis < 3; ++axis)
  {
    const Array& at = lattice.Axes[axis];
    const double factor = axis > 0 ? 1 : (spanned >= leastDimension ? StretchOf(lattice) : 0);
    const Array& widths = sizes.Widths[axis] =
      Array::Allocate(ValueType::Float64, std::max<Id>(at.Tuples - 1, 1));
    for (Id step = 0; step < widths.Tuples; ++step)
    {
      widths.Data<double>()[step] =
        factor * (at.Tuples > 1 ? std::abs(at.Get<double>(step + 1) - at.Get<double>(step)) : 1);
    }
  }
  return sizes;
}

}

DimensionCounts CountByDimension(
  const CellSet& cells, const Array& ghosts, std::uint8_t skippedBits)
{
  // From -1, for the cells that have no shape.
  std::array<std::atomic<Id>, 5> counts{};
  const int only = ShapeOf(cells.OnlyType).Dimension;
  const bool differ = ghosts || cells.Types;
  counts[only + 1] = differ ? 0 : cells.Count();
  ForEachSpan(differ ? cells.Count() : 0, LightGrain,
    [&](Span span)
    {
      std::array<Id, 5> own{};
      for (Id cell = span.Begin; cell < span.End; ++cell)
      {
        const int dimension =
          cells.Types ? ShapeOf(cells.Types.Get<CellType>(cell)).Dimension : only;
        own[dimension + 1] += !ghosts || (ghosts.Get<std::uint8_t>(cell) & skippedBits) == 0;
      }
      for (std::size_t index = 0; index < own.size(); ++index)
      {
        counts[index] += own[index];
      }
    });
  return { counts[1], counts[2], counts[3], counts[4] };
}

void AddSharesOfSizes(const CellGeometry& geometry, double* shares)
{
  Context host(Location::Host);
  const Array sizes = MeasureCells(host, geometry);
  const IdLists corners = CornersOf(host, Upload(host, geometry.Cells));
  // In cell order, so that the rounding does not depend on the threads.
  for (Id cell = 0; cell < corners.Count; ++cell)
  {
    const auto size = sizes.Get<double>(cell);
    const Span entries{ corners.OffsetOf(cell), corners.OffsetOf(cell + 1) };
    for (Id entry = entries.Begin; std::isfinite(size) && entry < entries.End; ++entry)
    {
      shares[corners.Ids.IdAt(entry)] += size / static_cast<double>(entries.Size());
    }
  }
}

CellGeometry Upload(Context& context, CellGeometry geometry, Id otherBytes)
{
  if (geometry.Lattice)
  {
    for (Array& axis : geometry.Lattice->Axes)
    {
      axis = Upload(context, axis);
    }
    return geometry;
  }
  const CellSet& cells = geometry.Cells;
  const IdLists& corners = cells.Corners;
  // Without Points, nothing is measured, so a lattice's corners are not listed.
  const Id ids = cells.Lattice ? (geometry.Points ? corners.Size * cells.Count() : 0)
                               : (IsCached(context, corners) ? 0 : corners.Ids.Tuples);
  const Id faceIds = cells.Faces ? cells.Faces->PointsOfFaces.Ids.Tuples : 0;
  otherBytes += (ids + 2 * faceIds) * BytesOfId(cells.PointCount()) + corners.Offsets.Bytes();
  CurvedCells& curved = geometry.Curved;
  const auto arrays = { &geometry.Points, &curved.ShapeOfCell, &curved.Shapes, &curved.Tables,
    &curved.Weights };
  for (const Array* array : arrays)
  {
    otherBytes += array->Bytes();
  }
  RequireDeviceBytes(context, otherBytes, "measuring cells");
  geometry.Cells = Upload(context, cells);
  for (Array* array : arrays)
  {
    *array = Upload(context, *array);
  }
  return geometry;
}

CellSizes SizesOf(Context& context, const CellGeometry& geometry)
{
  return geometry.Lattice ? SizesOfLattice(*geometry.Lattice, geometry.LeastDimension)
                          : CellSizes{ MeasureCells(context, geometry), {} };
}

}
