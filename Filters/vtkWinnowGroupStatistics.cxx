#include "vtkWinnowGroupStatistics.h"

#include "Pipeline/Outcome.h"
#include "Pipeline/Summariser.h"
#include "Read/GroupLabels.h"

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
  winnow::StatisticsOptions options;
  options.WantSortedKeys = ranks.Count() > 1;
  StatisticsTable table;
  table.Quantiles = NameQuantiles(this->Percentiles, options.Fractions);
  const SampleRequest request{ ChooseValues(run, this->ComputeGeometry),
    this->GroupByBlock ? std::nullopt : ArrayChoice::Optional(*this, 1),
    ArrayChoice::Optional(ArrayChoice::AsTheValues, this->WeightArray),
    this->WeightByCellSize || this->ComputeGeometry };
  table.HasValues = request.Values.has_value();
  table.IsWeighted = request.Weights || this->WeightByCellSize;
  table.IsOfSample = this->SampleDeviation;

  const std::vector<SampledLeaf> leaves = FindSampledLeaves(ranks, input, request);
  const GroupLabels labels(ranks, input, leaves, this->GroupByBlock,
    { { this->Labels.begin(), this->Labels.end() },
      { this->LabelNames.begin(), this->LabelNames.end() } });
  const OtherArrays further =
    this->Arrays.empty() ? OtherArrays{} : FindOtherArrays(ranks, leaves, this->Arrays);
  SampledInput blocks(run, winnow::Job::GroupStatistics, leaves, request.Measures);
  const std::vector<winnow::SampleSet> pieces = blocks.Read(this->Component, this->WeightByCellSize,
    [&](Block& block, const SampledLeaf& leaf, winnow::SampleSet& samples)
    {
      samples.Labels = labels.Read(block, leaf);
      samples.Summed = ReadOtherArrays(block, leaf, further, true);
    });
  request.Weights ? blocks.RequireSoundWeights(pieces) : void();
  table.UnsignedLabels = options.UnsignedLabels =
    ranks.Total(std::count_if(pieces.begin(), pieces.end(),
      [](const auto& piece) { return piece.Labels.Type == winnow::ValueType::UInt64; })) > 0;
  table.LabelNames = labels.Names;
  table.LabelKeys = labels.WantedKeys(table.UnsignedLabels);

  const Summariser summariser{ ranks, blocks, pieces, options, table.IsWeighted };
  table.Main = summariser.OfValues({}, table.HasValues);
  table.Geometry = this->ComputeGeometry ? std::optional(summariser.OfGeometry()) : std::nullopt;
  std::size_t column = 0;
  for (const auto& [name, components] : further)
  {
    std::vector<ValueSummary>& parts = table.Further.emplace_back(name, components).second;
    std::generate(parts.begin(), parts.end(), [&] { return summariser.OfValues(column++, true); });
  }
  if (!table.LabelKeys)
  {
    table.LabelKeys = table.Geometry ? table.Geometry->LabelKeys : table.Main.Plain.LabelKeys;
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
