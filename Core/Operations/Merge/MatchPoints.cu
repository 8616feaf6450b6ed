#include "Steps.h"

#include "Backends.h"
#include "Clusters.h"
#include "Runtime/Environment.h"

#include <winnow/Ranges.h>
#include <winnow/primitives/Copy.h>
#include <winnow/primitives/Schedule.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

template <typename Index>
Array FindSurvivors(
  Context& context, const Array& points, const Array& mustMatch, MergeBy by, double tolerance)
{
  const Id count = points.Tuples;
  const auto matchEqual = [&](const Array& positions)
  { return MatchEqual<Index>(context, { context, positions }, { context, mustMatch }, count); };
  if (by == MergeBy::Nothing)
  {
    const Buffer<Index> themselves(context, count);
    Copy(context, Counting<Index>(count), themselves);
    return ArrayOf(context, themselves);
  }
  if (tolerance == 0)
  {
    return ArrayOf(context, matchEqual(by == MergeBy::Position ? points : Array{}));
  }
#ifndef __CUDACC__
  if (context.SharesHostMemory() && !mustMatch)
  {
    if (const auto survivors = TryClusters<Index>(context, points, tolerance); survivors.size() > 0)
    {
      return ArrayOf(context, survivors);
    }
  }
#endif
  const Array classes = mustMatch ? ArrayOf(context, matchEqual({})) : Array{};
  return ArrayOf(context, MatchNear<Index>(context, points, classes, tolerance));
}

/// From survivors among the ordered points to survivors among all. The others stand alone.
Array InInputIds(Context& context, const Array& survivorsInOrder, const GatherMap& order)
{
  const Array sourceIds = SourceIds(context, order);
  Array survivors = Array::Allocate(context, survivorsInOrder.Type, order.SourceCount);
  const IdPortal ids(context, sourceIds);
  const IdPortal input(context, survivorsInOrder);
  const IdPortal output(context, survivors);
  Schedule(context, order.SourceCount, [=] WINNOW_HD(Id point) { output.Set(point, point); });
  Schedule(context, order.Count,
    [=] WINNOW_HD(Id place) { output.Set(ids.Get(place), ids.Get(input.Get(place))); });
  return survivors;
}

}

Matches Compiled::MatchPoints(Context& context, const Array& points, const Array& mustMatch,
  const MergeOptions& options, const std::optional<GatherMap>& order)
{
  const Id count = points.Tuples;
  RequireShape(points, count, 3, "the point array");
  if (mustMatch || options.By == MergeBy::ValuesAlone)
  {
    RequireShape(mustMatch, count, mustMatch.Components, "the merging array");
  }
  if (!(options.Tolerance >= 0))
  {
    throw InvalidInput("the tolerance is negative or NaN");
  }
  double tolerance = 0;
  if (options.Tolerance > 0 && options.By == MergeBy::Position &&
    (!mustMatch || options.MustMatchKeepsTolerance))
  {
    tolerance = std::min(options.Tolerance, std::numeric_limits<double>::max());
    if (options.ToleranceIsRelative)
    {
      Bounds bounds;
      bounds.Add(context, points);
      tolerance = bounds.PartOfDiagonal(options.Tolerance);
    }
  }
  const auto find = NeedsWideIds(count) ? FindSurvivors<Word> : FindSurvivors<std::uint32_t>;
  if (!order || order->IsIdentity())
  {
    return { find(context, points, mustMatch, options.By, tolerance), tolerance };
  }
  const Array inOrder = find(context, Gather(context, points, *order),
    Gather(context, mustMatch, *order), options.By, tolerance);
  return { InInputIds(context, inOrder, *order), tolerance };
}

WINNOW_NAMESPACE_END
