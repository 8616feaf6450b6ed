#include "vtkWinnowGroupStatistics.h"

#include "Internal/Columns.h"
#include "Internal/GroupTotals.h"
#include "Internal/SampledBlocks.h"

#include <vtkObjectFactory.h>
#include <vtkTable.h>

#include <charconv>
#include <cmath>

using namespace vtkwinnow;
using winnow::GroupSummary;
using winnow::Id;

namespace
{

struct QuantileColumn
{
  std::string Name;
  double Fraction;
};

/// The shortest text that reads back as the same number, in any locale.
std::string ShortestText(double number)
{
  std::array<char, 32> text{};
  return { text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr };
}

std::vector<QuantileColumn> QuantileColumns(const std::vector<double>& percentiles)
{
  std::vector<QuantileColumn> columns{ { "min", 0 }, { "max", 1 }, { "median", 0.5 } };
  for (const double percentile : percentiles)
  {
    if (!(percentile >= 0 && percentile <= 100))
    {
      throw winnow::InvalidInput(
        "the percentile " + ShortestText(percentile) + " is outside 0..100");
    }
    const std::string name = "p" + ShortestText(std::abs(percentile));
    if (std::none_of(columns.begin(), columns.end(),
          [&](const QuantileColumn& column) { return column.Name == name; }))
    {
      columns.push_back({ name, percentile / 100 });
    }
  }
  return columns;
}

double Mean(const GroupSummary& group)
{
  return group.Center + group.Deviations / static_cast<double>(group.Count);
}

double StandardDeviation(const GroupSummary& group)
{
  const auto count = static_cast<double>(group.Count);
  const double shift = group.Deviations / count;
  return std::sqrt(std::max(group.SquaredDeviations / count - shift * shift, 0.0));
}

void FillTable(vtkTable* table, const winnow::GroupStatisticsResult& result, bool unsignedLabels,
  const std::vector<QuantileColumn>& quantiles)
{
  const auto& groups = result.Summaries;
  const Id rows = groups.size();
  if (unsignedLabels)
  {
    AddColumn(table, "label", rows, [&](Id row) { return groups[row].LabelKey; });
  }
  else
  {
    AddColumn(table, "label", rows,
      [&](Id row) { return static_cast<Id>(groups[row].LabelKey ^ winnow::SignBit); });
  }
  AddColumn(table, "count", rows, [&](Id row) { return groups[row].Count; });
  AddColumn(table, "sum", rows, [&](Id row) { return groups[row].Sum; });
  AddColumn(table, "mean", rows, [&](Id row) { return Mean(groups[row]); });
  AddColumn(table, "stddev", rows, [&](Id row) { return StandardDeviation(groups[row]); });
  const auto count = static_cast<Id>(quantiles.size());
  for (Id column = 0; column < count; ++column)
  {
    AddColumn(table, quantiles[column].Name, rows,
      [&](Id row) { return result.Quantiles[row * count + column]; });
  }
  AddCount(table, "NonFiniteCount", result.NonFinite);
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
  const Ranks& ranks = run.GetRanks();
  const std::vector<QuantileColumn> quantiles = QuantileColumns(this->Percentiles);
  SampledBlocks blocks(run, input, winnow::Job::GroupStatistics, ArrayChoice::Of(*this, 0),
    ArrayChoice::Optional(*this, 1), "label");

  winnow::GroupStatisticsRequest request;
  Id unsignedPieces = 0;
  blocks.ForEach(
    [&](SampledBlock& block)
    {
      const winnow::LabelledPiece piece{ block.ReadSamples(this->Component),
        block.ReadCompanion() };
      unsignedPieces += piece.Labels && piece.Labels->Type == winnow::ValueType::UInt64 ? 1 : 0;
      request.Pieces.push_back(piece);
    });
  request.UnsignedLabels = ranks.Total(unsignedPieces) > 0;
  request.WantSortedKeys = ranks.Count() > 1;
  for (const QuantileColumn& column : quantiles)
  {
    request.Fractions.push_back(column.Fraction);
  }

  winnow::GroupStatisticsResult result;
  blocks.Compute(
    [&](winnow::Context& context) { result = winnow::GroupStatistics(context, request); });
  if (ranks.Count() > 1)
  {
    result = TotalOverRanks(ranks, result, request.Fractions);
  }
  if (ranks.IsRoot())
  {
    FillTable(vtkTable::SafeDownCast(output), result, request.UnsignedLabels, quantiles);
  }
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
