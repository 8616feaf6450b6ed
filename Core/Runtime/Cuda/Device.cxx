#include "Device.h"

#include "../Environment.h"
#include "../Queue.h"

#include <winnow/Runtime.h>

#include <nvtx3/nvToolsExt.h>

#include <atomic>
#include <limits>

namespace winnow
{
namespace
{

std::atomic<bool> Started{ false };

std::string VersionText(int version)
{
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string WhyNoDevice(cudaError_t status)
{
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (status == cudaErrorStubLibrary || (status == cudaErrorInsufficientDriver && driver == 0))
  {
    return "no NVIDIA driver is installed, so there is no GPU to use";
  }
  if (status == cudaErrorInsufficientDriver)
  {
    return "the NVIDIA driver is too old: it supports CUDA " + VersionText(driver) +
      ", and this Winnow needs " + VersionText(CUDART_VERSION / 1000 * 1000);
  }
  if (status == cudaErrorNoDevice || status == cudaSuccess)
  {
    return "no GPU is visible (see CUDA_VISIBLE_DEVICES)";
  }
  return std::string("the GPU did not start: ") + cudaGetErrorString(status);
}

}

Device& Device::Get()
{
  static auto* device = new Device;
  return *device;
}

Device::Device()
{
  this->Problem = this->Start();
  cudaGetLastError();
  Started = true;
}

std::string Device::Start()
{
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0)
  {
    return WhyNoDevice(status);
  }
  this->Ordinal = LocalRank() % count;
  cudaDeviceProp properties{};
  status = cudaSetDevice(this->Ordinal);
  status = status == cudaSuccess ? cudaGetDeviceProperties(&properties, this->Ordinal) : status;
  if (status != cudaSuccess)
  {
    return WhyNoDevice(status);
  }
  this->Name = properties.name;
  this->Capacity = static_cast<Id>(properties.totalGlobalMem);
  if (status = ProbeKernelImage(); status != cudaSuccess)
  {
    return "this Winnow has no code that runs on the GPU " + this->Name + " (sm_" +
      std::to_string(10 * properties.major + properties.minor) +
      "); rebuild it for that architecture: " + cudaGetErrorString(status);
  }

  cudaMemPoolProps pool{};
  pool.allocType = cudaMemAllocationTypePinned;
  pool.location.type = cudaMemLocationTypeDevice;
  pool.location.id = this->Ordinal;
  if (status = cudaMemPoolCreate(&this->Pool, &pool); status != cudaSuccess)
  {
    return WhyNoDevice(status);
  }
  // Each context trims the pool as it ends; the driver would do so at every wait.
  std::uint64_t never = std::numeric_limits<std::uint64_t>::max();
  cudaMemPoolSetAttribute(this->Pool, cudaMemPoolAttrReleaseThreshold, &never);
  // Reusing a block that another stream has yet to free would make one run wait for another.
  int no = 0;
  cudaMemPoolSetAttribute(this->Pool, cudaMemPoolReuseAllowInternalDependencies, &no);
  return {};
}

std::string Device::GetProblem() const
{
  const std::lock_guard lock(this->Mutex);
  return this->Problem;
}

void Device::NoteFailure(cudaError_t status)
{
  cudaGetLastError();
  // An error that has corrupted the context comes back from every later call.
  if (cudaFree(nullptr) == status)
  {
    const std::lock_guard lock(this->Mutex);
    this->Problem = std::string("an earlier GPU error ended CUDA for this process: ") +
      cudaGetErrorString(status);
  }
}

void Device::Select() const
{
  CheckCuda(cudaSetDevice(this->Ordinal), "selecting the GPU");
}

Id Device::PoolBytes(cudaMemPoolAttr which) const
{
  std::uint64_t bytes = 0;
  cudaMemPoolGetAttribute(this->Pool, which, &bytes);
  return static_cast<Id>(bytes);
}

std::string WhyNoCuda()
{
  return Device::Get().GetProblem();
}

bool IsCudaStarted()
{
  return Started;
}

void CheckCuda(int code, const char* action)
{
  const auto status = static_cast<cudaError_t>(code);
  if (status == cudaSuccess)
  {
    return;
  }
  if (IsCudaStarted() && WhyNoCuda().empty())
  {
    Device::Get().NoteFailure(status);
  }
  const std::string message =
    std::string("CUDA error in ") + action + ": " + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation)
  {
    throw OutOfMemory(message);
  }
  throw DeviceError(message);
}

void TrimDevicePool()
{
  if (IsCudaStarted() && WhyNoCuda().empty())
  {
    // The pool gives back only what it has seen to be free.
    Device::Get().Select();
    cudaDeviceSynchronize();
    cudaMemPoolTrimTo(Device::Get().Pool, 0);
  }
}

Id GetDevicePoolBytes()
{
  return IsCudaStarted() && WhyNoCuda().empty()
    ? Device::Get().PoolBytes(cudaMemPoolAttrReservedMemCurrent)
    : 0;
}

void PushProfilerRange(const char* name)
{
  nvtxRangePushA(name);
}

void PopProfilerRange()
{
  nvtxRangePop();
}

}
