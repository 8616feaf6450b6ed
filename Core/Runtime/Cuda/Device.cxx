#include "Device.h"

#include "../Environment.h"
#include "../Queue.h"

#include <winnow/Runtime.h>

#include <nvtx3/nvToolsExt.h>

#include <algorithm>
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

/// Other programs have the GPU or its memory, or its services are not up yet.
bool MayPass(cudaError_t status)
{
  const auto passing = { cudaErrorDevicesUnavailable, cudaErrorDeviceAlreadyInUse,
    cudaErrorMemoryAllocation, cudaErrorSystemNotReady, cudaErrorMpsServerNotReady,
    cudaErrorMpsMaxClientsReached, cudaErrorMpsMaxConnectionsReached };
  return std::find(passing.begin(), passing.end(), status) != passing.end();
}

std::string WhyNoCode(cudaError_t status, const cudaDeviceProp& gpu)
{
  const std::string architecture = "sm_" + std::to_string(10 * gpu.major + gpu.minor);
  if (status == cudaErrorUnsupportedPtxVersion)
  {
    return "the NVIDIA driver is too old to compile this Winnow's code for the GPU: update it to "
           "one that supports CUDA " +
      VersionText(CUDART_VERSION) + ", or build Winnow with machine code for " + architecture;
  }
  return std::string("this Winnow has no code that runs on the GPU ") + gpu.name + " (" +
    architecture + "); rebuild it for that architecture: " + cudaGetErrorString(status);
}

bool CudaWorks()
{
  return Started && Device::Get().Works();
}

}

Device& Device::Get()
{
  static auto* device = new Device;
  return *device;
}

Device::Device()
{
  this->Start();
  Started = true;
}

void Device::Start()
{
  this->NextTry = Clock::time_point::max();
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess || count == 0)
  {
    this->Problem = this->Explain(status);
  }
  else
  {
    CUctx_st* callers = GetCurrentContext();
    this->Problem = this->Open(LocalRank() % count);
    this->Primary = this->Problem.empty() ? GetCurrentContext() : nullptr;
    SetCurrentContext(callers);
  }
  this->Working = this->Problem.empty();
  cudaGetLastError();
}

std::string Device::Explain(cudaError_t status)
{
  if (!MayPass(status))
  {
    return WhyNoDevice(status);
  }
  this->NextTry = Clock::now() + std::chrono::seconds(1);
  return std::string("the GPU is busy, and a later run will try it again: ") +
    cudaGetErrorString(status);
}

std::string Device::Open(int ordinal)
{
  cudaDeviceProp properties{};
  cudaError_t status = cudaSetDevice(ordinal);
  status = status == cudaSuccess ? cudaGetDeviceProperties(&properties, ordinal) : status;
  if (status != cudaSuccess)
  {
    return this->Explain(status);
  }
  this->Name = properties.name;
  this->Capacity = static_cast<Id>(properties.totalGlobalMem);
  if (properties.memoryPoolsSupported == 0)
  {
    return "the GPU " + this->Name +
      " has no memory pools, which Winnow needs; a virtual GPU has them only with unified memory "
      "on";
  }
  if (status = ProbeKernelImage(); status != cudaSuccess)
  {
    return MayPass(status) ? this->Explain(status) : WhyNoCode(status, properties);
  }

  cudaMemPoolProps pool{};
  pool.allocType = cudaMemAllocationTypePinned;
  pool.location.type = cudaMemLocationTypeDevice;
  pool.location.id = ordinal;
  if (status = cudaMemPoolCreate(&this->Pool, &pool); status != cudaSuccess)
  {
    return this->Explain(status);
  }
  // Each context trims the pool as it ends; the driver would do so at every wait.
  std::uint64_t never = std::numeric_limits<std::uint64_t>::max();
  cudaMemPoolSetAttribute(this->Pool, cudaMemPoolAttrReleaseThreshold, &never);
  // Reusing a block that another stream has yet to free would make one run wait for another.
  int no = 0;
  cudaMemPoolSetAttribute(this->Pool, cudaMemPoolReuseAllowInternalDependencies, &no);
  return {};
}

std::string Device::GetProblem()
{
  const std::lock_guard lock(this->Mutex);
  if (Clock::now() >= this->NextTry)
  {
    this->Start();
  }
  return this->Problem;
}

void Device::NoteFailure(cudaError_t status)
{
  const DeviceScope scope;
  cudaGetLastError();
  // An error that has corrupted the context comes back from every later call.
  if (cudaFree(nullptr) == status)
  {
    const std::lock_guard lock(this->Mutex);
    this->Working = false;
    this->Problem = std::string("an earlier GPU error ended CUDA for this process: ") +
      cudaGetErrorString(status);
  }
}

cudaStream_t Device::NewStream()
{
  cudaStream_t stream = nullptr;
  CheckCuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
  const std::lock_guard lock(this->Mutex);
  return this->Streams.emplace_back(stream);
}

void Device::WaitForOwnStreams()
{
  std::unique_lock lock(this->Mutex);
  const std::vector<cudaStream_t> streams = this->Streams;
  lock.unlock();
  std::for_each(streams.begin(), streams.end(), cudaStreamSynchronize);
}

Id Device::PoolBytes(cudaMemPoolAttr which) const
{
  const DeviceScope scope;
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
  if (CudaWorks())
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
  if (CudaWorks())
  {
    const DeviceScope scope;
    // The pool gives back only what it has seen to be free.
    Device::Get().WaitForOwnStreams();
    cudaMemPoolTrimTo(Device::Get().Pool, 0);
  }
}

Id GetDevicePoolBytes()
{
  return CudaWorks() ? Device::Get().PoolBytes(cudaMemPoolAttrReservedMemCurrent) : 0;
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
