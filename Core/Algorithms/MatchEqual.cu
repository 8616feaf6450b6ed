// Sorts by a short hash, not by coordinates, and compares each point with the first of its run.
// The few that differ from it have collided, and go round again with another hash.
#include "Match.h"
#include "SortPairs.h"

#include <winnow/primitives/Flags.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// All that must be equal for two points to merge.
struct Identity
{
  ValuePortal Points;
  ValuePortal Extra;

  WINNOW_HD bool IsNaN(Id id, int component) const
  {
    return IsFloatingPoint(this->Extra.Type) && std::isnan(this->Extra.AsDouble(id, component));
  }

  WINNOW_HD Word Hash(Id id, Word seed) const
  {
    const Point point = this->Points.AsPoint(id);
    Word hash = Mix(Mix(Mix(seed, KeyOf(point.X)), KeyOf(point.Y)), KeyOf(point.Z));
    bool alone = point.HasNaN();
    for (int component = 0; component < this->Extra.Components; ++component)
    {
      hash = Mix(hash, this->Extra.Key(id, component));
      alone = alone || this->IsNaN(id, component);
    }
    // Points with a NaN equal nothing, so they are spread out rather than left to collide.
    return alone ? Mix(hash, id) : hash;
  }

  WINNOW_HD bool AreEqual(Id a, Id b) const
  {
    const Point first = this->Points.AsPoint(a);
    const Point second = this->Points.AsPoint(b);
    bool equal = first.X == second.X && first.Y == second.Y && first.Z == second.Z;
    for (int component = 0; equal && component < this->Extra.Components; ++component)
    {
      equal = this->Extra.Key(a, component) == this->Extra.Key(b, component) &&
        !this->IsNaN(a, component);
    }
    return equal;
  }
};

/// Where the run of equal keys around `place` begins, in steps that grow with its length.
template <typename Index>
WINNOW_HD Id StartOfRun(ReadPortal<Index> keys, Id place)
{
  const Index key = keys.Get(place);
  Id step = 1;
  for (; place >= step && keys.Get(place - step) == key; step *= 2)
  {
    place -= step;
  }
  for (step /= 2; step > 0; step /= 2)
  {
    place -= place >= step && keys.Get(place - step) == key ? step : 0;
  }
  return place;
}

/// Settles the points in `pending`, or all if it is empty, and returns those that collided. Equal
/// points stay in id order throughout, so the first of a run is the lowest id of its group.
template <typename Index>
Buffer<Index> SettleRound(Context& context, Identity identity, Buffer<Index> pending, Word seed,
  WritePortal<Index> survivors)
{
  const bool everyPoint = pending.size() == 0;
  const Id count = everyPoint ? survivors.size() : pending.size();
  if (everyPoint)
  {
    pending = Buffer<Index>(context, count);
  }
  constexpr int spareBits = 6;
  const int bits = std::min<int>(BitWidth(count) + spareBits, 8 * sizeof(Index));
  Buffer<Index> keyBuffer(context, count);
  const auto newKeys = keyBuffer.Writer();
  const auto newIds = pending.Writer();
  Schedule(context, count,
    [=] WINNOW_HD(Id place)
    {
      const Id id = everyPoint ? place : static_cast<Id>(newIds.Get(place));
      newIds.Set(place, static_cast<Index>(id));
      newKeys.Set(place, static_cast<Index>(TopBits(identity.Hash(id, seed), bits)));
    });
  SortPairs(context, newKeys, newIds, 0, bits);
  context.Progress(0.4);

  const auto keys = keyBuffer.Reader();
  const auto ids = pending.Reader();
  Buffer<Word> flags(context, WordCount(count));
  FlagIf(
    context, count,
    [=] WINNOW_HD(Id place)
    {
      const Index id = ids.Get(place);
      const Index first = ids.Get(StartOfRun(keys, place));
      survivors.Set(id, first);
      return id != first && !identity.AreEqual(id, first);
    },
    flags.Writer());

  const RankedFlags collided(context, std::move(flags));
  Buffer<Index> remaining(context, collided.Count());
  const RankPortal ranks = collided.Reader();
  const auto output = remaining.Writer();
  ForEachFlagged(context, ranks.Flags,
    [=] WINNOW_HD(Id place) { output.Set(ranks.Rank(place), ids.Get(place)); });
  return remaining;
}

}

template <typename Index>
Buffer<Index> MatchEqual(Context& context, ValuePortal points, ValuePortal mustMatch, Id count)
{
  Buffer<Index> survivors(context, count);
  Buffer<Index> pending;
  Word seed = 0;
  do
  {
    seed = Mix(seed, 1);
    pending =
      SettleRound(context, { points, mustMatch }, std::move(pending), seed, survivors.Writer());
  } while (pending.size() > 0);
  return survivors;
}

template Buffer<std::uint32_t> MatchEqual(Context&, ValuePortal, ValuePortal, Id);
template Buffer<Word> MatchEqual(Context&, ValuePortal, ValuePortal, Id);

WINNOW_NAMESPACE_END
