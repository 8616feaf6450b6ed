// The greedy loop, in parallel. Among the points not yet claimed, one that has no lower id in reach
// survives, and one whose lowest id in reach survives is claimed by it. Separate clusters settle
// in one such round. What the rounds cannot settle quickly goes to the serial loop on the host.
#include "GreedyMerge.h"
#include "Runtime/SortPairs.h"
#include "Steps.h"

#include <winnow/Transfer.h>
#include <winnow/primitives/Compact.h>
#include <winnow/primitives/Copy.h>
#include <winnow/primitives/Reduce.h>
#include <winnow/primitives/UniqueByKey.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// The points, by bucket and within it by id. A point's place is its index in that order.
template <typename Index, typename Real>
struct BinnedPoints
{
  static constexpr Index Unknown = ~Index{ 0 };

  HashedBins Bins;
  ReadPortal<Index> Ids;
  ReadPortal<Vec<Real, 3>> Coordinates;
  /// The first and the end place of each bucket.
  ReadPortal<Vec<Index, 2>> Buckets;
  /// By id; optional.
  ReadPortal<Index> Classes;
  /// How many candidates a point may test.
  int Patience;

  WINNOW_HD Position At(Id place) const
  {
    const Vec<Real, 3> point = this->Coordinates.Get(place);
    return { point[0], point[1], point[2] };
  }

  WINNOW_HD Word ClassAt(Id place) const
  {
    return this->Classes.size() > 0 ? this->Classes.Get(this->Ids.Get(place)) : 0;
  }

  /// The place of the lowest id in reach that is not claimed. Unknown if that takes too long to
  /// find, as it would in a crowded bin, where the search is quadratic.
  WINNOW_HD Index LowestInReach(Id place, Reach inReach, ReadPortal<Word> claimed) const
  {
    const Position point = this->At(place);
    const Word pointClass = this->ClassAt(place);
    auto lowest = static_cast<Index>(place);
    Index lowestId = this->Ids.Get(place);
    int patience = this->Patience;
    const auto search = [&](Word bucket)
    {
      const Vec<Index, 2> places = this->Buckets.Get(static_cast<Id>(bucket));
      const auto size = static_cast<Id>(places[1] - places[0]);
      const int cost = size > this->Patience / 4 ? this->Patience / 16 : 1;
      for (Index other = places[0]; other < places[1] && this->Ids.Get(other) < lowestId; ++other)
      {
        patience -= cost;
        if (patience < 0)
        {
          return;
        }
        if (inReach(point, this->At(other)) && !IsFlagged(claimed, other) &&
          this->ClassAt(other) == pointClass)
        {
          lowest = other;
          lowestId = this->Ids.Get(other);
        }
      }
    };
    if (!point.HasNaN())
    {
      this->Bins.ForEachBucketNear(point, pointClass, search);
    }
    return patience < 0 ? Unknown : lowest;
  }
};

template <typename Index, typename Real>
struct BinStorage
{
  HashedBins Bins;
  Buffer<Index> Ids;
  Buffer<Vec<Real, 3>> Coordinates;
  Buffer<Vec<Index, 2>> Buckets;
};

/// Fills `keys` with the buckets, ascending, and `ids` with their points.
template <typename Index>
void SortByBucket(Context& context, ArrayPortal points, ReadPortal<Index> classes, HashedBins bins,
  WritePortal<Index> keys, WritePortal<Index> ids)
{
  Schedule(context, keys.size(),
    [=] WINNOW_HD(Id id)
    {
      const Position point = points.AsPosition(id);
      const Word bucket = point.HasNaN()
        ? TopBits(Mix(0, id), bins.GetBits())
        : bins.BucketOf(point, classes.size() > 0 ? classes.Get(id) : 0);
      keys.Set(id, static_cast<Index>(bucket));
      ids.Set(id, static_cast<Index>(id));
    });
  SortPairs(context, keys, ids, 0, bins.GetBits());
  context.Progress(0.3);
}

template <typename Index>
bool AreCrowded(Context& context, ReadPortal<Index> keys)
{
  constexpr Id crowd = 32;
  const auto inCrowd = [=] WINNOW_HD(Id stretch) -> Id
  { return keys.Get(stretch * crowd) == keys.Get(stretch * crowd + crowd - 1) ? 1 : 0; };
  const Id stretches = keys.size() / crowd;
  return Reduce(context, Generated(stretches, inCrowd), Id{ 0 }) > stretches / 256;
}

template <typename Index, typename Real>
BinStorage<Index, Real> SortIntoBins(
  Context& context, ArrayPortal points, ReadPortal<Index> classes, Id count, double tolerance)
{
  // In a wide bin few points are near a face, so few need to look in another, which is a cache
  // miss. That suits a tolerance far below the spacing. Where it does not, narrow bins take over.
  const int bits = std::max(BitWidth(count) - 1, 1);
  BinStorage<Index, Real> storage{ HashedBins(tolerance, 16, bits), { context, count }, {}, {} };
  Buffer<Index> keyBuffer(context, count);
  SortByBucket(context, points, classes, storage.Bins, keyBuffer.Writer(), storage.Ids.Writer());
  if (AreCrowded(context, keyBuffer.Reader()))
  {
    storage.Bins = HashedBins(tolerance, 4, bits);
    SortByBucket(context, points, classes, storage.Bins, keyBuffer.Writer(), storage.Ids.Writer());
  }

  const auto keys = keyBuffer.Reader();
  const auto ids = storage.Ids.Reader();
  storage.Coordinates = Buffer<Vec<Real, 3>>(context, count);
  const auto coordinates = storage.Coordinates.Writer();
  const Id pointBytes = points.Stride * SizeOf(points.Type);
  Schedule(context, count,
    [=] WINNOW_HD(Id place)
    {
      PrefetchPermuted(static_cast<const char*>(points.First), ids, place, pointBytes);
      const Position point = points.AsPosition(ids.Get(place));
      coordinates.Set(place,
        { { static_cast<Real>(point.X), static_cast<Real>(point.Y), static_cast<Real>(point.Z) } });
    });
  // LowerBounds would find these too, but makes the CPU's merge 17% slower.
  storage.Buckets = Buffer<Vec<Index, 2>>(context, Id{ 1 } << bits);
  Fill(context, storage.Buckets, {});
  const auto buckets = storage.Buckets.Writer();
  ForEachRun(context, keys, [=] WINNOW_HD(Span run)
    { buckets.Set(keys.Get(run.Begin), { { Index(run.Begin), Index(run.End) } }); });
  return storage;
}

/// By place.
template <typename Index>
struct Progress
{
  /// What LowestInReach last gave; for a settled point, its survivor.
  Buffer<Index> Lowest;
  Buffer<Word> Open;
  Buffer<Word> Claimed;
};

/// Returns the number of points that are still open.
template <typename Index, typename Real>
Id SettleRound(
  Context& context, BinnedPoints<Index, Real> points, Reach inReach, Progress<Index>& progress)
{
  const auto lowest = progress.Lowest.Writer();
  const auto claimed = progress.Claimed.Reader();
  ForEachFlagged(context, progress.Open.Reader(),
    [=] WINNOW_HD(Id place) { lowest.Set(place, points.LowestInReach(place, inReach, claimed)); });

  // A survivor is its own lowest for good, so this finds the points of earlier rounds settled too.
  FlagIf(
    context, lowest.size(),
    [=] WINNOW_HD(Id place)
    {
      const Index other = lowest.Get(place);
      return other == points.Unknown || lowest.Get(other) != other;
    },
    progress.Open.Writer());
  const auto open = progress.Open.Reader();
  const Id remaining = Reduce(context, Transformed(open, detail::CountFlags{}), Id{ 0 });
  if (remaining > 0)
  {
    FlagIf(
      context, lowest.size(), [=] WINNOW_HD(Id place)
      { return !IsFlagged(open, place) && lowest.Get(place) != static_cast<Index>(place); },
      progress.Claimed.Writer());
  }
  return remaining;
}

/// By id: the open points, and every survivor that may reach one. The greedy loop gives the same
/// answer on these as on all.
template <typename Index, typename Real>
Buffer<Word> FlagUnfinished(
  Context& context, BinnedPoints<Index, Real> points, const Progress<Index>& progress)
{
  Buffer<Word> nearOpen(context, WordCount(points.Buckets.size()));
  Buffer<Word> unfinished(context, progress.Open.size());
  Fill(context, nearOpen, 0);
  Fill(context, unfinished, 0);
  const auto buckets = nearOpen.Writer();
  ForEachFlagged(context, progress.Open.Reader(),
    [=] WINNOW_HD(Id place)
    {
      points.Bins.ForEachBucketNear(points.At(place), points.ClassAt(place),
        [&](Word bucket) { SetFlag(buckets, static_cast<Id>(bucket)); });
    });
  const auto near = nearOpen.Reader();
  const auto claimed = progress.Claimed.Reader();
  const auto output = unfinished.Writer();
  Schedule(context, points.Ids.size(),
    [=] WINNOW_HD(Id place)
    {
      const Position point = points.At(place);
      if (!IsFlagged(claimed, place) && !point.HasNaN() &&
        IsFlagged(near, static_cast<Id>(points.Bins.BucketOf(point, points.ClassAt(place)))))
      {
        SetFlag(output, points.Ids.Get(place));
      }
    });
  return unfinished;
}

template <typename Index>
void FinishOnHost(Context& context, const GatherMap& unfinished, const Array& points,
  const Array& classes, double tolerance, WritePortal<Index> survivors)
{
  const Array positions = Convert<double>(Download(context, Gather(context, points, unfinished)));
  const Array claimants = GreedyMerge(
    context, positions, Download(context, Gather(context, classes, unfinished)), tolerance);

  const Id count = unfinished.Count;
  const IdLists answers = Upload(context, IdLists{ count, 1, count, claimants, {} }, { 0, count });
  const Array sourceIds = SourceIds(context, unfinished);
  const IdPortal claimant(context, answers.Ids);
  const IdPortal ids(context, sourceIds);
  Schedule(context, count, [=] WINNOW_HD(Id index)
    { survivors.Set(ids.Get(index), static_cast<Index>(ids.Get(claimant.Get(index)))); });
}

template <typename Index, typename Real>
Buffer<Index> MatchNearAs(
  Context& context, const Array& source, const Array& classArray, double tolerance)
{
  const Id count = source.Tuples;
  const auto classes = ReaderOf<Index>(context, classArray);
  auto storage = SortIntoBins<Index, Real>(context, { context, source }, classes, count, tolerance);
  // A GPU tries harder, since giving up costs it a trip to the host.
  const int patience = context.SharesHostMemory() ? 256 : 2048;
  const BinnedPoints<Index, Real> points{ storage.Bins, storage.Ids.Reader(),
    storage.Coordinates.Reader(), storage.Buckets.Reader(), classes, patience };

  Progress<Index> progress{ { context, count }, { context, WordCount(count) },
    { context, WordCount(count) } };
  Fill(context, progress.Claimed, 0);
  FlagIf(context, count, [] WINNOW_HD(Id) { return true; }, progress.Open.Writer());
  // Each round reads all points, so there are only so many, and only while they pay.
  constexpr int mostRounds = 12;
  Id open = count;
  for (int round = 0; round < mostRounds && open > 0; ++round)
  {
    context.Progress(0.4);
    const Id before = std::exchange(open, SettleRound(context, points, Reach(tolerance), progress));
    if (open > before - before / 8)
    {
      break;
    }
  }

  Buffer<Word> unfinished = open > 0 ? FlagUnfinished(context, points, progress) : Buffer<Word>();
  storage.Coordinates = {};
  storage.Buckets = {};
  Buffer<Index> survivors(context, count);
  const auto output = survivors.Writer();
  const auto ids = points.Ids;
  const auto lowest = progress.Lowest.Reader();
  const auto isOpen = progress.Open.Reader();
  Schedule(context, count,
    [=] WINNOW_HD(Id place)
    {
      PrefetchPermuted(output.begin(), ids, place);
      if (!IsFlagged(isOpen, place))
      {
        output.Set(ids.Get(place), ids.Get(lowest.Get(place)));
      }
    });
  if (open > 0)
  {
    storage.Ids = {};
    progress = {};
    FinishOnHost(context, Compact(context, ArrayOf(context, unfinished), count), source, classArray,
      tolerance, output);
  }
  return survivors;
}

}

template <typename Index>
Buffer<Index> MatchNear(
  Context& context, const Array& points, const Array& classes, double tolerance)
{
  return points.Type == ValueType::Float32
    ? MatchNearAs<Index, float>(context, points, classes, tolerance)
    : MatchNearAs<Index, double>(context, points, classes, tolerance);
}

template Buffer<std::uint32_t> MatchNear(Context&, const Array&, const Array&, double);
template Buffer<Word> MatchNear(Context&, const Array&, const Array&, double);

WINNOW_NAMESPACE_END
