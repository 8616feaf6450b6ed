#include "Device.h"
#include "Runtime/Environment.h"

#include <winnow/Runtime.h>
#include <winnow/SharedGpu.h>

namespace winnow
{
namespace
{

Device& WorkingDevice()
{
  if (const std::string problem = WhyNoCuda(); !problem.empty())
  {
    throw DeviceError("CUDA is not available: " + problem);
  }
  return Device::Get();
}

}

Location LocationOf(const void* pointer)
{
  if (!WhyNoCuda().empty())
  {
    return CpuLocation();
  }
  const DeviceScope scope;
  cudaPointerAttributes memory{};
  CheckCuda(cudaPointerGetAttributes(&memory, pointer), "asking where an array is");
  if (const int own = Device::Get().GetOrdinal();
    memory.type == cudaMemoryTypeDevice && memory.device != own)
  {
    throw InvalidInput("the array is on GPU " + std::to_string(memory.device) +
      ", and Winnow uses GPU " + std::to_string(own) + " (see CUDA_VISIBLE_DEVICES)");
  }
  const bool onGpu = memory.type == cudaMemoryTypeDevice || memory.type == cudaMemoryTypeManaged;
  return onGpu ? Location::Gpu : CpuLocation();
}

int GetGpuOrdinal()
{
  return WorkingDevice().GetOrdinal();
}

CUstream_st* GetArrivalStream()
{
  Device& gpu = WorkingDevice();
  if (!gpu.Arrivals)
  {
    const DeviceScope scope;
    cudaStream_t none = nullptr;
    gpu.Arrivals.compare_exchange_strong(none, gpu.NewStream());
  }
  return gpu.Arrivals;
}

void WaitForStream(CUstream_st* stream)
{
  WorkingDevice();
  const DeviceScope scope;
  CheckCuda(cudaStreamSynchronize(stream), "the work that makes an input");
}

void WaitForGpu()
{
  WorkingDevice();
  const DeviceScope scope;
  CheckCuda(cudaDeviceSynchronize(), "another library's work");
}

}
