// Sorts each cell's points, so that a cell is a set. Those that are too small go, and the rest are
// matched as points are.
#include "../Runtime/Environment.h"
#include "CellPortal.h"
#include "MatchBy.h"

#include <winnow/primitives/Copy.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// One thread sorts a list up to this long, in quadratic time.
constexpr Id ShortList = 64;

void SortLongLists(Context& context, const IdLists& lists)
{
  const IdListPortal input(context, lists);
  const GatherMap longOnes =
    CompactIf(context, lists.Size > 0 && lists.Size <= ShortList ? 0 : lists.Count,
      [=] WINNOW_HD(Id list) { return input.Entries(list).Size() > ShortList; });
  if (longOnes.Count == 0)
  {
    return;
  }
  const IdLists copies = GatherLists(context, lists, longOnes, GatherMap::Identity(lists.Limit));
  const IdListPortal places(context, copies);
  const int idBits = BitWidth(lists.Limit);
  Buffer<Word> keyBuffer(context, copies.Ids.Tuples);
  const auto keys = keyBuffer.Writer();
  Schedule(context, copies.Count,
    [=] WINNOW_HD(Id list)
    {
      const Span own = places.Entries(list);
      for (Id place = own.Begin; place < own.End; ++place)
      {
        keys.Set(place, Word(list) << idBits | Word(places.Ids.Get(place)));
      }
    });
  SortKeys(context, keys, idBits + BitWidth(copies.Count));
  ForEachMapped(context, longOnes,
    [=] WINNOW_HD(Id from, Id to)
    {
      const Span own = places.Entries(to);
      for (Id place = own.Begin, entry = input.Entries(from).Begin; place < own.End; ++place)
      {
        input.Ids.Set(entry++, static_cast<Id>(keys.Get(place) & LowBits(idBits)));
      }
    });
}

/// Each list's ids, or their survivors if those are given, ascending.
IdLists SortLists(Context& context, const IdLists& corners, const Array& survivorArray)
{
  IdLists sorted = corners;
  sorted.Ids = Array::Allocate(
    context, NeedsWideIds(corners.Limit) ? ValueType::Int64 : ValueType::Int32, corners.Ids.Tuples);
  const bool renames = static_cast<bool>(survivorArray);
  const IdListPortal input(context, corners);
  const IdPortal survivors(context, survivorArray);
  const IdPortal output(context, sorted.Ids);
  Schedule(context, corners.Count,
    [=] WINNOW_HD(Id cell)
    {
      const Span entries = input.Entries(cell);
      const Id front = entries.Size() <= ShortList ? entries.Begin : entries.End;
      for (Id entry = entries.Begin; entry < entries.End; ++entry)
      {
        const Id id = renames ? survivors.Get(input.Ids.Get(entry)) : input.Ids.Get(entry);
        Id place = entry;
        for (; place > front && output.Get(place - 1) > id; --place)
        {
          output.Set(place, output.Get(place - 1));
        }
        output.Set(place, id);
      }
    });
  SortLongLists(context, sorted);
  return sorted;
}

/// For cells with sorted corners.
struct CellIdentity
{
  CellPortal Cells;

  /// The cell's next point, which is taken off `entries` with its repeats; -1 at the end.
  WINNOW_HD Id Take(Span& entries) const
  {
    const IdPortal& ids = this->Cells.Corners.Ids;
    const Id id = entries.Size() > 0 ? ids.Get(entries.Begin) : -1;
    while (entries.Size() > 0 && ids.Get(entries.Begin) == id)
    {
      ++entries.Begin;
    }
    return id;
  }

  WINNOW_HD bool IsDegenerate(Id cell) const
  {
    Span entries = this->Cells.Corners.Entries(cell);
    Id last = 0;
    for (int needed = ShapeOf(this->Cells.TypeOf(cell)).Dimension; needed >= 0; --needed)
    {
      last = this->Take(entries);
    }
    return last < 0 && !this->Cells.IsHidden(cell);
  }

  WINNOW_HD Word Hash(Id cell, Word seed) const
  {
    Word hash = Mix(seed, static_cast<Word>(this->Cells.TypeOf(cell)));
    for (Span entries = this->Cells.Corners.Entries(cell); entries.Size() > 0;)
    {
      hash = Mix(hash, this->Take(entries));
    }
    return this->Cells.IsHidden(cell) ? Mix(hash, ~cell) : hash;
  }

  WINNOW_HD bool AreEqual(Id a, Id b) const
  {
    Span first = this->Cells.Corners.Entries(a);
    Span second = this->Cells.Corners.Entries(b);
    bool equal = this->Cells.TypeOf(a) == this->Cells.TypeOf(b) && !this->Cells.IsHidden(a) &&
      !this->Cells.IsHidden(b);
    while (equal && first.Size() + second.Size() > 0)
    {
      equal = this->Take(first) == this->Take(second);
    }
    return equal;
  }
};

Array FindLowestTwins(Context& context, CellIdentity identity, Id count)
{
  return NeedsWideIds(count) ? ArrayOf(context, MatchBy<Word>(context, identity, count))
                             : ArrayOf(context, MatchBy<std::uint32_t>(context, identity, count));
}

/// At the lowest id of each set of twins: its first owned cell, or `count` if it has none.
Buffer<Id> FindFirstOwned(Context& context, CellPortal cells, IdPortal lowestTwins, Id count)
{
  Buffer<Id> firstOwned(context, count);
  Fill(context, firstOwned, count);
  const auto output = firstOwned.Writer();
  Schedule(context, count,
    [=] WINNOW_HD(Id cell)
    {
      if (!cells.IsGhost(cell))
      {
        AtomicMin(output.begin() + lowestTwins.Get(cell), cell);
      }
    });
  return firstOwned;
}

bool HasGhosts(Context& context, CellPortal cells, Id count)
{
  return CompactIf(context, count, [=] WINNOW_HD(Id cell) { return cells.IsGhost(cell); }).Count >
    0;
}

}

Array MatchSets(Context& context, const IdLists& lists)
{
  const CellSet sets = CellSet::Of(SortLists(context, lists, {}));
  return FindLowestTwins(context, { { context, sets, {} } }, lists.Count);
}

GatherMap RepairCells(Context& context, const CellSet& cells, const Array& survivors,
  const Array& ghosts, const MergeOptions& options)
{
  const Id count = cells.Count();
  const bool hasGhosts = ghosts && (options.RemoveTwins || options.RemoveGhostTwins) &&
    HasGhosts(context, { context, cells, ghosts }, count);
  const bool matches = options.RemoveTwins || hasGhosts;
  if (!matches && !options.RemoveDegenerate)
  {
    return GatherMap::Identity(count);
  }
  CellSet sets = cells;
  sets.Corners = SortLists(context, cells.Corners, survivors);
  const CellIdentity identity{ { context, sets, ghosts } };
  const Array twinArray = matches ? FindLowestTwins(context, identity, count) : Array{};
  const IdPortal lowestTwins(context, twinArray);
  const Buffer<Id> ownedBuffer =
    FindFirstOwned(context, identity.Cells, lowestTwins, hasGhosts ? count : 0);
  const auto firstOwned = ownedBuffer.Reader();
  return CompactIf(context, count,
    [=] WINNOW_HD(Id cell) -> bool
    {
      const Id lowest = matches ? lowestTwins.Get(cell) : cell;
      const Id owned = hasGhosts ? firstOwned.Get(lowest) : count;
      const bool yields = options.RemoveTwins ? cell != (owned < count ? owned : lowest)
                                              : owned < count && identity.Cells.IsGhost(cell);
      return !yields && !(options.RemoveDegenerate && identity.IsDegenerate(cell));
    });
}

WINNOW_NAMESPACE_END
