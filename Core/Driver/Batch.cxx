#include "Batch.h"

#include "Columns/IdLoops.h"

#include <winnow/Stopwatch.h>

#include <utility>

namespace winnow
{
namespace
{

/// These host lists, with `ids.Begin` taken from each id.
IdLists CutLists(const IdLists& lists, Span span, Span ids)
{
  IdLists cut = lists.Slice(span);
  const Array joined = std::exchange(cut.Ids, Array::Allocate(lists.Ids.Type, cut.Ids.Tuples));
  PackIds(joined, lists.Limit, joined.Type, cut.Ids.Data<void>(), -ids.Begin);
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
