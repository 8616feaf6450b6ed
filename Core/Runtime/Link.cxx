#include "Link.h"

#include "DeviceMemory.h"

#include <winnow/Stopwatch.h>

namespace winnow
{
namespace
{

/// Reading a count is part of the compute, and must not pay for a second wait.
constexpr Id LargestUntimedRead = 256;

}

void ThrowIfRaised(Queue& queue)
{
  if (const char* raised = queue.GetRaised(); raised[0] != 0)
  {
    const std::string message(raised + 1);
    queue.ClearRaised();
    throw FunctorError(message);
  }
}

void Send(Context& context, void* destination, Id items, Id itemBytes, const Pack& pack)
{
  context.GetQueue().Synchronize();
  const Stopwatch stopwatch(context.GetTransferTimes().Upload);
  context.GetQueue().Upload(destination, items, itemBytes, pack);
  DeviceMemory::Get().BytesUploaded += context.SharesHostMemory() ? 0 : items * itemBytes;
}

void Receive(Context& context, const void* source, Id items, Id itemBytes, const Unpack& unpack)
{
  double untimed = 0;
  const bool timed = items * itemBytes > LargestUntimedRead;
  if (timed)
  {
    context.Synchronize();
  }
  const Stopwatch stopwatch(timed ? context.GetTransferTimes().Download : untimed);
  context.GetQueue().Download(source, items, itemBytes, unpack);
  ThrowIfRaised(context.GetQueue());
  DeviceMemory::Get().BytesDownloaded += context.SharesHostMemory() ? 0 : items * itemBytes;
}

}
