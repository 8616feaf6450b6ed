// Stands in for Cuda/ in a build without the CUDA toolkit.
#include "Environment.h"
#include "Queue.h"

#include <winnow/Runtime.h>
#include <winnow/SharedBuffer.h>
#include <winnow/SharedGpu.h>

namespace winnow
{

std::string WhyNoCuda()
{
  return "this Winnow was built without CUDA";
}

bool IsCudaStarted()
{
  return false;
}

void CheckCuda(int status, const char* action)
{
  if (status != 0)
  {
    throw DeviceError(std::string(action) + " failed with CUDA error " + std::to_string(status));
  }
}

std::unique_ptr<Queue> MakeCudaQueue()
{
  throw DeviceError("CUDA is not available: " + WhyNoCuda());
}

DeviceScope::DeviceScope(Backend /*backend*/) {}

DeviceScope::~DeviceScope() = default;

Location LocationOf(const void* /*pointer*/)
{
  return CpuLocation();
}

int GetGpuOrdinal()
{
  throw DeviceError("CUDA is not available: " + WhyNoCuda());
}

CUstream_st* GetArrivalStream()
{
  return nullptr;
}

void WaitForStream(CUstream_st* /*stream*/) {}

void WaitForGpu() {}

bool DrawsOnSameGpu(Context& /*context*/)
{
  return false;
}

Memory ShareBuffer(Context& /*context*/, unsigned /*name*/)
{
  throw DeviceError(WhyNoCuda());
}

void WriteSharedBuffers(Context& /*context*/, const std::vector<Memory>& /*buffers*/,
  const std::function<void(const std::vector<void*>&)>& /*write*/)
{
  throw DeviceError(WhyNoCuda());
}

void TrimDevicePool() {}

Id GetDevicePoolBytes()
{
  return 0;
}

void PushProfilerRange(const char* /*name*/) {}

void PopProfilerRange() {}

}
