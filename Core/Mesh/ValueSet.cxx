#include "ValueSet.h"

#include <winnow/Cache.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <mutex>
#include <optional>

namespace winnow
{
namespace
{

static_assert(std::numeric_limits<long double>::digits >= 64, "it must hold any 64-bit integer");

/// The T that a listed value stands for, if there is one.
template <typename T>
std::optional<T> Meant(long double value)
{
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_floating_point_v<T>)
  {
    // What no double holds is a 64-bit label, or NaN. Nor does rounding reach 0 or infinity.
    const auto nearest = static_cast<T>(value);
    const bool isRounded =
      static_cast<double>(value) == value && nearest != 0 && !std::isinf(nearest);
    return nearest == value || isRounded ? std::optional(nearest) : std::nullopt;
  }
  const bool inRange = value >= Limits::lowest() && value <= Limits::max();
  return inRange && static_cast<T>(value) == value ? std::optional(static_cast<T>(value))
                                                   : std::nullopt;
}

ValueSet MakeSet(const std::vector<long double>& values, ValueType type)
{
  std::vector<Word> keys;
  Dispatch(type,
    [&](auto zero)
    {
      for (const long double value : values)
      {
        if (const auto meant = Meant<decltype(zero)>(value))
        {
          keys.push_back(KeyOf(*meant));
        }
      }
    });

  ValueSetLayout layout{};
  std::sort(keys.begin(), keys.end());
  for (const Word key : keys)
  {
    layout.Free += key == layout.Free ? 1 : 0;
  }
  // Mostly free, so that a miss seldom takes a second probe.
  layout.Bits = std::max(BitWidth(keys.size()) + 2, 10);
  const Array slots = Array::Allocate(ValueType::UInt64, Id{ 1 } << layout.Bits);
  std::fill_n(slots.Data<Word>(), slots.Tuples, layout.Free);
  for (const Word key : keys)
  {
    slots.Data<Word>()[layout.Probe(slots.Data<Word>(), key)] = key;
  }
  return { layout, slots };
}

}

struct ListedValues
{
  std::vector<long double> Values;
  mutable std::mutex Mutex;
  mutable std::map<ValueType, ValueSet> Sets;
};

ValueList MakeValueList(std::vector<long double> values)
{
  auto list = std::make_shared<ListedValues>();
  list->Values = std::move(values);
  return list;
}

ValueSet ValueSet::Of(const ValueList& list, ValueType type)
{
  const std::lock_guard lock(list->Mutex);
  ValueSet& set = list->Sets[type];
  if (!set.Slots)
  {
    set = MakeSet(list->Values, type);
    set.Slots.Entry = std::make_shared<CacheEntry>(CacheEntry::OneRun);
  }
  return set;
}

}
