// The values that a histogram or statistics count, in one block of a data set.
#pragma once

#include <winnow/Array.h>

#include <algorithm>
#include <array>

namespace winnow
{

/// The volume, area or length of each cell, in doubles.
struct CellSizes
{
  explicit operator bool() const { return this->Stored || this->Widths[0]; }

  Array Stored;
  /// Or, for a lattice, the product of its widths along the three axes, from the cell First on.
  std::array<Array, 3> Widths;
  Id First = 0;
};

/// Every array is optional, but it needs Values or Labels. All but Summed have one component.
struct WINNOW_CORE_EXPORT SampleSet
{
  static SampleSet Of(Array values) { return { std::move(values), false, {}, 0, {}, {}, {} }; }

  Id Count() const { return (this->Values ? this->Values : this->Labels).Tuples; }
  bool IsWeighted() const { return this->Weights || this->Sizes; }
  bool IsOnHost() const
  {
    const auto isThere = [](const Array& array) { return array.Where == Location::Host; };
    return isThere(this->Values) && isThere(this->Ghosts) && isThere(this->Labels) &&
      isThere(this->Weights) && std::all_of(this->Summed.begin(), this->Summed.end(), isThere);
  }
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
  /// A value weighs their product with Sizes, and is not counted if that is not finite.
  Array Weights;
  /// What else to sum for each bin or label, with a column for each component. No array stands for
  /// a column that this block lacks.
  std::vector<Array> Summed;
  CellSizes Sizes{};
  /// For a histogram: also sum each of Summed times the weights, and the weights that go with it.
  bool WeighsSummed = false;
  /// With one, an upload sends the magnitudes in place of the tuples, and leaves them here.
  std::shared_ptr<CacheEntry> MagnitudeEntry{};
};

/// The samples of one block, or of many.
struct SamplePieces : std::vector<SampleSet>
{
  using vector::vector;
  SamplePieces(SampleSet only) { this->push_back(std::move(only)); }
};

}
