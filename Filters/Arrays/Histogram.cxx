// Takes the values, optional weights and optional edges; and the flag for a density, the bin count
// and any range, or a count of 0 and any edges. Gives the heights and the edges.
#include "Call.h"

#include <winnow/HostParallel.h>
#include <winnow/operations/Histogram.h>

#include <numeric>
#include <utility>

using winnow::Array, winnow::Binning, winnow::Id, winnow::InvalidInput, winnow::SampleSet,
  winnow::Tensor, winnow::ValueType;

namespace vtkwinnow
{
namespace
{

Binning BinsFor(winnow::Context& context, const ArrayCall& call, const Array& values, Array& edges)
{
  const std::vector<double>& numbers = call.Numbers;
  if (edges)
  {
    const Array listed = winnow::Convert<double>(Download(context, edges));
    return Binning::FromEdges({ listed.Data<double>(), listed.Data<double>() + listed.Tuples });
  }
  const bool hasRange = numbers.size() > 2;
  winnow::Interval range = hasRange ? winnow::Interval{ numbers[2], numbers.at(3) }
                                    : FindRange(context, SampleSet::Of(values), false);
  if (hasRange && range.IsEmpty())
  {
    throw InvalidInput("range must not end below its start");
  }
  const auto count = static_cast<Id>(std::clamp(numbers[1], -0x1p62, 0x1p62));
  Binning bins = Binning::Linear(range.IsEmpty() ? winnow::Interval{ 0, 1 } : range, count, false);
  bins.DropOutside = true;
  const bool inFloats = values.Type == ValueType::Float32 &&
    bins.RoundToFloats(hasRange ? winnow::EdgeRounding::Once : winnow::EdgeRounding::EachStep);
  edges = Array::Allocate(ValueType::Float64, count + 1);
  winnow::ForEachIndex(count + 1, [&](Id bin) { edges.Data<double>()[bin] = bins.LowerEdge(bin); });
  edges = inFloats ? winnow::Convert<float>(edges) : edges;
  return bins;
}

/// On the host. As in NumPy, a weight that is not finite spoils its bin.
Array SumWeights(winnow::Context& context, SampleSet samples, const Binning& bins,
  const winnow::BinTotals& weighed)
{
  winnow::BinTotals totals = Download(context, weighed);
  if (totals.Counts.IdAt(bins.Count + winnow::AsNonFinite) > 0)
  {
    samples.Summed = { std::exchange(samples.Weights, {}) };
    totals = Download(context, winnow::Histogram(context, samples, bins));
  }
  const Array sums = Array::Allocate(ValueType::Float64, bins.Count);
  winnow::ForEachIndex(bins.Count,
    [&](Id bin)
    {
      const winnow::Total& total = totals.SumOf(0, bin);
      sums.Data<double>()[bin] = total.Count < totals.Counts.IdAt(bin) ? NAN : total.Value();
    });
  return sums;
}

Array DensityOf(const Array& heights, const Binning& bins)
{
  const Array density = Cast(heights, ValueType::Float64);
  double* values = density.Data<double>();
  const auto total = static_cast<double>(std::accumulate(values, values + bins.Count, 0.0L));
  winnow::ForEachIndex(bins.Count, [&](Id bin)
    { values[bin] = values[bin] / (bins.LowerEdge(bin + 1) - bins.LowerEdge(bin)) / total; });
  return density;
}

}

void HistogramOfArray(ArrayCall& call)
{
  const Tensor& given = call.Arrays.at(0).value();
  const std::optional<Tensor>& listed = call.Arrays.at(2);
  if (listed && listed->Shape.size() != 1)
  {
    throw InvalidInput("bins must be flat, not of the shape " + DescribeShape(*listed));
  }
  const std::vector<double>& numbers = call.Numbers;
  const bool hasEdges = numbers.at(1) == 0;
  const Array values = call.ReadBeside(0, given, "a");
  const Array weights = call.ReadBeside(1, given, "weights");
  const Array givenEdges = listed
    ? call.Read(*listed)
    : (hasEdges ? Array::Of(numbers.data() + 2, static_cast<Id>(numbers.size()) - 2) : Array{});

  call.Do({ weights ? winnow::Job::HistogramWithSums : winnow::Job::Histogram, values.Tuples },
    [&](winnow::Context& context)
    {
      SampleSet samples = SampleSet::Of(ForOneRun(values));
      samples.Weights = weights;
      Array edges = givenEdges;
      const Binning bins = BinsFor(context, call, samples.Values, edges);
      const winnow::BinTotals totals = winnow::Histogram(context, samples, bins);
      Array heights = weights ? SumWeights(context, samples, bins, totals)
                              : totals.Counts.Slice({ 0, bins.Count });
      if (!hasEdges && numbers.size() == 2 && IsFloatingPoint(values.Type))
      {
        const auto countIn = [&](const winnow::BinTotals& of)
        {
          const Id place = bins.Count + winnow::AsNonFinite;
          return Download(context, of.Counts.Slice({ place, place + 1 })).IdAt(0);
        };
        // The weights may have been the cause.
        if (countIn(totals) > 0 &&
          (!weights || countIn(winnow::Histogram(context, SampleSet::Of(values), bins)) > 0))
        {
          throw InvalidInput("the range of the values is not finite; give a range");
        }
      }
      if (numbers[0] != 0)
      {
        heights = DensityOf(Download(context, heights), bins);
      }
      else if (weights)
      {
        heights = Cast(heights, IsFloatingPoint(weights.Type) ? weights.Type : ValueType::Int64);
      }
      call.Give(context, heights);
      call.Give(context, hasEdges ? Cast(Download(context, edges), edges.Type) : edges);
    });
}

}
