#include "Checksum.h"
#include "Runtime/DeviceMemory.h"

namespace winnow
{

CacheEntry::~CacheEntry()
{
  DeviceMemory::Get().Drop(*this);
}

void DoubtCopies()
{
  ++DeviceMemory::Get().Doubts;
}

DeviceCopy FindDeviceCopy(Context& context, const Array& host)
{
  DeviceCopy copy =
    host.Entry ? DeviceMemory::Get().Find(*host.Entry, context.GetLocation()) : DeviceCopy{};
  for (Array* array : { &copy.Values, &copy.Offsets })
  {
    array->Owner = array->Owner ? context.GetQueue().Hold(array->Owner) : nullptr;
  }
  return copy;
}

void StoreDeviceCopy(Context& context, const Array& host, DeviceCopy copy)
{
  if (host.Entry && !context.SharesHostMemory())
  {
    context.Synchronize();
    host.Entry->TrustedAt = DeviceMemory::Get().Doubts.load();
    DeviceMemory::Get().Store(*host.Entry, std::move(copy), context.GetQueue());
  }
}

Array FindCopy(Context& context, const Array& host)
{
  const Array copy = FindDeviceCopy(context, host).Values;
  // Appending to an array is no modification in VTK.
  const bool fits = copy && copy.Tuples == host.Tuples && copy.Bytes() == host.Bytes();
  return fits && Confirm(context, host, copy) ? copy : Array{};
}

void StoreCopy(Context& context, const Array& host, const Array& copy)
{
  StoreDeviceCopy(context, host, { copy, {} });
}

}
