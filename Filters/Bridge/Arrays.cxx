#include "Arrays.h"

#include "Protected.h"
#include "QuickRanges.h"

#include <winnow/Fork.h>

#include <vtkFieldData.h>
#include <vtkSOADataArrayTemplate.h>
#include <vtkVariant.h>

#include <cstdlib>
#include <mutex>
#include <unordered_map>

using winnow::Array;
using winnow::Id;

namespace vtkwinnow
{
namespace
{

static_assert(sizeof(vtkIdType) == sizeof(Id), "Winnow needs a VTK with 64-bit ids");

/// Serial, since some arrays compute their values through a shared buffer.
template <typename T>
Array CopyValues(vtkDataArray* array, Id tuples)
{
  const int components = array->GetNumberOfComponents();
  Array copy = Array::Allocate(winnow::ValueTypeOf<T>(), tuples, components);
  T* values = copy.Data<T>();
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
  return copy;
}

template <typename T>
Array ViewAs(vtkDataArray* array, Id tuples)
{
  const int components = array->GetNumberOfComponents();
  if (auto* interleaved = vtkAOSDataArrayTemplate<T>::FastDownCast(array))
  {
    return Array::Of(interleaved->GetPointer(0), tuples, components);
  }
  auto* split = vtkSOADataArrayTemplate<T>::FastDownCast(array);
  if (!split || tuples == 0)
  {
    return CopyValues<T>(array, tuples);
  }
  if (HoldsInterleaved(split))
  {
    return Array::Of(static_cast<T*>(array->GetVoidPointer(0)), tuples, components);
  }
  auto columns = std::make_shared<std::vector<const void*>>();
  for (int component = 0; component < components; ++component)
  {
    columns->push_back(split->GetComponentArrayPointer(component));
  }
  Array view = Array::Of(split->GetComponentArrayPointer(0), tuples);
  view.Components = components;
  view.Columns = components > 1 ? columns : nullptr;
  return view;
}

/// The owners of the values that VTK arrays have adopted, since VTK frees by address alone.
struct Adopted
{
  /// Never destroyed: arrays may be deleted while the process exits.
  static Adopted& Get()
  {
    return winnow::Once([] { return Adopted(); });
  }

  static void Free(void* values)
  {
    std::unique_lock lock(Get().Mutex);
    const auto owner = Get().Owners.extract(values);
    lock.unlock();
    // An array that has grown calls this for memory of its own.
    std::free(owner ? nullptr : values);
  }

  winnow::ForkSafeMutex Mutex;
  std::unordered_multimap<const void*, std::shared_ptr<const void>> Owners;
};

void Share(const Array& values, const char* name, vtkDataArray* array)
{
  if (values.Tuples > 0 &&
    (!values.Owner || !values.IsPacked() || values.Where != winnow::Location::Host ||
      SizeOf(values.Type) != array->GetDataTypeSize()))
  {
    throw winnow::InvalidInput(
      "only a packed host array that owns its values, and has the right width, can be adopted");
  }
  array->SetName(name);
  array->SetNumberOfComponents(values.Components);
  if (values.Tuples > 0)
  {
    {
      const std::lock_guard lock(Adopted::Get().Mutex);
      Adopted::Get().Owners.emplace(values.First, values.Owner);
    }
    array->SetVoidArray(values.Data<void>(), values.Tuples * values.Components, 0,
      vtkAbstractArray::VTK_DATA_ARRAY_USER_DEFINED);
    array->SetArrayFreeFunction(Adopted::Free);
  }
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

Array ViewArray(vtkDataArray* array, Id tuples)
{
  RequireTuples(array, tuples);
  switch (array->GetDataType())
  {
    vtkTemplateMacro(return ViewAs<VTK_TT>(array, tuples));
    default:
      return CopyValues<std::uint8_t>(array, tuples);
  }
}

vtkSmartPointer<vtkDataArray> Adopt(const Array& values, const char* name, vtkDataArray* like)
{
  constexpr int types[] = { VTK_TYPE_INT8, VTK_TYPE_UINT8, VTK_TYPE_INT16, VTK_TYPE_UINT16,
    VTK_TYPE_INT32, VTK_TYPE_UINT32, VTK_TYPE_INT64, VTK_TYPE_UINT64, VTK_FLOAT, VTK_DOUBLE };
  const auto plain = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(
    like ? like->GetDataType() : types[static_cast<int>(values.Type)]));
  vtkSmartPointer<vtkDataArray> array =
    NewWithQuickRanges(like && like->GetArrayType() == plain->GetArrayType() ? like : plain.Get());
  Share(values, name, array);
  return array;
}

vtkSmartPointer<vtkIdTypeArray> AdoptIds(const Array& ids, const char* name)
{
  const vtkNew<vtkIdTypeArray> like;
  return vtkIdTypeArray::SafeDownCast(Adopt(winnow::Convert<Id>(ids), name, like));
}

void LabelAs(vtkAbstractArray* array, vtkAbstractArray* output)
{
  output->SetName(array->GetName());
  output->CopyComponentNames(array);
  if (auto* numbers = vtkDataArray::SafeDownCast(array))
  {
    vtkDataArray::SafeDownCast(output)->SetLookupTable(numbers->GetLookupTable());
  }
  if (array->HasInformation())
  {
    output->CopyInformation(array->GetInformation(), 1);
  }
  // This outdates any range that came with the information.
  output->Modified();
}

}
