#include "Batch.h"

#include "Columns/IdLoops.h"

#include <winnow/Cast.h>
#include <winnow/Stopwatch.h>

#include <utility>

namespace winnow
{
namespace
{

/// These host lists, in 64 bits and with `ids.Begin` taken from each id.
IdLists CutLists(const IdLists& lists, Span span, Span ids)
{
  IdLists cut = lists.Slice(span);
  const Array narrow = std::exchange(cut.Ids, Array::Allocate(ValueType::Int64, cut.Ids.Tuples));
  if (narrow.TupleBytes() == sizeof(Id))
  {
    PackIds(narrow, lists.Limit, ValueType::Int64, cut.Ids.Data<void>(), -ids.Begin);
  }
  else
  {
    WidenIds(narrow.Data<std::int32_t>(), narrow.Tuples, cut.Ids.Data<Id>(), -ids.Begin);
  }
  if (cut.Offsets && lists.OffsetOf(span.Begin) == 0)
  {
    // These offsets needed no shift, so they are still a view of the narrow ones of all.
    cut.Offsets = Cast(cut.Offsets, ValueType::Int64);
  }
  cut.Limit = ids.Size();
  return cut;
}

}

Blocks::Blocks(std::vector<CellSet> parts)
  : Parts(parts)
{
  for (CellSet& part : parts)
  {
    this->Cells.Append(part.Count());
    this->Points.Append(part.PointCount());
    part = parts.size() > 1 ? part.Bare() : part;
    part.OnlyType = parts.front().OnlyType;
  }
  this->Mesh = Join(std::move(parts));
}

std::vector<Extraction> Blocks::Download(
  Context& context, const Extraction& whole, bool shares, bool keep) const
{
  if (this->Parts.size() == 1)
  {
    return { winnow::Download(context, whole, keep) };
  }
  const IdLists corners =
    whole.Unchanged ? IdLists{} : DownloadNarrow(context, whole.NewCells.Corners);
  const GatherMap cells = winnow::Download(context, whole.Cells);
  const GatherMap points = winnow::Download(context, whole.Points);

  const Stopwatch stopwatch(context.GetTransferTimes().Download);
  std::vector<Extraction> results(this->Parts.size());
  ForEachToTheEnd(static_cast<Id>(results.size()),
    [&](Id part)
    {
      const Span ownCells = this->Cells.ItemsOf(part);
      const Span ownPoints = this->Points.ItemsOf(part);
      const GatherMap kept = SliceOf(cells, ownCells);
      if (shares && kept.IsIdentity())
      {
        results[part] = Unchanged(this->Parts[part]);
        return;
      }
      Context host(Location::Host);
      results[part] = { kept, SliceOf(points, ownPoints),
        GatherCells(host, this->Parts[part], kept,
          CutLists(corners, MappedSpan(cells, ownCells), MappedSpan(points, ownPoints)), {}) };
    });
  return results;
}

}
