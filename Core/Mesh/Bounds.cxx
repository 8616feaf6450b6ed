#include <winnow/ArrayPortal.h>
#include <winnow/operations/Merge.h>

#include <cfloat>

namespace winnow
{

void Bounds::Add(Context& context, const Array& points)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    this->Axes[axis] =
      FindRange(context, SampleSet::Of(points.Component(axis)), false, this->Axes[axis]);
  }
}

double Bounds::PartOfDiagonal(double fraction) const
{
  std::array<double, 3> sides{};
  std::transform(this->Axes.begin(), this->Axes.end(), sides.begin(),
    [](Interval range) { return std::clamp(range.Upper - range.Lower, 0.0, DBL_MAX); });
  const double diagonal =
    ArrayPortal(Context(Location::Host), Array::Of(sides.data(), 1, 3)).Magnitude(0);
  return diagonal > 0 && fraction > 0 ? std::min(fraction * diagonal, DBL_MAX) : 0;
}

}
