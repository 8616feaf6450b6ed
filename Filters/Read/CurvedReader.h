// Reads curved cells as VTK's classes. VTK would read past the end of one that lacks points.
#pragma once

#include "../Bridge/Arrays.h"
#include "../Bridge/CurvedDegrees.h"

#include <winnow/CellTypes.h>

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkGenericCell.h>
#include <vtkUnstructuredGrid.h>

namespace vtkwinnow
{

class CurvedReader
{
  using Id = winnow::Id;

public:
  explicit CurvedReader(vtkUnstructuredGrid* grid)
    : Grid(grid)
    , Degrees(grid->GetCellData()->GetHigherOrderDegrees())
  {
    if (this->Degrees)
    {
      RequireTuples(this->Degrees, grid->GetNumberOfCells());
    }
  }

  /// Null for a type that VTK names but does not implement.
  vtkCell* Read(Id cell)
  {
    const int type = this->Grid->GetCellType(cell);
    if (!winnow::IsCurved(static_cast<winnow::CellType>(type)) ||
      (type > VTK_POLYHEDRON && !HasAnyDegree(type)))
    {
      return nullptr;
    }
    if (const Id size = this->Grid->GetCells()->GetCellSize(cell); !this->Fits(cell, type, size))
    {
      throw winnow::InvalidInput("cell " + std::to_string(cell) + " has " + std::to_string(size) +
        " points, which does not fit its type, " + std::to_string(type) + ", or its degrees");
    }
    this->Grid->GetCell(cell, this->Cell);
    return this->Cell->GetRepresentativeCell();
  }
  vtkCell* FaceOf(Id cell, int number)
  {
    vtkCell* read = this->Read(cell);
    return read && read->GetCellDimension() == 3 ? read->GetFace(number) : read;
  }

private:
  bool Fits(Id cell, int type, Id size)
  {
    if (type == VTK_QUADRATIC_POLYGON)
    {
      return size >= 6 && size % 2 == 0;
    }
    if (type < VTK_POLYHEDRON)
    {
      Id& nodes = this->NodesOfType[type];
      nodes = nodes > 0
        ? nodes
        : vtk::TakeSmartPointer(vtkGenericCell::InstantiateCell(type))->GetNumberOfPoints();
      return size == nodes;
    }
    double given[3]{};
    for (int axis = 0; this->Degrees && axis < 3; ++axis)
    {
      given[axis] = this->Degrees->GetComponent(cell, axis);
    }
    return DegreesOf(type, size, this->Degrees ? given : nullptr).has_value();
  }

  vtkUnstructuredGrid* Grid;
  vtkDataArray* Degrees;
  vtkNew<vtkGenericCell> Cell;
  std::array<Id, VTK_POLYHEDRON> NodesOfType{};
};

}
