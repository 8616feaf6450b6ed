// Settings and counters of the whole process. All are thread-safe.
#pragma once

#include <winnow/Types.h>

#include <functional>
#include <string>

namespace winnow
{

/// Why the CUDA backend cannot run; empty if it can. The first call starts CUDA.
WINNOW_CORE_EXPORT std::string WhyNoCuda();
/// Whether this process has tried to start CUDA.
WINNOW_CORE_EXPORT bool IsCudaStarted();

/// Threads for host work. 0 restores the default: WINNOW_NUM_THREADS, or this process's share of
/// the cores among the MPI ranks on its node.
WINNOW_CORE_EXPORT void SetThreadCount(int count);
WINNOW_CORE_EXPORT int GetThreadCount();

/// Caps the device memory in use, in bytes. 0 follows what is free on the card. The default comes
/// from WINNOW_DEVICE_MEMORY_LIMIT.
WINNOW_CORE_EXPORT void SetDeviceMemoryLimit(Id bytes);
WINNOW_CORE_EXPORT Id GetDeviceMemoryLimit();

/// Caps the bytes kept on the device between runs. Below 0: a quarter of the card.
WINNOW_CORE_EXPORT void SetDeviceCacheBudget(Id bytes);
WINNOW_CORE_EXPORT Id GetDeviceCacheBudget();
WINNOW_CORE_EXPORT void ClearDeviceCache();

/// Empties the device cache and hands all idle pooled memory back to the system.
WINNOW_CORE_EXPORT void ReleaseMemory();

struct Counters
{
  Id BytesUploaded = 0;
  Id BytesDownloaded = 0;
  Id DeviceBytesInUse = 0;
  Id PeakDeviceBytes = 0;
  Id DeviceCacheBytes = 0;
  /// What the device pool holds from the driver, in use or idle.
  Id DevicePoolBytes = 0;
  Id HostBytesInUse = 0;
  Id IdleHostBytes = 0;
  /// How often the host pool had to ask the system for a block.
  Id HostPoolMisses = 0;
};
WINNOW_CORE_EXPORT Counters GetCounters();
WINNOW_CORE_EXPORT void ResetPeakDeviceBytes();

enum class MemorySpace
{
  Host,
  Device
};

/// Called, from any thread, before each allocation. It refuses one by throwing OutOfMemory.
using AllocationGate = std::function<void(MemorySpace space, std::size_t bytes)>;
/// Must not be called while Winnow is running.
WINNOW_CORE_EXPORT void SetAllocationGate(AllocationGate gate);

}
