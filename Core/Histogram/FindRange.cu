#include "../Backends.h"
#include "PlainSamples.h"

#include <winnow/primitives/Reduce.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

struct Enclose : Commutative
{
  WINNOW_HD Interval operator()(const Interval& a, const Interval& b) const
  {
    return { Minimum{}(a.Lower, b.Lower), Maximum{}(a.Upper, b.Upper) };
  }
};

Interval RangeOf(
  Context& context, SamplePortal samples, Id count, bool positiveOnly, Interval soFar)
{
  const auto around = [=] WINNOW_HD(Id tuple) -> Interval
  {
    const double value = samples.Get(tuple);
    const bool counted =
      std::isfinite(value) && (value > 0 || !positiveOnly) && !samples.IsSkipped(tuple);
    return { counted ? value : HUGE_VAL, counted ? value : -HUGE_VAL };
  };
  return Reduce(context, Generated(count, around), soFar, Enclose{});
}

/// Compares in the values' own type, several to an item, so that the CPU keeps up with its memory.
template <typename T>
Interval RangeOf(
  Context& context, PlainSamples<T> samples, Id count, bool positiveOnly, Interval soFar)
{
  using Limits = std::numeric_limits<T>;
  const T top = Limits::max();
  const T bottom = Limits::lowest();
  const T least = positiveOnly ? (std::is_integral_v<T> ? T{ 1 } : Limits::denorm_min()) : bottom;
  const Id group = CompiledBackend == Backend::CPU ? 256 : 4;
  const auto around = [=] WINNOW_HD(Id item) -> Interval
  {
    T lower = top;
    T upper = bottom;
    const Id end = Minimum{}((item + 1) * group, count);
#ifndef __CUDACC__
#pragma omp simd reduction(min : lower) reduction(max : upper)
#endif
    for (Id tuple = item * group; tuple < end; ++tuple)
    {
      const T value = samples.Values.Get(tuple);
      const bool counted = (static_cast<int>(value >= least) & static_cast<int>(value <= top)) != 0;
      lower = Minimum{}(lower, counted ? value : top);
      upper = Maximum{}(upper, counted ? value : bottom);
    }
    return lower <= upper ? Interval{ static_cast<double>(lower), static_cast<double>(upper) }
                          : Interval{ HUGE_VAL, -HUGE_VAL };
  };
  return Reduce(context, Generated(DivideUp(count, group), around), soFar, Enclose{});
}

}

Interval Compiled::FindRange(
  Context& context, const SampleSet& samples, bool positiveOnly, Interval range)
{
  samples.CheckedTupleBytes();
  range = WithFastestPortal({ context, samples }, samples.Count(), [&](const auto& portal)
    { return RangeOf(context, portal, samples.Count(), positiveOnly, range); });
  // Which of two zeros is the lesser depends on the order in which they met.
  return { range.Lower + 0.0, range.Upper + 0.0 };
}

WINNOW_NAMESPACE_END
