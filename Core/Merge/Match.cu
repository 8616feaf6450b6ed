#include "Steps.h"

#include "../Backends.h"
#include "../Runtime/Environment.h"

#include <cfloat>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// Of the bounds of the finite coordinates.
double Diagonal(Context& context, const Array& points)
{
  std::array<double, 3> sides{};
  for (int axis = 0; axis < 3; ++axis)
  {
    const Interval range = FindRange(context, SampleSet::Of(points.Component(axis)), false);
    sides[axis] = std::clamp(range.Upper - range.Lower, 0.0, DBL_MAX);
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
  if (mustMatch)
  {
    RequireShape(mustMatch, count, mustMatch.Components, "the merging array");
  }
  if (!(options.Tolerance >= 0))
  {
    throw InvalidInput("the tolerance is negative or NaN");
  }
  double tolerance = 0;
  if (options.Tolerance > 0 && !mustMatch)
  {
    const double unit = options.ToleranceIsRelative ? Diagonal(context, points) : 1;
    tolerance = unit > 0 ? std::min(options.Tolerance * unit, DBL_MAX) : 0;
  }
  const auto find = NeedsWideIds(count) ? FindSurvivors<Word> : FindSurvivors<std::uint32_t>;
  return { find(context, points, mustMatch, tolerance), tolerance };
}

WINNOW_NAMESPACE_END
