#include "ValueSet.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace winnow
{

static_assert(std::numeric_limits<long double>::digits >= 64, "it must hold any 64-bit integer");

ValueSet::ValueSet(const std::vector<long double>& values, ValueType type)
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

  std::sort(keys.begin(), keys.end());
  for (const Word key : keys)
  {
    this->Layout.Free += key == this->Layout.Free ? 1 : 0;
  }
  // Mostly free, so that a miss seldom takes a second probe.
  this->Layout.Bits = std::max(BitWidth(keys.size()) + 2, 10);
  this->Slots.assign(std::size_t{ 1 } << this->Layout.Bits, this->Layout.Free);
  for (const Word key : keys)
  {
    this->Slots[this->Layout.Probe(this->Slots.data(), key)] = key;
  }
}

}
