#include "../Runtime/Environment.h"
#include "CellShapes.h"
#include "Vectors.h"

#include <winnow/Transfer.h>
#include <winnow/operations/Measure.h>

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

CellSet UploadIfRoom(Context& context, CellSet cells, Id otherBytes)
{
  const IdLists& corners = cells.Corners;
  const Id ids = cells.Lattice || IsCached(context, corners) ? 0 : corners.Ids.Tuples;
  const Id faceIds = cells.Faces ? cells.Faces->PointsOfFaces.Ids.Tuples : 0;
  RequireDeviceBytes(context,
    (ids + 2 * faceIds) * BytesOfId(cells.PointCount()) + corners.Offsets.Bytes() + otherBytes,
    "measuring cells");
  return Upload(context, std::move(cells));
}

}

int HighestDimension(const CellSet& cells, const Array& ghosts)
{
  const auto dimensionOf = [](CellType type) { return ShapeOf(type).Dimension; };
  int bound = -1;
  for (const CellType type : DistinctTypes(cells))
  {
    bound = std::max(bound, dimensionOf(type));
  }
  // Mostly one of the first cells settles it.
  int highest = -1;
  for (Id cell = 0; ghosts && highest < bound && cell < cells.Count(); ++cell)
  {
    if ((ghosts.Get<std::uint8_t>(cell) & HiddenOrRefinedCell) == 0)
    {
      highest =
        std::max(highest, cells.Types ? dimensionOf(cells.Types.Get<CellType>(cell)) : bound);
    }
  }
  return ghosts ? highest : bound;
}

CellSizes SizesOfLattice(const LatticePoints& lattice, int dimension)
{
  const auto spanned = std::count_if(
    lattice.Axes.begin(), lattice.Axes.end(), [](const Array& axis) { return axis.Tuples > 1; });
  CellSizes sizes;
  for (int axis = 0; axis < 3; ++axis)
  {
    const Array& at = lattice.Axes[axis];
    const double factor = axis > 0 ? 1 : (spanned == dimension ? StretchOf(lattice) : 0);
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

CellGeometry Upload(Context& context, CellGeometry geometry)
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
  const Id perCell =
    sizeof(double) + (cells.Lattice ? cells.Corners.Size * BytesOfId(cells.PointCount()) : 0);
  geometry.Cells = UploadIfRoom(context, cells, geometry.Points.Bytes() + cells.Count() * perCell);
  geometry.Points = Upload(context, geometry.Points);
  return geometry;
}

CellSizes MeasureCellsFromHost(Context& context, const CellGeometry& geometry)
{
  if (geometry.Lattice)
  {
    return SizesOfLattice(*geometry.Lattice, geometry.Dimension);
  }
  return { Download(context, MeasureCells(context, Upload(context, geometry)), true), {} };
}

Array MeanOverCornersFromHost(Context& context, const CellSet& cells, const Array& values)
{
  const Id bytes = cells.Count() * values.Components * Id{ sizeof(double) };
  RequireHostBytes(bytes, "the means over the cells");
  const CellSet there = UploadIfRoom(context, cells.Bare(), values.Bytes() + bytes);
  return Download(context, MeanOverCorners(context, there, Upload(context, values)), true);
}

}
