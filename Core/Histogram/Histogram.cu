#include "../Backends.h"
#include "../Runtime/SortPairs.h"
#include "PlainSamples.h"

#include <winnow/primitives/Copy.h>
#include <winnow/primitives/CountByKey.h>
#include <winnow/primitives/Reduce.h>

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

#include <cfloat>

WINNOW_NAMESPACE_BEGIN
namespace
{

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
    const double outside = this->Count + AsOutOfRange;
    const double notFinite = this->Count + AsNonFinite;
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
  WeightPortal Weights;
  LinearBins Linear;
  /// Empty for linear bins.
  ReadPortal<double> Edges;
  bool PositiveOnly;

  WINNOW_HD int operator()(Id tuple) const
  {
    const int count = this->Linear.Count;
    if (this->Samples.IsSkipped(tuple))
    {
      return count + AsGhost;
    }
    const double value = this->Samples.Get(tuple);
    if (!std::isfinite(value) || (this->Weights.Exists && !std::isfinite(this->Weights.Get(tuple))))
    {
      return count + AsNonFinite;
    }
    if (this->Edges.size() == 0)
    {
      return this->Linear(value);
    }
    if (this->PositiveOnly && value <= 0)
    {
      return count + AsNonPositive;
    }
    if (value < this->Linear.Accepted.Lower || value > this->Linear.Accepted.Upper)
    {
      return count + AsOutOfRange;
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

struct PartialSum
{
  WINNOW_HD void Include(double value)
  {
    if (std::fabs(value) < BinTotals::Huge)
    {
      this->Total += value;
    }
    else
    {
      this->HugeTotal += value / BinTotals::Huge;
    }
    ++this->Terms;
  }

  double Total;
  double HugeTotal;
  Id Terms;
};

struct AddPartialSums : Commutative
{
  WINNOW_HD PartialSum operator()(const PartialSum& a, const PartialSum& b) const
  {
    return { a.Total + b.Total, a.HugeTotal + b.HugeTotal, a.Terms + b.Terms };
  }
};

/// An array, the weights or their product, and its totals in each bin.
struct Summand
{
  WINNOW_HD double Term(Id tuple) const
  {
    const double value = this->Values.Exists() ? this->Values.AsDouble(tuple) : 1;
    return this->Weights.Exists ? value * this->Weights.Get(tuple) : value;
  }

  ArrayPortal Values;
  WeightPortal Weights;
  WritePortal<double> Totals;
  WritePortal<double> HugeTotals;
  WritePortal<Id> Terms;

  WINNOW_HD void Add(Id bin, PartialSum sum) const
  {
    this->Totals.Set(bin, this->Totals.Get(bin) + sum.Total);
    this->HugeTotals.Set(bin, this->HugeTotals.Get(bin) + sum.HugeTotal);
    this->Terms.Set(bin, this->Terms.Get(bin) + sum.Terms);
  }
};

#ifndef __CUDACC__
/// On the CPU, few bins fit in the cache: sorting and reducing by key takes 2.3 times as long. The
/// parts have a fixed size and are added in order, so the rounding does not depend on the threads.
void SumInPrivateBins(
  Context& context, const KeyOfSample& keyOf, Span tuples, const std::vector<Summand>& summands)
{
  constexpr Id partSize = Id{ 1 } << 16;
  const Id parts = DivideUp(tuples.Size(), partSize);
  const Id keyCount = keyOf.Linear.Count + LeftOutCount;
  Buffer<int> keyBuffer(context, tuples.Size());
  Buffer<PartialSum> sumBuffer(context, parts * keyCount);
  const auto keys = keyBuffer.Writer();
  const auto sums = sumBuffer.Writer();
  Schedule(context, tuples.Size(), [=](Id index) { keys.Set(index, keyOf(tuples.Begin + index)); });
  for (const Summand& summand : summands)
  {
    Fill(context, sumBuffer, {});
    tbb::parallel_for(Id{ 0 }, parts,
      [=](Id part)
      {
        const Id end = std::min(tuples.Size(), (part + 1) * partSize);
        for (Id index = part * partSize; index < end; ++index)
        {
          PartialSum* sum = sums.begin() + part * keyCount + keys.Get(index);
          sum->Include(summand.Term(tuples.Begin + index));
        }
      });
    Schedule(context, summand.Totals.size(),
      [=](Id bin)
      {
        for (Id slot = bin; slot < sums.size(); slot += keyCount)
        {
          summand.Add(bin, sums.Get(slot));
        }
      });
  }
}
#endif

/// Sorts the tuples by bin once, then reduces each array by key.
void SumByBin(
  Context& context, KeyOfSample keyOf, Span tuples, const std::vector<Summand>& summands)
{
  const Id keyCount = keyOf.Linear.Count + LeftOutCount;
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
  const Buffer<PartialSum> sumBuffer(context, binBuffer.size());
  const auto bins = binBuffer.Reader();
  const auto sums = sumBuffer.Reader();
  for (const Summand& summand : summands)
  {
    const auto term = [=] WINNOW_HD(std::uint32_t index) -> PartialSum
    {
      PartialSum sum{};
      sum.Include(summand.Term(tuples.Begin + index));
      return sum;
    };
    const Id runs =
      ReduceByKey(context, keys, Transformed(order, term), binBuffer, sumBuffer, AddPartialSums{});
    Schedule(context, runs,
      [=] WINNOW_HD(Id run)
      {
        if (const Id bin = bins.Get(run); bin < summand.Totals.size())
        {
          summand.Add(bin, sums.Get(run));
        }
      });
  }
}

}

BinTotals Compiled::EmptyBins(Context& context, const Binning& binning, Id columns)
{
  const Buffer<Id> counts(context, binning.Count + LeftOutCount);
  const Buffer<double> sums(context, binning.Count * columns);
  const Buffer<double> hugeSums(context, sums.size());
  const Buffer<Id> terms(context, sums.size());
  Fill(context, counts, 0);
  Fill(context, sums, 0);
  Fill(context, hugeSums, 0);
  Fill(context, terms, 0);
  return { ArrayOf(context, counts), ArrayOf(context, sums), ArrayOf(context, hugeSums),
    ArrayOf(context, terms), ArrayOf(context, Buffer<double>(context, binning.Edges)) };
}

void Compiled::AddToBins(
  Context& context, const SampleSet& samples, const Binning& binning, BinTotals& totals)
{
  samples.CheckedTupleBytes();
  detail::RequireSize(totals.Counts.Tuples, binning.Count + LeftOutCount, "the table of counts");
  detail::RequireRoom(
    totals.Sums.Tuples, SumColumnsOf(samples) * binning.Count, "the table of sums");

  const LinearBins linear{ static_cast<int>(binning.Count),
    binning.DropOutside ? binning.Range : Interval{ -HUGE_VAL, HUGE_VAL }, binning.Scale,
    binning.Range.Lower * binning.Scale, binning.Shift, binning.Width };
  const KeyOfSample keyOf{ { context, samples }, { context, samples }, linear,
    ReaderOf<double>(context, totals.Edges), binning.IsLogarithmic };
  const Id count = samples.Count();
  const auto counts = WriterOf<Id>(context, totals.Counts);
  if (samples.IsWeighted() || !binning.Edges.empty())
  {
    CountByKey(context, count, keyOf, counts);
  }
  else
  {
    WithFastestPortal(keyOf.Samples, count,
      [&](const auto& portal) { CountPlain(context, portal, count, keyOf, counts); });
  }

  std::vector<Summand> summands;
  Span column{ 0, binning.Count };
  const auto add = [&](bool isThere, const Array& values, bool weighs)
  {
    if (isThere)
    {
      summands.push_back({ { context, values }, { context, weighs ? samples : SampleSet{} },
        WriterOf<double>(context, totals.Sums).Slice(column),
        WriterOf<double>(context, totals.HugeSums).Slice(column),
        WriterOf<Id>(context, totals.Terms).Slice(column) });
    }
    column = { column.End, column.End + binning.Count };
  };
  for (const Array& array : samples.Summed)
  {
    add(static_cast<bool>(array), array, false);
    if (samples.WeighsSummed)
    {
      add(static_cast<bool>(array), array, true);
      add(static_cast<bool>(array), {}, true);
    }
  }
  add(samples.IsWeighted(), {}, true);
  // A slice keeps the order in 32 bits, and the gathers close together.
  constexpr Id sliceSize = Id{ 1 } << 23;
  for (Id first = 0; !summands.empty() && first < count; first += sliceSize)
  {
    context.Progress(0.4);
    SumByBin(context, keyOf, { first, std::min(count, first + sliceSize) }, summands);
  }
}

WINNOW_NAMESPACE_END
