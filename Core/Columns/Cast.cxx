#include <winnow/GatherMap.h>
#include <winnow/HostParallel.h>

#include <atomic>
#include <cmath>
#include <limits>

namespace winnow
{
namespace
{

/// A long double holds any double and any 64-bit integer.
template <typename T>
bool IsValueOf(long double value)
{
  using Limits = std::numeric_limits<T>;
  if (!std::isfinite(value))
  {
    return !Limits::is_integer;
  }
  return value >= Limits::lowest() && value <= Limits::max() && static_cast<T>(value) == value;
}

/// NaN becomes 0, and what is beyond an integer's range the nearest that it holds.
template <typename To, typename From>
To CastValue(From value)
{
  if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>)
  {
    using Limits = std::numeric_limits<To>;
    if (!(value > static_cast<From>(Limits::lowest()) && value < static_cast<From>(Limits::max())))
    {
      return std::isnan(value) ? 0 : (value > 0 ? Limits::max() : Limits::lowest());
    }
  }
  return static_cast<To>(value); // NOLINT(bugprone-signed-char-misuse): a number
}

template <typename From, typename To>
void CastValues(const Array& array, const Array& output)
{
  ForEachSpan(array.Tuples, LightGrain,
    [&](Span span)
    {
      for (int component = 0; component < array.Components; ++component)
      {
        const From* from = array.Component(component).Data<const From>();
        To* to = output.Data<To>() + component;
        for (Id tuple = span.Begin, stride = array.Stride, width = array.Components;
          tuple < span.End; ++tuple)
        {
          to[tuple * width] = CastValue<To>(from[tuple * stride]);
        }
      }
    });
}

}

Array Cast(const Array& array, ValueType type)
{
  if (array.Made)
  {
    return Cast(GatherOnHost(array, GatherMap::Identity(array.Tuples)), type);
  }
  Array output = Array::Allocate(type, array.Tuples, array.Components);
  Dispatch(array.Type, [&](auto from)
    { Dispatch(type, [&](auto to) { CastValues<decltype(from), decltype(to)>(array, output); }); });
  return output;
}

bool Holds(ValueType type, const Array& array)
{
  const auto isValue = Dispatch(type, [](auto zero) { return &IsValueOf<decltype(zero)>; });
  std::atomic<bool> holds{ true };
  const auto check = [&](auto zero)
  {
    ForEachIndex(array.Type == type ? 0 : array.Tuples,
      [&](Id tuple)
      {
        for (int component = 0; component < array.Components && holds; ++component)
        {
          if (!isValue(array.Get<decltype(zero)>(tuple, component)))
          {
            holds = false;
          }
        }
      });
  };
  Dispatch(array.Type, check);
  return holds;
}

}
