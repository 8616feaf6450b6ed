#include "HistogramTable.h"

#include "Columns.h"

#include <numeric>

using winnow::Id;

namespace vtkwinnow
{
namespace
{

template <typename T>
void AddBins(vtkTable* table, std::vector<T> values, const winnow::BinTotals& totals,
  const winnow::Binning& bins, const HistogramColumns& columns)
{
  const Id rows = bins.Count;
  Columns output(table, rows);
  output.Add(columns.Centers, [&](Id bin) { return bins.Center(bin); });
  output.Add(columns.Values, [&](Id bin) { return values[bin]; });
  if (!bins.IsLinear || columns.HasEdges)
  {
    output.Add("bin_lower_edges", [&](Id bin) { return bins.LowerEdge(bin); });
    output.Add("bin_upper_edges", [&](Id bin) { return bins.LowerEdge(bin + 1); });
  }
  const Id each = columns.WeighsAverages ? 3 : 1;
  Id column = 0;
  for (const auto& [name, components] : columns.Averaged)
  {
    const auto sumAt = [&, count = components](Id index, Id kind = 0)
    { return totals.SumOf((column + index % count) * each + kind, index / count); };
    const auto total = [&](Id index) { return sumAt(index).Value(); };
    const auto average = [&](Id index)
    {
      if (sumAt(index).Count == 0)
      {
        return 0.0;
      }
      return columns.WeighsAverages ? sumAt(index, 1).Over(sumAt(index, 2)) : sumAt(index).Mean();
    };
    output.Add(name + "_total", total, components);
    output.Add(name + "_average", average, components);
    column += components;
  }
  if (columns.Accumulation)
  {
    std::partial_sum(values.begin(), values.end(), values.begin());
    output.Add(columns.Accumulation, [&](Id bin) { return values[bin]; });
  }
}

}

Id HistogramColumns::SumCount() const
{
  return std::accumulate(this->Averaged.begin(), this->Averaged.end(), Id{ this->Weighted },
    [this](Id count, const auto& array)
    { return count + Id{ array.second } * (this->WeighsAverages ? 3 : 1); });
}

std::vector<long double> HeightsOf(const winnow::BinTotals& totals, Id bins, bool weighted)
{
  std::vector<long double> heights(totals.Counts.Data<Id>(), totals.Counts.Data<Id>() + bins);
  for (Id bin = 0; weighted && bin < bins; ++bin)
  {
    const winnow::Total& sum = totals.SumOf(totals.Sums.Tuples / totals.Counts.Tuples - 1, bin);
    heights[bin] = std::ldexp(
      static_cast<long double>(sum.Sum.Sum) + sum.Sum.Error, 600 * static_cast<int>(sum.Shrinks));
  }
  return heights;
}

void WriteHistogram(vtkTable* table, const winnow::BinTotals& totals, const winnow::Binning& bins,
  const HistogramColumns& columns)
{
  const Id* counts = totals.Counts.Data<Id>();
  const Id* leftOut = counts + bins.Count;
  AddCount(table, "NonFiniteCount", leftOut[winnow::AsNonFinite]);
  AddCount(table, "OutOfRangeCount", leftOut[winnow::AsOutOfRange]);
  AddCount(table, "NonPositiveCount", leftOut[winnow::AsNonPositive]);
  if (!columns.Weighted && !columns.Normalize)
  {
    AddBins(table, std::vector<Id>(counts, leftOut), totals, bins, columns);
    return;
  }
  const std::vector<long double> heights = HeightsOf(totals, bins.Count, columns.Weighted);
  const long double whole =
    columns.Normalize ? std::accumulate(heights.begin(), heights.end(), 0.0L) : 1;
  std::vector<double> values(bins.Count);
  std::transform(heights.begin(), heights.end(), values.begin(),
    [whole](long double height) { return whole != 0 ? static_cast<double>(height / whole) : 0; });
  AddBins(table, std::move(values), totals, bins, columns);
}

}
