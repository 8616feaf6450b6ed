// A point near another rank's bounds is decided at a rank that its position picks, so no rank gets
// them all. Points in reach of it go there too. Whether those survive is decided elsewhere, so the
// rounds repeat until nothing changes: no chain is longer than twice the pieces.
#include "Mesh/NearPoints.h"

#include <winnow/ArrayPortal.h>
#include <winnow/HostParallel.h>
#include <winnow/Transfer.h>
#include <winnow/operations/Seams.h>

#include <numeric>
#include <set>

namespace winnow
{
namespace
{

/// Those whose bounds are in reach of this rank's.
class Neighbourhood
{
public:
  Neighbourhood(const Ranks& ranks, const Bounds& own, double reach)
    : Boxes(ranks.Gather(std::vector{ own }))
  {
    this->Boxes.erase(this->Boxes.begin() + ranks.Own());
    const auto isFar = [&](const Bounds& box) { return !box.IsNear(own, reach); };
    this->Boxes.erase(
      std::remove_if(this->Boxes.begin(), this->Boxes.end(), isFar), this->Boxes.end());
  }

  bool IsNear(const Position& at, double reach) const
  {
    // Bounds leave out infinite coordinates, which may still be equal.
    return std::isinf(at.X) || std::isinf(at.Y) || std::isinf(at.Z) ||
      std::any_of(this->Boxes.begin(), this->Boxes.end(),
        [&](const Bounds& box) { return box.IsNear(Bounds::Of(at), reach); });
  }

private:
  std::vector<Bounds> Boxes;
};

/// For each rank, the points that go there, and for each of those whether it is decided there.
struct Destinations
{
  std::vector<std::vector<Id>> Points;
  std::vector<std::vector<std::uint8_t>> IsDecided;
};

Destinations FindDestinations(const Ranks& ranks, const Array& points, const Bounds& bounds,
  bool hasInnerSeams, double tolerance)
{
  constexpr double binWidth = 64;
  constexpr int binBits = 32;
  const double reach = tolerance * (1 + 0x1p-40);
  const Neighbourhood others(ranks, bounds, 3 * reach);
  const HashedBins bins(tolerance, binWidth, binBits);
  const ArrayPortal positions(Context(Location::Host), points);
  const HostBuffer<bool> travels(points.Tuples);
  ForEachIndex(points.Tuples,
    [&](Id point) { travels[point] = others.IsNear(positions.AsPosition(point), 3 * reach); });

  Destinations plan{ decltype(plan.Points)(ranks.Count()),
    decltype(plan.IsDecided)(ranks.Count()) };
  for (Id point = 0; point < points.Tuples; ++point)
  {
    if (!(travels[point] || hasInnerSeams) || positions.AsPosition(point).HasNaN())
    {
      continue;
    }
    const Position at = positions.AsPosition(point);
    const Word own = ranks.Own();
    const Word home = others.IsNear(at, reach) ? bins.BucketOf(at, 0) % ranks.Count() : own;
    const auto send = [&](Word rank)
    {
      if (plan.Points[rank].empty() || plan.Points[rank].back() != point)
      {
        plan.Points[rank].push_back(point);
        plan.IsDecided[rank].push_back(rank == home);
      }
    };
    if (hasInnerSeams || home == own)
    {
      send(own);
    }
    if (travels[point])
    {
      bins.ForEachBucketNear(at, 0, [&](Word bucket) { send(bucket % ranks.Count()); });
    }
  }
  return plan;
}

Array GatherItems(const Array& array, const std::vector<Id>& ids)
{
  return GatherOnHost(array, GatherMap::Of(ArrayOf(ids), array.Tuples));
}

/// The points that have arrived at this rank to be decided, or as their neighbours.
class Arrivals
{
public:
  Arrivals(const Route& route, const Array& points, const Array& mustMatch, const Array& ghosts,
    const Array& numbers)
  {
    const auto send = [&](const Array& array)
    { return array ? route.Send(GatherItems(array, route.Items())) : Array{}; };
    this->Points = send(points);
    this->MustMatch = send(mustMatch);
    this->Numbers = send(numbers);
    // They arrive by rank and then by number.
    this->Order.resize(this->Points.Tuples);
    std::iota(this->Order.begin(), this->Order.end(), 0);
    std::stable_partition(this->Order.begin(), this->Order.end(),
      [flags = send(ghosts)](Id point) { return flags.Get<std::uint8_t>(point) == 0; });
  }

  /// For each arrival, the number of the point that claims it, among those that take part.
  Array FindClaimers(const Array& takesPart, const MergeOptions& options) const
  {
    std::vector<Id> order;
    std::copy_if(this->Order.begin(), this->Order.end(), std::back_inserter(order),
      [&](Id point) { return takesPart.Get<std::uint8_t>(point) != 0; });
    Context host(Location::Host);
    const Id count = this->Points.Tuples;
    const Matches matches = MatchPoints(
      host, this->Points, this->MustMatch, options, GatherMap::Of(ArrayOf(order), count));
    return Gather(host, this->Numbers, GatherMap::Of(matches.Survivors, count));
  }

private:
  Array Points;
  Array MustMatch;
  Array Numbers;
  std::vector<Id> Order;
};

/// Replaces each point's number by that of the point that claims it.
void ClaimPoints(const Ranks& ranks, bool hasInnerSeams, const Array& joined,
  const Array& mustMatch, const Array& ghosts, const MergeOptions& options, const Array& numbers)
{
  Context host(Location::Host);
  const Array points = Upload(host, joined);
  Bounds bounds;
  bounds.Add(host, points);
  const Destinations plan =
    FindDestinations(ranks, points, bounds, hasInnerSeams, options.Tolerance);
  const Route route(ranks, plan.Points);
  const Arrivals arrivals(route, points, Upload(host, mustMatch),
    ghosts ? Upload(host, ghosts) : Blank(ValueType::UInt8, points.Tuples, 1), numbers);
  std::vector<std::uint8_t> isDecided;
  for (const auto& flags : plan.IsDecided)
  {
    isDecided.insert(isDecided.end(), flags.begin(), flags.end());
  }

  Id* claimers = numbers.Data<Id>();
  const Id first = points.Tuples > 0 ? claimers[0] : 0;
  const std::vector<Id>& items = route.Items();
  for (bool changed = true; changed;)
  {
    std::vector<std::uint8_t> takesPart = isDecided;
    for (std::size_t item = 0; item < items.size(); ++item)
    {
      takesPart[item] |= claimers[items[item]] == first + items[item];
    }
    Array answers = route.Send(ArrayOf(takesPart));
    ranks.Together([&] { answers = arrivals.FindClaimers(answers, options); });
    answers = route.Reply(answers);
    Id changes = 0;
    for (std::size_t item = 0; item < items.size(); ++item)
    {
      if (const Id claimer = answers.Data<Id>()[item]; isDecided[item])
      {
        changes += std::exchange(claimers[items[item]], claimer) != claimer;
      }
    }
    // Equal points are all decided in one place.
    changed = options.Tolerance > 0 && ranks.Total(changes) > 0;
  }
}

}

Seams FindSeams(const Ranks& ranks, const Partition& pieces, const Array& points,
  const Array& mustMatch, const Array& ghosts, const MergeOptions& options)
{
  const Id count = points.Tuples;
  const Partition numbers = NumberOverRanks(ranks, count);
  const Id first = numbers.ItemsOf(ranks.Own()).Begin;
  const Array claimerArray = Array::Allocate(ValueType::Int64, count);
  Id* claimers = claimerArray.Data<Id>();
  ForEachIndex(count, [=](Id point) { claimers[point] = first + point; });
  if (options.By != MergeBy::Nothing)
  {
    ClaimPoints(ranks, pieces.Count() > 1, points, mustMatch, ghosts, options, claimerArray);
  }

  std::vector<std::vector<Id>> copies(ranks.Count());
  std::set<std::pair<Id, Id>> taken;
  for (Id point = 0; point < count; ++point)
  {
    if (const Id claimer = claimers[point]; claimer != first + point)
    {
      const Id piece = pieces.PartOf(point);
      const Span own = pieces.ItemsOf(piece);
      if ((claimer < first + own.Begin || claimer >= first + own.End) &&
        taken.emplace(piece, claimer).second)
      {
        copies[numbers.PartOf(claimer)].push_back(point);
      }
    }
  }
  Seams seams{ { ranks, copies }, {}, Sequence(count, 0) };
  const Array asked = seams.ToOwners.Send(GatherItems(claimerArray, seams.Copies()));
  std::transform(asked.Data<Id>(), asked.Data<Id>() + asked.Tuples,
    std::back_inserter(seams.Owners), [first](Id number) { return number - first; });

  Id* ids = seams.GlobalIds.Data<Id>();
  for (const Id copy : seams.Copies())
  {
    ids[copy] = -1;
  }
  Id next =
    NumberOverRanks(ranks, count - static_cast<Id>(taken.size())).ItemsOf(ranks.Own()).Begin;
  std::for_each(ids, ids + count, [&next](Id& id) { id = id < 0 ? id : next++; });
  const Array owned = seams.ToOwners.Reply(GatherItems(seams.GlobalIds, seams.Owners));
  for (Id index = 0; index < owned.Tuples; ++index)
  {
    ids[seams.Copies()[index]] = owned.IdAt(index);
  }
  return seams;
}

}
