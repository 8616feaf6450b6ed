// What environment variables say. A malformed WINNOW_ variable throws InvalidInput.
#pragma once

#include <winnow/Types.h>

namespace winnow
{

/// WINNOW_DEVICE_MEMORY_LIMIT in bytes, or 0.
Id DefaultDeviceMemoryLimit();
/// WINNOW_NUM_THREADS, or this rank's share of the cores.
int DefaultThreadCount();
/// This process's place among the MPI ranks on its node, and their number, as the launcher gave
/// them.
int LocalRank();
int LocalRankCount();
/// WINNOW_STAGE_ON_CPU=1 makes the CPU backend keep its memory apart as a GPU does, so that
/// uploads, streaming and the cache can be tested without one.
Location CpuLocation();
/// Whether ids up to `count` need 64 bits. WINNOW_WIDE_IDS=1 says that all do, so that those paths
/// can be tested on small data.
bool NeedsWideIds(Id count);
inline Id BytesOfId(Id limit)
{
  return NeedsWideIds(limit) ? sizeof(Id) : sizeof(std::int32_t);
}

}
