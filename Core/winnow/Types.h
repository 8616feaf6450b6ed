// The vocabulary that every layer shares.
#pragma once

#include <cmath>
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

/// Where an array lives, and so which contexts can work on it.
enum class Location
{
  Host,
  Gpu,
  /// Host memory that is treated as a GPU's: the CPU backend's under WINNOW_STAGE_ON_CPU=1.
  MockGpu,
  /// Nowhere yet: the array has a Recipe, which an upload or a gather follows.
  Unmade
};

/// The items from Begin up to, but not including, End.
struct Span
{
  Id Begin = 0;
  Id End = 0;

  WINNOW_HD Id Size() const { return this->End - this->Begin; }
};

/// VTK's ghost bits for points.
constexpr std::uint8_t DuplicatePoint = 1;
constexpr std::uint8_t HiddenPoint = 2;
/// And for cells. A refined one is as good as hidden.
constexpr std::uint8_t DuplicateCell = 1;
constexpr std::uint8_t HiddenOrRefinedCell = 32 | 8;

struct Position
{
  double X;
  double Y;
  double Z;

  WINNOW_HD bool HasNaN() const
  {
    return std::isnan(this->X) || std::isnan(this->Y) || std::isnan(this->Z);
  }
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
