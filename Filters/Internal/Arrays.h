// Between VTK's arrays and Core's views and buffers.
#pragma once

#include <winnow/ArrayView.h>
#include <winnow/Cells.h>
#include <winnow/HostBuffer.h>

#include <vtkIdTypeArray.h>
#include <vtkSmartPointer.h>
#include <vtkTypeTraits.h>

#include <string>

class vtkCellArray;

namespace vtkwinnow
{

/// "the array 'name'", for messages.
std::string Describe(vtkAbstractArray* array);

/// Throws InvalidInput if the array has fewer tuples.
void RequireTuples(vtkAbstractArray* array, winnow::Id tuples);

/// The first tuples of an array. Interleaved and per-component storage is read in place; anything
/// else is copied, bits as bytes.
winnow::ArrayView ViewArray(vtkDataArray* array, winnow::Id tuples);

/// A view that owns its values.
template <typename T>
winnow::ArrayView OwningView(winnow::HostBuffer<T> values, int components = 1)
{
  auto view = winnow::InterleavedView(values.data(), values.size() / components, components);
  view.Owner = std::make_shared<winnow::HostBuffer<T>>(std::move(values));
  return view;
}

/// The values as T: std::uint8_t, Id, float or double.
template <typename T>
winnow::HostBuffer<T> Convert(const winnow::ArrayView& view);

/// An empty array of the same class or, if that is not interleaved, of the same value type.
vtkSmartPointer<vtkDataArray> NewInterleavedLike(vtkDataArray* array);

/// Makes a new interleaved array own `values`, which come from winnow::AllocateHost.
void AdoptValues(vtkDataArray* array, void* values, winnow::Id tuples, int components);

template <typename T>
vtkSmartPointer<vtkDataArray> Adopt(
  winnow::HostBuffer<T> values, const char* name = nullptr, int components = 1)
{
  using Plain = std::conditional_t<std::is_same_v<T, winnow::Id>, vtkTypeInt64,
    std::conditional_t<std::is_same_v<T, winnow::Word>, vtkTypeUInt64, T>>;
  auto array =
    vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(vtkTypeTraits<Plain>::VTK_TYPE_ID));
  array->SetName(name);
  const winnow::Id tuples = values.size() / components;
  AdoptValues(array, values.Release(), tuples, components);
  return array;
}

vtkSmartPointer<vtkIdTypeArray> AdoptIds(
  winnow::HostBuffer<winnow::Id> ids, const char* name = nullptr);

struct CellsView
{
  winnow::ListedCells Cells;
  /// These keep the ids alive, if they had to be copied.
  winnow::ArrayView Offsets;
  winnow::ArrayView Connectivity;

  /// Only once the offsets have been checked.
  winnow::Span Entries(winnow::Id cell) const
  {
    const winnow::Id size = this->Cells.CellSize;
    return size > 0
      ? winnow::Span{ cell * size, (cell + 1) * size }
      : winnow::Span{ this->Cells.Offsets.Get(cell), this->Cells.Offsets.Get(cell + 1) };
  }
};

/// `cells` may be null.
CellsView ViewCells(vtkCellArray* cells);
vtkSmartPointer<vtkCellArray> AdoptCells(winnow::CellList cells);

}
