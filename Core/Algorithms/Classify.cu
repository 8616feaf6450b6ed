#include "Classify.h"

#include "Staging.h"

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
void FlagBetween(
  Context& context, StridedReadPortal<T> values, Between bounds, WritePortal<Word> flags)
{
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
  FlagIf(
    context, values.size(),
    [=] WINNOW_HD(Id tuple)
    {
      const T value = values.Get(tuple);
      return (static_cast<int>(value >= lower) & static_cast<int>(value <= upper)) != 0;
    },
    flags);
}

void FlagMagnitudeBetween(
  Context& context, ValuePortal values, Id count, Between bounds, WritePortal<Word> flags)
{
  FlagIf(
    context, count,
    [=] WINNOW_HD(Id tuple)
    {
      const double magnitude = values.Magnitude(tuple);
      return magnitude >= bounds.Lower && magnitude <= bounds.Upper;
    },
    flags);
}

void FlagListed(Context& context, ValuePortal values, bool magnitude, Id count,
  ValueSetLayout layout, const Word* slots, WritePortal<Word> flags)
{
  FlagIf(
    context, count, [=] WINNOW_HD(Id tuple)
    { return layout.Has(slots, magnitude ? KeyOf(values.Magnitude(tuple)) : values.Key(tuple)); },
    flags);
}

void FlagWithoutBits(Context& context, StridedReadPortal<std::uint8_t> values, std::uint8_t bits,
  WritePortal<Word> flags)
{
  FlagIf(
    context, values.size(), [=] WINNOW_HD(Id tuple) { return (values.Get(tuple) & bits) == 0; },
    flags);
}

}

Buffer<Word> Classify(Context& context, const Scalars& values, const ValueTest& test, Span tuples)
{
  Buffer<Word> flags(context, WordCount(tuples.Size()));
  ValueSetLayout layout{};
  Buffer<Word> slots;
  if (const auto* list = std::get_if<ValueList>(&test))
  {
    const ValueSet set(**list, values.Magnitude ? ValueType::Float64 : values.Array.Type);
    layout = set.Layout;
    slots = Buffer<Word>(context, set.Slots);
  }

  for (const Span chunk : PlanChunks(context, tuples, values.Array.TupleBytes()))
  {
    const StagedArray staged = StageArray(context, values.Array, chunk);
    const ValuePortal& portal = staged.Portal;
    const Id count = chunk.Size();
    const Id firstWord = (chunk.Begin - tuples.Begin) / WordBits;
    const auto output = flags.Writer().Slice({ firstWord, firstWord + WordCount(count) });
    if (const auto* bounds = std::get_if<Between>(&test); bounds && values.Magnitude)
    {
      FlagMagnitudeBetween(context, portal, count, *bounds, output);
    }
    else if (bounds)
    {
      Dispatch(portal.Type, [&](auto zero)
        { FlagBetween(context, portal.Typed<decltype(zero)>(count), *bounds, output); });
    }
    else if (const auto* ghosts = std::get_if<WithoutBits>(&test))
    {
      FlagWithoutBits(context, portal.Typed<std::uint8_t>(count), ghosts->Bits, output);
    }
    else
    {
      FlagListed(context, portal, values.Magnitude, count, layout, slots.begin(), output);
    }
  }
  return flags;
}

WINNOW_NAMESPACE_END
