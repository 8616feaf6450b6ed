// Integrals and geometry by label. Each operation gives a row for each of its Groups, and needs one
// piece at a time in device memory; otherwise it throws OutOfMemory with the bytes needed.
#pragma once

#include <winnow/operations/GroupStatistics.h>
#include <winnow/operations/Measure.h>

namespace winnow
{

struct CellSamples
{
  /// One for each cell.
  SampleSet Cells;
  CellGeometry Geometry;
  /// Optional: Values and Weights that take the place of the cells'.
  SampleSet OnPoints{};
};

/// Only the cells of the highest dimension have a size, and only if it is finite.
struct GroupGeometry
{
  WINNOW_HD GroupGeometry operator+(const GroupGeometry& more) const
  {
    const bool isHigher = this->Dimension > more.Dimension;
    GroupGeometry sum = isHigher ? *this : more;
    sum.Samples = this->Samples + more.Samples;
    if (this->Dimension == more.Dimension)
    {
      sum.Used += this->Used;
      sum.Size += this->Size;
    }
    for (int axis = 0; axis < 3; ++axis)
    {
      sum.Moment[axis] += this->Dimension == more.Dimension ? this->Moment[axis] : 0;
      sum.Bounds[axis] = this->Bounds[axis] + more.Bounds[axis];
    }
    return sum;
  }

  /// The cells, and those with a size.
  Id Samples = 0;
  Id Used = 0;
  Id Dimension = -1;
  double Size = 0;
  /// The size times the centroid.
  double Moment[3]{};
  Interval Bounds[3];
};

/// Of the cells of the highest dimension, each as a point mass at its centroid.
struct PositionMoments
{
  WINNOW_HD PositionMoments operator+(const PositionMoments& more) const
  {
    if (this->Dimension != more.Dimension)
    {
      return this->Dimension > more.Dimension ? *this : more;
    }
    PositionMoments sum = *this;
    sum.Mass += more.Mass;
    for (int a = 0; a < 3; ++a)
    {
      const double shift = more.Origin[a] - this->Origin[a];
      const double first = more.First[a] + more.Mass * shift;
      sum.First[a] += first;
      for (int b = a; b < 3; ++b)
      {
        sum.Second[PairOf(a, b)] += more.Second[PairOf(a, b)] + shift * more.First[b] +
          first * (more.Origin[b] - this->Origin[b]);
      }
    }
    return sum;
  }

  /// These are NaN without any mass.
  WINNOW_HD double Centroid(int axis) const
  {
    return this->Origin[axis] + this->First[axis] / this->Mass;
  }
  WINNOW_HD double Covariance(int a, int b) const
  {
    return (this->Second[PairOf(a, b)] - this->First[a] * (this->First[b] / this->Mass)) /
      this->Mass;
  }
  WINNOW_HD static int PairOf(int a, int b) { return a == b ? a : 2 + a + b; }

  Id Dimension = -1;
  double Mass = 0;
  /// The sums are of distances from one of the cells, so that a far origin costs no digits.
  double Origin[3]{};
  double First[3]{};
  double Second[6]{};
};

/// Moments, weighted by size. What is on the points is integrated. Sizes are measured if need be.
WINNOW_CORE_EXPORT Array SumBySize(
  Context& context, const Groups& groups, const std::vector<CellSamples>& pieces);
/// An Interval of the finite Values at the cells' points. Of the Geometry it needs only the Cells.
WINNOW_CORE_EXPORT Array FindExtremes(
  Context& context, const Groups& groups, const std::vector<CellSamples>& pieces);
/// A GroupGeometry.
WINNOW_CORE_EXPORT Array SumGeometry(
  Context& context, const Groups& groups, const std::vector<CellSamples>& pieces);
/// PositionMoments. A cell's mass is its size, times its weight if the Cells have Weights.
WINNOW_CORE_EXPORT Array SumPositions(
  Context& context, const Groups& groups, const std::vector<CellSamples>& pieces);

}
