// From the rows of the groups to plain columns, where the rows are.
#pragma once

#include <winnow/Array.h>

#include <array>

namespace winnow
{

enum class Figure
{
  /// Of Groups::Labels.
  Label,
  /// Of Totals.
  TotalCount,
  TotalSum,
  TotalMean,
  /// Of Moments.
  Count,
  Weight,
  Sum,
  Mean,
  Deviation,
  SampleDeviation,
  Least,
  Greatest,
  /// Of the GroupGeometry of voxels whose corners are at 0, 1, 2, ... along each axis. Diameter is
  /// that of the ball of equal size.
  Size,
  Diameter,
  Centroid,
  FirstIndex,
  EndIndex,
  /// Of their PositionMoments. Inertia is an eigenvalue of that tensor, and AxisLength an axis of
  /// the ellipsoid that has the same; both count down from the greatest.
  CentreOfMass,
  Inertia,
  AxisLength
};

struct ColumnChoice
{
  Figure Is = Figure::Label;
  /// Along which axis, or which of several.
  int Which = 0;
  /// For voxels: how many axes they have, and the steps along those. The middle of the first voxel
  /// is the origin.
  int Axes = 3;
  std::array<double, 3> Spacing{ 1, 1, 1 };
  /// As in Groups.
  bool Unsigned = false;
};

/// Labels, counts and indices have 64 bits, and the rest are doubles.
WINNOW_CORE_EXPORT Array ColumnOf(Context& context, const Array& rows, const ColumnChoice& choice);

}
