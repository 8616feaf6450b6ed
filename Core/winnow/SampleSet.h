// The values that a histogram or statistics count, in one block of a data set.
#pragma once

#include <winnow/Array.h>

namespace winnow
{

/// Every array but Values is optional, and has one component.
struct WINNOW_CORE_EXPORT SampleSet
{
  static SampleSet Of(Array values) { return { std::move(values), false, {}, 0, {}, {}, {} }; }

  Id Count() const { return this->Values.Tuples; }
  /// Of all the arrays. Throws InvalidInput unless they go together.
  Id CheckedTupleBytes() const;

  /// One component, unless the samples are the magnitudes.
  Array Values;
  bool Magnitude = false;
  /// A byte a tuple. A tuple with any of SkippedBits is not counted.
  Array Ghosts;
  std::uint8_t SkippedBits = 0;
  /// For statistics: whole numbers. Without them, every label is 0.
  Array Labels;
  /// For a histogram. A value whose weight is not finite is not counted.
  Array Weights;
  /// For a histogram: what to sum in each bin; no array where this block lacks one.
  std::vector<Array> Summed;
};

}
