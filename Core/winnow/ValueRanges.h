// The ranges of a host array, which a viewer asks for as soon as it has the array.
#pragma once

#include <winnow/GatherMap.h>
#include <winnow/Interval.h>

namespace winnow
{

/// For each component or, with `ofSquares`, for the squared magnitudes, summed in double. It leaves
/// out NaN, and the tuples whose byte in the optional `ghosts` has one of the `skipped` bits.
WINNOW_CORE_EXPORT std::vector<Interval> FindRanges(
  const Array& array, bool ofSquares, const Array& ghosts = {}, std::uint8_t skipped = 0);

}
