// From flags on points to flags on cells, and back.
#include "Backends.h"
#include "Lattice.h"

WINNOW_NAMESPACE_BEGIN
namespace
{

/// A byte for each of the low eight bits: 1 where the bit is set.
WINNOW_HD Word SpreadBits(Word bits)
{
  constexpr Word eachByte = 0x0101010101010101;
  const Word ownBit = ((bits & 0xff) * eachByte) & 0x8040201008040201;
  return (ownBit + 0x7f * eachByte) >> 7 & eachByte;
}

}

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
  constexpr Id group = sizeof(Word);
  const Buffer<Word> groups(context, DivideUp(count, group));
  Word* output = groups.begin();
  const auto kept = ReaderOf<Word>(context, flags);
  const auto* before = RequireOn(context, ghosts).Data<const std::uint8_t>();
  Schedule(context, groups.size(),
    [=] WINNOW_HD(Id index)
    {
      const Id first = index * group;
      Word eight = 0;
      if (before && first + group <= count)
      {
        memcpy(&eight, before + first, group);
      }
      for (Id item = first; before && first + group > count && item < count; ++item)
      {
        eight |= Word{ before[item] } << 8 * (item - first);
      }
      output[index] = eight | SpreadBits(~kept.Get(WordOf(first)) >> first % WordBits) * hidden;
    });
  Array bytes = ArrayOf(context, groups);
  bytes.Type = ValueType::UInt8;
  bytes.Tuples = count;
  return bytes;
}

WINNOW_NAMESPACE_END
