// Between VTK's cell arrays, cell types and faces, and Core's.
#pragma once

#include <winnow/CellSet.h>

#include <vtkCellArray.h>
#include <vtkSmartPointer.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

namespace vtkwinnow
{

/// `cells` may be null. The offsets and ids are not checked.
winnow::IdLists ViewLists(vtkCellArray* cells, winnow::Id limit);
/// The lists must have arrays that own their values.
vtkSmartPointer<vtkCellArray> AdoptLists(const winnow::IdLists& lists);

inline auto* GetCellTypes(vtkUnstructuredGrid* grid)
{
#if WINNOW_VTK_ANY_TYPE_ARRAY
  return grid->GetCellTypes();
#else
  return grid->GetCellTypesArray();
#endif
}
/// The type of every cell, if the array stores just that.
std::optional<winnow::CellType> ConstantCellType(vtkDataArray* types);

/// Nothing if the grid has no polyhedra. Throws InvalidInput if the faces are not stored soundly.
/// Given flags, the other cells may come without their faces.
std::optional<winnow::Polyhedra> ViewFaces(vtkUnstructuredGrid* grid, const winnow::Array& wanted);
/// The objects that hold the faces of polyhedra. Some may be null.
std::vector<vtkObject*> FaceStoresOf(vtkUnstructuredGrid* grid);

/// Unlike vtkUnstructuredGrid::SetCells, these do not search the types for polyhedra. Each cell's
/// faces must follow the last one's.
void SetCells(vtkUnstructuredGrid* grid, vtkDataArray* types, vtkCellArray* cells,
  const std::optional<winnow::Polyhedra>& faces);
void SetSameCells(vtkUnstructuredGrid* grid, vtkUnstructuredGrid* source);

}
