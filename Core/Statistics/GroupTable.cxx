#include <winnow/Transfer.h>
#include <winnow/operations/GroupStatistics.h>

namespace winnow
{

double GroupTable::Mean(Id row) const
{
  const auto count = static_cast<double>(this->Counts.Get<Id>(row));
  return this->Centers.Get<double>(row) + this->Deviations.Get<double>(row) / count;
}

double GroupTable::StandardDeviation(Id row) const
{
  const auto count = static_cast<double>(this->Counts.Get<Id>(row));
  const double shift = this->Deviations.Get<double>(row) / count;
  return std::sqrt(std::max(this->SquaredDeviations.Get<double>(row) / count - shift * shift, 0.0));
}

GroupTable GroupStatisticsFromHost(
  Context& context, std::vector<SampleSet> pieces, const StatisticsOptions& options)
{
  // Two keys a tuple; beside them first the input, then as much again to sort them.
  constexpr Id keyBytes = 2 * sizeof(Word);
  Id bytes = 0;
  for (const SampleSet& piece : pieces)
  {
    bytes += piece.Count() * (keyBytes + std::max(keyBytes, piece.CheckedTupleBytes()) + 1);
  }
  RequireDeviceBytes(context, bytes, "computing statistics");
  for (SampleSet& piece : pieces)
  {
    piece = Upload(context, piece, { 0, piece.Count() });
  }
  GroupTable table = GroupStatistics(context, std::move(pieces), options);
  for (Array* column :
    { &table.LabelKeys, &table.Firsts, &table.Counts, &table.Sums, &table.Centers,
      &table.Deviations, &table.SquaredDeviations, &table.Quantiles, &table.SortedKeys })
  {
    *column = Download(context, *column);
  }
  return table;
}

}
