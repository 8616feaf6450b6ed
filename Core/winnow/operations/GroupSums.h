// Weighted sums and geometry by label: sort the tuples by label, then reduce by key. The rows of
// pieces and of ranks combine as those of tuples do.
#pragma once

#include <winnow/Operators.h>
#include <winnow/Ranks.h>
#include <winnow/operations/Measure.h>

namespace winnow
{

/// Of the values that are finite, and have a finite weight above 0.
struct WINNOW_CORE_EXPORT WeightedSums
{
  /// Mean and Squares are updated about each other, so that a large offset does not cancel.
  WINNOW_HD WeightedSums operator+(const WeightedSums& more) const
  {
    if (this->Weight == 0 || more.Weight == 0)
    {
      return this->Weight == 0 ? more : *this;
    }
    const double weight = this->Weight + more.Weight;
    const double share = more.Weight / weight;
    const double gap = more.Mean - this->Mean;
    return { weight, this->Sum + more.Sum, this->Mean + gap * share,
      this->Squares + more.Squares + gap * gap * share * this->Weight };
  }

  double Weight;
  double Sum;
  double Mean;
  /// Of the weighted deviations from the mean.
  double Squares;
};

/// A cell whose size is not finite adds none.
struct WINNOW_CORE_EXPORT GroupGeometry
{
  WINNOW_HD static GroupGeometry OfNothing()
  {
    return { 0, 0, {}, { HUGE_VAL, HUGE_VAL, HUGE_VAL }, { -HUGE_VAL, -HUGE_VAL, -HUGE_VAL } };
  }
  WINNOW_HD GroupGeometry operator+(const GroupGeometry& more) const
  {
    GroupGeometry sum{ this->Cells + more.Cells, this->Size + more.Size, {}, {}, {} };
    for (int axis = 0; axis < 3; ++axis)
    {
      sum.Moment[axis] = this->Moment[axis] + more.Moment[axis];
      sum.Low[axis] = Minimum{}(this->Low[axis], more.Low[axis]);
      sum.High[axis] = Maximum{}(this->High[axis], more.High[axis]);
    }
    return sum;
  }

  double Cells;
  double Size;
  /// The size times the centroid.
  double Moment[3];
  double Low[3];
  double High[3];
};

struct GroupRows
{
  /// Ascending, and as in a GroupTable.
  Array LabelKeys;
  /// WeightedSums or GroupGeometry, as tuples of doubles.
  Array Rows;
};

WINNOW_CORE_EXPORT GroupRows SumWeighted(
  Context& context, const SampleSet& samples, bool unsignedLabels);
/// The samples are the cells, and their values do not matter. A lattice goes by their Sizes.
WINNOW_CORE_EXPORT GroupRows SumGeometry(
  Context& context, const SampleSet& samples, const CellGeometry& geometry, bool unsignedLabels);

/// From host arrays to host arrays. Each needs its job in device memory; otherwise it throws
/// OutOfMemory with the bytes needed.
WINNOW_CORE_EXPORT GroupRows SumWeightedFromHost(
  Context& context, const SampleSet& samples, bool unsignedLabels);
WINNOW_CORE_EXPORT GroupRows SumGeometryFromHost(
  Context& context, const SampleSet& samples, const CellGeometry& geometry, bool unsignedLabels);

/// The host rows of all pieces on all ranks, on the root. Collective.
template <typename Row>
WINNOW_CORE_EXPORT GroupRows AddUpRows(const Ranks& ranks, const std::vector<GroupRows>& pieces);

}
