// Arrays whose values are on the GPU: those of a vtkWinnowDeviceArray, and any that VTK says are.
#pragma once

#include <winnow/SharedGpu.h>

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include <atomic>
#include <mutex>
#include <optional>

class vtkDataObject;

namespace vtkwinnow
{

/// The part of a vtkWinnowDeviceArray that holds the values, and their host copy.
class DeviceValues
{
public:
  /// Null for any other array.
  static DeviceValues* Of(vtkAbstractArray* array) { return dynamic_cast<DeviceValues*>(array); }

  DeviceValues();
  virtual ~DeviceValues();

  virtual void SetValues(const winnow::Array& values, int dataType);
  winnow::Location GetLocation() const { return this->Values.Where; }
  /// Once their writer is done.
  const winnow::Array& GetValues() const;
  /// For host code. It throws if the GPU fails.
  winnow::Array ViewOnHost(winnow::Id tuples);

  std::optional<CUstream_st*> Stream;
  std::atomic<vtkIdType> HostCopies{ 0 };

protected:
  /// Brings Copy up to date. Gives why that failed, which leaves zeros in it.
  std::string Refresh();

  winnow::Array Values = winnow::Array::Of<float>(nullptr, 0);
  int DataType = VTK_FLOAT;
  /// It is refilled in place, since NumPy may still look at it.
  vtkSmartPointer<vtkDataArray> Copy;
  std::atomic<bool> IsCopied{ false };

private:
  std::string Failure;
  std::mutex Copying;
};

/// The backend that reads the input's DeviceValues in place, if it has any on a device.
std::optional<winnow::Backend> BackendOfArrays(vtkDataObject* input);

/// The first tuples of an array that is where the context works, on a device; otherwise no array.
winnow::Array ViewOnDevice(const winnow::Context& context, vtkDataArray* array, winnow::Id tuples);

}
