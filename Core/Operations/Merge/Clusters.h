// A shortcut for the CPU's merge with a tolerance that is above the noise and far below the
// spacing.
#pragma once

#include "Mesh/Leaders.h"
#include "Mesh/NearPoints.h"
#include "Steps.h"

#include <winnow/primitives/Predicates.h>

WINNOW_NAMESPACE_BEGIN

#ifndef __CUDACC__
/// The greedy loop's answer from the leaders alone, if the points form tight clusters; else empty.
/// Survivors more than two tolerances apart cannot reach the same point. So if each point is in
/// reach of its own, that is the only one.
template <typename Index, typename Real>
Buffer<Index> MatchClusters(Context& context, const Array& points, double tolerance)
{
  const PlainPoints<Real> positions{ points.First };
  const auto inReach = [positions, reach = Reach(tolerance)](Id point, Id other)
  { return reach(positions.At(point), positions.At(other)); };
  const auto hash = [positions, binsPerUnit = 0.125 / tolerance](Id point)
  {
    // The first sum keeps round coordinates away from the bins' faces, and the second rounds.
    const auto bin = [=](double value)
    { return BitCast<Word>(value * binsPerUnit + 0.0129 + 0x1.8p+52); };
    const Position position = positions.At(point);
    return MixThree(Mix(0, 1), bin(position.X), bin(position.Y), bin(position.Z));
  };
  Buffer<Index> survivors = FindLeaders<Index>(context, points.Tuples, hash, inReach);
  if (survivors.size() == 0)
  {
    return {};
  }
  const GatherMap leading = MapOfLeaders(context, survivors.Reader());
  const Buffer<Index> amongLeaders =
    MatchNear<Index>(context, Gather(context, points, leading), {}, 2.000001 * tolerance);
  const Buffer<Index> ids(context, leading.Count);
  CopyMapped(context, Counting<Index>(points.Tuples), leading, ids);

  const auto output = survivors.Writer();
  Schedule(context, points.Tuples,
    [output, leads = MapPortal(context, leading), firsts = amongLeaders.Reader(),
      ids = ids.Reader()](Id point)
    { output.Set(point, ids.Get(firsts.Get(leads.NewId(output.Get(point))))); });
  const auto isClaimed = [=](Id point) -> bool
  {
    const auto survivor = static_cast<Id>(output.Get(point));
    return survivor == point || inReach(point, survivor);
  };
  return All(context, Counting(points.Tuples), isClaimed) ? std::move(survivors) : Buffer<Index>();
}

template <typename Index>
Buffer<Index> TryClusters(Context& context, const Array& points, double tolerance)
{
  const ArrayPortal portal(context, points);
  const bool isDouble = PlainPoints<double>::Fits(portal);
  const auto match = isDouble ? MatchClusters<Index, double> : MatchClusters<Index, float>;
  const Span sample = SampleOf(points.Tuples);
  const bool isPromising = (isDouble || PlainPoints<float>::Fits(portal)) && tolerance > DBL_MIN &&
    tolerance < DBL_MAX / 4 &&
    (sample.Size() == points.Tuples || match(context, points.Slice(sample), tolerance).size() > 0);
  return isPromising ? match(context, points, tolerance) : Buffer<Index>();
}
#endif

WINNOW_NAMESPACE_END
