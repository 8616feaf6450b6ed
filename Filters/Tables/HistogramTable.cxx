#include "HistogramTable.h"

#include "Columns.h"

#include <numeric>

using winnow::Id;

namespace vtkwinnow
{
namespace
{

/// `values` has a T for each bin, and becomes a column.
template <typename T>
void AddBins(vtkTable* table, const winnow::Array& values, const winnow::BinTotals& totals,
  const winnow::Binning& bins, const HistogramColumns& columns)
{
  const Id rows = bins.Count;
  Columns output(table, rows);
  output.Add(columns.Centers, [&](Id bin) { return bins.Center(bin); });
  output.AddArray(columns.Values, Adopt(values));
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
    const winnow::Array sums = winnow::Array::Allocate(values.Type, rows);
    std::partial_sum(values.Data<T>(), values.Data<T>() + rows, sums.Data<T>());
    output.AddArray(columns.Accumulation, Adopt(sums));
  }
}

}

Id HistogramColumns::SumCount() const
{
  return std::accumulate(this->Averaged.begin(), this->Averaged.end(), Id{ this->Weighted },
    [this](Id count, const auto& array)
    { return count + Id{ array.second } * (this->WeighsAverages ? 3 : 1); });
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
    AddBins<Id>(table, totals.Counts.Slice({ 0, bins.Count }), totals, bins, columns);
    return;
  }
  long double whole = columns.Normalize ? 0 : 1;
  for (Id bin = 0; columns.Normalize && bin < bins.Count; ++bin)
  {
    whole += totals.HeightOf(bin, columns.Weighted);
  }
  const winnow::Array values = winnow::Array::Allocate(winnow::ValueType::Float64, bins.Count);
  winnow::ForEachIndex(bins.Count,
    [&](Id bin)
    {
      values.Data<double>()[bin] =
        whole != 0 ? static_cast<double>(totals.HeightOf(bin, columns.Weighted) / whole) : 0;
    });
  AddBins<double>(table, values, totals, bins, columns);
}

}
