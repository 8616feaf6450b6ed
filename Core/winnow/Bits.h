// Bit arithmetic for host and device.
#pragma once

#include <winnow/Types.h>

#include <cstring>
#include <type_traits>

namespace winnow
{

template <typename To, typename From>
WINNOW_HD To BitCast(const From& from)
{
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

/// Equal values of one type have equal keys.
template <typename T>
WINNOW_HD Word KeyOf(T value)
{
  if constexpr (std::is_floating_point_v<T>)
  {
    return BitCast<Word>(value == 0 ? 0.0 : static_cast<double>(value));
  }
  else
  {
    return static_cast<Word>(value);
  }
}

WINNOW_HD inline int PopCount(Word word)
{
#ifdef __CUDA_ARCH__
  return __popcll(word);
#else
  return __builtin_popcountll(word);
#endif
}

/// A word with the lowest `count` bits set, for a count from 0 to 64.
WINNOW_HD inline Word LowBits(Id count)
{
  return count >= WordBits ? ~Word{ 0 } : (Word{ 1 } << count) - 1;
}

/// The position of the lowest set bit of a word that is not zero.
WINNOW_HD inline int LowestBit(Word word)
{
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(word)) - 1;
#else
  return __builtin_ctzll(word);
#endif
}

/// How many bits it takes to write `word`.
inline int BitWidth(Word word)
{
  return word == 0 ? 0 : static_cast<int>(WordBits) - __builtin_clzll(word);
}

}
