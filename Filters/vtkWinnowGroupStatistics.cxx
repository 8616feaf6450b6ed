#include "vtkWinnowGroupStatistics.h"

#include "Pipeline/Outcome.h"
#include "Tables/Summariser.h"

#include <vtkObjectFactory.h>
#include <vtkTable.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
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

void NameQuantiles(const std::vector<double>& percentiles, StatisticsTable& table)
{
  table.Quantiles = { "median" };
  table.Fractions = { 0.5 };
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
      table.Quantiles.push_back("p" + ShortestText(std::abs(percentile)));
      table.Fractions.push_back(percentile / 100);
    }
  }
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

/// Whether some block has the values, and all that do have them under this name. With `onCells`,
/// they must also have a cell array of that name.
bool AreValuesNamed(Run& run, const ArrayChoice& values, const std::string& name, bool onCells)
{
  std::vector<winnow::Id> namedAndOthers(2);
  run.Ranks.Together(
    [&]
    {
      for (const Leaf& leaf : LeavesOf(run.Input, Tables::Taken))
      {
        if (const FoundArray found = values.Find(leaf.Data))
        {
          const bool isNamed = found.Array->GetName() && found.Array->GetName() == name &&
            (!onCells || ArrayChoice::Named(OnCells, name).FindAny(leaf.Data));
          ++namedAndOthers[isNamed ? 0 : 1];
        }
      }
    });
  run.Ranks.Sum(namedAndOthers);
  return namedAndOthers[0] > 0 && namedAndOthers[1] == 0;
}

/// The active scalars of a label scan, or of Connectivity's output, are the labels, whose mean
/// tells nothing. Such a table is of the regions themselves.
void MeasureRegionsInstead(Run& run, SampleRequest& request, StatisticsTable& table)
{
  const ArrayChoice regions = ArrayChoice::Named(OnCells, "RegionId");
  const ArrayChoice labels = request.Labels.value_or(regions);
  const bool isMeasured = request.Labels && (table.HasGeometry || table.HasShapes);
  const bool areRegions = labels.Name == regions.Name && labels.Association != OnPoints;
  if (request.Values && labels.Name && (isMeasured || areRegions) &&
    AreValuesNamed(run, *request.Values, *labels.Name, !isMeasured))
  {
    request.Values.reset();
    request.Labels = labels;
    request.Measures = table.HasGeometry = table.IsOfRegions = true;
  }
}

template <typename Row>
winnow::Id CountUnused(const winnow::Array& rows)
{
  return std::accumulate(rows.Data<Row>(), rows.Data<Row>() + rows.Tuples, winnow::Id{ 0 },
    [](winnow::Id sum, const Row& row) { return sum + row.Samples - row.Used; });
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

void vtkWinnowGroupStatistics::AddStatistic(const char* name)
{
  if (name && *name)
  {
    this->Statistics.emplace_back(name);
    this->Modified();
  }
}

void vtkWinnowGroupStatistics::RemoveAllStatistics()
{
  this->Statistics.clear();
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
  StatisticsTable table;
  NameQuantiles(this->Percentiles, table);
  table.HasGeometry = this->ComputeGeometry;
  table.HasShapes = this->ComputeShape;
  const bool measures = table.HasGeometry || table.HasShapes;
  SampleRequest request{ ChooseValues(run, measures),
    this->GroupByBlock ? std::nullopt : ArrayChoice::Optional(*this, 1),
    ArrayChoice::Optional(ArrayChoice::AsTheValues, this->WeightArray),
    this->WeightByCellSize || measures, true, run.HasAllPieces(ranks) };
  if (!this->GroupByBlock && this->Percentiles.empty() && !NeedValues(this->Statistics))
  {
    MeasureRegionsInstead(run, request, table);
  }
  table.HasValues = request.Values.has_value();
  table.IsWeighted = request.Weights || this->WeightByCellSize;
  table.IsWeightedBySize = this->WeightByCellSize;
  table.IsOfSample = this->SampleDeviation;

  const SampledLeaves leaves = FindSampledLeaves(ranks, input, request);
  const GroupLabels labels(ranks, input, leaves, this->GroupByBlock,
    { { this->Labels.begin(), this->Labels.end() },
      { this->LabelNames.begin(), this->LabelNames.end() } });
  table.Further =
    this->Arrays.empty() ? OtherArrays{} : FindOtherArrays(ranks, leaves, this->Arrays);
  table.Choose(this->Statistics);
  // Not an error, since a saved state may have both.
  if (!this->Percentiles.empty() && !table.HasValues && table.Further.empty())
  {
    vtkWarningMacro("Percentiles has no effect without an array of values");
  }
  SampledInput blocks(run, winnow::Job::GroupStatistics, leaves, request.Measures);
  Summariser summariser(ranks, blocks, request, labels, this->Component, table);
  table.LabelNames = labels.Names;
  const winnow::Array fixedRows = labels.WantedKeys(table.UnsignedLabels);
  summariser.Summarise();

  blocks.Note(table.NonFinite, "value", "not finite or not labelled");
  blocks.Note(CountUnused<winnow::Moments>(table.Summaries[0].Weighted), "value", "not weighed");
  blocks.Note(CountUnused<winnow::GroupGeometry>(table.Geometry), "cell", "not measured");
  const winnow::Id found = table.Rows.Tuples;
  table.Rows = fixedRows ? fixedRows : table.Rows;
  run.Outcome = table.HasValues ? CountedIn(table.Counted, found, "group")
                                : "measured " + Counted(table.Rows.Tuples, "group");

  blocks.Write([&] { WriteStatistics(vtkTable::SafeDownCast(output), table); });
}

void vtkWinnowGroupStatistics::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Component: " << this->Component << "\n"
     << indent << "WeightArray: " << (this->WeightArray ? this->WeightArray : "(none)") << "\n"
     << indent << "WeightByCellSize: " << this->WeightByCellSize << "\n"
     << indent << "ComputeGeometry: " << this->ComputeGeometry << "\n"
     << indent << "ComputeShape: " << this->ComputeShape << "\n"
     << indent << "Statistics: " << this->Statistics.size() << "\n"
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
