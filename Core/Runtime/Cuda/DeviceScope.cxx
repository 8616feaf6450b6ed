// This goes by the driver's contexts. cudaSetDevice could not restore one that the caller made, nor
// none at all: it would start a context on device 0.
#include "Device.h"

#include <winnow/Context.h>

#include <cuda.h>
#include <dlfcn.h>

namespace winnow
{
namespace
{

/// Winnow links to no driver, so that it loads without one. The runtime has opened it by now.
template <typename Function>
Function* FromDriver(const char* name)
{
  return reinterpret_cast<Function*>(dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name));
}

/// Its address tells threads apart.
thread_local char ThisThread;

}

CUctx_st* GetCurrentContext()
{
  const auto get = Once([] { return FromDriver<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent"); });
  CUcontext current = nullptr;
  get(&current);
  return current;
}

void SetCurrentContext(CUctx_st* context)
{
  const auto set = Once([] { return FromDriver<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent"); });
  set(context);
}

std::optional<Word> AllocationIdAt(const void* pointer)
{
  const auto get =
    Once([] { return FromDriver<decltype(cuPointerGetAttribute)>("cuPointerGetAttribute"); });
  unsigned long long id = 0;
  switch (get(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, reinterpret_cast<CUdeviceptr>(pointer)))
  {
    case CUDA_SUCCESS:
      return id;
    case CUDA_ERROR_INVALID_VALUE:
    case CUDA_ERROR_INVALID_CONTEXT:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
      return 0;
    default:
      return std::nullopt;
  }
}

DeviceScope::DeviceScope(Backend backend)
{
  CUctx_st* own = backend == Backend::CUDA ? Device::GetPrimary() : nullptr;
  this->Callers = own ? GetCurrentContext() : nullptr;
  if (this->Callers != own)
  {
    this->Thread = &ThisThread;
    SetCurrentContext(own);
  }
}

DeviceScope::~DeviceScope()
{
  // A device that the caller has chosen since then stays.
  CUctx_st* own = this->Thread == &ThisThread ? Device::GetPrimary() : nullptr;
  if (own && GetCurrentContext() == own)
  {
    SetCurrentContext(this->Callers);
  }
}

}
