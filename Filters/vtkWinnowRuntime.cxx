#include "vtkWinnowRuntime.h"

#include <winnow/Errors.h>
#include <winnow/Runtime.h>

#include <vtkObjectFactory.h>

namespace
{

/// A default comes from a variable that may be malformed, and nothing may be thrown into Python.
template <typename T>
T OrZero(T (*get)())
{
  try
  {
    return get();
  }
  catch (const winnow::Error& error)
  {
    vtkGenericWarningMacro(<< error.what());
    return 0;
  }
}

}

vtkStandardNewMacro(vtkWinnowRuntime);

bool vtkWinnowRuntime::IsCUDAAvailable()
{
  return winnow::WhyNoCuda().empty();
}

std::string vtkWinnowRuntime::GetCUDAUnavailableReason()
{
  return winnow::WhyNoCuda();
}

bool vtkWinnowRuntime::IsCUDAStarted()
{
  return winnow::IsCudaStarted();
}

void vtkWinnowRuntime::SetNumberOfThreads(int count)
{
  winnow::SetThreadCount(count);
}

int vtkWinnowRuntime::GetNumberOfThreads()
{
  return OrZero(winnow::GetThreadCount);
}

void vtkWinnowRuntime::SetDeviceMemoryLimit(long long bytes)
{
  winnow::SetDeviceMemoryLimit(bytes);
}

long long vtkWinnowRuntime::GetDeviceMemoryLimit()
{
  return OrZero(winnow::GetDeviceMemoryLimit);
}

void vtkWinnowRuntime::SetDeviceCacheBudget(long long bytes)
{
  winnow::SetDeviceCacheBudget(bytes);
}

long long vtkWinnowRuntime::GetDeviceCacheBudget()
{
  return winnow::GetDeviceCacheBudget();
}

void vtkWinnowRuntime::ClearDeviceCache()
{
  winnow::ClearDeviceCache();
}

void vtkWinnowRuntime::ReleaseMemory()
{
  winnow::ReleaseMemory();
}

long long vtkWinnowRuntime::GetBytesUploaded()
{
  return winnow::GetCounters().BytesUploaded;
}

long long vtkWinnowRuntime::GetBytesDownloaded()
{
  return winnow::GetCounters().BytesDownloaded;
}

long long vtkWinnowRuntime::GetDeviceCacheBytes()
{
  return winnow::GetCounters().DeviceCacheBytes;
}

long long vtkWinnowRuntime::GetDeviceBytesInUse()
{
  return winnow::GetCounters().DeviceBytesInUse;
}

long long vtkWinnowRuntime::GetPeakDeviceBytes()
{
  return winnow::GetCounters().PeakDeviceBytes;
}

void vtkWinnowRuntime::ResetPeakDeviceBytes()
{
  winnow::ResetPeakDeviceBytes();
}

long long vtkWinnowRuntime::GetHostPoolBytes()
{
  return winnow::GetCounters().IdleHostBytes;
}
