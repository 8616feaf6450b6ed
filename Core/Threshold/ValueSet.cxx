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

struct ListWithSets
{
  std::vector<long double> Values;
  std::mutex Mutex;
  std::map<ValueType, ValueSet> Sets;
};

/// A ValueList is a bare pointer to the values, so its deleter holds the rest.
struct ListOwner
{
  void operator()(const void* /*values*/) { this->List.reset(); }
  std::shared_ptr<ListWithSets> List;
};

}

ValueList MakeValueList(std::vector<long double> values)
{
  const auto list = std::make_shared<ListWithSets>();
  list->Values = std::move(values);
  return { &list->Values, ListOwner{ list } };
}

ValueSet ValueSet::Of(const ValueList& values, ValueType type)
{
  const auto* owner = std::get_deleter<ListOwner>(values);
  if (!owner)
  {
    return MakeSet(*values, type);
  }
  const std::lock_guard lock(owner->List->Mutex);
  ValueSet& set = owner->List->Sets[type];
  if (!set.Slots)
  {
    set = MakeSet(*values, type);
    set.Slots.Entry = std::make_shared<CacheEntry>(CacheEntry::OneRun);
  }
  return set;
}

}
