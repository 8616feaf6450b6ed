#include "Backends.h"

#include <winnow/Ranges.h>
#include <winnow/primitives/Compact.h>
#include <winnow/primitives/Copy.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// Each corner is a turn. With ghosts there are twice as many, and theirs are in the second half.
GatherMap OrderByFirstUse(Context& context, const IdLists& corners, const Array& ghostArray)
{
  const Id count = corners.Ids.Tuples;
  const IdPortal ids(context, corners.Ids);
  const ArrayPortal ghosts(context, ghostArray);
  Buffer<Id> turnBuffer(context, corners.Limit);
  Fill(context, turnBuffer, 2 * count);
  const auto firstTurns = turnBuffer.Writer();
  Schedule(context, count,
    [=] WINNOW_HD(Id corner)
    {
      const Id point = ids.Get(corner);
      const bool waits = ghosts.Exists() && (ghosts.Get<std::uint8_t>(point) & DuplicatePoint) != 0;
      AtomicMin(firstTurns.begin() + point, waits ? count + corner : corner);
    });
  const auto pointOf = [=] WINNOW_HD(Id turn) -> Id
  { return ids.Get(turn < count ? turn : turn - count); };
  const GatherMap first = CompactIf(context, ghostArray ? 2 * count : count,
    [=] WINNOW_HD(Id turn) { return firstTurns.Get(pointOf(turn)) == turn; });
  const Buffer<Id> order(context, first.Count);
  CopyMapped(context, Generated(first.SourceCount, pointOf), first, order);
  return GatherMap::Of(ArrayOf(context, order), corners.Limit);
}

}

GatherMap Compiled::OrderPoints(
  Context& context, const CellSet& cells, const Array& ghosts, Precedence precedence)
{
  GatherMap all = GatherMap::Identity(cells.PointCount());
  if (precedence == Precedence::LowestId)
  {
    return all;
  }
  if (precedence == Precedence::LowestUsedId)
  {
    const Array allCells = CombineFlags(context, cells.Count(), Logic::All, {}, {});
    return Compact(context, FlagUsedPoints(context, cells, allCells), all.Count);
  }
  if (ghosts)
  {
    RequireShape(ghosts, all.Count, 1, "the ghost array");
  }
  return OrderByFirstUse(context, CornersOf(context, cells), ghosts);
}

WINNOW_NAMESPACE_END
