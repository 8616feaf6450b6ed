#include "Device.h"

#include "Runtime/DeviceMemory.h"
#include "Runtime/Environment.h"

#include <winnow/Runtime.h>

#include <nvtx3/nvToolsExt.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <limits>

namespace winnow
{
namespace
{

/// Set before StartMutex is first locked.
std::atomic<bool> Started{ false };
std::mutex StartMutex;
std::atomic<Device*> Latest{ nullptr };

bool IsForked = false;
/// CUDA does not survive a fork, so such a child calls none of it, and takes none of its mutexes.
bool ParentStarted = false;
constexpr const char* LostInFork =
  "this process was forked from one that had started CUDA, which does not survive a fork; fork "
  "before the first run on the GPU, or use multiprocessing's start method 'spawn'";

void NoteLossOfCuda()
{
  IsForked = true;
  ParentStarted = Started;
}

[[maybe_unused]] const int CudaForkHandler = pthread_atfork(nullptr, nullptr, NoteLossOfCuda);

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
  // The parent started it through another library.
  if (status == cudaErrorInitializationError && IsForked)
  {
    return LostInFork;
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
  return Latest && Device::Get().Works();
}

}

Device& Device::Get()
{
  if (!Latest)
  {
    GetProblem();
  }
  return *Latest;
}

CUctx_st* Device::GetPrimary()
{
  return ParentStarted ? nullptr : Get().Primary;
}

std::string Device::GetProblem()
{
  if (ParentStarted)
  {
    const Device* parents = Latest;
    const bool hadNoGpu =
      parents && !parents->Primary && parents->NextTry == Clock::time_point::max();
    return hadNoGpu ? parents->Problem : LostInFork;
  }
  Started = true;
  const std::lock_guard lock(StartMutex);
  Device* device = Latest;
  if (device && device->Fault != cudaSuccess)
  {
    return std::string("an earlier GPU error ended CUDA for this process: ") +
      cudaGetErrorString(device->Fault);
  }
  if (!device || Clock::now() >= device->NextTry || device->IsGone())
  {
    DeviceMemory::Get().DropAll(Location::Gpu);
    Latest = device = new Device(device);
  }
  return device->Problem;
}

Device::Device(const Device* previous)
  : Previous(previous)
{
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess || count == 0)
  {
    this->Problem = this->Explain(status);
  }
  else
  {
    CUctx_st* callers = GetCurrentContext();
    this->Ordinal = LocalRank() % count;
    this->Problem = this->Open();
    this->Primary = this->Problem.empty() ? GetCurrentContext() : nullptr;
    SetCurrentContext(callers);
  }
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

std::string Device::Open()
{
  cudaDeviceProp properties{};
  cudaError_t status = cudaSetDevice(this->Ordinal);
  status = status == cudaSuccess ? cudaGetDeviceProperties(&properties, this->Ordinal) : status;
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

  if (status = cudaMalloc(&this->Witness, 1); status != cudaSuccess)
  {
    return this->Explain(status);
  }
  this->WitnessId = AllocationIdAt(this->Witness);

  cudaMemPoolProps pool{};
  pool.allocType = cudaMemAllocationTypePinned;
  pool.location.type = cudaMemLocationTypeDevice;
  pool.location.id = this->Ordinal;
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

bool Device::IsGone()
{
  if (ParentStarted || this->WasReset)
  {
    return true;
  }
  if (!this->WitnessId || !this->Primary || this->Fault != cudaSuccess)
  {
    return false;
  }
  const DeviceScope scope;
  if (const std::optional<Word> id = AllocationIdAt(this->Witness); !id || id == this->WitnessId)
  {
    return false;
  }
  // A pool and its blocks outlive a reset. It goes with the last of them.
  if (!this->WasReset.exchange(true) && cudaSetDevice(this->Ordinal) == cudaSuccess)
  {
    cudaMemPoolDestroy(this->Pool);
  }
  cudaGetLastError();
  return true;
}

void Device::RequirePresent()
{
  if (this->IsGone())
  {
    throw DeviceError(
      ParentStarted ? LostInFork : "the GPU was reset after this context was made: make a new one");
  }
}

bool Device::Works()
{
  return this->Primary && this->Fault == cudaSuccess && !this->IsGone();
}

void Device::NoteFailure(cudaError_t status)
{
  const DeviceScope scope;
  cudaGetLastError();
  // An error that has corrupted the context comes back from every later call.
  if (cudaFree(nullptr) == status)
  {
    this->Fault = status;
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

void Device::Free(void* block, cudaStream_t stream)
{
  // Either fails, harmlessly, once CUDA has shut down.
  const DeviceScope scope;
  if (!this->IsGone())
  {
    cudaFreeAsync(block, stream);
  }
  else if (!ParentStarted)
  {
    cudaFree(block);
    cudaGetLastError();
  }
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
  return Device::GetProblem();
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
  // A child that was forked while NVTX started would wait for that for ever.
  Once(
    []
    {
      static ForkSafeMutex starting;
      const std::lock_guard lock(starting);
      nvtxInitialize(nullptr);
      return true;
    });
  nvtxRangePushA(name);
}

void PopProfilerRange()
{
  nvtxRangePop();
}

}
