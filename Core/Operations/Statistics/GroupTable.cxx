#include <winnow/Transfer.h>
#include <winnow/operations/GroupStatistics.h>

namespace winnow
{

double GroupTable::Sum(Id row) const
{
  return this->Sums.Data<CompensatedSum>()[row].Value() / this->Scales.Get<double>(row);
}

double GroupTable::Mean(Id row) const
{
  const auto count = static_cast<double>(this->Counts.Get<Id>(row));
  return this->Sums.Data<CompensatedSum>()[row].Over({ count, 0 }) / this->Scales.Get<double>(row);
}

double GroupTable::StandardDeviation(Id row) const
{
  const auto count = static_cast<double>(this->Counts.Get<Id>(row));
  const double shift = this->Deviations.Get<double>(row) / count;
  const double variance = this->SquaredDeviations.Get<double>(row) / count - shift * shift;
  return std::sqrt(std::max(variance, 0.0)) / this->Scales.Get<double>(row);
}

GroupTable GroupStatisticsFromHost(
  Context& context, std::vector<SampleSet> pieces, const StatisticsOptions& options)
{
  // Two keys a tuple; beside them first the input, then as much again to sort them.
  constexpr Id keyBytes = 2 * sizeof(Word);
  Id bytes = 0;
  Id tuples = 0;
  for (const SampleSet& piece : pieces)
  {
    tuples += piece.Count();
    bytes += piece.Count() * (keyBytes + std::max(keyBytes, piece.CheckedTupleBytes()) + 1);
  }
  RequireHostBytes(context.SharesHostMemory() ? tuples * 2 * keyBytes : 0, "computing statistics");
  RequireDeviceBytes(context, bytes, "computing statistics");
  for (SampleSet& piece : pieces)
  {
    piece = Upload(context, piece, { 0, piece.Count() });
  }
  GroupTable table = GroupStatistics(context, std::move(pieces), options);
  for (Array* column :
    { &table.LabelKeys, &table.Firsts, &table.Counts, &table.Centers, &table.Scales, &table.Sums,
      &table.Deviations, &table.SquaredDeviations, &table.Quantiles, &table.SortedKeys })
  {
    *column = Download(context, *column);
  }
  return table;
}

}
