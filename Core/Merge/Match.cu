#include "Match.h"

#include "../Backends.h"
#include "../Runtime/Environment.h"

#include <winnow/primitives/Reduce.h>

#include <cfloat>

WINNOW_NAMESPACE_BEGIN
namespace
{

struct Bounds
{
  Vec<double, 3> Lower{ { DBL_MAX, DBL_MAX, DBL_MAX } };
  Vec<double, 3> Upper{ { -DBL_MAX, -DBL_MAX, -DBL_MAX } };
};

struct EncloseBounds : Commutative
{
  WINNOW_HD Bounds operator()(Bounds a, const Bounds& b) const
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      a.Lower[axis] = Minimum{}(a.Lower[axis], b.Lower[axis]);
      a.Upper[axis] = Maximum{}(a.Upper[axis], b.Upper[axis]);
    }
    return a;
  }
};

double Diagonal(Context& context, ArrayPortal points, Id count)
{
  const auto boundsOf = [=] WINNOW_HD(Id id) -> Bounds
  {
    const Position point = points.AsPosition(id);
    const Vec<double, 3> coordinates{ { point.X, point.Y, point.Z } };
    Bounds bounds;
    for (int axis = 0; axis < 3; ++axis)
    {
      if (std::isfinite(coordinates[axis]))
      {
        bounds.Lower[axis] = bounds.Upper[axis] = coordinates[axis];
      }
    }
    return bounds;
  };
  const Bounds bounds = Reduce(context, Generated(count, boundsOf), Bounds{}, EncloseBounds{});
  std::array<double, 3> sides{};
  for (int axis = 0; axis < 3; ++axis)
  {
    sides[axis] = std::clamp(bounds.Upper[axis] - bounds.Lower[axis], 0.0, DBL_MAX);
  }
  return ArrayPortal(Context(Location::Host), Array::Of(sides.data(), 1, 3)).Magnitude(0);
}

template <typename Index>
Array FindSurvivors(Context& context, const Array& points, const Array& mustMatch, double tolerance)
{
  return ArrayOf(context,
    tolerance > 0
      ? MatchNear<Index>(context, points, tolerance)
      : MatchEqual<Index>(context, { context, points }, { context, mustMatch }, points.Tuples));
}

}

Matches Compiled::MatchPoints(
  Context& context, const Array& points, const Array& mustMatch, const MergeOptions& options)
{
  const Id count = points.Tuples;
  RequireShape(points, count, 3, "the point array");
  detail::RequireSize(mustMatch ? mustMatch.Tuples : count, count, "the merging array");
  if (!(options.Tolerance >= 0))
  {
    throw InvalidInput("the tolerance is negative or NaN");
  }
  double tolerance = 0;
  if (options.Tolerance > 0 && !mustMatch)
  {
    const double unit =
      options.ToleranceIsRelative ? Diagonal(context, { context, points }, count) : 1;
    tolerance = unit > 0 ? std::min(options.Tolerance * unit, DBL_MAX) : 0;
  }
  const auto find = NeedsWideIds(count) ? FindSurvivors<Word> : FindSurvivors<std::uint32_t>;
  return { find(context, points, mustMatch, tolerance), tolerance };
}

WINNOW_NAMESPACE_END
