#include "Steps.h"

#include "Runtime/SortPairs.h"

#include <winnow/primitives/Compact.h>
#include <winnow/primitives/Copy.h>
#include <winnow/primitives/CountByKey.h>
#include <winnow/primitives/Expand.h>
#include <winnow/primitives/Predicates.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

struct Fate
{
  PolyKind Was;
  PolyKind Becomes;
  Id Size;
  /// It has too few distinct points for the kind that it was, and keeps each once.
  bool Collapses;
};

/// Counts distinct ids up to four, which is enough for a cell of any kind.
struct FewIds
{
  /// Whether it is one more of those.
  WINNOW_HD bool Add(Id id)
  {
    if (this->Count == 4 || id == this->Last || id == this->Before || id == this->BeforeThat)
    {
      return false;
    }
    this->BeforeThat = this->Before;
    this->Before = this->Last;
    this->Last = id;
    ++this->Count;
    return true;
  }

  Id Count = 0;
  Id Last = -1;
  Id Before = -1;
  Id BeforeThat = -1;
};

struct Collapser
{
  IdListPortal Cells;
  ArrayPortal Types;
  PolyKind OnlyKind;
  bool LinesToPoints;
  bool PolysToLines;
  bool StripsToPolys;

  WINNOW_HD PolyKind KindOf(Id cell) const
  {
    return this->Types.Exists() ? winnow::KindOf(this->Types.Get<CellType>(cell)) : this->OnlyKind;
  }

  /// Calls visit(id) for the ids that do not repeat the one before. A poly-vertex keeps them all.
  template <typename Visit>
  WINNOW_HD void ForEachUnrepeated(Id cell, Visit&& visit) const
  {
    const bool mayRepeat = this->KindOf(cell) == PolyKind::Vertex;
    const Span entries = this->Cells.Entries(cell);
    Id previous = -1;
    for (Id entry = entries.Begin; entry < entries.End; ++entry)
    {
      const Id id = this->Cells.Ids.Get(entry);
      if (mayRepeat || id != previous)
      {
        visit(id);
      }
      previous = id;
    }
  }

  WINNOW_HD Fate FateOf(Id cell) const
  {
    const PolyKind was = this->KindOf(cell);
    const Span entries = this->Cells.Entries(cell);
    Id size = 0;
    FewIds distinct;
    this->ForEachUnrepeated(cell,
      [&](Id id)
      {
        ++size;
        distinct.Add(id);
      });
    if (was == PolyKind::Deleted || size == 0)
    {
      return { was, PolyKind::Deleted, 0, false };
    }
    // A vertex needs one point, a line two, a polygon three, and a strip is a triangle below four.
    if (distinct.Count > static_cast<Id>(was))
    {
      // A strip that ends where it began has a last triangle to keep.
      const IdPortal& ids = this->Cells.Ids;
      const bool closes =
        was == PolyKind::Polygon && ids.Get(entries.Begin) == ids.Get(entries.End - 1);
      return { was, was, closes ? size - 1 : size, false };
    }
    size = distinct.Count;
    const bool converts =
      size == 1 ? this->LinesToPoints : (size == 2 ? this->PolysToLines : this->StripsToPolys);
    const bool intact = size == entries.Size();
    if (!converts && !intact)
    {
      return { was, PolyKind::Deleted, 0, false };
    }
    return { was, !converts && size == 3 ? was : static_cast<PolyKind>(size - 1), size, true };
  }
};

bool AnyCellChanges(Context& context, Collapser collapser, Id count)
{
  return Any(context, Counting(count),
    [=] WINNOW_HD(Id cell) -> bool
    {
      const Fate fate = collapser.FateOf(cell);
      return fate.Becomes != collapser.OnlyKind ||
        fate.Size != collapser.Cells.Entries(cell).Size();
    });
}

/// The input ids of the output cells: by new kind, then by old kind, then by id. Fills `counts`.
Buffer<Word> OrderCells(Context& context, Collapser collapser, Id count, HostBuffer<Id>& counts)
{
  constexpr int kindBits = 3;
  Buffer<Word> keyBuffer(context, count);
  Buffer<Word> order(context, count);
  const auto keys = keyBuffer.Writer();
  const auto cells = order.Writer();
  Schedule(context, count,
    [=] WINNOW_HD(Id cell)
    {
      const Fate fate = collapser.FateOf(cell);
      keys.Set(cell, static_cast<Word>(fate.Becomes) << kindBits | static_cast<Word>(fate.Was));
      cells.Set(cell, cell);
    });
  Buffer<Id> perKind(context, PolyKindCount + 1);
  Fill(context, perKind, 0);
  CountByKey(
    context, count, [=] WINNOW_HD(Id cell) { return static_cast<int>(keys.Get(cell) >> kindBits); },
    perKind.Writer());
  SortPairs(context, keys, cells, 0, 2 * kindBits);
  counts = perKind.ToHost(context);
  order.Truncate(count - counts[PolyKindCount]);
  return order;
}

CellSet RebuildCells(Context& context, Collapser collapser, const GatherMap& order, Id pointCount)
{
  const Expansion corners =
    Expand(context, order, [=] WINNOW_HD(Id cell) { return collapser.FateOf(cell).Size; });
  CellSet cells = CellSet::Of(corners.NewLists(context, pointCount));
  cells.Types = Array::Allocate(context, ValueType::UInt8, order.Count);
  const auto types = WriterOf<CellType>(context, cells.Types);
  const IdPortal output(context, cells.Corners.Ids);
  corners.Fill(context,
    [=] WINNOW_HD(Id from, Id to, Span entries)
    {
      const Fate fate = collapser.FateOf(from);
      types.Set(to, TypeOf(fate.Becomes, fate.Size));
      Id next = entries.Begin;
      FewIds distinct;
      collapser.ForEachUnrepeated(from,
        [&](Id id)
        {
          if (next < entries.End && (!fate.Collapses || distinct.Add(id)))
          {
            output.Set(next++, id);
          }
        });
    });
  return cells;
}

}

void CollapseCells(Context& context, const MergeOptions& options, Merged& merged)
{
  const CellSet cells = merged.NewCells;
  const PolyKind firstKind = KindOf(cells.OnlyType);
  const Collapser collapser{ { context, cells.Corners }, { context, cells.Types }, firstKind,
    options.LinesToPoints, options.PolysToLines, options.StripsToPolys };
  if (firstKind != PolyKind::Deleted && !AnyCellChanges(context, collapser, cells.Count()))
  {
    merged.NewCells = cells.Bare();
    merged.KindCounts[static_cast<int>(firstKind)] = cells.Count();
    return;
  }
  HostBuffer<Id> counts;
  const GatherMap order = GatherMap::Of(
    ArrayOf(context, OrderCells(context, collapser, cells.Count(), counts)), cells.Count());
  merged.Cells = merged.Cells.IsIdentity()
    ? order
    : GatherMap::Of(
        Gather(context, SourceIds(context, merged.Cells), order), merged.Cells.SourceCount);
  merged.NewCells = RebuildCells(context, collapser, order, cells.PointCount());
  merged.NewCells.IsPolyData = true;
  for (int kind = PolyKindCount - 1; kind >= 0; --kind)
  {
    merged.KindCounts[kind] = counts[kind];
    merged.NewCells.OnlyType =
      counts[kind] > 0 ? TypeOf(static_cast<PolyKind>(kind)) : merged.NewCells.OnlyType;
  }
}

WINNOW_NAMESPACE_END
