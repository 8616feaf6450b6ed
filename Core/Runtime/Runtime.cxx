#include "DeviceMemory.h"
#include "Environment.h"
#include "HostPool.h"

#include <winnow/Runtime.h>

#include <algorithm>

namespace winnow
{

void SetDeviceMemoryLimit(Id bytes)
{
  DeviceMemory::Get().Limit = std::max<Id>(bytes, 0);
  if (bytes > 0)
  {
    DeviceMemory::Get().EvictDownTo(bytes);
  }
}

Id GetDeviceMemoryLimit()
{
  const Id limit = DeviceMemory::Get().Limit;
  return limit >= 0 ? limit : DefaultDeviceMemoryLimit();
}

void SetDeviceCacheBudget(Id bytes)
{
  DeviceMemory::Get().CacheBudget = bytes;
  if (bytes >= 0)
  {
    DeviceMemory::Get().EvictDownTo(bytes);
  }
}

Id GetDeviceCacheBudget()
{
  return DeviceMemory::Get().CacheBudget;
}

void ClearDeviceCache()
{
  DeviceMemory::Get().EvictDownTo(0);
}

void ReleaseMemory()
{
  ClearDeviceCache();
  TrimDevicePool();
  TrimHostPool();
}

Counters GetCounters()
{
  Counters counters;
  DeviceMemory::Get().Read(counters);
  ReadHostCounters(counters);
  counters.DevicePoolBytes = GetDevicePoolBytes();
  return counters;
}

void ResetPeakDeviceBytes()
{
  DeviceMemory::Get().ResetPeak();
}

}
