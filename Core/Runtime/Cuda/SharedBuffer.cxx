#include "Device.h"

#include <winnow/SharedBuffer.h>

// Their own header would need OpenGL's, which Core is built without.
extern "C"
{
  cudaError_t cudaGLGetDevices(unsigned* count, int* devices, unsigned capacity, int which);
  cudaError_t cudaGraphicsGLRegisterBuffer(
    cudaGraphicsResource** resource, unsigned buffer, unsigned flags);
}

namespace winnow
{
namespace
{

struct Registration
{
  Registration() = default;
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;
  ~Registration()
  {
    if (this->Resource && !this->Gpu.IsGone())
    {
      const DeviceScope scope;
      cudaGraphicsUnregisterResource(this->Resource);
      cudaGetLastError();
    }
  }

  Device& Gpu = Device::Get();
  cudaGraphicsResource* Resource = nullptr;
};

}

bool DrawsOnSameGpu(Context& /*context*/)
{
  const DeviceScope scope;
  constexpr int allDevices = 1;
  unsigned count = 0;
  int drawing[2] = {};
  int own = -1;
  const bool isKnown = cudaGLGetDevices(&count, drawing, 2, allDevices) == cudaSuccess &&
    cudaGetDevice(&own) == cudaSuccess;
  cudaGetLastError();
  return isKnown && count == 1 && drawing[0] == own;
}

Memory ShareBuffer(Context& /*context*/, unsigned name)
{
  const DeviceScope scope;
  auto shared = std::make_shared<Registration>();
  cudaGraphicsResource* resource = nullptr;
  CheckCuda(cudaGraphicsGLRegisterBuffer(&resource, name, cudaGraphicsRegisterFlagsNone),
    "sharing an OpenGL buffer");
  shared->Resource = resource;
  return shared;
}

void WriteSharedBuffers(Context& context, const std::vector<Memory>& buffers,
  const std::function<void(const std::vector<void*>&)>& write)
{
  const DeviceScope scope;
  std::vector<cudaGraphicsResource*> resources;
  for (const Memory& buffer : buffers)
  {
    auto* shared = static_cast<Registration*>(buffer.get());
    shared->Gpu.RequirePresent();
    resources.push_back(shared->Resource);
  }
  const int count = static_cast<int>(resources.size());
  const auto unmap = [&]
  { return cudaGraphicsUnmapResources(count, resources.data(), context.GetStream()); };
  CheckCuda(cudaGraphicsMapResources(count, resources.data(), context.GetStream()),
    "mapping OpenGL buffers");
  try
  {
    std::vector<void*> addresses(count);
    for (int index = 0; index < count; ++index)
    {
      std::size_t bytes = 0;
      CheckCuda(cudaGraphicsResourceGetMappedPointer(&addresses[index], &bytes, resources[index]),
        "mapping OpenGL buffers");
    }
    write(addresses);
  }
  catch (...)
  {
    unmap();
    cudaGetLastError();
    throw;
  }
  CheckCuda(unmap(), "unmapping OpenGL buffers");
}

}
