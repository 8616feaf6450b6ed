// The sizes of cells, and the means of point values over them.
#pragma once

#include <winnow/CellSet.h>
#include <winnow/LatticePoints.h>
#include <winnow/SampleSet.h>

namespace winnow
{

struct CellGeometry
{
  /// The faces of each polyhedron must wind alike: see OrientFaces.
  CellSet Cells;
  /// Or, for an image or a rectilinear grid, its axes.
  Array Points;
  std::optional<LatticePoints> Lattice;
  /// Cells of any other have the size 0.
  int Dimension = 3;
  /// Otherwise a cell that lacks corners or faces has the size 0.
  bool RefusesFaults = true;
};

/// For host cells: the highest dimension of those that are not hidden, or -1.
WINNOW_CORE_EXPORT int HighestDimension(const CellSet& cells, const Array& ghosts = {});
/// For host cells: the same, but that the faces of each polyhedron all wind one way.
WINNOW_CORE_EXPORT CellSet OrientFaces(CellSet cells);
/// On the host, with no array as long as the cells. They are 0 unless it has that dimension.
WINNOW_CORE_EXPORT CellSizes SizesOfLattice(const LatticePoints& lattice, int dimension);

/// For cells with Points: a double for each, never negative. A quadrilateral face of a solid is
/// bilinear, a polygon is a fan from its first corner, and a curved cell counts by its corners.
WINNOW_CORE_EXPORT Array MeasureCells(Context& context, const CellGeometry& geometry);
/// For each cell and component, a double.
WINNOW_CORE_EXPORT Array MeanOverCorners(
  Context& context, const CellSet& cells, const Array& values);

/// Needs it all in device memory; otherwise throws OutOfMemory with the bytes needed.
WINNOW_CORE_EXPORT CellGeometry Upload(Context& context, CellGeometry geometry);
/// From host arrays to host arrays, which stay on the device too.
WINNOW_CORE_EXPORT CellSizes MeasureCellsFromHost(Context& context, const CellGeometry& geometry);
WINNOW_CORE_EXPORT Array MeanOverCornersFromHost(
  Context& context, const CellSet& cells, const Array& values);

}
