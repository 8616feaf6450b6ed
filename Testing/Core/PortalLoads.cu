// Kernels that only read through a portal, for CheckPortalLoads.cmake to disassemble.
#include <winnow/Portal.h>

#define LOAD_KERNEL(name, ...)                                                                     \
  extern "C" __global__ void name(                                                                 \
    winnow::ReadPortal<__VA_ARGS__> from, winnow::WritePortal<__VA_ARGS__> to)                     \
  {                                                                                                \
    to.Set(threadIdx.x, from.Get(threadIdx.x));                                                    \
  }

LOAD_KERNEL(LoadFloat1, float)
LOAD_KERNEL(LoadFloat2, winnow::Vec<float, 2>)
LOAD_KERNEL(LoadFloat3, winnow::Vec<float, 3>)
LOAD_KERNEL(LoadFloat4, winnow::Vec<float, 4>)
LOAD_KERNEL(LoadDouble2, winnow::Vec<double, 2>)

extern "C" __global__ void LoadStrided(
  winnow::StridedReadPortal<double> from, winnow::WritePortal<double> to)
{
  to.Set(threadIdx.x, from.Get(threadIdx.x));
}
