#include "Device.h"

namespace winnow
{
namespace
{
__global__ void Nothing() {}
}

cudaError_t ProbeKernelImage()
{
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, Nothing);
}

}
