// Streaming a threshold. Values go up in chunks and stay as flags. Listed cells go up in chunks,
// once to be selected and once to be renumbered; if they fit, there is one chunk and one upload.
#pragma once

#include <winnow/Transfer.h>
#include <winnow/operations/Threshold.h>

namespace winnow
{

/// Takes cells and rules on the host, and gives flags on the backend.
class CellChunks
{
public:
  CellChunks(Context& context, const CellSet& cells);

  struct Selected
  {
    Array Cells;
    /// The points that those cells use, if asked for.
    Array Points;
  };
  Selected SelectCells(const Rule& rule, bool withPoints);
  Array SelectPoints(const Rule& rule);

  /// After SelectCells: GatherCorners, on the host.
  IdLists DownloadCorners(
    const GatherMap& kept, const GatherMap& keptOnHost, const GatherMap& used, bool cache);

  /// The same rule, with flags on the backend in place of its values.
  Rule Settle(const Rule& rule, bool onCells);

private:
  void PlanListed();
  CellSet UploadChunk(Span chunk);

  Context& Work;
  CellSet Cells;
  std::vector<Span> Chunks;
  std::optional<CellSet> OnlyChunk;
};

}
