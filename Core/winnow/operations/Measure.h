// The sizes of cells, and the means of point values over them.
#pragma once

#include <winnow/CellSet.h>
#include <winnow/LatticePoints.h>
#include <winnow/SampleSet.h>

namespace winnow
{

/// Where the shape functions of one type and order are in CurvedCells::Tables.
struct ShapeTable
{
  Id First;
  /// 0 for cells whose points do not fit their type.
  Id Samples;
  Id Nodes;
  Id IsRational;
};

/// The shape functions of curved cells. A cell without any counts by its corners.
struct CurvedCells
{
  /// An Int32 for each cell: its place in Shapes, or -1.
  Array ShapeOfCell;
  /// ShapeTables, as tuples of Ids.
  Array Shapes;
  /// Doubles. For each sample of a quadrature rule: its weight, and then for each node the
  /// function's value and its three derivatives.
  Array Tables;
  /// Optional: a weight for each point, for the rational shapes.
  Array Weights;
};

struct CellGeometry
{
  /// The faces of each polyhedron must wind alike: see OrientFaces.
  CellSet Cells;
  /// Or, for an image or a rectilinear grid, its axes.
  Array Points;
  std::optional<LatticePoints> Lattice;
  CurvedCells Curved{};
  /// Cells of a lower one have the size 0.
  int LeastDimension = 0;
  /// Otherwise a cell that lacks points or faces has the size 0.
  bool RefusesFaults = true;
};

using DimensionCounts = std::array<Id, 4>;
/// 0 if there are no cells.
inline int HighestDimension(const DimensionCounts& counts)
{
  int highest = 3;
  while (highest > 0 && counts[highest] == 0)
  {
    --highest;
  }
  return highest;
}

/// For host cells: how many have each dimension, but for those with any of these ghost bits.
WINNOW_CORE_EXPORT DimensionCounts CountByDimension(
  const CellSet& cells, const Array& ghosts, std::uint8_t skippedBits);
/// For host cells: the same, but that the faces of each polyhedron all wind one way.
WINNOW_CORE_EXPORT CellSet OrientFaces(CellSet cells, const Array& points);
/// On the host, for cells with Points: adds to each point its even share of the size of each cell
/// that uses it.
WINNOW_CORE_EXPORT void AddSharesOfSizes(const CellGeometry& geometry, double* shares);

/// These need their job in device memory; otherwise they throw OutOfMemory with the bytes needed.
/// For cells with Points: a double for each, never negative. A quadrilateral is bilinear, and a
/// larger polygon a fan about its middle.
WINNOW_CORE_EXPORT Array MeasureCells(Context& context, const CellGeometry& geometry);
/// The same or, for a lattice, its widths, which stay on the host.
WINNOW_CORE_EXPORT CellSizes SizesOf(Context& context, const CellGeometry& geometry);
/// For each cell and component, or for the magnitude, a double: the plain mean of its points.
WINNOW_CORE_EXPORT Array MeanOverCorners(
  Context& context, const CellSet& cells, const Array& values, bool magnitude = false);
/// For one component or the magnitude: the integral over each cell, divided by its size.
WINNOW_CORE_EXPORT Array MeanOverCells(
  Context& context, const CellGeometry& geometry, const Array& values, bool magnitude = false);

/// With room for `otherBytes` beside it.
WINNOW_CORE_EXPORT CellGeometry Upload(Context& context, CellGeometry geometry, Id otherBytes = 0);

}
