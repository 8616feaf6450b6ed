#include "Tables.h"

#include "../Bridge/Arrays.h"

#include <winnow/HostParallel.h>

#include <vtkDataSetAttributes.h>
#include <vtkTable.h>

#include <numeric>
#include <set>

using winnow::Array;
using winnow::Id;

namespace vtkwinnow
{
namespace
{

class Columns
{
public:
  Columns(vtkTable* table, Id rows)
    : Table(table)
    , Rows(rows)
  {
  }

  /// The column holds valueAt(index of the value), and has its type.
  template <typename ValueAt>
  void Add(const std::string& name, const ValueAt& valueAt, int components = 1)
  {
    if (!this->Names.insert(name).second)
    {
      throw winnow::InvalidInput("two columns would have the name '" + name + "'");
    }
    using T = decltype(valueAt(0));
    const Array column = Array::Allocate(winnow::ValueTypeOf<T>(), this->Rows, components);
    winnow::ForEachIndex(
      this->Rows * components, [&](Id index) { column.Data<T>()[index] = valueAt(index); });
    AppendArray(this->Table->GetRowData(), Adopt(column, name.c_str()));
  }

private:
  vtkTable* Table;
  Id Rows;
  std::set<std::string> Names;
};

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
  Columns output(table, rows);
  output.Add(columns.Centers, [&](Id bin) { return bins.Center(bin); });
  output.Add(columns.Values, [&](Id bin) { return values[bin]; });
  if (!bins.Edges.empty())
  {
    output.Add("bin_lower_edges", [&](Id bin) { return bins.Edges[bin]; });
    output.Add("bin_upper_edges", [&](Id bin) { return bins.Edges[bin + 1]; });
  }
  Id column = 0;
  for (const auto& [name, components] : columns.Averaged)
  {
    const auto slot = [&, count = components](Id index)
    { return (column + index % count) * rows + index / count; };
    const auto total = [&](Id index) { return totals.Total(slot(index)); };
    const auto average = [&](Id index) { return totals.Mean(slot(index)); };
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
    [](Id count, const auto& array) { return count + array.second; });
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
  std::vector<double> values(counts, leftOut);
  for (Id bin = 0; columns.Weighted && bin < bins.Count; ++bin)
  {
    values[bin] = totals.Total(totals.Sums.Tuples - bins.Count + bin);
  }
  const double total = std::accumulate(values.begin(), values.end(), 0.0);
  for (double& value : values)
  {
    value = columns.Normalize ? (total != 0 ? value / total : 0) : value;
  }
  AddBins(table, std::move(values), totals, bins, columns);
}

void WriteStatistics(vtkTable* table, const winnow::GroupTable& groups, bool unsignedLabels,
  const std::vector<std::string>& quantiles)
{
  Columns output(table, groups.Rows());
  const auto key = [&](Id row) { return groups.LabelKeys.Get<winnow::Word>(row); };
  unsignedLabels
    ? output.Add("label", key)
    : output.Add("label", [&](Id row) { return static_cast<Id>(key(row) ^ winnow::SignBit); });
  output.Add("count", [&](Id row) { return groups.Counts.IdAt(row); });
  output.Add("sum", [&](Id row) { return groups.Sum(row); });
  output.Add("mean", [&](Id row) { return groups.Mean(row); });
  output.Add("stddev", [&](Id row) { return groups.StandardDeviation(row); });
  const auto count = static_cast<Id>(quantiles.size());
  for (Id column = 0; column < count; ++column)
  {
    output.Add(quantiles[column],
      [&](Id row) { return groups.Quantiles.Get<double>(row * count + column); });
  }
  AddCount(table, "NonFiniteCount", groups.NonFinite);
}

}
