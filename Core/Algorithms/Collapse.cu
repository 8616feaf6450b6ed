#include "Collapse.h"

#include "SortPairs.h"

#include <winnow/HostParallel.h>
#include <winnow/primitives/Copy.h>
#include <winnow/primitives/CountByKey.h>
#include <winnow/primitives/Predicates.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

struct Fate
{
  PolyKind Was;
  PolyKind Becomes;
  Id Size;
};

struct Collapser
{
  CellPortal Cells;
  ValuePortal Kinds;
  PolyKind OnlyKind;
  bool LinesToPoints;
  bool PolysToLines;
  bool StripsToPolys;

  WINNOW_HD PolyKind KindOf(Id cell) const
  {
    return this->Kinds.Exists() ? static_cast<PolyKind>(this->Kinds.Get<std::uint8_t>(cell))
                                : this->OnlyKind;
  }

  /// Calls visit(id) for the ids that do not repeat the one before. A poly-vertex keeps them all.
  template <typename Visit>
  WINNOW_HD void ForEachDistinct(Id cell, Visit&& visit) const
  {
    const bool keepRepeats = this->KindOf(cell) == PolyKind::Vertex;
    const Span entries = this->Cells.Entries(cell);
    Id previous = -1;
    for (Id entry = entries.Begin; entry < entries.End; ++entry)
    {
      const Id id = this->Cells.Connectivity.Get(entry);
      if (keepRepeats || id != previous)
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
    this->ForEachDistinct(cell, [&size](Id /*id*/) { ++size; });
    const IdsView& ids = this->Cells.Connectivity;
    if (was == PolyKind::Polygon && size > 2 && ids.Get(entries.Begin) == ids.Get(entries.End - 1))
    {
      --size;
    }
    if (was == PolyKind::Deleted || size == 0)
    {
      return { was, PolyKind::Deleted, 0 };
    }
    // A vertex needs one id, a line two, a polygon three, and a strip is a triangle below four.
    if (size > static_cast<Id>(was))
    {
      return { was, was, size };
    }
    const bool converts =
      size == 1 ? this->LinesToPoints : (size == 2 ? this->PolysToLines : this->StripsToPolys);
    const bool intact = size == entries.Size();
    if (!converts && !intact)
    {
      return { was, PolyKind::Deleted, 0 };
    }
    return { was, !converts && size == 3 ? was : static_cast<PolyKind>(size - 1), size };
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

/// The cells in `span`, with offsets that start at 0.
CellList DownloadCells(Context& context, const Buffer<Id>& offsets, const IdBuffer& ids, Span span)
{
  CellList list;
  list.Offsets = HostBuffer<Id>(span.Size() + 1);
  context.Download(
    list.Offsets.data(), offsets.begin() + span.Begin, list.Offsets.size() * sizeof(Id));
  const Span entries{ list.Offsets[0], list.Offsets[span.Size()] };
  ForEachIndex(entries.Begin > 0 ? list.Offsets.size() : 0,
    [&](Id cell) { list.Offsets[cell] -= entries.Begin; });
  list.Connectivity = HostBuffer<Id>(entries.Size());
  ids.Download(context, entries, list.Connectivity.data());
  return list;
}

void RebuildCells(
  Context& context, Collapser collapser, const MergeRequest& request, MergeResult& result)
{
  HostBuffer<Id> counts;
  const Buffer<Word> orderBuffer = OrderCells(context, collapser, request.Cells.Count, counts);
  const auto order = orderBuffer.Reader();
  const Id count = order.size();

  Buffer<Id> offsetBuffer(context, count + 1);
  const auto offsets = offsetBuffer.Writer();
  Schedule(context, count + 1,
    [=] WINNOW_HD(Id rank)
    {
      offsets.Set(rank, rank < count ? collapser.FateOf(static_cast<Id>(order.Get(rank))).Size : 0);
    });
  const Id pointCount = result.Points.Count();
  const IdBuffer ids(context, ScanExclusive(context, offsets, offsets), pointCount);
  const IdWriter output = ids.Writer();
  Schedule(context, count,
    [=] WINNOW_HD(Id rank)
    {
      Id next = offsets.Get(rank);
      const Id end = offsets.Get(rank + 1);
      collapser.ForEachDistinct(static_cast<Id>(order.Get(rank)),
        [&](Id id)
        {
          if (next < end)
          {
            output.Set(next++, id);
          }
        });
    });

  Id first = 0;
  for (int kind = 0; kind < PolyKindCount; first += counts[kind++])
  {
    result.NewCells.push_back(
      DownloadCells(context, offsetBuffer, ids, { first, first + counts[kind] }));
  }
  result.CellOrder.emplace(count);
  context.Download(result.CellOrder->data(), order.begin(), count * sizeof(Id));
  if (request.KeepOnDevice)
  {
    result.NewCellsHome = ids.KeepAsCells(context, pointCount, 0, offsetBuffer);
  }
}

}

bool CollapseCells(
  Context& context, CellPortal cells, const MergeRequest& request, MergeResult& result)
{
  if (!request.Collapse)
  {
    return false;
  }
  const CollapseRules& rules = *request.Collapse;
  const Id count = request.Cells.Count;
  const StagedArray kinds = StageArray(context, rules.Kinds, { 0, count });
  const Collapser collapser{ cells, kinds.Portal, rules.Kind, rules.LinesToPoints,
    rules.PolysToLines, rules.StripsToPolys };
  if (!AnyCellChanges(context, collapser, count))
  {
    return false;
  }
  RebuildCells(context, collapser, request, result);
  return true;
}

WINNOW_NAMESPACE_END
