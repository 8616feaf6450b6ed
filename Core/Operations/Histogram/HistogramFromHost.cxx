#include "Driver/Batch.h"

#include <winnow/Cache.h>
#include <winnow/HostParallel.h>
#include <winnow/Joined.h>
#include <winnow/Transfer.h>
#include <winnow/operations/Histogram.h>

#include <mutex>

namespace winnow
{
namespace
{

Id WorkingBytes(const SampleSet& piece)
{
  const Id sortBytes = 4 * sizeof(std::uint32_t);
  return piece.CheckedTupleBytes() + (SumColumnsOf(piece) > 0 ? sortBytes : 0);
}

bool IsSmall(const Context& context, const SampleSet& piece)
{
  // A joined upload is not kept, which pays only for the smallest of pieces that would be.
  const auto& entry = piece.Values.Entry;
  const bool isKept =
    entry && entry->Lasts == CacheEntry::BetweenRuns && !context.SharesHostMemory();
  return piece.Count() <= Id{ 1 } << (isKept ? 15 : 19) && !piece.Sizes;
}

bool AreAlike(const SampleSet& a, const SampleSet& b)
{
  return HaveOneForm(a.Values, b.Values) && HaveOneForm(a.Weights, b.Weights) &&
    a.Magnitude == b.Magnitude && a.SkippedBits == b.SkippedBits &&
    a.WeighsSummed == b.WeighsSummed &&
    std::equal(a.Summed.begin(), a.Summed.end(), b.Summed.begin(), b.Summed.end(), HaveOneForm);
}

/// The pieces from `first` on that go through as one. Of a few pieces, each goes alone.
Span NextBatch(const Context& context, const std::vector<SampleSet>& pieces, Id first, Id room)
{
  constexpr Id many = 16;
  const auto count = static_cast<Id>(pieces.size());
  Id end = first;
  for (; count >= many && end < count && IsSmall(context, pieces[end]) &&
    AreAlike(pieces[first], pieces[end]);
    ++end)
  {
    room -= pieces[end].Count() * (WorkingBytes(pieces[end]) + 1);
    if (room < 0)
    {
      break;
    }
  }
  return { first, std::max(end, first + 1) };
}

SampleSet UploadJoined(Context& context, const std::vector<SampleSet>& pieces, Span batch)
{
  const auto join = [&](const std::function<Array(const SampleSet&)>& arrayOf)
  {
    std::vector<Array> parts(batch.Size());
    std::transform(
      &pieces[batch.Begin], &pieces[batch.Begin] + batch.Size(), parts.begin(), arrayOf);
    const Array like = parts.front();
    return Upload(context, Join(std::move(parts), like.Type, like.Components));
  };
  SampleSet joined = pieces[batch.Begin];
  joined.Values = join(&SampleSet::Values);
  joined.Weights = join(&SampleSet::Weights);
  for (std::size_t index = 0; index < joined.Summed.size(); ++index)
  {
    joined.Summed[index] = join([index](const SampleSet& piece) { return piece.Summed[index]; });
  }
  if (std::any_of(&pieces[batch.Begin], &pieces[batch.Begin] + batch.Size(),
        [](const SampleSet& piece) { return static_cast<bool>(piece.Ghosts); }))
  {
    joined.Ghosts = join([](const SampleSet& piece)
      { return piece.Ghosts ? piece.Ghosts : Blank(ValueType::UInt8, piece.Count(), 1); });
  }
  return joined;
}

/// Calls visit(context, uploaded samples) until it has seen all, as the progress covers `share`.
/// Large pieces go in chunks, and small ones together: on the host, unless they have sums, side by
/// side.
void ForEachChunk(Context& context, const std::vector<SampleSet>& pieces, Interval share,
  const std::function<void(Context&, const SampleSet&)>& visit)
{
  const auto count = static_cast<Id>(pieces.size());
  const Id room = count > 1 ? context.Affordable(Id{ 256 } << 20) / 2 : 0;
  for (Span batch; batch.End < count;)
  {
    batch = NextBatch(context, pieces, batch.End, room);
    const SampleSet& first = pieces[batch.Begin];
    const double done = static_cast<double>(batch.Begin) / static_cast<double>(count);
    const double progress = share.Lower + (share.Upper - share.Lower) * done;
    context.Progress(progress);
    if (batch.Size() == 1)
    {
      for (const Span chunk : PlanChunks(context, first.Count(), WorkingBytes(first)))
      {
        context.Progress(progress);
        visit(context, Upload(context, first, chunk));
      }
    }
    else if (context.SharesHostMemory() && SumColumnsOf(first) == 0)
    {
      ForEachToTheEnd(batch.Size(),
        [&](Id index)
        {
          Context host(Location::Host);
          visit(host, pieces[batch.Begin + index]);
        });
    }
    else
    {
      visit(context, UploadJoined(context, pieces, batch));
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
    bare.back().MagnitudeEntry = piece.MagnitudeEntry;
    bytes += piece.Count() * bare.back().CheckedTupleBytes();
  }
  // Values that cannot stay on the device for the counting would cross the link twice.
  Context host(Location::Host, context.GetMonitor());
  Context& where = context.Affordable(bytes) < bytes ? host : context;
  Interval range;
  std::mutex mutex;
  ForEachChunk(where, bare, { 0, 0.4 },
    [&](Context& own, const SampleSet& samples)
    {
      const Interval part = FindRange(own, samples, positiveOnly);
      const std::lock_guard lock(mutex);
      range = { std::min(range.Lower, part.Lower), std::max(range.Upper, part.Upper) };
    });
  return range;
}

BinTotals HistogramFromHost(
  Context& context, const std::vector<SampleSet>& pieces, const Binning& binning, Id columns)
{
  const Stage stage(context, "count", 0.4);
  RequireHostBytes(binning.Count * (1 + 4 * columns) * Id{ sizeof(double) }, "the histogram");
  BinTotals totals = EmptyBins(context, binning, columns);
  ForEachChunk(context, pieces, { 0.4, 0.9 },
    [&](Context& own, const SampleSet& samples) { AddToBins(own, samples, binning, totals); });
  return { Download(context, totals.Counts), Download(context, totals.Sums),
    Download(context, totals.HugeSums), Download(context, totals.Terms), {},
    Download(context, totals.Errors) };
}

}
