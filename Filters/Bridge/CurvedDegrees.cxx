#include "CurvedDegrees.h"

#include <vtkCellType.h>

#include <algorithm>

namespace vtkwinnow
{
namespace
{

/// 0 for any other type.
double NodeCount(int type, double p, double q, double r)
{
  switch (type >= VTK_BEZIER_CURVE ? type - VTK_BEZIER_CURVE + VTK_LAGRANGE_CURVE : type)
  {
    case VTK_LAGRANGE_CURVE:
      return p + 1;
    case VTK_LAGRANGE_TRIANGLE:
      return (p + 1) * (p + 2) / 2;
    case VTK_LAGRANGE_QUADRILATERAL:
      return (p + 1) * (q + 1);
    case VTK_LAGRANGE_TETRAHEDRON:
      return (p + 1) * (p + 2) * (p + 3) / 6;
    case VTK_LAGRANGE_HEXAHEDRON:
      return (p + 1) * (q + 1) * (r + 1);
    case VTK_LAGRANGE_WEDGE:
      return (p + 1) * (p + 2) / 2 * (r + 1);
    default:
      return 0;
  }
}

}

bool HasAnyDegree(int type)
{
  return NodeCount(type, 1, 1, 1) > 0;
}

std::optional<Degrees> DegreesOf(int type, winnow::Id points, const double* given)
{
  const auto nodes = static_cast<double>(points);
  const double quadratic = NodeCount(type, 2, 2, 2);
  // Quadratic triangles, tetrahedra and wedges may have nodes in their triangles and middles too.
  if ((quadratic == 6 && points == 7) || (quadratic == 10 && points == 15) ||
    (quadratic == 18 && points == 21))
  {
    return Degrees{ 2, 2, 2 };
  }
  Degrees degrees{ 1, 1, 1 };
  if (given && NodeCount(type, 2, 1, 1) != quadratic)
  {
    const auto along = [&](int axis)
    { return given[axis] >= 1 && given[axis] < nodes ? static_cast<int>(given[axis]) : 0; };
    const bool isWedge = quadratic == 18;
    const bool isFlat = quadratic == 9;
    degrees = { along(0), along(isWedge ? 0 : 1), isFlat ? 1 : along(2) };
  }
  else
  {
    while (quadratic > 0 && NodeCount(type, degrees[0], degrees[1], degrees[2]) < nodes)
    {
      degrees.fill(degrees[0] + 1);
    }
  }
  const bool fits = *std::min_element(degrees.begin(), degrees.end()) > 0 &&
    NodeCount(type, degrees[0], degrees[1], degrees[2]) == nodes;
  return fits ? std::optional(degrees) : std::nullopt;
}

}
