// A list of values as a hash table of keys, which a functor can search in constant time.
#pragma once

#include "Runtime/Hash.h"

#include <winnow/Bits.h>
#include <winnow/operations/Threshold.h>

namespace winnow
{

struct ValueSetLayout
{
  int Bits;
  /// A key that is not in the set, which marks the free slots.
  Word Free;

  /// The slot that holds the key, or else the free one where it would go.
  WINNOW_HD Word Probe(const Word* slots, Word key) const
  {
    Word slot = TopBits(Mix(0, key), this->Bits);
    while (slots[slot] != key && slots[slot] != this->Free)
    {
      slot = (slot + 1) & LowBits(this->Bits);
    }
    return slot;
  }
  WINNOW_HD bool Has(const Word* slots, Word key) const
  {
    return slots[this->Probe(slots, key)] != this->Free;
  }
};

struct ValueSet
{
  /// A double stands for the nearest float. Other values that `type` cannot hold are left out.
  static ValueSet Of(const ValueList& list, ValueType type);

  ValueSetLayout Layout{};
  /// On the host.
  Array Slots;
};

}
