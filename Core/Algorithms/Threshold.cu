#include "Backends.h"
#include "Lattice.h"
#include "Verdicts.h"

#include "../Runtime/Environment.h"
#include "../Runtime/Transfer.h"

#include <numeric>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// The kept cells and points, on the backend.
struct Kept
{
  RankedFlags Cells;
  RankedFlags Points;
};

Id CountIn(const Selection& selection, Span words)
{
  if (words.Size() == WordCount(selection.Items()))
  {
    return selection.Count();
  }
  Id count = 0;
  for (Id word = words.Begin; word < words.End; ++word)
  {
    count += PopCount(selection.GetWord(word));
  }
  return count;
}

/// The words from `first` on that hold at most `most` kept items; always at least one.
Span WordsHolding(const Selection& selection, Id first, Id most)
{
  const Id end = WordCount(selection.Items());
  if (most >= selection.Count())
  {
    return { first, end };
  }
  Id last = first;
  for (Id count = 0; last < end && (last == first || count + WordBits <= most); ++last)
  {
    count += PopCount(selection.GetWord(last));
  }
  return { first, last };
}

void MakeRegularOffsets(Context& context, Id cellSize, ThresholdResult& result)
{
  const Stopwatch stopwatch(context.GetTransferTimes().Download);
  result.NewCells.Offsets = Multiples(result.Cells.Count() + 1, cellSize);
}

void ExtractLattice(
  Context& context, const LatticeCells& cells, const Kept& kept, bool keep, ThresholdResult& result)
{
  const Id corners = Id{ 1 } << cells.Dimension();
  const Id count = kept.Cells.Count();
  const Id cellBytes = corners * (NeedsWideIds(kept.Points.Count()) ? 8 : 4);
  const Id mostCells = ChunkBudget(context, count * cellBytes) / cellBytes;
  result.NewCells.Connectivity = HostBuffer<Id>(count * corners);
  for (Id word = 0, rank = 0; rank < count;)
  {
    context.Progress(0.5 + 0.25 * static_cast<double>(rank) / static_cast<double>(count));
    const Span words = WordsHolding(result.Cells, word, mostCells);
    const Id cellsHere = CountIn(result.Cells, words);
    Id* destination = &result.NewCells.Connectivity[rank * corners];
    const IdBuffer ids(context, cellsHere * corners, kept.Points.Count(), destination);
    WriteCorners(
      context, cells, kept.Cells.Reader(), words, rank, kept.Points.Reader(), ids.Writer());
    ids.Download(context, { 0, cellsHere * corners }, destination);
    if (keep && cellsHere == count)
    {
      result.NewCellsHome = ids.KeepAsCells(context, kept.Points.Count(), corners, {});
    }
    word = words.End;
    rank += cellsHere;
  }
  MakeRegularOffsets(context, corners, result);
}

/// One chunk of listed cells, and where its kept ones go.
struct ChunkPlace
{
  CellPortal Cells;
  RankPortal Kept;
  Span Words;
  Id FirstRank;
  Id FirstId;

  WINNOW_HD Id RankInChunk(Id cell) const
  {
    return this->Kept.Rank(this->Words.Begin * WordBits + cell) - this->FirstRank;
  }
};

/// The output offsets of the chunk's `count` kept cells, and the one after.
Buffer<Id> NewOffsets(Context& context, ChunkPlace chunk, Id count)
{
  Buffer<Id> offsets(context, count + 1);
  const auto sizes = offsets.Writer();
  Schedule(context, 1, [=] WINNOW_HD(Id) { sizes.Set(count, 0); });
  ForEachFlagged(context, chunk.Kept.Flags.Slice(chunk.Words), [=] WINNOW_HD(Id cell)
    { sizes.Set(chunk.RankInChunk(cell), chunk.Cells.Entries(cell).Size()); });
  ScanExclusive(context, offsets, offsets, chunk.FirstId);
  return offsets;
}

void Renumber(
  Context& context, ChunkPlace chunk, ReadPortal<Id> offsets, RankPortal points, IdWriter output)
{
  ForEachFlagged(context, chunk.Kept.Flags.Slice(chunk.Words),
    [=] WINNOW_HD(Id cell)
    {
      const Id rank = chunk.RankInChunk(cell);
      const CellPortal& cells = chunk.Cells;
      Id next = cells.CellSize > 0 ? rank * cells.CellSize : offsets.Get(rank) - chunk.FirstId;
      const Span entries = cells.Entries(cell);
      for (Id entry = entries.Begin; entry < entries.End; ++entry)
      {
        output.Set(next++, points.Rank(cells.Connectivity.Get(entry)));
      }
    });
}

void ExtractListed(Context& context, CellSource& source, const Verdicts::OfCells& verdicts,
  const Kept& kept, bool keep, ThresholdResult& result)
{
  const Id cellSize = source.CellSize();
  const Id count = kept.Cells.Count();
  CellList& output = result.NewCells;
  if (cellSize > 0)
  {
    MakeRegularOffsets(context, cellSize, result);
    output.Connectivity = HostBuffer<Id>(count * cellSize);
  }
  else
  {
    output.Offsets = HostBuffer<Id>(count + 1);
    output.Offsets[0] = 0;
    output.Connectivity =
      HostBuffer<Id>(std::accumulate(verdicts.KeptIds.begin(), verdicts.KeptIds.end(), Id{ 0 }));
  }

  Id rank = 0;
  for (std::size_t index = 0; rank < count; ++index)
  {
    context.Progress(0.5 + 0.25 * static_cast<double>(rank) / static_cast<double>(count));
    const Span span = verdicts.Chunks[index];
    const Span words{ WordOf(span.Begin), WordCount(span.End) };
    const Id cellsHere = CountIn(result.Cells, words);
    if (cellsHere == 0)
    {
      continue;
    }
    const StagedCells cells = source.Stage(context, span);
    const ChunkPlace chunk{ cells.Portal, kept.Cells.Reader(), words, rank, output.Offsets[rank] };
    Buffer<Id> offsets;
    if (cellSize == 0)
    {
      offsets = NewOffsets(context, chunk, cellsHere);
      context.Download(&output.Offsets[rank], offsets.begin(), offsets.size() * sizeof(Id));
    }
    rank += cellsHere;
    const Id idsHere = output.Offsets[rank] - chunk.FirstId;
    Id* destination = &output.Connectivity[chunk.FirstId];
    const IdBuffer ids(context, idsHere, kept.Points.Count(), destination);
    Renumber(context, chunk, offsets.Reader(), kept.Points.Reader(), ids.Writer());
    ids.Download(context, { 0, idsHere }, destination);
    if (keep && cellsHere == count)
    {
      result.NewCellsHome = ids.KeepAsCells(context, kept.Points.Count(), cellSize, offsets);
    }
  }
}

ThresholdResult Extract(Context& context, const ThresholdRequest& request)
{
  const Mesh& mesh = request.Input;
  std::optional<Stage> stage(std::in_place, context, "classify", 0);
  Verdicts verdicts(context, mesh);
  Verdicts::OfCells flags = verdicts.OnCells(request.Keep, true);

  stage.emplace(context, "compact", 0.5);
  const Kept kept{ { context, std::move(flags.Cells) }, { context, std::move(flags.Points) } };
  const auto* lattice = std::get_if<LatticeCells>(&mesh.Cells);
  ThresholdResult result;
  result.Unchanged = !lattice && kept.Cells.Count() == mesh.CellCount() && mesh.CellCount() > 0;
  const bool keep = request.KeepOnDevice && !result.Unchanged;
  result.Cells = DownloadSelection(context, kept.Cells, mesh.CellCount(), keep);
  if (result.Unchanged)
  {
    return result;
  }
  result.Points = DownloadSelection(context, kept.Points, mesh.PointCount, keep);
  if (lattice)
  {
    ExtractLattice(context, *lattice, kept, keep, result);
  }
  else
  {
    ExtractListed(context, verdicts.GetListed(), flags, kept, keep, result);
  }
  return result;
}

}
WINNOW_NAMESPACE_END

namespace winnow
{

template <>
ThresholdResult ThresholdOn<CompiledBackend>(Context& context, const ThresholdRequest& request)
{
  return Extract(context, request);
}

template <>
Selection SelectCellsOn<CompiledBackend>(Context& context, const ThresholdRequest& request)
{
  const Stage stage(context, "classify", 0);
  const Buffer<Word> flags = Verdicts(context, request.Input).OnCells(request.Keep, false).Cells;
  return { flags.ToHost(context), request.Input.CellCount() };
}

template <>
Selection SelectPointsOn<CompiledBackend>(Context& context, const ThresholdRequest& request)
{
  const Stage stage(context, "classify", 0);
  const RankedFlags flags(context, Verdicts(context, request.Input).OnPoints(request.Keep));
  return DownloadSelection(context, flags, request.Input.PointCount, request.KeepOnDevice);
}

}
