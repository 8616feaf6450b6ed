// Which backend this translation unit is for: nvcc builds the CUDA one, any other compiler the CPU
// one. Include a Winnow header before any Thrust header.
#pragma once

#include <winnow/Types.h>

#ifdef __CUDACC__
#define WINNOW_BACKEND_NAMESPACE on_cuda
#else
#define WINNOW_BACKEND_NAMESPACE on_cpu
#ifndef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_TBB
#endif
#endif

// For what is large, and called from many places. nvcc would inline it in all, and take minutes.
#ifdef __CUDACC__
#define WINNOW_OUTLINED __noinline__ WINNOW_HD
#else
#define WINNOW_OUTLINED
#endif

// Both compilations of one source can be linked together, as their symbols differ.
#define WINNOW_NAMESPACE_BEGIN                                                                     \
  namespace winnow                                                                                 \
  {                                                                                                \
  inline namespace WINNOW_BACKEND_NAMESPACE                                                        \
  {
#define WINNOW_NAMESPACE_END                                                                       \
  }                                                                                                \
  }

WINNOW_NAMESPACE_BEGIN

#ifdef __CUDACC__
constexpr Backend CompiledBackend = Backend::CUDA;
#else
constexpr Backend CompiledBackend = Backend::CPU;
#endif

WINNOW_NAMESPACE_END
