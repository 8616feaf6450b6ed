#include "vtkWinnowGroupStatistics.h"

#include "Pipeline/Outcome.h"
#include "Tables/Summariser.h"

#include <vtkObjectFactory.h>
#include <vtkTable.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

using namespace vtkwinnow;

namespace
{

/// The shortest text that reads back as the same number, in any locale.
std::string ShortestText(double number)
{
  std::array<char, 32> text{};
  return { text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr };
}

/// Fills in the fractions, and returns the names of their columns.
std::vector<std::string> NameQuantiles(
  const std::vector<double>& percentiles, std::vector<double>& fractions)
{
  std::vector<std::string> names{ "min", "max", "median" };
  fractions = { 0, 1, 0.5 };
  std::set<double> seen;
  for (const double percentile : percentiles)
  {
    if (!(percentile >= 0 && percentile <= 100))
    {
      throw winnow::InvalidInput(
        "the percentile " + ShortestText(percentile) + " is outside 0..100");
    }
    if (seen.insert(percentile).second)
    {
      names.push_back("p" + ShortestText(std::abs(percentile)));
      fractions.push_back(percentile / 100);
    }
  }
  return names;
}

/// Optional values are still needed if the user has named an array.
std::optional<ArrayChoice> ChooseValues(Run& run, bool areOptional)
{
  ArrayChoice values = ArrayChoice::Of(run.Filter, 0);
  if (!areOptional || values.Name)
  {
    return areOptional ? ArrayChoice::Optional(run.Filter, 0) : values;
  }
  std::vector<Leaf> leaves;
  run.Ranks.Together([&] { leaves = LeavesOf(run.Input, Tables::Taken); });
  return FirstMissing(run.Ranks, leaves, { values }) ? std::nullopt : std::optional(values);
}

template <typename Row>
winnow::Id CountUnused(const winnow::GroupRows& rows)
{
  const Row* first = rows.Rows.Data<Row>();
  return std::accumulate(first, first + rows.Rows.Tuples, winnow::Id{ 0 },
    [](winnow::Id sum, const Row& row)
    { return sum + static_cast<winnow::Id>(row.Samples - row.Used); });
}

}

vtkStandardNewMacro(vtkWinnowGroupStatistics);

vtkWinnowGroupStatistics::~vtkWinnowGroupStatistics()
{
  delete[] this->WeightArray;
}

vtkTable* vtkWinnowGroupStatistics::GetOutput(int port)
{
  return vtkTable::SafeDownCast(this->GetOutputDataObject(port));
}

void vtkWinnowGroupStatistics::SetPercentiles(const std::vector<double>& percentiles)
{
  if (this->Percentiles != percentiles)
  {
    this->Percentiles = percentiles;
    this->Modified();
  }
}

void vtkWinnowGroupStatistics::AddPercentile(double percentile)
{
  this->Percentiles.push_back(percentile);
  this->Modified();
}

void vtkWinnowGroupStatistics::AddArray(const char* name)
{
  if (name && *name)
  {
    this->Arrays.emplace_back(name);
    this->Modified();
  }
}

void vtkWinnowGroupStatistics::RemoveAllArrays()
{
  this->Arrays.clear();
  this->Modified();
}

void vtkWinnowGroupStatistics::AddLabel(vtkIdType label)
{
  this->Labels.emplace_back(label);
  this->Modified();
}

void vtkWinnowGroupStatistics::AddLabelName(const char* name)
{
  if (name)
  {
    this->LabelNames.emplace_back(name);
    this->Modified();
  }
}

void vtkWinnowGroupStatistics::RemoveAllLabels()
{
  this->RemoveAllLabelNumbers();
  this->RemoveAllLabelNames();
}

void vtkWinnowGroupStatistics::RemoveAllLabelNumbers()
{
  this->Labels.clear();
  this->Modified();
}

void vtkWinnowGroupStatistics::RemoveAllLabelNames()
{
  this->LabelNames.clear();
  this->Modified();
}

vtkSmartPointer<vtkDataObject> vtkWinnowGroupStatistics::NewOutput(vtkDataObject* /*input*/)
{
  return vtkSmartPointer<vtkTable>::New();
}

void vtkWinnowGroupStatistics::Execute(Run& run, vtkDataObject* input, vtkDataObject* output)
{
  const winnow::Ranks& ranks = run.Ranks;
  std::vector<double> fractions;
  StatisticsTable table;
  table.Quantiles = NameQuantiles(this->Percentiles, fractions);
  const SampleRequest request{ ChooseValues(run, this->ComputeGeometry),
    this->GroupByBlock ? std::nullopt : ArrayChoice::Optional(*this, 1),
    ArrayChoice::Optional(ArrayChoice::AsTheValues, this->WeightArray),
    this->WeightByCellSize || this->ComputeGeometry, true };
  table.HasValues = request.Values.has_value();
  table.IsWeighted = request.Weights || this->WeightByCellSize;
  table.IsWeightedBySize = this->WeightByCellSize;
  table.IsOfSample = this->SampleDeviation;

  const SampledLeaves leaves = FindSampledLeaves(ranks, input, request);
  const GroupLabels labels(ranks, input, leaves, this->GroupByBlock,
    { { this->Labels.begin(), this->Labels.end() },
      { this->LabelNames.begin(), this->LabelNames.end() } });
  const OtherArrays further =
    this->Arrays.empty() ? OtherArrays{} : FindOtherArrays(ranks, leaves, this->Arrays);
  SampledInput blocks(run, winnow::Job::GroupStatistics, leaves, request.Measures);
  Summariser summariser(ranks, blocks, request, labels, this->Component, further, fractions);
  table.UnsignedLabels = summariser.HasUnsignedLabels();
  table.LabelNames = labels.Names;
  table.LabelKeys = labels.WantedKeys(table.UnsignedLabels);

  std::size_t column = 0;
  const auto summariseNext = [&]
  {
    ValueSummary summary;
    if (column > 0 || table.HasValues)
    {
      summariser.AddPlain(column, summary);
    }
    if (table.IsWeighted)
    {
      summariser.AddWeighted(column, this->WeightByCellSize, summary);
    }
    ++column;
    return summary;
  };
  table.Main = summariseNext();
  table.Geometry = this->ComputeGeometry ? std::optional(summariser.OfGeometry()) : std::nullopt;
  for (const auto& [name, components] : further)
  {
    std::vector<ValueSummary>& parts = table.Further.emplace_back(name, components).second;
    std::generate(parts.begin(), parts.end(), summariseNext);
  }
  if (!table.LabelKeys)
  {
    table.LabelKeys = table.HasValues ? table.Main.Plain.LabelKeys : table.Geometry->LabelKeys;
  }
  blocks.Note(table.Main.Plain.NonFinite, "value", "not finite or not labelled");
  blocks.Note(CountUnused<winnow::WeightedSums>(table.Main.Weighted), "value", "not weighed");
  if (table.Geometry)
  {
    blocks.Note(CountUnused<winnow::GroupGeometry>(*table.Geometry), "cell", "not measured");
  }
  run.Outcome = table.HasValues ? SortedInto(table.Main.Plain.Counts, "group")
                                : "measured " + Counted(table.LabelKeys.Tuples, "group");

  blocks.Write([&] { WriteStatistics(vtkTable::SafeDownCast(output), table); });
}

void vtkWinnowGroupStatistics::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Component: " << this->Component << "\n"
     << indent << "WeightArray: " << (this->WeightArray ? this->WeightArray : "(none)") << "\n"
     << indent << "WeightByCellSize: " << this->WeightByCellSize << "\n"
     << indent << "ComputeGeometry: " << this->ComputeGeometry << "\n"
     << indent << "GroupByBlock: " << this->GroupByBlock << "\n"
     << indent << "SampleDeviation: " << this->SampleDeviation << "\n"
     << indent << "Arrays: " << this->Arrays.size() << "\n"
     << indent << "Labels: " << this->Labels.size() + this->LabelNames.size() << "\n"
     << indent << "Percentiles:";
  for (const double percentile : this->Percentiles)
  {
    os << " " << percentile;
  }
  os << "\n";
}
