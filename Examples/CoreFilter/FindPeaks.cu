#include "FindPeaks.h"

#include <winnow/Primitives.h>

#include <cmath>

using namespace winnow;

// Both compilations are linked together, so their helpers must be private to each.
namespace
{

Buffer<std::uint8_t> MarkPeaks(Context& context, ReadPortal<float> signal)
{
  Buffer<std::uint8_t> marks(context, signal.size());
  const WritePortal<std::uint8_t> isPeak = marks.Writer();
  const ErrorSink errors = context.GetErrorSink();
  Schedule(context, signal.size(),
    [=] WINNOW_HD(Id place)
    {
      const float height = signal.Get(place);
      if (std::isnan(height))
      {
        errors.Raise("the signal holds a NaN");
      }
      const bool inside = place > 0 && place + 1 < signal.size();
      isPeak.Set(place, inside && height > signal.Get(place - 1) && height > signal.Get(place + 1));
    });
  return marks;
}

}

template <>
HostBuffer<Id> FindPeaks<CompiledBackend>(Context& context, const std::vector<float>& signal)
{
  const Buffer<float> samples(context, signal);
  const Buffer<std::uint8_t> marks = MarkPeaks(context, samples.Reader());

  Buffer<Id> places(context, samples.size());
  places.Truncate(CopyFlagged(context, Counting(samples.size()), marks, places));

  const Buffer<float> heights(context, places.size());
  Copy(context, Permuted(samples, places), heights);
  SortByKey(context, heights, places);
  return places.ToHost(context);
}
