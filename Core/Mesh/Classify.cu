#include "Backends.h"
#include "ValueSet.h"

#include <winnow/Transfer.h>
#include <winnow/primitives/Compact.h>

#include <limits>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// The least whole number, or floating-point T, that is not below `bound`.
template <typename T>
long double RoundUp(long double bound)
{
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_floating_point_v<T>)
  {
    const T nearest = static_cast<T>(
      std::isinf(bound) ? bound : std::clamp<long double>(bound, Limits::lowest(), Limits::max()));
    return nearest < bound ? std::nextafter(nearest, Limits::infinity()) : nearest;
  }
  return std::ceil(bound);
}

/// The bounds are rounded inwards to T once, so values are compared exactly and never widened.
template <typename T>
Array FlagBetween(Context& context, const Array& array, Between bounds)
{
  const StridedReadPortal<T> values(array.Data<T>(), array.Tuples, array.Stride);
  using Limits = std::numeric_limits<T>;
  const long double least = std::max<long double>(
    RoundUp<T>(bounds.Lower), Limits::has_infinity ? -HUGE_VALL : Limits::lowest());
  const long double greatest = std::min<long double>(
    -RoundUp<T>(-bounds.Upper), Limits::has_infinity ? HUGE_VALL : Limits::max());
  const auto lower = static_cast<T>(least <= greatest ? least : 1);
  const auto upper = static_cast<T>(least <= greatest ? greatest : 0);
  return FlagsWhere(context, values.size(),
    [=] WINNOW_HD(Id tuple)
    {
      const T value = values.Get(tuple);
      return (static_cast<int>(value >= lower) & static_cast<int>(value <= upper)) != 0;
    });
}

}

Array Compiled::Classify(
  Context& context, const Array& array, const ValueTest& test, bool magnitude)
{
  const Id count = array.Tuples;
  RequireShape(array, count, magnitude ? array.Components : 1, "the array");
  const ArrayPortal values(context, array);
  if (const auto* list = std::get_if<ValueList>(&test))
  {
    // A magnitude of floats is no more precise than they are.
    const bool ofFloats = values.Type == ValueType::Float32;
    const ValueSet set =
      ValueSet::Of(*list, magnitude && !ofFloats ? ValueType::Float64 : values.Type);
    const ValueSetLayout layout = set.Layout;
    const Array table = Upload(context, set.Slots);
    const Word* slots = table.Data<Word>();
    return FlagsWhere(context, count,
      [=] WINNOW_HD(Id tuple)
      {
        if (!magnitude)
        {
          return layout.Has(slots, values.Key(tuple));
        }
        const double length = values.Magnitude(tuple);
        return layout.Has(slots, ofFloats ? KeyOf(static_cast<float>(length)) : KeyOf(length));
      });
  }
  if (const auto* without = std::get_if<WithoutBits>(&test))
  {
    const StridedReadPortal<std::uint8_t> bytes(array.Data<std::uint8_t>(), count, values.Stride);
    const std::uint8_t bits = without->Bits;
    return FlagsWhere(
      context, count, [=] WINNOW_HD(Id tuple) { return (bytes.Get(tuple) & bits) == 0; });
  }
  const auto bounds = std::get<Between>(test);
  if (!magnitude)
  {
    return Dispatch(
      values.Type, [&](auto zero) { return FlagBetween<decltype(zero)>(context, array, bounds); });
  }
  return FlagsWhere(context, count,
    [=] WINNOW_HD(Id tuple)
    {
      const double length = values.Magnitude(tuple);
      return length >= bounds.Lower && length <= bounds.Upper;
    });
}

WINNOW_NAMESPACE_END
