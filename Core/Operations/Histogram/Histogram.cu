#include "Backends.h"
#include "Keys.h"
#include "Runtime/SortPairs.h"

#include <winnow/CompensatedSum.h>
#include <winnow/HostParallel.h>
#include <winnow/primitives/Copy.h>
#include <winnow/primitives/CountByKey.h>
#include <winnow/primitives/Reduce.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

struct PartialSum
{
  WINNOW_HD void Include(double value, double weight)
  {
    if (const double term = value * weight; std::fabs(term) < BinTotals::Huge)
    {
      this->Total.Add(term);
    }
    else
    {
      this->HugeTotal += (value / BinTotals::HugeFactor) * (weight / BinTotals::HugeFactor);
    }
    ++this->Terms;
  }

  CompensatedSum Total;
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
  WINNOW_HD int Components() const { return this->Values.Exists() ? this->Values.Components : 1; }
  WINNOW_HD double WeightOf(Id tuple) const
  {
    return this->Weights.Exists ? this->Weights.Get(tuple) : 1;
  }
  WINNOW_HD void Add(int component, Id bin, PartialSum sum) const
  {
    const Id slot = this->First + component * this->Step + bin;
    const CompensatedSum total =
      CompensatedSum{ this->Totals.Get(slot), this->Errors.Get(slot) } + sum.Total;
    this->Totals.Set(slot, total.Sum);
    this->Errors.Set(slot, total.Error);
    this->HugeTotals.Set(slot, this->HugeTotals.Get(slot) + sum.HugeTotal);
    this->Terms.Set(slot, this->Terms.Get(slot) + sum.Terms);
  }

  ArrayPortal Values;
  WeightPortal Weights;
  WritePortal<double> Totals;
  WritePortal<double> Errors;
  WritePortal<double> HugeTotals;
  WritePortal<Id> Terms;
  /// Where the bins of its first component are in those, and from there to the next one's.
  Id First;
  Id Step;
};

/// So many sums fit in a core's cache.
constexpr Id MostPrivateSums = Id{ 1 } << 14;

#ifndef __CUDACC__
template <typename T>
void SumPart(const Summand summand, Id firstTuple, ReadPortal<std::uint32_t> keys, PartialSum* sums)
{
  const int components = summand.Components();
  for (Id index = 0; index < keys.size(); ++index)
  {
    const double weight = summand.WeightOf(firstTuple + index);
    PartialSum* bin = sums + Id{ keys.Get(index) } * components;
    for (int component = 0; component < components; ++component)
    {
      bin[component].Include(summand.Values.Exists()
          ? static_cast<double>(summand.Values.Get<T>(firstTuple + index, component))
          : 1,
        weight);
    }
  }
}

/// On the CPU, few bins fit in the cache: sorting and reducing by key takes several times as long.
/// The parts have a fixed size and are added in order, so rounding does not depend on the threads.
void SumInPrivateBins(
  Context& context, ReadPortal<std::uint32_t> keys, Id firstTuple, Id bins, const Summand& summand)
{
  constexpr Id partSize = Id{ 1 } << 16;
  const int components = summand.Components();
  const Id width = (bins + LeftOutCount) * components;
  Buffer<PartialSum> sumBuffer(context, DivideUp(keys.size(), partSize) * width);
  const auto sums = sumBuffer.Writer();
  ForEachSpan(keys.size(), partSize,
    [&](Span part)
    {
      PartialSum* own = sums.begin() + part.Begin / partSize * width;
      std::fill_n(own, width, PartialSum{});
      Dispatch(summand.Values.Type, [&](auto zero)
        { SumPart<decltype(zero)>(summand, firstTuple + part.Begin, keys.Slice(part), own); });
    });
  ForEachSpan(bins * components, 256,
    [&](Span slots)
    {
      for (Id slot = slots.Begin; slot < slots.End; ++slot)
      {
        PartialSum total{};
        for (Id inPart = slot; inPart < sums.size(); inPart += width)
        {
          total = AddPartialSums{}(total, sums.Get(inPart));
        }
        summand.Add(static_cast<int>(slot % components), slot / components, total);
      }
    });
}
#endif

/// Sorts the tuples by bin once, then reduces each component by key.
void SumSorted(Context& context, WritePortal<std::uint32_t> keys, Id firstTuple, Id binCount,
  const std::vector<Summand>& summands)
{
  const Id keyCount = binCount + LeftOutCount;
  Buffer<std::uint32_t> orderBuffer(context, keys.size());
  const auto order = orderBuffer.Writer();
  Copy(context, Counting<std::uint32_t>(keys.size()), order);
  SortPairs(context, keys, order, 0, BitWidth(keyCount - 1));

  const Buffer<std::uint32_t> binBuffer(context, std::min(keyCount, keys.size()));
  const Buffer<PartialSum> sumBuffer(context, binBuffer.size());
  const auto bins = binBuffer.Reader();
  const auto sums = sumBuffer.Reader();
  for (const Summand& summand : summands)
  {
    for (int component = 0; component < summand.Components(); ++component)
    {
      const auto term = [=] WINNOW_HD(std::uint32_t index) -> PartialSum
      {
        const Id tuple = firstTuple + index;
        const ArrayPortal& values = summand.Values;
        PartialSum sum{};
        sum.Include(
          values.Exists() ? values.AsDouble(tuple, component) : 1, summand.WeightOf(tuple));
        return sum;
      };
      const Id runs = ReduceByKey(
        context, keys, Transformed(order, term), binBuffer, sumBuffer, AddPartialSums{});
      Schedule(context, runs,
        [=] WINNOW_HD(Id run)
        {
          if (const Id bin = bins.Get(run); bin < binCount)
          {
            summand.Add(component, bin, sums.Get(run));
          }
        });
    }
  }
}

void CountAndSum(Context& context, const KeyOfSample& keyOf, Span tuples, WritePortal<Id> counts,
  const std::vector<Summand>& summands)
{
  Buffer<std::uint32_t> keyBuffer(context, tuples.Size());
  const auto keys = keyBuffer.Writer();
#ifdef __CUDACC__
  Schedule(context, tuples.Size(),
    [=] WINNOW_HD(Id index) { keys.Set(index, keyOf(tuples.Begin + index)); });
#else
  ForEachSpan(tuples.Size(), BatchSize,
    [&](Span batch)
    {
      keyOf({ tuples.Begin + batch.Begin, tuples.Begin + batch.End },
        reinterpret_cast<int*>(keys.begin() + batch.Begin));
    });
#endif
  CountByKey(
    context, tuples.Size(), [=] WINNOW_HD(Id index) { return static_cast<int>(keys.Get(index)); },
    counts);
#ifndef __CUDACC__
  if (counts.size() <= std::min(tuples.Size(), MostPrivateSums))
  {
    for (const Summand& summand : summands)
    {
      SumInPrivateBins(context, keyBuffer.Reader(), tuples.Begin, keyOf.Linear.Count, summand);
    }
    return;
  }
#endif
  SumSorted(context, keys, tuples.Begin, keyOf.Linear.Count, summands);
}

/// In the order of the columns.
std::vector<Summand> ListSummands(
  Context& context, const SampleSet& samples, Id bins, const BinTotals& totals)
{
  std::vector<Summand> summands;
  const Id step = samples.WeighsSummed ? 3 * bins : bins;
  const auto add = [&](const Array& values, bool weighs, Id first)
  {
    summands.push_back({ { context, values }, { context, weighs ? samples : SampleSet{} },
      WriterOf<double>(context, totals.Sums), WriterOf<double>(context, totals.Errors),
      WriterOf<double>(context, totals.HugeSums), WriterOf<Id>(context, totals.Terms), first,
      step });
  };
  Id first = 0;
  for (const Array& array : samples.Summed)
  {
    const bool isWhole = (bins + LeftOutCount) * array.Components <= MostPrivateSums;
    for (int component = 0; component < array.Components; ++component)
    {
      const Array values = isWhole ? array : array.Component(component);
      const Id own = first + component * step;
      if (!isWhole || component == 0)
      {
        add(values, false, own);
        if (samples.WeighsSummed)
        {
          add(values, true, own + bins);
        }
      }
      if (samples.WeighsSummed)
      {
        add({}, true, own + 2 * bins);
      }
    }
    first += std::max(array.Components, 1) * step;
  }
  if (samples.IsWeighted())
  {
    add({}, true, first);
  }
  return summands;
}

}

BinTotals Compiled::EmptyBins(Context& context, const Binning& binning, Id columns)
{
  const Buffer<Id> counts(context, binning.Count + LeftOutCount);
  const Buffer<double> sums(context, binning.Count * columns);
  const Buffer<double> errors(context, sums.size());
  const Buffer<double> hugeSums(context, sums.size());
  const Buffer<Id> terms(context, sums.size());
  Fill(context, counts, 0);
  Fill(context, sums, 0);
  Fill(context, errors, 0);
  Fill(context, hugeSums, 0);
  Fill(context, terms, 0);
  return { ArrayOf(context, counts), ArrayOf(context, sums), ArrayOf(context, hugeSums),
    ArrayOf(context, terms), ArrayOf(context, Buffer<double>(context, binning.Edges)),
    ArrayOf(context, errors) };
}

void Compiled::AddToBins(
  Context& context, const SampleSet& samples, const Binning& binning, BinTotals& totals)
{
  samples.CheckedTupleBytes();
  detail::RequireSize(totals.Counts.Tuples, binning.Count + LeftOutCount, "the table of counts");
  detail::RequireRoom(
    totals.Sums.Tuples, SumColumnsOf(samples) * binning.Count, "the table of sums");

  const KeyOfSample keyOf(context, samples, binning, totals.Edges);
  const Id count = samples.Count();
  const auto counts = WriterOf<Id>(context, totals.Counts);
  const std::vector<Summand> summands = ListSummands(context, samples, binning.Count, totals);
  if (summands.empty())
  {
    CountByKey(context, count, keyOf, counts);
    return;
  }
  // A slice keeps the order in 32 bits, and the gathers close together.
  constexpr Id sliceSize = Id{ 1 } << 23;
  for (Id first = 0; first < count; first += sliceSize)
  {
    context.Progress(0.4);
    CountAndSum(context, keyOf, { first, std::min(count, first + sliceSize) }, counts, summands);
  }
}

WINNOW_NAMESPACE_END
