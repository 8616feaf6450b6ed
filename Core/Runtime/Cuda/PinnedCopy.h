// Copies between pageable host memory and the GPU at the speed of the link. Each host thread owns
// two pinned slots, and fills or empties one while the other is in flight.
#pragma once

#include "Runtime/Queue.h"

namespace winnow
{

/// The device memory must be idle. Both are complete on return.
void PinnedUpload(void* destination, Id items, Id itemBytes, const Pack& pack);
void PinnedDownload(const void* source, Id items, Id itemBytes, const Unpack& unpack);

}
