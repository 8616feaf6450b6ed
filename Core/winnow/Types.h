// The vocabulary that every layer shares.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define WINNOW_HD __host__ __device__
#else
#define WINNOW_HD
#endif

#define WINNOW_CORE_EXPORT __attribute__((visibility("default")))

namespace winnow
{

/// Every size and index.
using Id = std::int64_t;

/// 64 flags; item i is bit i % 64 of word i / 64. Bits past the last item are zero.
using Word = std::uint64_t;
constexpr Id WordBits = 64;

/// The values are those of the filters' Backend property, where 0 is Auto.
enum class Backend
{
  CUDA = 1,
  CPU = 2
};

/// The items from Begin up to, but not including, End.
struct Span
{
  Id Begin = 0;
  Id End = 0;

  WINNOW_HD Id Size() const { return this->End - this->Begin; }
};

WINNOW_HD constexpr Id DivideUp(Id count, Id divisor)
{
  return (count + divisor - 1) / divisor;
}

WINNOW_HD constexpr Id WordCount(Id items)
{
  return DivideUp(items, WordBits);
}

}
