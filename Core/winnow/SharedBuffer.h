// OpenGL buffers that kernels write to. Their OpenGL context must be current in every call.
#pragma once

#include <winnow/Context.h>

#include <functional>
#include <vector>

namespace winnow
{

/// Whether the current OpenGL context draws on the GPU of this CUDA context, and on no other.
WINNOW_CORE_EXPORT bool DrawsOnSameGpu(Context& context);

/// Makes a buffer known to CUDA, which is slow. Let go of the result before the buffer is deleted,
/// or gets new storage.
WINNOW_CORE_EXPORT Memory ShareBuffer(Context& context, unsigned name);

/// Calls `write` with the buffers' addresses. OpenGL then waits for the work that it has queued.
WINNOW_CORE_EXPORT void WriteSharedBuffers(Context& context, const std::vector<Memory>& buffers,
  const std::function<void(const std::vector<void*>&)>& write);

}
