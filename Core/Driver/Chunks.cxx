#include <winnow/Bits.h>
#include <winnow/Transfer.h>

namespace winnow
{

std::vector<Span> PlanChunks(Context& context, Id count, const std::function<Id(Id)>& bytesUpTo)
{
  // The slack is for the primitives' scratch, and for the flags that later passes allocate.
  const Id wanted = bytesUpTo(count) + bytesUpTo(count) / 8;
  const Id available = context.Affordable(wanted);
  if (available == wanted)
  {
    return { { 0, count } };
  }
  std::vector<Span> chunks;
  for (Id first = 0; first < count; first = chunks.back().End)
  {
    const auto endAfter = [&](Id words) { return std::min(count, first + words * WordBits); };
    Id words = 1;
    for (Id step = Id{ 1 } << BitWidth(WordCount(count)); step > 0; step /= 2)
    {
      words += bytesUpTo(endAfter(words + step)) - bytesUpTo(first) <= available / 2 ? step : 0;
    }
    chunks.push_back({ first, endAfter(words) });
  }
  return chunks;
}

std::vector<Span> PlanChunks(Context& context, Id count, Id itemBytes)
{
  return PlanChunks(context, count, [itemBytes](Id items) { return items * itemBytes; });
}

void RequireDeviceBytes(Context& context, Id bytes, const char* job)
{
  if (const Id available = context.Affordable(bytes); available < bytes)
  {
    throw OutOfMemory(std::string("out of device memory: ") + job + " needs " +
      std::to_string(bytes) + " bytes, and " + std::to_string(available) + " are available");
  }
}

}
