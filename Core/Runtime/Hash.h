// A small hash for keys of several words.
#pragma once

#include <winnow/Types.h>

namespace winnow
{

/// Folds one more value into a hash whose high bits depend on everything before.
WINNOW_HD inline Word Mix(Word hash, Word value)
{
  constexpr Word golden = 0x9e3779b97f4a7c15;
  const Word sum = hash ^ value;
  return (sum ^ (sum >> 32)) * golden;
}

/// The top `bits` bits of a hash, stirred once more, for 1 to 64 bits.
WINNOW_HD inline Word TopBits(Word hash, int bits)
{
  return Mix(hash, 0) >> (WordBits - bits);
}

}
