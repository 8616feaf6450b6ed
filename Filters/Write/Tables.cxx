#include "Tables.h"

#include "../Bridge/Arrays.h"

#include <winnow/HostParallel.h>

#include <vtkFieldData.h>
#include <vtkTable.h>

#include <numeric>

using winnow::Array;
using winnow::Id;

namespace vtkwinnow
{
namespace
{

/// The column holds valueAt(index of the value), and has its type.
template <typename ValueAt>
void AddColumn(
  vtkTable* table, const std::string& name, Id rows, const ValueAt& valueAt, int components = 1)
{
  if (table->GetColumnByName(name.c_str()))
  {
    throw winnow::InvalidInput("two columns would have the name '" + name + "'");
  }
  using T = decltype(valueAt(0));
  const Array column = Array::Allocate(winnow::ValueTypeOf<T>(), rows, components);
  winnow::ForEachIndex(
    rows * components, [&](Id index) { column.Data<T>()[index] = valueAt(index); });
  table->AddColumn(Adopt(column, name.c_str()));
}

void AddCount(vtkTable* table, const char* name, Id count)
{
  const Array value = Array::Allocate(winnow::ValueType::Int64, 1);
  *value.Data<Id>() = count;
  table->GetFieldData()->AddArray(Adopt(value, name));
}

template <typename T>
void AddBins(vtkTable* table, std::vector<T> values, const winnow::BinTotals& totals,
  const winnow::Binning& bins, const HistogramColumns& columns)
{
  const Id rows = bins.Count;
  AddColumn(table, columns.Centers, rows, [&](Id bin) { return bins.Center(bin); });
  AddColumn(table, columns.Values, rows, [&](Id bin) { return values[bin]; });
  if (!bins.Edges.empty())
  {
    AddColumn(table, "bin_lower_edges", rows, [&](Id bin) { return bins.Edges[bin]; });
    AddColumn(table, "bin_upper_edges", rows, [&](Id bin) { return bins.Edges[bin + 1]; });
  }
  Id column = 0;
  for (const auto& [name, components] : columns.Averaged)
  {
    const auto slot = [&, count = components](Id index)
    { return (column + index % count) * rows + index / count; };
    const auto total = [&](Id index) { return totals.Sums.Get<double>(slot(index)); };
    const auto average = [&](Id index)
    {
      const Id terms = totals.Terms.IdAt(slot(index));
      return terms > 0 ? total(index) / static_cast<double>(terms) : 0;
    };
    AddColumn(table, name + "_total", rows, total, components);
    AddColumn(table, name + "_average", rows, average, components);
    column += components;
  }
  if (columns.Accumulation)
  {
    std::partial_sum(values.begin(), values.end(), values.begin());
    AddColumn(table, columns.Accumulation, rows, [&](Id bin) { return values[bin]; });
  }
}

}

Id HistogramColumns::SumCount() const
{
  return std::accumulate(this->Averaged.begin(), this->Averaged.end(), Id{ this->Weighted },
    [](Id count, const auto& array) { return count + array.second; });
}

void WriteHistogram(vtkTable* table, const winnow::BinTotals& totals, const winnow::Binning& bins,
  bool hasBins, const HistogramColumns& columns)
{
  const Id* counts = totals.Counts.Data<Id>();
  const Id* leftOut = counts + bins.Count;
  AddCount(table, "NonFiniteCount", leftOut[winnow::AsNonFinite]);
  AddCount(table, "OutOfRangeCount", leftOut[winnow::AsOutOfRange]);
  AddCount(table, "NonPositiveCount", leftOut[winnow::AsNonPositive]);
  if (hasBins && !columns.Weighted && !columns.Normalize)
  {
    AddBins(table, std::vector<Id>(counts, leftOut), totals, bins, columns);
  }
  else if (hasBins)
  {
    const double* end = totals.Sums.Data<double>() + totals.Sums.Tuples;
    std::vector<double> values = columns.Weighted ? std::vector<double>(end - bins.Count, end)
                                                  : std::vector<double>(counts, leftOut);
    const double total = std::accumulate(values.begin(), values.end(), 0.0);
    for (double& value : values)
    {
      value = columns.Normalize ? (total != 0 ? value / total : 0) : value;
    }
    AddBins(table, std::move(values), totals, bins, columns);
  }
}

void WriteStatistics(vtkTable* table, const winnow::GroupTable& groups, bool unsignedLabels,
  const std::vector<std::string>& quantiles)
{
  const Id rows = groups.Rows();
  const auto key = [&](Id row) { return groups.LabelKeys.Get<winnow::Word>(row); };
  unsignedLabels ? AddColumn(table, "label", rows, key)
                 : AddColumn(table, "label", rows,
                     [&](Id row) { return static_cast<Id>(key(row) ^ winnow::SignBit); });
  AddColumn(table, "count", rows, [&](Id row) { return groups.Counts.IdAt(row); });
  AddColumn(table, "sum", rows, [&](Id row) { return groups.Sums.Get<double>(row); });
  AddColumn(table, "mean", rows, [&](Id row) { return groups.Mean(row); });
  AddColumn(table, "stddev", rows, [&](Id row) { return groups.StandardDeviation(row); });
  const auto count = static_cast<Id>(quantiles.size());
  for (Id column = 0; column < count; ++column)
  {
    AddColumn(table, quantiles[column], rows,
      [&](Id row) { return groups.Quantiles.Get<double>(row * count + column); });
  }
  AddCount(table, "NonFiniteCount", groups.NonFinite);
}

}
