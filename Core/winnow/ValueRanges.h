// The ranges of a host array, which a viewer asks for as soon as it has the array.
#pragma once

#include <winnow/GatherMap.h>

#include <cmath>

namespace winnow
{

/// NaN is left out. A range with no values has its least above its greatest.
struct WINNOW_CORE_EXPORT ValueRanges
{
  struct Limits
  {
    double Least = HUGE_VAL;
    double Greatest = -HUGE_VAL;
  };

  /// Take in a packed array's tuples, on this thread, or what others have found.
  void Add(const Array& tuples);
  void Add(const ValueRanges& others);

  std::vector<Limits> OfComponents;
  /// Of the squared magnitudes, summed in double, if there are several components.
  Limits OfSquares;
};

/// Leaves out the tuples whose byte in the optional `ghosts` has one of the `skipped` bits.
WINNOW_CORE_EXPORT ValueRanges FindRanges(
  const Array& array, const Array& ghosts = {}, std::uint8_t skipped = 0);

/// Gather on the host, which measures the tuples while they are in the cache.
WINNOW_CORE_EXPORT Array GatherAndMeasure(
  const Array& array, const GatherMap& map, ValueRanges& ranges);

}
