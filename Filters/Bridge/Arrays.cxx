#include "Arrays.h"

#include "DeviceValues.h"
#include "Protected.h"
#include "QuickRanges.h"

#include <winnow/Fork.h>
#include <winnow/HostParallel.h>

#include <vtkFieldData.h>
#include <vtkSOADataArrayTemplate.h>
#include <vtkVariant.h>

#include <cstdlib>
#include <mutex>
#include <string_view>
#include <unordered_map>

using winnow::Array;
using winnow::Id;

namespace vtkwinnow
{
namespace
{

static_assert(sizeof(vtkIdType) == sizeof(Id), "Winnow needs a VTK with 64-bit ids");

/// These compute their values through a buffer that all threads would share.
bool ReadsSerially(vtkDataArray* array)
{
  const std::string_view name = array->GetClassName();
  return name.find("Periodic") != name.npos || name.find("ExodusII") != name.npos;
}

template <typename T>
T ValueAt(vtkDataArray* array, Id tuple, int component)
{
  const double value = array->GetComponent(tuple, component);
  if (std::is_integral_v<T> && sizeof(T) == sizeof(Id) && std::fabs(value) >= 0x1p53)
  {
    // The double may have lost digits.
    const Id index = tuple * array->GetNumberOfComponents() + component;
    return static_cast<T>(array->GetVariantValue(index).ToUnsignedLongLong());
  }
  return static_cast<T>(value);
}

template <typename T>
Array CopyValues(vtkDataArray* array, Id tuples)
{
  const int components = array->GetNumberOfComponents();
  Array copy = Array::Allocate(winnow::ValueTypeOf<T>(), tuples, components);
  const auto copySpan = [&, values = copy.Data<T>()](winnow::Span span)
  {
    for (Id tuple = span.Begin; tuple < span.End; ++tuple)
    {
      for (int component = 0; component < components; ++component)
      {
        values[tuple * components + component] = ValueAt<T>(array, tuple, component);
      }
    }
  };
  // Some arrays get ready at their first read.
  copySpan({ 0, ReadsSerially(array) ? tuples : std::min<Id>(tuples, 1) });
  winnow::ForEachSpan(ReadsSerially(array) ? 0 : tuples, winnow::LightGrain / 4, copySpan);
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
  if (DeviceValues* onDevice = DeviceValues::Of(array))
  {
    return onDevice->ViewOnHost(tuples);
  }
  switch (array->GetDataType())
  {
    vtkTemplateMacro(return ViewAs<VTK_TT>(array, tuples));
    default:
      return CopyValues<std::uint8_t>(array, tuples);
  }
}

int DataTypeOf(winnow::ValueType type)
{
  constexpr int types[] = { VTK_TYPE_INT8, VTK_TYPE_UINT8, VTK_TYPE_INT16, VTK_TYPE_UINT16,
    VTK_TYPE_INT32, VTK_TYPE_UINT32, VTK_TYPE_INT64, VTK_TYPE_UINT64, VTK_FLOAT, VTK_DOUBLE };
  return types[static_cast<int>(type)];
}

vtkSmartPointer<vtkDataArray> Adopt(const Array& values, const char* name, vtkDataArray* like)
{
  const auto plain = vtk::TakeSmartPointer(
    vtkDataArray::CreateDataArray(like ? like->GetDataType() : DataTypeOf(values.Type)));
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
