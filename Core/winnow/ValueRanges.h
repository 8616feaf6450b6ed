// The ranges of a host array, which a viewer asks for as soon as it has the array.
#pragma once

#include <winnow/GatherMap.h>

#include <cmath>

namespace winnow
{

/// With no values, the least is above the greatest.
struct ValueRange
{
  double Least = HUGE_VAL;
  double Greatest = -HUGE_VAL;
};

/// For each component or, with `ofSquares`, for the squared magnitudes, summed in double. It leaves
/// out NaN, and the tuples whose byte in the optional `ghosts` has one of the `skipped` bits.
WINNOW_CORE_EXPORT std::vector<ValueRange> FindRanges(
  const Array& array, bool ofSquares, const Array& ghosts = {}, std::uint8_t skipped = 0);

}
