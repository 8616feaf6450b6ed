#include "Geometry.h"

#include "Compatibility.h"
#include "PolyCells.h"
#include "Run.h"

#include <winnow/HostParallel.h>

#include <vtkCellData.h>
#include <vtkExplicitStructuredGrid.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>
#include <vtkUnstructuredGrid.h>

#include <atomic>
#include <cstring>

using winnow::ArrayView;
using winnow::Condition;
using winnow::Id;

namespace vtkwinnow
{
namespace
{

/// Those that are not empty.
std::vector<vtkCellArray*> CellArraysOf(vtkDataSet* data)
{
  std::vector<vtkCellArray*> arrays;
  if (auto* grid = vtkUnstructuredGrid::SafeDownCast(data))
  {
    arrays = { grid->GetCells() };
  }
  else if (auto* blocks = vtkExplicitStructuredGrid::SafeDownCast(data))
  {
    arrays = { blocks->GetCells() };
  }
  else if (auto* poly = vtkPolyData::SafeDownCast(data))
  {
    arrays = { poly->GetVerts(), poly->GetLines(), poly->GetPolys(), poly->GetStrips() };
  }
  arrays.erase(std::remove_if(arrays.begin(), arrays.end(),
                 [](vtkCellArray* cells) { return !cells || cells->GetNumberOfCells() <= 0; }),
    arrays.end());
  return arrays;
}

std::shared_ptr<winnow::Residence> MeshHome(BlockReader& reader, Part part)
{
  // A data set's own time leaves out some of these.
  vtkMTimeType changed = 0;
  for (vtkCellArray* cells : CellArraysOf(reader.GetDataSet()))
  {
    changed = std::max({ changed, cells->GetMTime(), cells->GetOffsetsArray()->GetMTime(),
      cells->GetConnectivityArray()->GetMTime() });
  }
  if (auto* grid = vtkUnstructuredGrid::SafeDownCast(reader.GetDataSet());
    grid && GetCellTypes(grid))
  {
    changed = std::max(changed, GetCellTypes(grid)->GetMTime());
  }
  return reader.HomeOf(CellsKey(reader.GetDataSet()), part, changed);
}

void SetListed(Geometry& geometry, BlockReader& reader, vtkCellArray* cells)
{
  geometry.Cells = cells;
  geometry.Storage = ViewCells(cells);
  geometry.Storage.Cells.Home = MeshHome(reader, MeshCells);
  geometry.Mesh.Cells = geometry.Storage.Cells;
}

void ReadTypes(Geometry& geometry, vtkUnstructuredGrid* grid)
{
  const Id count = geometry.Mesh.CellCount();
  vtkDataArray* types = GetCellTypes(grid);
  if (count > 0 && (!types || types->GetNumberOfTuples() < count))
  {
    throw winnow::InvalidInput("the array of cell types is shorter than its data set");
  }
  geometry.OnlyType = count > 0 ? ConstantCellType(types) : VTK_EMPTY_CELL;
  if (!geometry.OnlyType)
  {
    const ArrayView view = ViewArray(types, count);
    geometry.Types =
      view.Type == winnow::ValueType::UInt8 ? view : OwningView(Convert<std::uint8_t>(view));
  }
}

bool HasEmptyType(const ArrayView& types)
{
  std::atomic<bool> found{ false };
  winnow::ForEachSpan(types.Tuples, 8 * winnow::LightGrain,
    [&](winnow::Span span)
    {
      if (std::memchr(
            static_cast<const char*>(types.Columns[0]) + span.Begin, VTK_EMPTY_CELL, span.Size()))
      {
        found = true;
      }
    });
  return found;
}

}

const int* ExtentOf(vtkDataSet* data)
{
  if (auto* image = vtkImageData::SafeDownCast(data))
  {
    return image->GetExtent();
  }
  if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(data))
  {
    return rectilinear->GetExtent();
  }
  auto* structured = vtkStructuredGrid::SafeDownCast(data);
  return structured ? structured->GetExtent() : nullptr;
}

bool IsLattice(vtkDataSet* data)
{
  return ExtentOf(data) != nullptr;
}

winnow::LatticeCells LatticeOf(vtkDataSet* data)
{
  winnow::LatticeCells lattice;
  const int* extent = ExtentOf(data);
  for (Id axis = 0; axis < 3; ++axis)
  {
    lattice.Dimensions[axis] = std::max<Id>(Id{ extent[2 * axis + 1] } - extent[2 * axis] + 1, 0);
  }
  lattice.Winding = vtkStructuredGrid::SafeDownCast(data) != nullptr;
  return lattice;
}

Geometry ReadGeometry(BlockReader& reader)
{
  vtkDataSet* data = reader.GetDataSet();
  Geometry geometry;
  geometry.Mesh.PointCount = data->GetNumberOfPoints();
  if (IsLattice(data))
  {
    const winnow::LatticeCells lattice = LatticeOf(data);
    constexpr int boxes[] = { VTK_VERTEX, VTK_LINE, VTK_PIXEL, VTK_VOXEL };
    constexpr int wound[] = { VTK_VERTEX, VTK_LINE, VTK_QUAD, VTK_HEXAHEDRON };
    geometry.Mesh.Cells = lattice;
    geometry.OnlyType = lattice.Winding ? wound[lattice.Dimension()] : boxes[lattice.Dimension()];
    return geometry;
  }
  if (auto* poly = vtkPolyData::SafeDownCast(data))
  {
    const PolyCells cells = ReadPolyCells(poly);
    SetListed(geometry, reader, cells.Cells);
    geometry.Types = cells.Types;
    geometry.Poly = { cells.Kind, cells.IsMixed };
    return geometry;
  }
  const std::vector<vtkCellArray*> arrays = CellArraysOf(data);
  SetListed(geometry, reader, arrays.empty() ? nullptr : arrays.front());
  if (auto* grid = vtkUnstructuredGrid::SafeDownCast(data))
  {
    ReadTypes(geometry, grid);
  }
  else
  {
    geometry.OnlyType = VTK_HEXAHEDRON;
  }
  return geometry;
}

Geometry ReadListedGeometry(BlockRun& block)
{
  Geometry geometry = ReadGeometry(block.Reader);
  if (IsLattice(block.Input))
  {
    // A threshold that keeps everything writes them out. Its progress would come too early.
    winnow::Context quiet(block.Context.GetBackend());
    SetListed(
      geometry, block.Reader, AdoptCells(winnow::Threshold(quiet, { geometry.Mesh, {} }).NewCells));
  }
  return geometry;
}

vtkObject* CellsKey(vtkDataSet* data)
{
  const std::vector<vtkCellArray*> arrays = CellArraysOf(data);
  return arrays.empty() ? static_cast<vtkObject*>(data) : arrays.front()->GetConnectivityArray();
}

Condition IsVisibleCell(BlockReader& reader, const Geometry& geometry)
{
  using Flags = vtkDataSetAttributes;
  vtkDataSet* data = reader.GetDataSet();
  std::vector<Condition> parts;
  if (const auto ghosts = reader.ViewGhosts(data->GetCellData(), geometry.Mesh.CellCount()))
  {
    // Structured grids count a refined cell as blanked.
    const bool structured = IsLattice(data) || vtkExplicitStructuredGrid::SafeDownCast(data);
    const auto hidden =
      static_cast<std::uint8_t>(Flags::HIDDENCELL | (structured ? Flags::REFINEDCELL : 0));
    parts.push_back(Condition::On({ *ghosts }, winnow::WithoutBits{ hidden }));
  }
  if (const auto ghosts = IsLattice(data)
      ? reader.ViewGhosts(data->GetPointData(), geometry.Mesh.PointCount)
      : std::nullopt)
  {
    parts.push_back(Condition::Of(Condition::Kind::AllCorners,
      { Condition::On({ *ghosts }, winnow::WithoutBits{ Flags::HIDDENPOINT }) }));
  }
  if (geometry.OnlyType == VTK_EMPTY_CELL)
  {
    parts.push_back(Condition::Of(Condition::Kind::AnyOf, {}));
  }
  if (geometry.Types && HasEmptyType(*geometry.Types))
  {
    ArrayView types = *geometry.Types;
    types.Home = MeshHome(reader, MeshCellTypes);
    parts.push_back(Condition::On({ types }, winnow::Between{ VTK_EMPTY_CELL + 1, UINT8_MAX }));
  }
  return Condition::Of(Condition::Kind::AllOf, std::move(parts));
}

std::optional<ArrayView> ViewPolyKinds(BlockReader& reader, const Geometry& geometry)
{
  if (!geometry.Poly || !geometry.Types ||
    !(geometry.Poly->IsMixed || HasEmptyType(*geometry.Types)))
  {
    return std::nullopt;
  }
  ArrayView kinds = OwningView(KindsOfTypes(*geometry.Types));
  kinds.Home = MeshHome(reader, MeshCellKinds);
  return kinds;
}

}
