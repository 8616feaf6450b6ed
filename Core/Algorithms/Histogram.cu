#include "Backends.h"
#include "PlainSamples.h"
#include "SortPairs.h"
#include "Staging.h"

#include <winnow/primitives/Copy.h>
#include <winnow/primitives/CountByKey.h>
#include <winnow/primitives/Reduce.h>

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// Values that are not counted get a key past the bins, which says why.
enum Reason : std::uint8_t
{
  Ghost,
  NonFinite,
  OutOfRange,
  NonPositive,
  ReasonCount
};

struct LinearBins
{
  int Count;
  /// What is outside is dropped.
  Interval Accepted;
  double Scale;
  double ScaledLower;
  double Shift;
  double Width;

  WINNOW_HD int operator()(double value) const
  {
    // This very division is the stock filter's. Clamping before the cast keeps the cast defined.
    const double place = (value * this->Scale - this->ScaledLower + this->Shift) / this->Width;
    const double last = this->Count - 1;
    const double above = place > 0 ? place : 0;
    double key = above < last ? above : last;
    const double outside = this->Count + OutOfRange;
    const double notFinite = this->Count + NonFinite;
    const Interval accepted = this->Accepted;
    key = value < accepted.Lower ? outside : key;
    key = value > accepted.Upper ? outside : key;
    key = std::fabs(value) <= DBL_MAX ? key : notFinite;
    return static_cast<int>(key);
  }
};

/// Any bins, for any samples.
struct KeyOfSample
{
  SamplePortal Samples;
  ValuePortal Weights;
  LinearBins Linear;
  /// Empty for linear bins.
  ReadPortal<double> Edges;
  bool PositiveOnly;

  WINNOW_HD int operator()(Id tuple) const
  {
    const int count = this->Linear.Count;
    if (this->Samples.IsSkipped(tuple))
    {
      return count + Ghost;
    }
    const double value = this->Samples.Get(tuple);
    if (!std::isfinite(value) ||
      (this->Weights.Exists() && !std::isfinite(this->Weights.AsDouble(tuple))))
    {
      return count + NonFinite;
    }
    if (this->Edges.size() == 0)
    {
      return this->Linear(value);
    }
    if (this->PositiveOnly && value <= 0)
    {
      return count + NonPositive;
    }
    if (value < this->Linear.Accepted.Lower || value > this->Linear.Accepted.Upper)
    {
      return count + OutOfRange;
    }
    const double* inner = this->Edges.begin() + 1;
    return static_cast<int>(
      thrust::upper_bound(thrust::seq, inner, inner + count - 1, value) - inner);
  }
};

template <typename T>
void CountPlain(Context& context, PlainSamples<T> samples, Id count, const KeyOfSample& keyOf,
  WritePortal<Id> counts)
{
  const LinearBins bins = keyOf.Linear;
  CountByKey(context, count, [=] WINNOW_HD(Id tuple) { return bins(samples.Get(tuple)); }, counts);
}

void CountPlain(Context& context, const SamplePortal& /*samples*/, Id count,
  const KeyOfSample& keyOf, WritePortal<Id> counts)
{
  CountByKey(context, count, keyOf, counts);
}

struct AddBinSums : Commutative
{
  WINNOW_HD BinSum operator()(const BinSum& a, const BinSum& b) const
  {
    return { a.Total + b.Total, a.Terms + b.Terms };
  }
};

/// An array, and its totals in each bin.
struct Summand
{
  ValuePortal Values;
  WritePortal<BinSum> Totals;
};

#ifndef __CUDACC__
/// On the CPU, few bins fit in the cache, and beat a sort. The parts have a fixed size and are
/// added in order, so that the rounding does not depend on the threads.
void SumInPrivateBins(
  Context& context, const KeyOfSample& keyOf, Span tuples, const std::vector<Summand>& summands)
{
  constexpr Id partSize = Id{ 1 } << 16;
  const Id parts = DivideUp(tuples.Size(), partSize);
  const Id keyCount = keyOf.Linear.Count + ReasonCount;
  Buffer<int> keyBuffer(context, tuples.Size());
  Buffer<BinSum> sumBuffer(context, parts * keyCount);
  const auto keys = keyBuffer.Writer();
  const auto sums = sumBuffer.Writer();
  Schedule(context, tuples.Size(), [=](Id index) { keys.Set(index, keyOf(tuples.Begin + index)); });
  for (const Summand summand : summands)
  {
    Fill(context, sumBuffer, {});
    tbb::parallel_for(Id{ 0 }, parts,
      [=](Id part)
      {
        const Id end = std::min(tuples.Size(), (part + 1) * partSize);
        for (Id index = part * partSize; index < end; ++index)
        {
          const Id slot = part * keyCount + keys.Get(index);
          sums.Set(slot,
            AddBinSums{}(sums.Get(slot), { summand.Values.AsDouble(tuples.Begin + index), 1 }));
        }
      });
    Schedule(context, summand.Totals.size(),
      [=](Id bin)
      {
        for (Id slot = bin; slot < sums.size(); slot += keyCount)
        {
          summand.Totals.Set(bin, AddBinSums{}(summand.Totals.Get(bin), sums.Get(slot)));
        }
      });
  }
}
#endif

/// Sorts the tuples by bin once, then reduces each array by key.
void SumByBin(
  Context& context, KeyOfSample keyOf, Span tuples, const std::vector<Summand>& summands)
{
  const Id keyCount = keyOf.Linear.Count + ReasonCount;
#ifndef __CUDACC__
  if (keyCount <= std::min(tuples.Size(), detail::CpuGrain))
  {
    SumInPrivateBins(context, keyOf, tuples, summands);
    return;
  }
#endif
  Buffer<std::uint32_t> keyBuffer(context, tuples.Size());
  Buffer<std::uint32_t> orderBuffer(context, tuples.Size());
  const auto keys = keyBuffer.Writer();
  const auto order = orderBuffer.Writer();
  Schedule(context, tuples.Size(),
    [=] WINNOW_HD(Id index)
    {
      keys.Set(index, keyOf(tuples.Begin + index));
      order.Set(index, static_cast<std::uint32_t>(index));
    });
  SortPairs(context, keys, order, 0, BitWidth(keyCount - 1));

  const Buffer<std::uint32_t> binBuffer(context, std::min(keyCount, tuples.Size()));
  const Buffer<BinSum> sumBuffer(context, binBuffer.size());
  const auto bins = binBuffer.Reader();
  const auto sums = sumBuffer.Reader();
  for (const Summand summand : summands)
  {
    const auto term = [=] WINNOW_HD(std::uint32_t index) -> BinSum
    { return { summand.Values.AsDouble(tuples.Begin + index), 1 }; };
    const Id runs =
      ReduceByKey(context, keys, Transformed(order, term), binBuffer, sumBuffer, AddBinSums{});
    Schedule(context, runs,
      [=] WINNOW_HD(Id run)
      {
        if (const Id bin = bins.Get(run); bin < summand.Totals.size())
        {
          summand.Totals.Set(bin, AddBinSums{}(summand.Totals.Get(bin), sums.Get(run)));
        }
      });
  }
}

/// Collects the counts and sums of all pieces on the backend.
class Tally
{
public:
  Tally(Context& context, const Binning& binning, bool weighted, Id summed)
    : Work(context)
    , Bins(binning)
    , Edges(context, binning.Edges)
    , Counts(context, binning.Count + ReasonCount)
    , Weighted(weighted)
    , Totals(context, binning.Count * (summed + (weighted ? 1 : 0)))
  {
    Fill(context, this->Counts, 0);
    Fill(context, this->Totals, {});
  }

  void Add(const HistogramPiece& piece, double progress)
  {
    std::vector<std::optional<ArrayView>> summed = piece.Summed;
    if (this->Weighted)
    {
      summed.push_back(piece.Weights);
    }
    detail::RequireSize(static_cast<Id>(summed.size()) * this->Bins.Count, this->Totals.size(),
      "the table of sums for a piece");
    RequireShape(piece);
    Id tupleBytes = SampleBytes(piece);
    for (const std::optional<ArrayView>& view : summed)
    {
      if (view)
      {
        RequireShape(*view, piece.Count(), 1, "a summed array");
        tupleBytes += view->TupleBytes();
      }
    }
    constexpr Id sortBytes = 4 * sizeof(std::uint32_t);
    for (const Span chunk :
      PlanChunks(this->Work, { 0, piece.Count() }, tupleBytes + (summed.empty() ? 0 : sortBytes)))
    {
      this->Work.Progress(progress);
      this->AddChunk(piece, summed, chunk, progress);
    }
  }

  HistogramResult Finish()
  {
    const Id count = this->Bins.Count;
    const HostBuffer<Id> counts = this->Counts.ToHost(this->Work);
    const HostBuffer<BinSum> totals = this->Totals.ToHost(this->Work);
    HistogramResult result;
    result.Counts.assign(counts.begin(), counts.begin() + count);
    result.NonFinite = counts[count + NonFinite];
    result.OutOfRange = counts[count + OutOfRange];
    result.NonPositive = counts[count + NonPositive];
    for (const BinSum* column = totals.begin(); column != totals.end(); column += count)
    {
      result.Sums.emplace_back(column, column + count);
    }
    if (this->Weighted)
    {
      result.Weights = std::move(result.Sums.back());
      result.Sums.pop_back();
    }
    return result;
  }

private:
  void AddChunk(const HistogramPiece& piece, const std::vector<std::optional<ArrayView>>& summed,
    Span chunk, double progress)
  {
    Context& context = this->Work;
    const StagedSamples samples(context, piece, chunk);
    std::vector<StagedArray> staged;
    std::vector<Summand> summands;
    const Id count = this->Bins.Count;
    for (const std::optional<ArrayView>& view : summed)
    {
      const Id first = static_cast<Id>(staged.size()) * count;
      staged.push_back(StageArray(context, view, chunk));
      if (view)
      {
        summands.push_back(
          { staged.back().Portal, this->Totals.Writer().Slice({ first, first + count }) });
      }
    }

    const KeyOfSample keyOf{ samples.Portal, this->Weighted ? staged.back().Portal : ValuePortal{},
      this->Linear(), this->Edges.Reader(), this->Bins.IsLogarithmic };
    if (this->Weighted || !this->Bins.Edges.empty())
    {
      CountByKey(context, chunk.Size(), keyOf, this->Counts.Writer());
    }
    else
    {
      WithFastestPortal(samples.Portal, chunk.Size(), [&](const auto& portal)
        { CountPlain(context, portal, chunk.Size(), keyOf, this->Counts.Writer()); });
    }
    // A slice keeps the order in 32 bits, and the gathers close together.
    constexpr Id sliceSize = Id{ 1 } << 23;
    for (Id first = 0; !summands.empty() && first < chunk.Size(); first += sliceSize)
    {
      context.Progress(progress);
      SumByBin(context, keyOf, { first, std::min(chunk.Size(), first + sliceSize) }, summands);
    }
  }

  LinearBins Linear() const
  {
    const Binning& bins = this->Bins;
    return { static_cast<int>(bins.Count),
      bins.DropOutside ? bins.Range : Interval{ -HUGE_VAL, HUGE_VAL }, bins.Scale,
      bins.Range.Lower * bins.Scale, bins.Shift, bins.Width };
  }

  Context& Work;
  const Binning& Bins;
  Buffer<double> Edges;
  Buffer<Id> Counts;
  bool Weighted;
  /// A column for each summed array, then one for the weights.
  Buffer<BinSum> Totals;
};

}
WINNOW_NAMESPACE_END

namespace winnow
{

template <>
HistogramResult HistogramOn<CompiledBackend>(
  Context& context, const HistogramRequest& request, const Binning& binning)
{
  const Stage stage(context, "count", 0.4);
  Tally tally(context, binning, request.Weighted, request.SummedCount);
  const std::vector<HistogramPiece>& pieces = request.Pieces;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    tally.Add(
      pieces[index], 0.4 + 0.5 * static_cast<double>(index) / static_cast<double>(pieces.size()));
  }
  return tally.Finish();
}

}
