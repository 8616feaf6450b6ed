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
  static const auto get = FromDriver<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  CUcontext current = nullptr;
  get(&current);
  return current;
}

void SetCurrentContext(CUctx_st* context)
{
  static const auto set = FromDriver<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
  set(context);
}

DeviceScope::DeviceScope(Backend backend)
{
  CUctx_st* own = backend == Backend::CUDA ? Device::Get().Primary.load() : nullptr;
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
  if (this->Thread == &ThisThread && GetCurrentContext() == Device::Get().Primary)
  {
    SetCurrentContext(this->Callers);
  }
}

}
