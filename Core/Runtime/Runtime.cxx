#include "DeviceLedger.h"
#include "Environment.h"
#include "HostPool.h"

#include <winnow/Runtime.h>

#include <algorithm>

namespace winnow
{

void SetDeviceMemoryLimit(Id bytes)
{
  DeviceLedger::Get().Limit = std::max<Id>(bytes, 0);
  if (bytes > 0)
  {
    DeviceLedger::Get().EvictKept(bytes);
  }
}

Id GetDeviceMemoryLimit()
{
  const Id limit = DeviceLedger::Get().Limit;
  return limit >= 0 ? limit : DefaultDeviceMemoryLimit();
}

void SetDeviceCacheBudget(Id bytes)
{
  DeviceLedger::Get().CacheBudget = bytes;
  if (bytes >= 0)
  {
    DeviceLedger::Get().EvictKept(bytes);
  }
}

Id GetDeviceCacheBudget()
{
  return DeviceLedger::Get().CacheBudget;
}

void ClearDeviceCache()
{
  DeviceLedger::Get().EvictKept(0);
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
  DeviceLedger::Get().Read(counters);
  ReadHostCounters(counters);
  counters.DevicePoolBytes = GetDevicePoolBytes();
  return counters;
}

void ResetPeakDeviceBytes()
{
  DeviceLedger::Get().ResetPeak();
}

}
