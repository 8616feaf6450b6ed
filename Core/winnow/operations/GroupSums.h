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
  WINNOW_HD WeightedSums operator+(const WeightedSums& more) const
  {
    const bool leads = this->Dimension != more.Dimension ? this->Dimension > more.Dimension
                                                         : this->Weight.Sum >= more.Weight.Sum;
    WeightedSums sum = leads ? *this : more;
    WeightedSums other = leads ? more : *this;
    sum.Samples += other.Samples;
    sum.Used += other.Dimension == sum.Dimension ? other.Used : 0;
    if (other.Dimension != sum.Dimension || other.Weight.Sum == 0)
    {
      return sum;
    }
    if (other.Scale != sum.Scale)
    {
      const double scale = Minimum{}(sum.Scale, other.Scale);
      sum.Rescale(scale);
      other.Rescale(scale);
    }
    sum.Weight = sum.Weight + other.Weight;
    sum.Sum = sum.Sum + other.Sum;
    // From the heavier side, so that a large offset or a light outlier does not cancel.
    const double share = other.Weight.Sum / sum.Weight.Sum;
    const double gap = other.Center.Minus(sum.Center);
    sum.Center.Error += gap * share;
    sum.Variance = (1 - share) * (sum.Variance + share * gap * gap) + share * other.Variance;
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
