// BlockWriter's part for points and cells.
#include "../Bridge/CellArrays.h"
#include "../Bridge/DataSets.h"
#include "../Bridge/Protected.h"
#include "BlockWriter.h"

#include <vtkAlgorithm.h>
#include <vtkPolyData.h>
#include <vtkUnstructuredGrid.h>

using winnow::Array, winnow::GatherMap, winnow::Id, winnow::ValueType;

namespace vtkwinnow
{

void BlockWriter::SetPoints(
  const GatherMap& map, int precision, const winnow::IdLists* groups, const Array& gathered)
{
  if (vtkDataArray* stored = StoredPoints(this->Work.Input))
  {
    this->SetCoordinates(
      vtkDataArray::SafeDownCast(this->CarryArray(stored, map, groups, {}, gathered)), precision);
    return;
  }
  if (map.SourceCount == 0)
  {
    this->SetPoints(Array::Of<float>(nullptr, 0, 3), precision);
    return;
  }
  const winnow::LatticePoints lattice = LatticePointsOf(this->Work.Input);
  const bool isDouble = precision == vtkAlgorithm::DEFAULT_PRECISION
    ? lattice.NarrowestType() == ValueType::Float64
    : precision == vtkAlgorithm::DOUBLE_PRECISION;
  const Array points = lattice.As(isDouble || groups ? ValueType::Float64 : ValueType::Float32);
  this->SetPoints(Carry(points, map, groups),
    isDouble ? vtkAlgorithm::DOUBLE_PRECISION : vtkAlgorithm::SINGLE_PRECISION);
}

void BlockWriter::SetPoints(const Array& points, int precision)
{
  this->SetCoordinates(Adopt(points), precision);
}

void BlockWriter::SetCoordinates(vtkSmartPointer<vtkDataArray> coordinates, int precision)
{
  const bool isDouble = precision == vtkAlgorithm::DOUBLE_PRECISION;
  if (precision != vtkAlgorithm::DEFAULT_PRECISION &&
    coordinates->GetDataType() != (isDouble ? VTK_DOUBLE : VTK_FLOAT))
  {
    const Array values = ViewArray(coordinates, coordinates->GetNumberOfTuples());
    coordinates =
      Adopt(isDouble ? winnow::Convert<double>(values) : winnow::Convert<float>(values));
  }
  if (coordinates != StoredPoints(this->Work.Input) && !coordinates->GetName())
  {
    coordinates->SetName("Points");
  }
  vtkPointSet::SafeDownCast(this->Work.Output)->SetPoints(NewPoints(coordinates));
}

void BlockWriter::SetCells(const winnow::CellSet& cells)
{
  vtkwinnow::SetCells(vtkUnstructuredGrid::SafeDownCast(this->Work.Output),
    Adopt(cells.Types.Owner ? cells.Types : winnow::ListTypes(cells)), AdoptLists(cells.Corners),
    cells.Faces);
  this->Work.Keep(nullptr, cells.Corners.Ids.Entry);
}

void BlockWriter::SetCells(winnow::CellSet cells, const GatherMap& map, const GatherMap& points)
{
  auto* grid = vtkUnstructuredGrid::SafeDownCast(this->Work.Input);
  if (const auto faces = grid ? ViewFaces(grid, map.Flags) : std::nullopt)
  {
    cells.Faces = GatherFaces(this->Host, *faces, map, NewIds(this->Host, points));
  }
  this->SetCells(cells);
  if (grid && cells.Types)
  {
    this->Work.Trace(
      GetCellTypes(vtkUnstructuredGrid::SafeDownCast(this->Work.Output)), GetCellTypes(grid), map);
  }
}

void BlockWriter::ShareCells(const winnow::CellSet& cells)
{
  auto* output = vtkUnstructuredGrid::SafeDownCast(this->Work.Output);
  if (auto* input = vtkUnstructuredGrid::SafeDownCast(this->Work.Input))
  {
    SetSameCells(output, input);
    this->Work.Trace(GetCellTypes(input), GetCellTypes(input));
  }
  else
  {
    const std::vector<vtkCellArray*> arrays = CellArraysOf(this->Work.Input);
    vtkSmartPointer<vtkCellArray> corners =
      arrays.size() == 1 ? vtkSmartPointer(arrays.front()) : AdoptLists(cells.Corners);
    // Stock shares those of polydata alone.
    if (!cells.IsPolyData)
    {
      corners = vtkSmartPointer<vtkCellArray>::New();
      corners->DeepCopy(arrays.front());
    }
    vtkwinnow::SetCells(output, Adopt(winnow::ListTypes(cells)), corners, {});
  }
  this->Work.Trace(nullptr, nullptr);
}

void BlockWriter::SetPolyCells(
  const winnow::IdLists& corners, const std::array<Id, winnow::PolyKindCount>& counts)
{
  auto* output = vtkPolyData::SafeDownCast(this->Work.Output);
  winnow::Span cells;
  auto count = counts.begin();
  for (const auto set : { &vtkPolyData::SetVerts, &vtkPolyData::SetLines, &vtkPolyData::SetPolys,
         &vtkPolyData::SetStrips })
  {
    cells = { cells.End, cells.End + *count++ };
    (output->*set)(AdoptLists(corners.Slice(cells)));
  }
  this->Work.Keep(nullptr, corners.Ids.Entry);
}

void BlockWriter::SetVertices()
{
  const Id count = this->Work.Output->GetNumberOfPoints();
  this->SetPolyCells({ count, 1, count, winnow::Sequence(count, 1, winnow::IdTypeFor(count)), {} },
    { count, 0, 0, 0 });
}

}
