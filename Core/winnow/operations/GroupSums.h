// Weighted sums and geometry by label: sort the tuples by label, then reduce by key. The rows of
// pieces and of ranks combine as those of tuples do.
#pragma once

#include <winnow/CompensatedSum.h>
#include <winnow/Operators.h>
#include <winnow/Ranks.h>
#include <winnow/operations/Measure.h>

namespace winnow
{

/// Of the values that are finite, and have a finite weight above 0. Those of a lower dimension give
/// way to those of a higher one.
struct WINNOW_CORE_EXPORT WeightedSums
{
  WINNOW_HD WeightedSums operator+(WeightedSums more) const
  {
    WeightedSums sum = *this;
    sum.Samples = more.Samples = sum.Samples + more.Samples;
    if (sum.Dimension != more.Dimension)
    {
      return sum.Dimension > more.Dimension ? sum : more;
    }
    sum.Used = more.Used = sum.Used + more.Used;
    if (sum.Weight.Sum == 0 || more.Weight.Sum == 0)
    {
      return sum.Weight.Sum == 0 ? more : sum;
    }
    if (sum.Scale != more.Scale)
    {
      const double scale = Minimum{}(sum.Scale, more.Scale);
      sum.Rescale(scale);
      more.Rescale(scale);
    }
    const double own = sum.Weight.Sum / (sum.Weight.Sum + more.Weight.Sum);
    const double other = more.Weight.Sum / (sum.Weight.Sum + more.Weight.Sum);
    const double gap = more.Center.Minus(sum.Center);
    // From the heavier side, so that a light outlier does not cancel.
    sum.Center = own < other ? CompensatedSum{ more.Center.Sum, more.Center.Error - gap * own }
                             : CompensatedSum{ sum.Center.Sum, sum.Center.Error + gap * other };
    sum.Variance = own * (sum.Variance + other * gap * gap) + other * more.Variance;
    sum.Weight = sum.Weight + more.Weight;
    sum.Sum = sum.Sum + more.Sum;
    return sum;
  }

  /// The last two are NaN without any weight.
  double Total() const;
  double Mean() const;
  double StandardDeviation() const;

  CompensatedSum Weight;
  /// These three are of the values times Scale, a ScaleOfGroup. Center is the running mean.
  CompensatedSum Sum;
  CompensatedSum Center;
  double Variance;
  double Scale;
  /// Of the cells, where their sizes are weights.
  double Dimension;
  /// How many there were, and how many were not left out.
  double Samples;
  double Used;

private:
  WINNOW_HD void Rescale(double scale)
  {
    const double ratio = scale / this->Scale;
    this->Sum = this->Sum.Scaled(ratio);
    this->Center = this->Center.Scaled(ratio);
    this->Variance = this->Variance * ratio * ratio;
    this->Scale = scale;
  }
};

/// Only the cells of the highest dimension have a size, and only if it is finite.
struct WINNOW_CORE_EXPORT GroupGeometry
{
  WINNOW_HD static GroupGeometry OfNothing()
  {
    return { 0, 0, -1, 0, {}, { HUGE_VAL, HUGE_VAL, HUGE_VAL },
      { -HUGE_VAL, -HUGE_VAL, -HUGE_VAL } };
  }
  WINNOW_HD GroupGeometry operator+(const GroupGeometry& more) const
  {
    const double dimension = Maximum{}(this->Dimension, more.Dimension);
    const double own = this->Dimension == dimension ? 1 : 0;
    const double other = more.Dimension == dimension ? 1 : 0;
    GroupGeometry sum{ this->Samples + more.Samples, own * this->Used + other * more.Used,
      dimension, own * this->Size + other * more.Size, {}, {}, {} };
    for (int axis = 0; axis < 3; ++axis)
    {
      sum.Moment[axis] = own * this->Moment[axis] + other * more.Moment[axis];
      sum.Low[axis] = Minimum{}(this->Low[axis], more.Low[axis]);
      sum.High[axis] = Maximum{}(this->High[axis], more.High[axis]);
    }
    return sum;
  }

  /// The cells, and those with a size.
  double Samples;
  double Used;
  double Dimension;
  double Size;
  /// The size times the centroid.
  double Moment[3];
  double Low[3];
  double High[3];
};

/// Of the finite values at the points of cells.
struct WINNOW_CORE_EXPORT Extremes
{
  WINNOW_HD static Extremes OfNothing() { return { HUGE_VAL, -HUGE_VAL }; }
  WINNOW_HD Extremes operator+(const Extremes& more) const
  {
    return { Minimum{}(this->Low, more.Low), Maximum{}(this->High, more.High) };
  }

  double Low;
  double High;
};

struct GroupRows
{
  /// Ascending, and as in a GroupTable.
  Array LabelKeys;
  /// WeightedSums, GroupGeometry or Extremes, as tuples of doubles.
  Array Rows;
};

WINNOW_CORE_EXPORT GroupRows SumWeighted(
  Context& context, const SampleSet& samples, bool unsignedLabels);
/// The samples are the cells, with their Sizes. The Values and the Weights of `onPoints`, if it has
/// any, take the place of theirs and are integrated; only a lattice then needs the Sizes.
WINNOW_CORE_EXPORT GroupRows SumBySize(Context& context, const SampleSet& samples,
  const CellGeometry& geometry, const SampleSet& onPoints, bool unsignedLabels);
/// The samples are the cells, and the values those of `onPoints`.
WINNOW_CORE_EXPORT GroupRows FindExtremes(Context& context, const SampleSet& samples,
  const CellSet& cells, const SampleSet& onPoints, bool unsignedLabels);
/// The samples are the cells, and their values do not matter. A lattice goes by their Sizes.
WINNOW_CORE_EXPORT GroupRows SumGeometry(
  Context& context, const SampleSet& samples, const CellGeometry& geometry, bool unsignedLabels);

/// From host arrays to host arrays. Each needs its job in device memory; otherwise it throws
/// OutOfMemory with the bytes needed.
WINNOW_CORE_EXPORT GroupRows SumWeightedFromHost(
  Context& context, const SampleSet& samples, bool unsignedLabels);
WINNOW_CORE_EXPORT GroupRows SumBySizeFromHost(Context& context, const SampleSet& samples,
  const CellGeometry& geometry, const SampleSet& onPoints, bool unsignedLabels);
WINNOW_CORE_EXPORT GroupRows FindExtremesFromHost(Context& context, const SampleSet& samples,
  const CellSet& cells, const SampleSet& onPoints, bool unsignedLabels);
WINNOW_CORE_EXPORT GroupRows SumGeometryFromHost(
  Context& context, const SampleSet& samples, const CellGeometry& geometry, bool unsignedLabels);

/// The host rows of all pieces on all ranks, on the root. Collective.
template <typename Row>
WINNOW_CORE_EXPORT GroupRows AddUpRows(const Ranks& ranks, const std::vector<GroupRows>& pieces);

}
