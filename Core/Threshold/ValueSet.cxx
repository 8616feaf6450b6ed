#include "ValueSet.h"

#include <winnow/Cache.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <mutex>

namespace winnow
{
namespace
{

static_assert(std::numeric_limits<long double>::digits >= 64, "it must hold any 64-bit integer");

ValueSet MakeSet(const std::vector<long double>& values, ValueType type)
{
  std::vector<Word> keys;
  Dispatch(type,
    [&](auto zero)
    {
      using T = decltype(zero);
      using Limits = std::numeric_limits<T>;
      for (const long double value : values)
      {
        const bool inRange = (value >= Limits::lowest() && value <= Limits::max()) ||
          (Limits::has_infinity && std::isinf(value));
        if (inRange && static_cast<T>(value) == value)
        {
          keys.push_back(KeyOf(static_cast<T>(value)));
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
