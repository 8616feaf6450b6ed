// Sharing the GPU with a simulation or another library, which has memory and streams of its own.
#pragma once

#include <winnow/Array.h>

namespace winnow
{

/// Throws InvalidInput for memory on another GPU than Winnow's. It starts CUDA. Host memory counts
/// as a MockGpu's under WINNOW_STAGE_ON_CPU=1.
WINNOW_CORE_EXPORT Location LocationOf(const void* pointer);

/// CUDA's number for the GPU that Winnow uses. Throws DeviceError if there is none.
WINNOW_CORE_EXPORT int GetGpuOrdinal();
/// A stream that Winnow queues nothing on. Another library can make it wait for its own work.
WINNOW_CORE_EXPORT CUstream_st* GetArrivalStream();

/// These return once the work that is queued on a stream, or on any, is done.
WINNOW_CORE_EXPORT void WaitForStream(CUstream_st* stream);
WINNOW_CORE_EXPORT void WaitForGpu();

/// Packs an array into host memory. The thread takes up no other task meanwhile, so it may hold a
/// lock that those want.
WINNOW_CORE_EXPORT void CopyToHost(const Array& array, void* packed);

}
