// The operation, and the same steps with uploads, downloads and streaming between them.
#include "Mesh/CellChunks.h"

#include <winnow/Stopwatch.h>

namespace winnow
{
namespace
{

bool LeavesUnchanged(const CellSet& cells, const GatherMap& kept)
{
  return !cells.Lattice && kept.IsIdentity() && kept.Count > 0;
}

Extraction Unchanged(const CellSet& cells)
{
  return { GatherMap::Identity(cells.Count()), GatherMap::Identity(cells.PointCount()), cells,
    true };
}

Extraction Extract(Context& context, const CellSet& cells, const GatherMap& kept,
  const GatherMap& used, const IdLists& corners)
{
  const Array newIds = cells.Faces ? NewIds(context, used) : Array{};
  return { kept, used, GatherCells(context, cells, kept, corners, newIds) };
}

}

Extraction Threshold(Context& context, const CellSet& cells, const Rule& rule)
{
  const GatherMap kept = Compact(context, SelectCells(context, cells, rule), cells.Count());
  if (LeavesUnchanged(cells, kept))
  {
    return Unchanged(cells);
  }
  const GatherMap used =
    Compact(context, SelectPoints(context, cells, UsedBy(kept.Flags)), cells.PointCount());
  return Extract(context, cells, kept, used, GatherCorners(context, cells, kept, used));
}

Extraction ThresholdFromHost(
  Context& context, const CellSet& cells, const Rule& rule, bool cache, bool dropsUnused)
{
  std::optional<Stage> stage(std::in_place, context, "classify", 0);
  CellChunks chunks(context, cells);
  const auto [cellFlags, pointFlags] = chunks.SelectCells(rule, true);

  stage.emplace(context, "compact", 0.5);
  const GatherMap kept = Compact(context, cellFlags, cells.Count());
  const GatherMap used = Compact(context, pointFlags, cells.PointCount());
  if (LeavesUnchanged(cells, kept) && (!dropsUnused || used.IsIdentity()))
  {
    return Unchanged(cells);
  }
  constexpr Id leastPointBytes = 3 * sizeof(float);
  RequireHostBytes(kept.Count * std::max<Id>(cells.Corners.Size, 1) * Id{ sizeof(Id) } +
      used.Count * leastPointBytes,
    "the threshold's output");
  const GatherMap keptOnHost = Download(context, kept, cache);
  const GatherMap usedOnHost = Download(context, used, cache);
  const IdLists corners = chunks.DownloadCorners(kept, keptOnHost, used, cache);

  const Stopwatch stopwatch(context.GetTransferTimes().Download);
  Context host(Location::Host);
  return Extract(host, cells, keptOnHost, usedOnHost, corners);
}

Array SelectCellsFromHost(Context& context, const CellSet& cells, const Rule& rule, bool cache)
{
  const Stage stage(context, "classify", 0);
  return Download(context, CellChunks(context, cells).SelectCells(rule, false).Cells, cache);
}

GatherMap SelectPointsFromHost(Context& context, const CellSet& cells, const Rule& rule, bool cache)
{
  const Stage stage(context, "classify", 0);
  const Array flags = CellChunks(context, cells).SelectPoints(rule);
  return Download(context, Compact(context, flags, cells.PointCount()), cache);
}

}
