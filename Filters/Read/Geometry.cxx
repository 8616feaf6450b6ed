#include "Geometry.h"

#include "../Bridge/CellArrays.h"
#include "../Bridge/DataSetCache.h"
#include "../Bridge/DataSets.h"
#include "CurvedCells.h"
#include "Faces.h"
#include "PolyCells.h"

#include <winnow/HostParallel.h>
#include <winnow/Transfer.h>

#include <vtkImageData.h>
#include <vtkMatrix4x4.h>
#include <vtkPolyData.h>
#include <vtkUnstructuredGrid.h>

#include <numeric>

using winnow::CellSet, winnow::CellType, winnow::Id;

namespace vtkwinnow
{
namespace
{

CellSet ReadGridCells(vtkDataSet* data)
{
  const std::vector<vtkCellArray*> arrays = CellArraysOf(data);
  CellSet cells =
    CellSet::Of(ViewLists(arrays.empty() ? nullptr : arrays.front(), data->GetNumberOfPoints()),
      CellType::Hexahedron);
  auto* grid = vtkUnstructuredGrid::SafeDownCast(data);
  if (!grid || cells.Count() == 0)
  {
    return cells;
  }
  vtkDataArray* types = GetCellTypes(grid);
  if (!types || types->GetNumberOfTuples() < cells.Count())
  {
    throw winnow::InvalidInput("the array of cell types is shorter than its data set");
  }
  if (const std::optional<CellType> only = ConstantCellType(types))
  {
    cells.OnlyType = *only;
  }
  else
  {
    cells.Types = winnow::Convert<std::uint8_t>(ViewArray(types, cells.Count()));
  }
  return cells;
}

/// Polydata has no pixels, so their corners must go round as a quad's do.
void WindPixels(CellSet& cells, const CellType* types)
{
  winnow::Context host(winnow::Location::Host);
  const auto all = winnow::GatherMap::Identity;
  cells.Corners =
    GatherLists(host, Upload(host, cells.Corners), all(cells.Count()), all(cells.PointCount()));
  cells.Corners = Download(host, cells.Corners);
  winnow::ForEachIndex(cells.Count(),
    [&](Id cell)
    {
      const Id first = cells.Corners.OffsetOf(cell);
      if (types[cell] == CellType::Pixel && cells.Corners.OffsetOf(cell + 1) == first + 4)
      {
        std::swap(cells.Corners.Ids.Data<Id>()[first + 2], cells.Corners.Ids.Data<Id>()[first + 3]);
      }
    });
}

/// An image goes by its indices, so that a far origin costs its sizes no digits.
winnow::LatticePoints AxesOf(vtkDataSet* grid)
{
  winnow::LatticePoints lattice = LatticePointsOf(grid);
  if (auto* image = vtkImageData::SafeDownCast(grid))
  {
    std::copy_n(image->GetIndexToPhysicalMatrix()->GetData(), 12, lattice.Turn.emplace().begin());
    for (Id axis = 0; axis < 3; ++axis)
    {
      double* indices = lattice.Axes[axis].Data<double>();
      std::iota(indices, indices + lattice.Axes[axis].Tuples, image->GetExtent()[2 * axis]);
    }
  }
  return lattice;
}

winnow::CellGeometry WithPoints(Block& block, const CellSet& cells)
{
  const std::vector<CellType> types = DistinctTypes(cells);
  const winnow::Array points = ReadPoints(block);
  const CellSet faced = OrientFaces(WithFaces(block, cells, types), points);
  return { faced, points, {}, ReadCurvedCells(block, faced, types) };
}

}

CellSet ReadCells(Block& block)
{
  if (ExtentOf(block.Input))
  {
    return CellSet::Of(LatticeOf(block.Input));
  }
  auto* poly = vtkPolyData::SafeDownCast(block.Input);
  CellSet cells = poly ? ReadPolyCells(poly) : ReadGridCells(block.Input);
  // Deleting a cell of polydata changes no modification time.
  if (!poly || !winnow::HasEmptyType(cells))
  {
    cells.Corners.Ids.Entry = block.Cache->EntryOf(nullptr, MeshCorners);
    cells.Types.Entry = block.Cache->EntryOf(nullptr, MeshTypes);
  }
  return cells;
}

CellSet ReadCellsAndFaces(Block& block)
{
  CellSet cells = ReadCells(block);
  auto* grid = vtkUnstructuredGrid::SafeDownCast(block.Input);
  cells.Faces = grid ? ViewFaces(grid, {}) : std::nullopt;
  return cells;
}

CellSet AsPolyData(CellSet cells)
{
  if (cells.Lattice)
  {
    cells = CellSet::Of(winnow::LatticeCells{ cells.Lattice->Dimensions, true });
  }
  if (cells.IsPolyData)
  {
    return cells;
  }
  if (const std::optional<CellType> other = winnow::FindSolidOrCurved(cells))
  {
    throw winnow::InvalidInput("the output cannot be polydata, which has no cells of type " +
      std::to_string(static_cast<int>(*other)));
  }
  const winnow::Array listed = winnow::ListTypes(cells);
  const CellType* types = listed.Data<CellType>();
  cells.OnlyType = cells.Count() > 0 ? *types : CellType::Vertex;
  if (std::find(types, types + cells.Count(), CellType::Pixel) != types + cells.Count())
  {
    WindPixels(cells, types);
  }
  cells.IsPolyData = true;
  return cells;
}

CellSet AsGrid(CellSet cells)
{
  cells.Types = cells.IsPolyData ? winnow::ListTypes(cells) : cells.Types;
  cells.IsPolyData = false;
  return cells;
}

winnow::Array ViewPoints(vtkDataSet* data, winnow::ValueType latticeType)
{
  const Id count = data->GetNumberOfPoints();
  if (count == 0)
  {
    return winnow::Array::Allocate(latticeType, 0, 3);
  }
  vtkDataArray* stored = StoredPoints(data);
  return stored ? ViewArray(stored, count) : LatticePointsOf(data).As(latticeType);
}

winnow::Array ReadPoints(Block& block, bool makes)
{
  const Id count = block.Input->GetNumberOfPoints();
  if (vtkDataArray* stored = StoredPoints(block.Input); stored && count > 0)
  {
    return block.Read(stored, count);
  }
  winnow::Context host(winnow::Location::Host);
  winnow::Array points = ViewPoints(block.Input, winnow::ValueType::Float64);
  points = makes ? Upload(host, points) : points;
  points.Entry = block.Cache->EntryOf(nullptr, MeshPoints);
  return points;
}

winnow::CellGeometry ReadGeometry(Block& block)
{
  const CellSet cells = ReadCells(block);
  if (cells.Lattice && cells.Count() > 0 && !StoredPoints(block.Input))
  {
    return { cells, {}, AxesOf(block.Input) };
  }
  return WithPoints(block, cells);
}

winnow::Array ShareCellSizes(const std::vector<vtkDataSet*>& blocks)
{
  winnow::Context host(winnow::Location::Host);
  std::vector<winnow::CellGeometry> parts;
  Id points = 0;
  int highest = 0;
  for (vtkDataSet* data : blocks)
  {
    Block block = Block::OnItsOwn(host, data);
    const winnow::CellGeometry& geometry = parts.emplace_back(WithPoints(block, ReadCells(block)));
    points += geometry.Points.Tuples;
    highest = std::max(highest, winnow::HighestDimension(CountByDimension(geometry.Cells, {}, 0)));
  }
  winnow::Array shares = winnow::Array::Allocate(winnow::ValueType::Float64, points);
  double* next = shares.Data<double>();
  std::fill_n(next, points, 0);
  for (winnow::CellGeometry& geometry : parts)
  {
    geometry.LeastDimension = highest;
    geometry.RefusesFaults = false;
    AddSharesOfSizes(geometry, next);
    next += geometry.Points.Tuples;
  }
  return shares;
}

}
