#include "Classify.h"

#include "ValueSet.h"

#include <winnow/primitives/Compact.h>

#include <limits>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// The least T that is not below `bound`, if there is one.
template <typename T>
std::optional<T> LeastFrom(double bound)
{
  using Limits = std::numeric_limits<T>;
  const long double exact = bound;
  if constexpr (std::is_floating_point_v<T>)
  {
    const T nearest = static_cast<T>(
      std::isinf(bound) ? exact : std::clamp<long double>(exact, Limits::lowest(), Limits::max()));
    return nearest < exact ? std::nextafter(nearest, Limits::infinity()) : nearest;
  }
  else
  {
    const long double whole = std::max<long double>(std::ceil(exact), Limits::lowest());
    return whole <= Limits::max() ? std::optional(static_cast<T>(whole)) : std::nullopt;
  }
}

/// The greatest T that is not above `bound`, if there is one.
template <typename T>
std::optional<T> GreatestUpTo(double bound)
{
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_floating_point_v<T>)
  {
    return -LeastFrom<T>(-bound).value_or(0);
  }
  else
  {
    const long double whole = std::min<long double>(std::floor(bound), Limits::max());
    return whole >= Limits::lowest() ? std::optional(static_cast<T>(whole)) : std::nullopt;
  }
}

/// The bounds are rounded inwards to T once, so values are compared exactly and never widened.
template <typename T>
Array FlagBetween(Context& context, const Array& array, Between bounds)
{
  const StridedReadPortal<T> values(array.Data<T>(), array.Tuples, array.Stride);
  T lower = 1;
  T upper = 0;
  if (bounds.Lower <= bounds.Upper)
  {
    const std::optional<T> least = LeastFrom<T>(bounds.Lower);
    const std::optional<T> greatest = GreatestUpTo<T>(bounds.Upper);
    if (least && greatest)
    {
      lower = *least; // NOLINT(bugprone-signed-char-misuse): a number
      upper = *greatest;
    }
  }
  return FlagsWhere(context, values.size(),
    [=] WINNOW_HD(Id tuple)
    {
      const T value = values.Get(tuple);
      return (static_cast<int>(value >= lower) & static_cast<int>(value <= upper)) != 0;
    });
}

}

Array Classify(Context& context, const Rule& rule)
{
  const ArrayPortal values(context, rule.Values);
  const Id count = rule.Values.Tuples;
  const bool magnitude = rule.Magnitude;
  if (const auto* list = std::get_if<ValueList>(&rule.Test))
  {
    const ValueSet set(**list, magnitude ? ValueType::Float64 : values.Type);
    const ValueSetLayout layout = set.Layout;
    const Buffer<Word> slotBuffer(context, set.Slots);
    const Word* slots = slotBuffer.begin();
    return FlagsWhere(context, count,
      [=] WINNOW_HD(Id tuple)
      {
        return layout.Has(slots, magnitude ? KeyOf(values.Magnitude(tuple)) : values.Key(tuple));
      });
  }
  if (const auto* without = std::get_if<WithoutBits>(&rule.Test))
  {
    const StridedReadPortal<std::uint8_t> bytes(
      rule.Values.Data<std::uint8_t>(), count, values.Stride);
    const std::uint8_t bits = without->Bits;
    return FlagsWhere(
      context, count, [=] WINNOW_HD(Id tuple) { return (bytes.Get(tuple) & bits) == 0; });
  }
  const auto bounds = std::get<Between>(rule.Test);
  if (!magnitude)
  {
    return Dispatch(values.Type,
      [&](auto zero) { return FlagBetween<decltype(zero)>(context, rule.Values, bounds); });
  }
  return FlagsWhere(context, count,
    [=] WINNOW_HD(Id tuple)
    {
      const double length = values.Magnitude(tuple);
      return length >= bounds.Lower && length <= bounds.Upper;
    });
}

WINNOW_NAMESPACE_END
