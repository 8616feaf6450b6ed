#include "vtkWinnowGroupStatistics.h"

#include "Pipeline/Outcome.h"
#include "Pipeline/SampledInput.h"
#include "Write/Tables.h"

#include <winnow/operations/Distributed.h>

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

}

vtkStandardNewMacro(vtkWinnowGroupStatistics);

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

vtkSmartPointer<vtkDataObject> vtkWinnowGroupStatistics::NewOutput(vtkDataObject* /*input*/)
{
  return vtkSmartPointer<vtkTable>::New();
}

void vtkWinnowGroupStatistics::Execute(Run& run, vtkDataObject* input, vtkDataObject* output)
{
  const winnow::Ranks& ranks = run.Ranks;
  winnow::StatisticsOptions options;
  const std::vector<std::string> quantiles = NameQuantiles(this->Percentiles, options.Fractions);
  options.WantSortedKeys = ranks.Count() > 1;
  const std::optional<ArrayChoice> labels = ArrayChoice::Optional(*this, 1);

  SampledInput blocks(run, winnow::Job::GroupStatistics,
    FindSampledLeaves(ranks, input, ArrayChoice::Of(*this, 0), labels, "label"));
  const std::vector<winnow::SampleSet> pieces = blocks.Read(this->Component,
    [&](Block& block, const SampledLeaf& leaf, winnow::SampleSet& samples)
    {
      samples.Labels =
        leaf.Companion ? block.Read(leaf.Companion.Array, samples.Count()) : winnow::Array{};
    });
  options.UnsignedLabels =
    ranks.Total(std::count_if(pieces.begin(), pieces.end(),
      [](const auto& piece) { return piece.Labels.Type == winnow::ValueType::UInt64; })) > 0;

  winnow::GroupTable groups;
  blocks.Compute([&](winnow::Context& context)
    { groups = winnow::GroupStatisticsFromHost(context, pieces, options); });
  groups = winnow::TotalOverRanks(ranks, groups, options.Fractions);
  run.Outcome = SortedInto(groups.Counts, "group");

  blocks.Write(
    [&]
    {
      WriteStatistics(vtkTable::SafeDownCast(output), groups, options.UnsignedLabels, quantiles);
    });
}

void vtkWinnowGroupStatistics::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Component: " << this->Component << "\n" << indent << "Percentiles:";
  for (const double percentile : this->Percentiles)
  {
    os << " " << percentile;
  }
  os << "\n";
}
