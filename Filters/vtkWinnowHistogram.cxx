#include "vtkWinnowHistogram.h"

#include "Internal/Columns.h"
#include "Internal/SampledBlocks.h"

#include <winnow/Histogram.h>

#include <vtkFieldData.h>
#include <vtkObjectFactory.h>
#include <vtkTable.h>

#include <map>
#include <numeric>

using namespace vtkwinnow;
using winnow::Binning;
using winnow::BinSum;
using winnow::Id;

namespace
{

/// The number of components of each array to average, by name.
using Averaged = std::map<std::string, int>;

Averaged FindAveraged(const SampledBlocks& blocks, const Ranks& ranks)
{
  // As text, "components name", since the ranks may have different arrays.
  std::vector<std::string> found;
  for (const SampledBlock& block : blocks.Get())
  {
    for (int index = 0; index < block.Values.Fields->GetNumberOfArrays(); ++index)
    {
      vtkDataArray* array = block.Values.Fields->GetArray(index);
      // Field arrays need not be of one length, and only those that are can be averaged.
      if (array && array != block.Values.Array && array->GetName() &&
        (block.Values.Association != vtkDataObject::FIELD_ASSOCIATION_NONE ||
          array->GetNumberOfTuples() == block.Values.Tuples))
      {
        found.push_back(std::to_string(array->GetNumberOfComponents()) + " " + array->GetName());
      }
    }
  }
  Averaged averaged;
  for (const std::string& entry : ranks.Union(found))
  {
    const std::string name = entry.substr(entry.find(' ') + 1);
    if (!averaged.emplace(name, std::stoi(entry)).second)
    {
      throw winnow::InvalidInput("the array '" + name +
        "' cannot be averaged: its number of components differs between blocks");
    }
  }
  return averaged;
}

winnow::HistogramPiece Describe(SampledBlock& block, int component, const Averaged& averaged)
{
  winnow::HistogramPiece piece{ block.ReadSamples(component), block.ReadCompanion(), {} };
  for (const auto& [name, components] : averaged)
  {
    FoundArray other = block.Values;
    other.Array = other.Fields->GetArray(name.c_str());
    for (int index = 0; index < components; ++index)
    {
      piece.Summed.push_back(
        other ? std::optional(block.Reader->View(other, index)) : std::nullopt);
    }
  }
  return piece;
}

/// The range for the bins, unless it comes from the data.
std::optional<winnow::Interval> FixedRange(vtkWinnowHistogram* options)
{
  if (!options->GetUseCustomBinRanges())
  {
    return std::nullopt;
  }
  winnow::Interval range{ options->GetCustomBinRanges()[0], options->GetCustomBinRanges()[1] };
  if (range.IsEmpty())
  {
    vtkWarningWithObjectMacro(options, "The custom bin range is reversed; its ends were swapped.");
    std::swap(range.Lower, range.Upper);
  }
  return range;
}

Binning BinsOver(winnow::Interval range, vtkWinnowHistogram& options)
{
  return (options.GetLogScale() ? Binning::Logarithmic : Binning::Linear)(
    range, options.GetBinCount(), options.GetCenterBinsAroundMinAndMax());
}

void SumOverRanks(const Ranks& ranks, std::vector<BinSum>& sums)
{
  ranks.SumMember(sums, &BinSum::Total);
  ranks.SumMember(sums, &BinSum::Terms);
}

void SumOverRanks(const Ranks& ranks, winnow::HistogramResult& result)
{
  ranks.Sum(result.Counts);
  SumOverRanks(ranks, result.Weights);
  for (std::vector<BinSum>& sums : result.Sums)
  {
    SumOverRanks(ranks, sums);
  }
  for (Id* count : { &result.NonFinite, &result.OutOfRange, &result.NonPositive })
  {
    *count = ranks.Total(*count);
  }
}

void AddAverages(vtkTable* table, const Averaged& averaged, const winnow::HistogramResult& result)
{
  const auto rows = static_cast<Id>(result.Counts.size());
  auto sums = result.Sums.begin();
  for (const auto& [name, components] : averaged)
  {
    AddColumn(table, name + "_total", rows, components,
      [&](Id bin, int component) { return sums[component][bin].Total; });
    AddColumn(table, name + "_average", rows, components,
      [&](Id bin, int component)
      {
        const BinSum& sum = sums[component][bin];
        return sum.Terms > 0 ? sum.Total / static_cast<double>(sum.Terms) : 0;
      });
    sums += components;
  }
}

template <typename T>
void FillTable(vtkTable* table, std::vector<T> values, const Binning& bins,
  const Averaged& averaged, const winnow::HistogramResult& result, vtkWinnowHistogram& options)
{
  const auto named = [](const char* name) { return name ? name : ""; };
  AddColumn(table, named(options.GetBinExtentsArrayName()), bins.Count,
    [&](Id bin) { return bins.Center(bin); });
  AddColumn(
    table, named(options.GetBinValuesArrayName()), bins.Count, [&](Id bin) { return values[bin]; });
  if (!bins.Edges.empty())
  {
    AddColumn(table, "bin_lower_edges", bins.Count, [&](Id bin) { return bins.Edges[bin]; });
    AddColumn(table, "bin_upper_edges", bins.Count, [&](Id bin) { return bins.Edges[bin + 1]; });
  }
  AddAverages(table, averaged, result);
  if (options.GetAccumulation())
  {
    std::partial_sum(values.begin(), values.end(), values.begin());
    AddColumn(table, named(options.GetBinAccumulationArrayName()), bins.Count,
      [&](Id bin) { return values[bin]; });
  }
}

/// The bins' values where they are not plain counts.
std::vector<double> RealValues(const winnow::HistogramResult& result, bool normalize)
{
  std::vector<double> values(result.Counts.begin(), result.Counts.end());
  std::transform(result.Weights.begin(), result.Weights.end(), values.begin(),
    [](const BinSum& sum) { return sum.Total; });
  const double total = std::accumulate(values.begin(), values.end(), 0.0);
  for (double& value : values)
  {
    value = normalize ? (total != 0 ? value / total : 0) : value;
  }
  return values;
}

}

vtkStandardNewMacro(vtkWinnowHistogram);

vtkWinnowHistogram::vtkWinnowHistogram()
{
  this->vtkWinnowHistogram::SetBinExtentsArrayName("bin_extents");
  this->vtkWinnowHistogram::SetBinValuesArrayName("bin_values");
  this->vtkWinnowHistogram::SetBinAccumulationArrayName("bin_accumulation");
}

vtkWinnowHistogram::~vtkWinnowHistogram()
{
  delete[] this->WeightArray;
  delete[] this->BinExtentsArrayName;
  delete[] this->BinValuesArrayName;
  delete[] this->BinAccumulationArrayName;
}

vtkTable* vtkWinnowHistogram::GetOutput(int port)
{
  return vtkTable::SafeDownCast(this->GetOutputDataObject(port));
}

void vtkWinnowHistogram::SetBinEdges(const std::vector<double>& edges)
{
  if (this->BinEdges != edges)
  {
    this->BinEdges = edges;
    this->Modified();
  }
}

void vtkWinnowHistogram::AddBinEdge(double edge)
{
  this->BinEdges.push_back(edge);
  this->Modified();
}

vtkSmartPointer<vtkDataObject> vtkWinnowHistogram::NewOutput(vtkDataObject* /*input*/)
{
  return vtkSmartPointer<vtkTable>::New();
}

void vtkWinnowHistogram::Execute(Run& run, vtkDataObject* input, vtkDataObject* output)
{
  const Ranks& ranks = run.GetRanks();
  this->BinRange[0] = VTK_DOUBLE_MAX;
  this->BinRange[1] = -VTK_DOUBLE_MAX;
  // Made first, over any range at all, so that bad options are refused before the data is read.
  const std::optional<winnow::Interval> fixed = FixedRange(this);
  Binning bins = this->BinEdges.empty() ? BinsOver(fixed.value_or(winnow::Interval{ 1, 2 }), *this)
                                        : Binning::FromEdges(this->BinEdges);

  const std::optional<ArrayChoice> weights =
    ArrayChoice::Optional(ArrayChoice::AsTheValues, this->WeightArray);
  SampledBlocks blocks(
    run, input, winnow::Job::Histogram, ArrayChoice::Of(*this, 0), weights, "weight");
  const Averaged averaged = this->CalculateAverages ? FindAveraged(blocks, ranks) : Averaged{};
  winnow::HistogramRequest request;
  request.Weighted = weights.has_value();
  for (const auto& entry : averaged)
  {
    request.SummedCount += entry.second;
  }
  blocks.ForEach([&](SampledBlock& block)
    { request.Pieces.push_back(Describe(block, this->Component, averaged)); });

  bool hasBins = true;
  if (this->BinEdges.empty() && !fixed)
  {
    winnow::Interval range;
    blocks.Compute([&](winnow::Context& context)
      { range = winnow::FindRange(context, request.Pieces, this->LogScale); });
    range = { ranks.Least(range.Lower), -ranks.Least(-range.Upper) };
    // With no value to set a range there are no bins, but what was left out is still counted.
    hasBins = !range.IsEmpty();
    bins = hasBins ? BinsOver(range, *this) : bins;
  }
  bins.DropOutside = this->DropOutOfRange;
  if (hasBins)
  {
    this->BinRange[0] = bins.Range.Lower;
    this->BinRange[1] = bins.Range.Upper;
  }

  winnow::HistogramResult result;
  blocks.Compute(
    [&](winnow::Context& context) { result = winnow::Histogram(context, request, bins); });
  SumOverRanks(ranks, result);
  if (!ranks.IsRoot())
  {
    return;
  }
  auto* table = vtkTable::SafeDownCast(output);
  AddCount(table, "NonFiniteCount", result.NonFinite);
  AddCount(table, "OutOfRangeCount", result.OutOfRange);
  AddCount(table, "NonPositiveCount", result.NonPositive);
  if (hasBins && (weights || this->Normalize))
  {
    FillTable(table, RealValues(result, this->Normalize), bins, averaged, result, *this);
  }
  else if (hasBins)
  {
    FillTable(table, result.Counts, bins, averaged, result, *this);
  }
}

void vtkWinnowHistogram::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Component: " << this->Component << "\n"
     << indent << "BinCount: " << this->BinCount << "\n"
     << indent << "UseCustomBinRanges: " << this->UseCustomBinRanges << "\n"
     << indent << "CustomBinRanges: " << this->CustomBinRanges[0] << ", "
     << this->CustomBinRanges[1] << "\n"
     << indent << "DropOutOfRange: " << this->DropOutOfRange << "\n"
     << indent << "CenterBinsAroundMinAndMax: " << this->CenterBinsAroundMinAndMax << "\n"
     << indent << "LogScale: " << this->LogScale << "\n"
     << indent << "Number of BinEdges: " << this->BinEdges.size() << "\n"
     << indent << "WeightArray: " << (this->WeightArray ? this->WeightArray : "(none)") << "\n"
     << indent << "CalculateAverages: " << this->CalculateAverages << "\n"
     << indent << "Normalize: " << this->Normalize << "\n"
     << indent << "Accumulation: " << this->Accumulation << "\n";
}
