#include <winnow/Transfer.h>
#include <winnow/operations/Histogram.h>

namespace winnow
{
namespace
{

/// Calls visit(uploaded samples) for each chunk of each piece, as the progress covers `share`.
void ForEachChunk(Context& context, const std::vector<SampleSet>& pieces, Interval share,
  const std::function<void(const SampleSet&)>& visit)
{
  for (const SampleSet& piece : pieces)
  {
    const double done =
      static_cast<double>(&piece - pieces.data()) / static_cast<double>(pieces.size());
    const Id sortBytes = SumColumnsOf(piece) > 0 ? 4 * sizeof(std::uint32_t) : 0;
    for (const Span chunk :
      PlanChunks(context, piece.Count(), piece.CheckedTupleBytes() + sortBytes))
    {
      context.Progress(share.Lower + (share.Upper - share.Lower) * done);
      visit(Upload(context, piece, chunk));
    }
  }
}

}

Interval FindRangeFromHost(
  Context& context, const std::vector<SampleSet>& pieces, bool positiveOnly)
{
  const Stage stage(context, "find range", 0);
  std::vector<SampleSet> bare;
  Id bytes = 0;
  for (const SampleSet& piece : pieces)
  {
    bare.push_back({ piece.Values, piece.Magnitude, piece.Ghosts, piece.SkippedBits, {}, {}, {} });
    bytes += piece.Count() * bare.back().CheckedTupleBytes();
  }
  // Values that cannot stay on the device for the counting would cross the link twice.
  Context host(Location::Host, context.GetMonitor());
  Context& where = context.Affordable(bytes) < bytes ? host : context;
  Interval range;
  ForEachChunk(where, bare, { 0, 0.4 },
    [&](const SampleSet& samples) { range = FindRange(where, samples, positiveOnly, range); });
  return range;
}

BinTotals HistogramFromHost(
  Context& context, const std::vector<SampleSet>& pieces, const Binning& binning, Id columns)
{
  const Stage stage(context, "count", 0.4);
  RequireHostBytes(binning.Count * (1 + 3 * columns) * Id{ sizeof(double) }, "the histogram");
  BinTotals totals = EmptyBins(context, binning, columns);
  ForEachChunk(context, pieces, { 0.4, 0.9 },
    [&](const SampleSet& samples) { AddToBins(context, samples, binning, totals); });
  return { Download(context, totals.Counts), Download(context, totals.Sums),
    Download(context, totals.HugeSums), Download(context, totals.Terms), {} };
}

}
