// The cells that are too small as sets of points go, and so do the twins of others.
#include "Mesh/Sets.h"
#include "Steps.h"

#include <winnow/primitives/Compact.h>
#include <winnow/primitives/Copy.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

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
