#include <winnow/Cast.h>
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

}

Array Cast(const Array& array, ValueType type)
{
  Array output = Array::Allocate(type, array.Tuples, array.Components);
  const auto copy = [&](auto from, auto to)
  {
    using To = decltype(to);
    ForEachIndex(array.Tuples * array.Components,
      [&, values = output.Data<To>(), width = array.Components](Id index)
      {
        const auto value =
          array.Get<decltype(from)>(index / width, static_cast<int>(index % width));
        values[index] = static_cast<To>(value); // NOLINT(bugprone-signed-char-misuse): a number
      });
  };
  Dispatch(array.Type, [&](auto from) { Dispatch(type, [&](auto to) { copy(from, to); }); });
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
