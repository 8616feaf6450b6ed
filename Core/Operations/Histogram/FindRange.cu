#include "Backends.h"
#include "Columns/SampleBatch.h"
#include "Driver/SampleChunks.h"

#include <winnow/primitives/Reduce.h>

#include <cfloat>
#include <mutex>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// In the values' own precision, and with no branch. valueAt(index) is NaN for one to skip.
template <typename Real, typename ValueAt>
WINNOW_HD Interval RangeOf(Id count, bool positiveOnly, const ValueAt& valueAt)
{
  const Real top = sizeof(Real) == sizeof(float) ? Real{ FLT_MAX } : static_cast<Real>(DBL_MAX);
  const Real below = positiveOnly ? 0 : -Real{ HUGE_VALF };
  Real lower = HUGE_VALF;
  Real upper = -HUGE_VALF;
#ifndef __CUDACC__
#pragma omp simd reduction(min : lower) reduction(max : upper)
#endif
  for (Id index = 0; index < count; ++index)
  {
    const Real value = valueAt(index);
    const bool counts = (static_cast<int>(value > below) & static_cast<int>(value <= top)) != 0;
    lower = Minimum{}(lower, counts ? value : Real{ HUGE_VALF });
    upper = Maximum{}(upper, counts ? value : -Real{ HUGE_VALF });
  }
  return { lower, upper };
}

#ifndef __CUDACC__
/// Of all but NaN, with one instruction for each end.
template <typename Real>
Interval ExtremesOf(const Real* values, Id count)
{
  constexpr Id lanes = 16;
  std::array<Real, lanes> lower;
  std::array<Real, lanes> upper;
  lower.fill(HUGE_VALF);
  upper.fill(-HUGE_VALF);
  const auto include = [&](Id lane, Real value)
  {
    lower[lane] = value < lower[lane] ? value : lower[lane];
    upper[lane] = value > upper[lane] ? value : upper[lane];
  };
  Id first = 0;
  for (; first + lanes <= count; first += lanes)
  {
#pragma omp simd
    for (Id lane = 0; lane < lanes; ++lane)
    {
      include(lane, values[first + lane]);
    }
  }
  std::for_each(values + first, values + count, [&](Real value) { include(0, value); });
  return { *std::min_element(lower.begin(), lower.end()),
    *std::max_element(upper.begin(), upper.end()) };
}
#endif

struct RangeOfGroup
{
  static constexpr Id Size = CompiledBackend == Backend::CPU ? BatchSize : 4;

  WINNOW_HD Interval operator()(Id group) const
  {
    const Span tuples{ group * Size, Minimum{}((group + 1) * Size, this->Count) };
    const SamplePortal samples = this->Samples;
#ifdef __CUDACC__
    if (samples.Values.Type == ValueType::Float32 && !samples.Magnitude && !samples.Ghosts.Exists())
    {
      return RangeOf<float>(tuples.Size(), this->PositiveOnly,
        [&](Id index) { return samples.Values.Get<float>(tuples.Begin + index); });
    }
    return RangeOf<double>(tuples.Size(), this->PositiveOnly,
      [&](Id index)
      {
        return samples.IsSkipped(tuples.Begin + index) ? NAN : samples.Get(tuples.Begin + index);
      });
#else
    return WithBatch(samples, tuples,
      [&](const auto* values)
      {
        using Real = std::decay_t<decltype(*values)>;
        const auto shown = [&](Id index)
        { return samples.IsSkipped(tuples.Begin + index) ? Real{ NAN } : values[index]; };
        const Interval plain = samples.Ghosts.Exists()
          ? Interval{ -HUGE_VAL, HUGE_VAL }
          : Vectorised([=] { return ExtremesOf(values, tuples.Size()); });
        return plain.Lower > (this->PositiveOnly ? 0 : -HUGE_VAL) && plain.Upper < HUGE_VAL
          ? plain
          : RangeOf<Real>(tuples.Size(), this->PositiveOnly, shown);
      });
#endif
  }

  SamplePortal Samples;
  Id Count;
  bool PositiveOnly;
};

}

Interval Compiled::FindRange(
  Context& context, const SamplePieces& pieces, bool positiveOnly, Interval range)
{
  SamplePieces bare;
  Id bytes = 0;
  bool isOnHost = true;
  for (const SampleSet& piece : pieces)
  {
    bare.push_back({ piece.Values, piece.Magnitude, piece.Ghosts, piece.SkippedBits, {}, {}, {} });
    bare.back().MagnitudeEntry = piece.MagnitudeEntry;
    bytes += piece.Count() * bare.back().CheckedTupleBytes();
    isOnHost = isOnHost && bare.back().IsOnHost();
  }
  // Values that cannot stay on the device for the counting would cross the link twice.
  if (isOnHost && !context.SharesHostMemory() && context.Affordable(bytes) < bytes)
  {
    Context host(Location::Host, context.GetMonitor());
    return winnow::FindRange(host, bare, positiveOnly, range);
  }
  const Stage stage(context, "find range", 0);
  std::mutex mutex;
  ForEachChunk(context, bare, { { 0, 0.4 }, 0, true },
    [&](Context& own, const SampleSet& samples)
    {
      const RangeOfGroup around{ { own, samples }, samples.Count(), positiveOnly };
      const Id groups = DivideUp(samples.Count(), RangeOfGroup::Size);
      const Interval part = Reduce(own, Generated(groups, around), Interval{});
      const std::lock_guard lock(mutex);
      range = range + part;
    });
  // Which of two zeros is the lesser depends on the order in which they met.
  return { range.Lower + 0.0, range.Upper + 0.0 };
}

WINNOW_NAMESPACE_END
