// The points of an image or a rectilinear grid, which are computed on the host and never stored.
#pragma once

#include <winnow/GatherMap.h>

#include <array>
#include <optional>

namespace winnow
{

struct WINNOW_CORE_EXPORT LatticePoints
{
  /// All of them, Unmade, as Float32 or else as Float64.
  Array As(ValueType type) const;
  Position At(Id point) const;
  /// Float32, unless rounding to it would change this share of the step between two neighbours by
  /// over 1%.
  ValueType NarrowestType(double share = 1) const;

  /// The coordinates along each axis, as packed doubles.
  std::array<Array, 3> Axes;
  /// For a turned image: the 3 x 4 matrix, by rows, that takes those coordinates to positions.
  std::optional<std::array<double, 12>> Turn;
};

}
