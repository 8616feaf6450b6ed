#include "DataSets.h"

#include "Arrays.h"
#include "CellArrays.h"

#include <vtkExplicitStructuredGrid.h>
#include <vtkFieldData.h>
#include <vtkImageData.h>
#include <vtkMath.h>
#include <vtkMatrix3x3.h>
#include <vtkMatrix4x4.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>
#include <vtkUnstructuredGrid.h>

#include <utility>

using winnow::Array, winnow::Id;

namespace vtkwinnow
{
namespace
{

std::array<vtkDataArray*, 3> CoordinatesOf(vtkRectilinearGrid* grid)
{
  return { grid->GetXCoordinates(), grid->GetYCoordinates(), grid->GetZCoordinates() };
}

Array RectilinearAxis(vtkRectilinearGrid* grid, int axis, Id size)
{
  vtkDataArray* coordinates = CoordinatesOf(grid)[axis];
  if (!coordinates || coordinates->GetNumberOfTuples() < size)
  {
    throw winnow::InvalidInput(
      std::string("the ") + "xyz"[axis] + " coordinate array is shorter than its rectilinear grid");
  }
  return winnow::Convert<double>(ViewArray(coordinates, size).Component(0));
}

bool IsTurned(vtkImageData* image)
{
  return image && !image->GetDirectionMatrix()->IsIdentity();
}

/// For a turned image, the indices.
Array ImageAxis(vtkImageData* image, int axis, Id size, bool turned)
{
  Array values = Array::Allocate(winnow::ValueType::Float64, size);
  const Id first = image->GetExtent()[Id{ 2 } * axis];
  const double origin = turned ? 0 : image->GetOrigin()[axis];
  const double spacing = turned ? 1 : image->GetSpacing()[axis];
  for (Id index = 0; index < size; ++index)
  {
    values.Data<double>()[index] = origin + spacing * static_cast<double>(first + index);
  }
  return values;
}

/// For a 3-D grid. Cells at its corners, edges, sides and middle vote, since some may be flat.
bool IsLeftHanded(vtkDataArray* points, const std::array<Id, 3>& size)
{
  const std::array<Id, 3> strides{ 1, size[0], size[0] * size[1] };
  int votes = 0;
  for (int sample = 0; sample < 27; ++sample)
  {
    Id first = 0;
    for (int axis = 0, rest = sample; axis < 3; ++axis, rest /= 3)
    {
      first += (size[axis] - 2) * (rest % 3) / 2 * strides[axis];
    }
    // The sums of the cell's four edges along each axis.
    double edges[3][3] = {};
    for (int corner = 0; corner < 8; ++corner)
    {
      double at[3];
      points->GetTuple(
        first + (corner & 1) + (corner >> 1 & 1) * strides[1] + (corner >> 2) * strides[2], at);
      for (int entry = 0; entry < 9; ++entry)
      {
        edges[entry / 3][entry % 3] +=
          (corner >> entry / 3 & 1) != 0 ? at[entry % 3] : -at[entry % 3];
      }
    }
    const double volume = vtkMath::Determinant3x3(edges);
    votes += static_cast<int>(volume < 0) - static_cast<int>(volume > 0);
  }
  return votes > 0;
}

bool IsLeftHanded(vtkDataSet* data, const winnow::LatticeCells& lattice)
{
  if (auto* image = vtkImageData::SafeDownCast(data))
  {
    const double* spacing = image->GetSpacing();
    return (image->GetDirectionMatrix()->Determinant() < 0) !=
      (std::count_if(spacing, spacing + 3, [](double step) { return step < 0; }) % 2 != 0);
  }
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(data))
  {
    bool isLeftHanded = false;
    for (int axis = 0; axis < 3; ++axis)
    {
      vtkDataArray* along = CoordinatesOf(grid)[axis];
      const Id last = lattice.Dimensions[axis] - 1;
      isLeftHanded ^= along && along->GetNumberOfTuples() > last &&
        along->GetComponent(last, 0) < along->GetComponent(0, 0);
    }
    return isLeftHanded;
  }
  vtkDataArray* points = StoredPoints(data);
  return points && points->GetNumberOfTuples() >= lattice.PointCount() &&
    IsLeftHanded(points, lattice.Dimensions);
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

winnow::LatticeCells LatticeOf(vtkDataSet* data)
{
  winnow::LatticeCells lattice;
  const int* extent = ExtentOf(data);
  for (Id axis = 0; axis < 3; ++axis)
  {
    lattice.Dimensions[axis] = std::max<Id>(Id{ extent[2 * axis + 1] } - extent[2 * axis] + 1, 0);
  }
  // VTK takes a voxel's edges to lie along x, y and z.
  lattice.Winding =
    vtkStructuredGrid::SafeDownCast(data) || IsTurned(vtkImageData::SafeDownCast(data));
  lattice.Mirrored = lattice.Dimension() == 3 && IsLeftHanded(data, lattice);
  return lattice;
}

vtkDataArray* StoredPoints(vtkDataObject* data)
{
  auto* pointSet = vtkPointSet::SafeDownCast(data);
  return pointSet && pointSet->GetPoints() ? pointSet->GetPoints()->GetData() : nullptr;
}

winnow::LatticePoints LatticePointsOf(vtkDataSet* grid)
{
  winnow::LatticePoints points;
  auto* image = vtkImageData::SafeDownCast(grid);
  if (IsTurned(image))
  {
    std::copy_n(image->GetIndexToPhysicalMatrix()->GetData(), 12, points.Turn.emplace().begin());
  }
  const winnow::LatticeCells lattice = LatticeOf(grid);
  for (int axis = 0; axis < 3; ++axis)
  {
    const Id size = lattice.Dimensions[axis];
    points.Axes[axis] = image ? ImageAxis(image, axis, size, points.Turn.has_value())
                              : RectilinearAxis(vtkRectilinearGrid::SafeDownCast(grid), axis, size);
  }
  return points;
}

std::vector<vtkCellArray*> CellArraysOf(vtkDataObject* data)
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

std::vector<vtkMTimeType> VersionOf(vtkDataObject* data)
{
  std::vector<vtkMTimeType> version;
  const auto include = [&version](auto*... parts)
  { (version.push_back(parts ? parts->GetMTime() : 0), ...); };
  include(data, data->GetAttributesAsFieldData(vtkDataObject::ROW));
  for (vtkCellArray* cells : CellArraysOf(data))
  {
    include(cells, cells->GetOffsetsArray(), cells->GetConnectivityArray());
    version.push_back(cells->GetNumberOfConnectivityIds());
  }
  if (auto* grid = vtkUnstructuredGrid::SafeDownCast(data))
  {
    include(GetCellTypes(grid));
    for (vtkObject* store : FaceStoresOf(grid))
    {
      include(store);
    }
  }
  else if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(data))
  {
    std::apply(include, CoordinatesOf(rectilinear));
  }
  else if (auto* image = vtkImageData::SafeDownCast(data))
  {
    include(image->GetDirectionMatrix(), image->GetIndexToPhysicalMatrix());
  }
  return version;
}

}
