// From flags on points to flags on cells, and back.
#include "Backends.h"
#include "Lattice.h"

WINNOW_NAMESPACE_BEGIN

Array Compiled::FlagByCorners(
  Context& context, const CellSet& cells, const Array& pointFlags, bool all)
{
  const auto points = ReaderOf<Word>(context, pointFlags);
  if (cells.Lattice)
  {
    return FlagCellsByCorners(context, *cells.Lattice, points, all);
  }
  const IdListPortal corners(context, cells.Corners);
  return FlagsWhere(context, cells.Count(),
    [=] WINNOW_HD(Id cell)
    {
      const Span entries = corners.Entries(cell);
      for (Id entry = entries.Begin; entry < entries.End; ++entry)
      {
        if (IsFlagged(points, corners.Ids.Get(entry)) != all)
        {
          return !all;
        }
      }
      return all;
    });
}

Array Compiled::FlagUsedPoints(Context& context, const CellSet& cells, const Array& cellFlags)
{
  const auto kept = ReaderOf<Word>(context, cellFlags);
  if (cells.Lattice)
  {
    return FlagPointsOfCells(context, *cells.Lattice, kept);
  }
  Array flags = CombineFlags(context, cells.PointCount(), Logic::None, {}, {});
  const auto used = WriterOf<Word>(context, flags);
  const IdListPortal corners(context, cells.Corners);
  ForEachFlagged(context, kept,
    [=] WINNOW_HD(Id cell)
    {
      const Span entries = corners.Entries(cell);
      for (Id entry = entries.Begin; entry < entries.End; ++entry)
      {
        SetFlag(used, corners.Ids.Get(entry));
      }
    });
  return flags;
}

Array Compiled::FlagFilled(Context& context, const IdLists& lists, const Array& flags)
{
  if (lists.Size > 0)
  {
    return flags;
  }
  const auto flagged = ReaderOf<Word>(context, flags);
  const IdListPortal entries(context, lists);
  return FlagsWhere(context, lists.Count, [=] WINNOW_HD(Id list)
    { return IsFlagged(flagged, list) && entries.Entries(list).Size() > 0; });
}

Array Compiled::FlagsToGhosts(
  Context& context, const Array& flags, Id count, const Array& ghosts, std::uint8_t hidden)
{
  RequireShape(flags, WordCount(count), 1, "the array of flags");
  detail::RequireRoom(ghosts ? ghosts.Tuples : count, count, "the ghost array");
  Array bytes = Array::Allocate(context, ValueType::UInt8, count);
  const auto output = WriterOf<std::uint8_t>(context, bytes);
  const auto kept = ReaderOf<Word>(context, flags);
  const ArrayPortal before(context, ghosts);
  Schedule(context, count,
    [=] WINNOW_HD(Id item)
    {
      output.Set(item,
        (before.Exists() ? before.Get<std::uint8_t>(item) : 0) |
          (IsFlagged(kept, item) ? 0 : hidden));
    });
  return bytes;
}

WINNOW_NAMESPACE_END
