#include "vtkWinnowHistogram.h"

#include "Pipeline/Outcome.h"
#include "Tables/HistogramTable.h"
#include "Tables/SampledInput.h"

#include <winnow/operations/Distributed.h>

#include <vtkObjectFactory.h>
#include <vtkTable.h>

#include <cfloat>
#include <numeric>

using namespace vtkwinnow;
using winnow::Binning;

namespace
{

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

winnow::Job JobOf(const HistogramColumns& columns, bool keepsOnDevice)
{
  using winnow::Job;
  if (!columns.Averaged.empty() && !keepsOnDevice)
  {
    return Job::HistogramWithAverages;
  }
  return columns.SumCount() > 0 ? Job::HistogramWithSums : Job::Histogram;
}

Binning BinsOver(winnow::Interval range, vtkWinnowHistogram& options)
{
  return (options.GetLogScale() ? Binning::Logarithmic : Binning::Linear)(
    range, options.GetBinCount(), options.GetCenterBinsAroundMinAndMax());
}

/// The greatest value below the edge that these samples can have.
double GreatestBelow(double edge, const winnow::SampleSet& samples)
{
  const auto type = samples.Magnitude ? winnow::ValueType::Float64 : samples.Values.Type;
  const double below = std::nextafter(edge, -HUGE_VAL);
  if (type == winnow::ValueType::Float32 && std::fabs(below) <= FLT_MAX)
  {
    const auto nearest = static_cast<float>(below);
    return nearest < edge ? nearest : std::nextafter(nearest, -HUGE_VALF);
  }
  return winnow::IsFloatingPoint(type) ? below : std::floor(below);
}

/// An inclusive upper bound for the lower class. A value on the edge between them is in the upper.
double FindOtsuThreshold(const winnow::Ranks& ranks, const winnow::SamplePieces& pieces,
  const Binning& bins, const winnow::BinTotals& totals, bool isWeighted)
{
  const winnow::Id split = winnow::OtsuSplit(bins, totals, isWeighted);
  const double edge = bins.LowerEdge(split);
  const bool isFree = totals.Counts.IdAt(split) == 0 && edge < bins.LowerEdge(split + 1);
  double bound = -HUGE_VAL;
  for (const winnow::SampleSet& piece : pieces)
  {
    bound = std::max(bound, isFree ? edge : GreatestBelow(edge, piece));
  }
  bound = -ranks.Least(-bound);
  return split > 0 ? bound : NAN;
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
  const winnow::Ranks& ranks = run.Ranks;
  this->BinRange[0] = VTK_DOUBLE_MAX;
  this->BinRange[1] = -VTK_DOUBLE_MAX;
  this->OtsuThreshold = NAN;
  // Made first, over any range at all, so that bad options are refused before the data is read.
  const std::optional<winnow::Interval> fixed = FixedRange(this);
  Binning bins = this->BinEdges.empty() ? BinsOver(fixed.value_or(winnow::Interval{ 1, 2 }), *this)
                                        : Binning::FromEdges(this->BinEdges);
  const auto weights = ArrayChoice::Optional(ArrayChoice::AsTheValues, this->WeightArray);
  const bool isWeighted = weights || this->WeightByCellSize;
  const auto named = [](const char* name) { return name ? name : ""; };
  HistogramColumns columns{ named(this->BinExtentsArrayName), named(this->BinValuesArrayName),
    this->Accumulation ? named(this->BinAccumulationArrayName) : nullptr, isWeighted,
    this->Normalize, {}, isWeighted && this->WeightAverages, this->PassBinEdges };

  const auto leaves = FindSampledLeaves(
    ranks, input, { ArrayChoice::Of(*this, 0), {}, weights, this->WeightByCellSize });
  columns.Averaged = this->CalculateAverages ? FindOtherArrays(ranks, leaves) : OtherArrays{};
  SampledInput blocks(run, JobOf(columns, this->GetKeepOnDevice()), leaves, this->WeightByCellSize);
  const winnow::SamplePieces pieces = blocks.Read(this->Component, this->WeightByCellSize,
    [&](Block& block, const SampledLeaf& leaf, winnow::SampleSet& samples)
    {
      samples.Summed = ReadOtherArrays(block, leaf, columns.Averaged);
      samples.WeighsSummed = columns.WeighsAverages;
    });
  // A plain sum of weights may have negative terms.
  if (this->WeightByCellSize || this->WeightAverages)
  {
    blocks.RequireSoundWeights(pieces);
  }

  if (this->BinEdges.empty() && !fixed)
  {
    winnow::Interval range;
    blocks.Compute(
      [&](winnow::Context& context) { range = FindRange(context, pieces, this->LogScale); });
    range = winnow::EncloseOverRanks(ranks, range);
    const auto unit = this->LogScale ? winnow::Interval{ 1, 10 } : winnow::Interval{ 0, 1 };
    bins = BinsOver(range.IsEmpty() ? unit : range, *this);
  }
  bins.DropOutside = bins.DropOutside || this->DropOutOfRange;
  this->BinRange[0] = bins.Range.Lower;
  this->BinRange[1] = bins.Range.Upper;
  winnow::BinTotals totals;
  blocks.Compute(
    [&](winnow::Context& context)
    {
      totals = EmptyBins(context, bins, columns.SumCount());
      AddToBins(context, pieces, bins, totals);
      totals = Download(context, totals);
    });
  winnow::SumOverRanks(ranks, totals);
  this->OtsuThreshold = FindOtsuThreshold(ranks, pieces, bins, totals, isWeighted);
  const auto* counts = totals.Counts.Data<winnow::Id>();
  run.Outcome =
    CountedIn(std::accumulate(counts, counts + bins.Count, winnow::Id{ 0 }), bins.Count, "bin");
  if (const winnow::Id beyond = totals.Counts.IdAt(bins.Count + winnow::AsOutOfRange); beyond > 0)
  {
    run.Outcome += " and " + WithCommas(beyond) + " beyond the edges";
  }

  blocks.Write([&] { WriteHistogram(vtkTable::SafeDownCast(output), totals, bins, columns); });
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
     << indent << "WeightByCellSize: " << this->WeightByCellSize << "\n"
     << indent << "WeightAverages: " << this->WeightAverages << "\n"
     << indent << "CalculateAverages: " << this->CalculateAverages << "\n"
     << indent << "PassBinEdges: " << this->PassBinEdges << "\n"
     << indent << "Normalize: " << this->Normalize << "\n"
     << indent << "Accumulation: " << this->Accumulation << "\n";
}
