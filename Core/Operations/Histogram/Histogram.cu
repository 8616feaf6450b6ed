#include "Backends.h"
#include "Driver/SampleChunks.h"
#include "Keys.h"
#include "Mesh/SampleTerms.h"

#include <winnow/primitives/CountByKey.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

std::vector<TotalTerms> ListBinnedTerms(const Context& context, const SampleSet& samples)
{
  std::vector<TotalTerms> columns;
  for (const SampleSet& values : SummedColumns(samples))
  {
    const SampleColumn column(context, values, samples);
    columns.push_back({ column, TotalTerms::Value });
    if (samples.WeighsSummed)
    {
      columns.push_back({ column, TotalTerms::Product });
      columns.push_back({ column, TotalTerms::WeightOfValue });
    }
  }
  if (samples.IsWeighted())
  {
    columns.push_back({ { context, {}, samples }, TotalTerms::Weight });
  }
  return columns;
}

/// The weights are the last column, and their Totals count the samples on the way.
void AddCountsOfWeights(Context& context, const BinTotals& totals, Id sign)
{
  const auto counts = WriterOf<Id>(context, totals.Counts);
  const Total* weights = RowsOf<Total>(context, totals.Sums).end() - counts.size();
  Schedule(context, counts.size(),
    [=] WINNOW_HD(Id bin) { counts.Set(bin, counts.Get(bin) + sign * weights[bin].Count); });
}

}

BinTotals Compiled::EmptyBins(Context& context, const Binning& binning, Id columns)
{
  const Id keys = binning.Count + LeftOutCount;
  RequireHostBytes(keys * (sizeof(Id) + columns * sizeof(Total)), "the histogram");
  const Buffer<Id> counts(context, keys);
  Fill(context, counts, 0);
  return { ArrayOf(context, counts), EmptyRows<Total>(context, keys * columns) };
}

void Compiled::AddToBins(
  Context& context, const SamplePieces& pieces, const Binning& binning, BinTotals& totals)
{
  const Stage stage(context, "count", 0.4);
  const Id keys = binning.Count + LeftOutCount;
  detail::RequireSize(totals.Counts.Tuples, keys, "the table of counts");
  bool isWeighted = false;
  Id count = 0;
  for (const SampleSet& piece : pieces)
  {
    const Id sums = keys * SumColumnsOf(piece);
    detail::RequireSize(
      piece.IsWeighted() ? totals.Sums.Tuples : std::min(totals.Sums.Tuples, sums), sums,
      "the table of sums");
    isWeighted = isWeighted || piece.IsWeighted();
    count += piece.Count();
  }
  if (isWeighted)
  {
    AddCountsOfWeights(context, totals, -1);
  }
  const EdgeTable edges(context, binning, count);
  const bool hasSums = totals.Sums.Tuples > 0;
  ForEachChunk(context, pieces, { { 0.4, 0.9 }, hasSums ? KeyedRowsScratch : 0, !hasSums },
    [&](Context& own, const SampleSet& samples)
    {
      const KeyOfSample keyOf(own, samples, binning, edges);
      if (!samples.IsWeighted())
      {
        CountByKey(own, samples.Count(), keyOf, WriterOf<Id>(own, totals.Counts));
      }
      ReduceByKey(own, BoundedKeys<KeyOfSample>{ samples.Count(), keys, keyOf },
        ListBinnedTerms(own, samples), RowsOf<Total>(own, totals.Sums));
    });
  if (isWeighted)
  {
    AddCountsOfWeights(context, totals, 1);
  }
}

WINNOW_NAMESPACE_END
