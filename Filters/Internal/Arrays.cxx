#include "Arrays.h"

#include "Compatibility.h"

#include <winnow/Errors.h>
#include <winnow/HostParallel.h>

#include <vtkCellArray.h>
#include <vtkVariant.h>

#include <algorithm>
#include <cmath>

using winnow::ArrayView;
using winnow::HostBuffer;
using winnow::Id;

namespace vtkwinnow
{
namespace
{

static_assert(sizeof(vtkIdType) == sizeof(Id), "Winnow needs a VTK with 64-bit ids");

/// Serial, since some arrays compute their values through a shared buffer.
template <typename T>
ArrayView CopyValues(vtkDataArray* array, Id tuples)
{
  const int components = array->GetNumberOfComponents();
  HostBuffer<T> values(tuples * components);
  for (Id tuple = 0, index = 0; tuple < tuples; ++tuple)
  {
    for (int component = 0; component < components; ++component, ++index)
    {
      // A double cannot hold every 64-bit integer.
      if constexpr (std::is_integral_v<T> && sizeof(T) == sizeof(Id))
      {
        values[index] = static_cast<T>(array->GetVariantValue(index).ToUnsignedLongLong());
      }
      else
      {
        values[index] = static_cast<T>(array->GetComponent(tuple, component));
      }
    }
  }
  return OwningView(std::move(values), components);
}

template <typename T>
ArrayView ViewAs(vtkDataArray* array, Id tuples)
{
  const int components = array->GetNumberOfComponents();
  if (auto* interleaved = vtkAOSDataArrayTemplate<T>::FastDownCast(array))
  {
    return winnow::InterleavedView(interleaved->GetPointer(0), tuples, components);
  }
  auto* split = vtkSOADataArrayTemplate<T>::FastDownCast(array);
  if (!split || tuples == 0)
  {
    return CopyValues<T>(array, tuples);
  }
  if (HoldsInterleaved(split))
  {
    return winnow::InterleavedView(static_cast<T*>(array->GetVoidPointer(0)), tuples, components);
  }
  ArrayView view;
  view.Type = winnow::ValueTypeOf<T>();
  view.Tuples = tuples;
  for (int component = 0; component < components; ++component)
  {
    view.Columns.push_back(split->GetComponentArrayPointer(component));
  }
  return view;
}

winnow::IdsView ViewIds(vtkDataArray* array, ArrayView& storage)
{
  storage = ViewArray(array, array->GetNumberOfTuples());
  if (storage.Type != winnow::ValueType::Int32 && storage.Type != winnow::ValueType::Int64)
  {
    storage = OwningView(Convert<Id>(storage));
  }
  return { storage.Columns[0], storage.Tuples, storage.Type == winnow::ValueType::Int64 };
}

}

std::string Describe(vtkAbstractArray* array)
{
  return array->GetName() ? "the array '" + std::string(array->GetName()) + "'"
                          : "an unnamed array";
}

void RequireTuples(vtkAbstractArray* array, Id tuples)
{
  if (array->GetNumberOfTuples() < tuples)
  {
    throw winnow::InvalidInput(Describe(array) + " is shorter than its data set: it has " +
      std::to_string(array->GetNumberOfTuples()) + " tuples, not " + std::to_string(tuples));
  }
}

ArrayView ViewArray(vtkDataArray* array, Id tuples)
{
  RequireTuples(array, tuples);
  switch (array->GetDataType())
  {
    vtkTemplateMacro(return ViewAs<VTK_TT>(array, tuples));
    default:
      return CopyValues<std::uint8_t>(array, tuples);
  }
}

template <typename T>
HostBuffer<T> Convert(const ArrayView& view)
{
  const int components = view.Components();
  HostBuffer<T> values(view.Tuples * components);
  const auto convert = [&](auto zero, winnow::Span span)
  {
    for (Id tuple = span.Begin; tuple < span.End; ++tuple)
    {
      for (int component = 0; component < components; ++component)
      {
        auto value = static_cast<double>(view.Get<decltype(zero)>(tuple, component));
        if constexpr (std::is_integral_v<T>)
        {
          // Any cast of what T cannot hold is undefined.
          const double most = std::min<double>(std::numeric_limits<T>::max(), 0x1p62);
          value = std::isnan(value) ? 0 : std::clamp(value, std::is_signed_v<T> ? -most : 0, most);
        }
        values[tuple * components + component] = static_cast<T>(value);
      }
    }
  };
  winnow::ForEachSpan(view.Tuples, winnow::LightGrain, [&](winnow::Span span)
    { winnow::Dispatch(view.Type, [&](auto zero) { convert(zero, span); }); });
  return values;
}

template HostBuffer<std::uint8_t> Convert(const ArrayView&);
template HostBuffer<Id> Convert(const ArrayView&);
template HostBuffer<float> Convert(const ArrayView&);
template HostBuffer<double> Convert(const ArrayView&);

vtkSmartPointer<vtkDataArray> NewInterleavedLike(vtkDataArray* array)
{
  auto plain = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(array->GetDataType()));
  return array->GetArrayType() == plain->GetArrayType()
    ? vtk::TakeSmartPointer(array->NewInstance())
    : plain;
}

void AdoptValues(vtkDataArray* array, void* values, Id tuples, int components)
{
  array->SetNumberOfComponents(components);
  array->SetVoidArray(
    values, tuples * components, 0, vtkAbstractArray::VTK_DATA_ARRAY_USER_DEFINED);
  array->SetArrayFreeFunction(winnow::FreeHost);
}

vtkSmartPointer<vtkIdTypeArray> AdoptIds(HostBuffer<Id> ids, const char* name)
{
  auto array = vtkSmartPointer<vtkIdTypeArray>::New();
  array->SetName(name);
  const Id count = ids.size();
  AdoptValues(array, ids.Release(), count, 1);
  return array;
}

CellsView ViewCells(vtkCellArray* cells)
{
  CellsView view;
  if (cells && cells->GetNumberOfCells() > 0)
  {
    view.Cells.Count = cells->GetNumberOfCells();
    view.Cells.CellSize = FixedCellSize(cells);
    view.Cells.Connectivity = ViewIds(cells->GetConnectivityArray(), view.Connectivity);
    if (view.Cells.CellSize <= 0)
    {
      view.Cells.Offsets = ViewIds(cells->GetOffsetsArray(), view.Offsets);
    }
  }
  return view;
}

vtkSmartPointer<vtkCellArray> AdoptCells(winnow::CellList cells)
{
  auto array = vtkSmartPointer<vtkCellArray>::New();
  if (cells.Offsets.size() > 0)
  {
    array->SetData(
      AdoptIds(std::move(cells.Offsets)).Get(), AdoptIds(std::move(cells.Connectivity)).Get());
  }
  return array;
}

}
