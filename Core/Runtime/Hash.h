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

/// Quicker on a CPU than three Mix, since the products do not wait for each other. Values that
/// differ must do so in their low halves, and the seed is itself a Mix.
WINNOW_HD inline Word MixThree(Word seed, Word a, Word b, Word c)
{
  return a * (seed | 1) + b * (Mix(seed, 2) | 1) + c * (Mix(seed, 3) | 1);
}

/// The top `bits` bits of a hash, stirred once more, for 1 to 64 bits.
WINNOW_HD inline Word TopBits(Word hash, int bits)
{
  return Mix(hash, 0) >> (WordBits - bits);
}

}
