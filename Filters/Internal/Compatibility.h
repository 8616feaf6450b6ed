// Every difference between the versions of VTK that Winnow supports, from 9.2 on.
#pragma once

#include <winnow/Cells.h>

#include <vtkSOADataArrayTemplate.h>
#include <vtkSmartPointer.h>
#include <vtkVersionMacros.h>

#include <functional>
#include <optional>

class vtkAlgorithm;
class vtkCellArray;
class vtkCompositeDataIterator;
class vtkCompositeDataSet;
class vtkDataObject;
class vtkUnstructuredGrid;

#define WINNOW_VTK_AT_LEAST(major, minor)                                                          \
  (VTK_MAJOR_VERSION * 100 + VTK_MINOR_VERSION >= (major) * 100 + (minor))

namespace vtkwinnow
{

/// Before 9.7, a per-component array may in fact hold its values interleaved.
template <typename T>
bool HoldsInterleaved([[maybe_unused]] vtkSOADataArrayTemplate<T>* array)
{
#if WINNOW_VTK_AT_LEAST(9, 7)
  return false;
#else
  struct Access : vtkSOADataArrayTemplate<T>
  {
    static bool IsAOS(vtkSOADataArrayTemplate<T>* of)
    {
      return of->*&Access::StorageType == Access::AOS;
    }
  };
  return Access::IsAOS(array);
#endif
}

/// Whether the user has asked this filter, or one upstream, to stop.
bool IsAborted(vtkAlgorithm& filter);

/// The size of every cell, if the array stores no offsets; else 0.
winnow::Id FixedCellSize(vtkCellArray* cells);

vtkDataArray* GetCellTypes(vtkUnstructuredGrid* grid);
/// The type of every cell, if the array stores just that.
std::optional<int> ConstantCellType(vtkDataArray* types);

/// Gives `output` the blocks of `input`, as the pipeline would for a stock filter.
void CopyStructure(vtkCompositeDataSet* input, vtkCompositeDataSet* output);
void SetBlock(vtkCompositeDataSet* output, vtkCompositeDataIterator* at, vtkDataObject* block);

bool HasPolyhedra(vtkDataObject* data);

/// Calls visit(ids, entries) for each face of a cell; for none if it is no polyhedron. May be
/// called from several threads. Throws InvalidInput if the faces are not stored soundly.
using FaceVisitor = std::function<void(const winnow::IdsView& ids, winnow::Span entries)>;
using FaceReader = std::function<void(winnow::Id cell, const FaceVisitor& visit)>;
FaceReader ReadFaces(vtkUnstructuredGrid* grid);

/// The faces of cell c are those from FirstFaces[c] up to FirstFaces[c + 1].
struct FaceList
{
  winnow::HostBuffer<winnow::Id> FirstFaces;
  winnow::CellList Faces;
};

/// Unlike vtkUnstructuredGrid::SetCells, these do not search the types for polyhedra.
void SetCells(vtkUnstructuredGrid* grid, vtkDataArray* types, vtkCellArray* cells);
void SetCells(vtkUnstructuredGrid* grid, vtkDataArray* types, vtkCellArray* cells, FaceList faces);
void SetSameCells(vtkUnstructuredGrid* grid, vtkUnstructuredGrid* source);

}
