// The values that a histogram or statistics count, in one block of a data set.
#pragma once

#include <winnow/ArrayView.h>

#include <optional>

namespace winnow
{

struct Samples
{
  Scalars Values;
  /// One byte a tuple. A tuple with any of SkippedBits is not counted.
  std::optional<ArrayView> Ghosts;
  std::uint8_t SkippedBits = 0;

  Id Count() const { return this->Values.Array.Tuples; }
};

}
