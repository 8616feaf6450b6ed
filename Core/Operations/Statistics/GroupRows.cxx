#include <winnow/Joined.h>
#include <winnow/Transfer.h>
#include <winnow/operations/GroupSums.h>

namespace winnow
{
namespace
{

SampleSet UploadIfRoom(Context& context, const SampleSet& samples, Id otherBytes = 0)
{
  constexpr Id sortBytes = 4 * sizeof(Word);
  RequireDeviceBytes(context,
    samples.Count() * (samples.CheckedTupleBytes() + sortBytes) + otherBytes,
    "computing statistics");
  return Upload(context, samples, { 0, samples.Count() });
}

Id BytesOf(const SampleSet& onPoints)
{
  return onPoints.Values.Bytes() + onPoints.Weights.Bytes();
}

SampleSet UploadFields(Context& context, const SampleSet& onPoints)
{
  return Upload(context, onPoints, { 0, std::max(onPoints.Count(), onPoints.Weights.Tuples) });
}

GroupRows DownloadRows(Context& context, const GroupRows& rows)
{
  return { Download(context, rows.LabelKeys), Download(context, rows.Rows) };
}

bool HasOrdinaryWeight(const WeightedSums& sums)
{
  return sums.Weight.Sum > 0x1p-400 && sums.Weight.Sum < 0x1p+400;
}

template <typename Row>
struct LabelledRow
{
  Word Key;
  Row Sums;
};

template <typename Row>
std::vector<LabelledRow<Row>> Combine(std::vector<LabelledRow<Row>> rows)
{
  std::stable_sort(
    rows.begin(), rows.end(), [](const auto& a, const auto& b) { return a.Key < b.Key; });
  std::vector<LabelledRow<Row>> combined;
  for (const LabelledRow<Row>& row : rows)
  {
    if (combined.empty() || combined.back().Key != row.Key)
    {
      combined.push_back(row);
    }
    else
    {
      combined.back().Sums = combined.back().Sums + row.Sums;
    }
  }
  return combined;
}

}

double WeightedSums::Total() const
{
  if (this->Weight.Sum == 0)
  {
    return 0;
  }
  // The scale suits the values, but not their products with extreme weights.
  return HasOrdinaryWeight(*this) ? this->Sum.Value() / this->Scale
                                  : this->Mean() * this->Weight.Value();
}

double WeightedSums::Mean() const
{
  const double mean =
    HasOrdinaryWeight(*this) ? this->Sum.Over(this->Weight) : this->Center.Value();
  return this->Weight.Sum > 0 ? mean / this->Scale : NAN;
}

double WeightedSums::StandardDeviation() const
{
  return this->Weight.Sum > 0 ? std::sqrt(this->Variance) / this->Scale : NAN;
}

GroupRows SumWeightedFromHost(Context& context, const SampleSet& samples, bool unsignedLabels)
{
  return DownloadRows(
    context, SumWeighted(context, UploadIfRoom(context, samples), unsignedLabels));
}

GroupRows SumBySizeFromHost(Context& context, const SampleSet& samples,
  const CellGeometry& geometry, const SampleSet& onPoints, bool unsignedLabels)
{
  SampleSet cells = samples;
  CellGeometry there = geometry;
  if (!geometry.Lattice && (onPoints.Values || onPoints.Weights))
  {
    there = Upload(context, geometry, BytesOf(onPoints));
  }
  else
  {
    cells.Sizes = cells.Sizes ? cells.Sizes : MeasureCellsFromHost(context, geometry);
    there.Cells.Types = Upload(context, geometry.Cells.Types);
  }
  cells = UploadIfRoom(context, cells, BytesOf(onPoints));
  return DownloadRows(
    context, SumBySize(context, cells, there, UploadFields(context, onPoints), unsignedLabels));
}

GroupRows FindExtremesFromHost(Context& context, const SampleSet& samples, const CellSet& cells,
  const SampleSet& onPoints, bool unsignedLabels)
{
  const SampleSet there = UploadIfRoom(context, samples, BytesOf(onPoints));
  return DownloadRows(context,
    FindExtremes(context, there, Upload(context, cells.Bare()), UploadFields(context, onPoints),
      unsignedLabels));
}

GroupRows SumGeometryFromHost(
  Context& context, const SampleSet& samples, const CellGeometry& geometry, bool unsignedLabels)
{
  SampleSet cells = SampleSet::Of(Blank(ValueType::UInt8, samples.Count(), 1));
  cells.Ghosts = samples.Ghosts;
  cells.SkippedBits = samples.SkippedBits;
  cells.Labels = samples.Labels;
  cells.Sizes = geometry.Lattice ? MeasureCellsFromHost(context, geometry) : CellSizes{};
  const CellGeometry there = Upload(context, geometry);
  return DownloadRows(
    context, SumGeometry(context, UploadIfRoom(context, cells), there, unsignedLabels));
}

template <typename Row>
GroupRows AddUpRows(const Ranks& ranks, const std::vector<GroupRows>& pieces)
{
  if (ranks.Count() == 1 && pieces.size() == 1)
  {
    return pieces.front();
  }
  std::vector<LabelledRow<Row>> rows;
  for (const GroupRows& piece : pieces)
  {
    for (Id row = 0; row < piece.Rows.Tuples; ++row)
    {
      rows.push_back({ piece.LabelKeys.Get<Word>(row), piece.Rows.Data<Row>()[row] });
    }
  }
  rows = Combine(ranks.Gather(Combine(std::move(rows)), 0));
  const auto count = static_cast<Id>(rows.size());
  const GroupRows total{ Array::Allocate(ValueType::UInt64, count),
    Array::Allocate(ValueType::Float64, count, sizeof(Row) / sizeof(double)) };
  for (Id row = 0; row < count; ++row)
  {
    total.LabelKeys.Data<Word>()[row] = rows[row].Key;
    total.Rows.Data<Row>()[row] = rows[row].Sums;
  }
  return total;
}

template GroupRows AddUpRows<WeightedSums>(const Ranks&, const std::vector<GroupRows>&);
template GroupRows AddUpRows<Extremes>(const Ranks&, const std::vector<GroupRows>&);
template GroupRows AddUpRows<GroupGeometry>(const Ranks&, const std::vector<GroupRows>&);

}
