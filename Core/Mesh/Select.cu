// Evaluating a Rule over a mesh.
#include "Backends.h"
#include "Lattice.h"

#include <winnow/primitives/Copy.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

enum class Items
{
  Points,
  Cells
};

Array FlagAllOrNone(Context& context, Id count, bool all)
{
  return FlagWords(context, count, [=] WINNOW_HD(Id) { return all ? ~Word{ 0 } : 0; });
}

Array Invert(Context& context, Id count, const Array& flags)
{
  const auto input = ReaderOf<Word>(context, flags);
  return FlagWords(context, count, [=] WINNOW_HD(Id word) { return ~input.Get(word); });
}

Array Combine(Context& context, Id count, const Array& first, const Array& second, bool all)
{
  const auto a = ReaderOf<Word>(context, first);
  const auto b = ReaderOf<Word>(context, second);
  return FlagWords(context, count,
    [=] WINNOW_HD(Id word) { return all ? a.Get(word) & b.Get(word) : a.Get(word) | b.Get(word); });
}

Array FlagByCorners(Context& context, const CellSet& cells, const Array& pointFlags, bool all)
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

Array FlagUsedPoints(Context& context, const CellSet& cells, const Array& cellFlags)
{
  const auto kept = ReaderOf<Word>(context, cellFlags);
  if (cells.Lattice)
  {
    return FlagPointsOfCells(context, *cells.Lattice, kept);
  }
  Array flags = FlagAllOrNone(context, cells.PointCount(), false);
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

Array Evaluate(Context& context, const CellSet& cells, const Rule& rule, Items items)
{
  using Kind = Rule::Kind;
  const Id count = items == Items::Cells ? cells.Count() : cells.PointCount();
  if (rule.Is == Kind::Flags)
  {
    RequireShape(RequireOn(context, rule.Values), WordCount(count), 1, "the array of flags");
    return rule.Values;
  }
  if (rule.Is == Kind::Value)
  {
    RequireShape(rule.Values, count, rule.Values.Components, "the array");
    return Classify(context, rule.Values, rule.Test, rule.Magnitude);
  }
  if (rule.Is == Kind::AllOf || rule.Is == Kind::AnyOf)
  {
    const bool all = rule.Is == Kind::AllOf;
    Array joined;
    for (const Rule& part : rule.Parts)
    {
      if (part.Is != rule.Is || !part.Parts.empty())
      {
        const Array flags = Evaluate(context, cells, part, items);
        joined = joined ? Combine(context, count, joined, flags, all) : flags;
      }
    }
    return joined ? joined : FlagAllOrNone(context, count, all);
  }

  detail::RequireSize(static_cast<Id>(rule.Parts.size()), 1, "a rule on one other");
  const auto onPart = [&](Items on) { return Evaluate(context, cells, rule.Parts.front(), on); };
  if (rule.Is == Kind::Not)
  {
    return Invert(context, count, onPart(items));
  }
  if ((items == Items::Cells) == (rule.Is == Kind::AnyCell))
  {
    throw InvalidInput("a rule on corners applies to cells, and one on cells to points");
  }
  return rule.Is == Kind::AnyCell
    ? FlagUsedPoints(context, cells, onPart(Items::Cells))
    : FlagByCorners(context, cells, onPart(Items::Points), rule.Is == Kind::AllCorners);
}

}

Array Compiled::SelectCells(Context& context, const CellSet& cells, const Rule& rule)
{
  Array passing = Evaluate(context, cells, rule, Items::Cells);
  if (cells.Corners.Size > 0)
  {
    return passing;
  }
  const auto passes = ReaderOf<Word>(context, passing);
  const IdListPortal corners(context, cells.Corners);
  return FlagsWhere(context, cells.Count(),
    [=] WINNOW_HD(Id cell) { return IsFlagged(passes, cell) && corners.Entries(cell).Size() > 0; });
}

Array Compiled::SelectPoints(Context& context, const CellSet& cells, const Rule& rule)
{
  return Evaluate(context, cells, rule, Items::Points);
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
