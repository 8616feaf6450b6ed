#include "DeviceValues.h"

#include "Arrays.h"
#include "DataSets.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

#include <algorithm>

using winnow::Array, winnow::Id, winnow::Location;

namespace vtkwinnow
{
namespace
{

/// In this process. It spares most runs a search for them.
std::atomic<Id> DeviceArrayCount{ 0 };

}

DeviceValues::DeviceValues()
{
  ++DeviceArrayCount;
}

DeviceValues::~DeviceValues()
{
  --DeviceArrayCount;
}

void DeviceValues::SetValues(const Array& values, int dataType)
{
  // A simulation that swaps two buffers keeps one host copy.
  if (dataType != this->DataType || values.Tuples != this->Values.Tuples ||
    values.Components != this->Values.Components)
  {
    this->Copy = nullptr;
  }
  this->Values = values;
  this->DataType = dataType;
  this->IsCopied = false;
}

const Array& DeviceValues::GetValues() const
{
  if (this->Values.Where == Location::Gpu && this->Stream)
  {
    winnow::WaitForStream(*this->Stream);
  }
  else if (this->Values.Where == Location::Gpu)
  {
    winnow::WaitForGpu();
  }
  return this->Values;
}

std::string DeviceValues::Refresh()
{
  const std::lock_guard lock(this->Copying);
  if (this->IsCopied)
  {
    return this->Failure;
  }
  if (!this->Copy)
  {
    const auto like = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(this->DataType));
    this->Copy = Adopt(
      Array::Allocate(this->Values.Type, this->Values.Tuples, this->Values.Components), "", like);
  }
  this->Failure.clear();
  try
  {
    CopyToHost(this->GetValues(), this->Copy->GetVoidPointer(0));
  }
  catch (const winnow::Error& error)
  {
    this->Failure = error.what();
    std::fill_n(static_cast<char*>(this->Copy->GetVoidPointer(0)), this->Values.Bytes(), 0);
  }
  this->Copy->DataChanged();
  this->Copy->Modified();
  ++this->HostCopies;
  this->IsCopied = true;
  return this->Failure;
}

Array DeviceValues::ViewOnHost(Id tuples)
{
  Array view = this->Values.Slice({ 0, tuples });
  view.Owner = nullptr;
  if (view.Where == Location::Host || tuples == 0)
  {
    view.Where = Location::Host;
    return view;
  }
  if (const std::string failure = this->Refresh(); !failure.empty())
  {
    throw winnow::DeviceError(failure);
  }
  return ViewArray(this->Copy, tuples);
}

std::optional<winnow::Backend> BackendOfArrays(vtkDataObject* input)
{
  if (DeviceArrayCount == 0)
  {
    return std::nullopt;
  }
  std::optional<winnow::Backend> backend;
  const auto note = [&](vtkAbstractArray* array)
  {
    if (const DeviceValues* own = DeviceValues::Of(array);
      own && own->GetLocation() != Location::Host)
    {
      backend = own->GetLocation() == Location::Gpu ? winnow::Backend::CUDA : winnow::Backend::CPU;
    }
  };
  for (vtkDataObject* leaf : vtkCompositeDataSet::GetDataSets<vtkDataObject>(input))
  {
    auto* data = vtkDataSet::SafeDownCast(leaf);
    note(data ? StoredPoints(data) : nullptr);
    for (const int association : { vtkDataObject::POINT, vtkDataObject::CELL, vtkDataObject::ROW })
    {
      vtkDataSetAttributes* arrays = leaf->GetAttributes(association);
      for (int index = 0; arrays && index < arrays->GetNumberOfArrays(); ++index)
      {
        note(arrays->GetAbstractArray(index));
      }
    }
  }
  return backend;
}

Array ViewOnDevice(const winnow::Context& context, vtkDataArray* array, Id tuples)
{
  // Asking some arrays where they are moves them to the GPU.
  if (context.SharesHostMemory() || tuples == 0)
  {
    return {};
  }
  RequireTuples(array, tuples);
  if (const DeviceValues* own = DeviceValues::Of(array))
  {
    return own->GetLocation() == context.GetLocation() ? own->GetValues().Slice({ 0, tuples })
                                                       : Array{};
  }
#if WINNOW_VTK_MEMORY_SPACES
  const bool isOnGpu = array->GetMemorySpace() == vtkDataArray::CudaDeviceMemory;
  if (const void* first = isOnGpu ? array->GetDeviceVoidPointer(0) : nullptr;
    first && winnow::LocationOf(first) == context.GetLocation())
  {
    if (context.GetLocation() == winnow::Location::Gpu)
    {
      winnow::WaitForGpu();
    }
    Array view = ViewArray(array, 0);
    view.Tuples = tuples;
    view.First = first;
    view.Owner = nullptr;
    view.Where = context.GetLocation();
    return view;
  }
#endif
  return {};
}

}
