// The degrees of Lagrange and Bezier cells. VTK reads past the end of a cell that they do not fit.
#pragma once

#include <winnow/Types.h>

#include <array>
#include <optional>

namespace vtkwinnow
{

using Degrees = std::array<int, 3>;

/// Whether it is a Lagrange or Bezier type that VTK implements.
bool HasAnyDegree(int type);

/// Along each axis of such a cell, or nothing if it cannot have so many points. `given` is its
/// tuple of HigherOrderDegrees, or null.
std::optional<Degrees> DegreesOf(int type, winnow::Id points, const double* given);

}
