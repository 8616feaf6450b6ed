#include "../Backends.h"
#include "Labels.h"

#include <winnow/primitives/Compact.h>
#include <winnow/primitives/Reduce.h>

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// The key of infinity. All values that are not finite get it, and so come last in their group.
constexpr Word NonFiniteKey = Word{ 0xfff } << 52;

/// Writes the keys of the tuples that are no ghosts and have a label, and returns their number.
Id WriteKeys(Context& context, const SampleSet& piece, bool unsignedLabels,
  WritePortal<Word> values, WritePortal<Word> labels, Id& unlabelled)
{
  const SamplePortal samples(context, piece);
  const LabelReader reader{ { context, piece.Labels }, unsignedLabels, context.GetErrorSink() };
  const GatherMap counted = CompactIf(context, piece.Count(),
    [=] WINNOW_HD(Id tuple) { return !samples.IsSkipped(tuple) && !reader.IsNaN(tuple); });
  if (reader.MayBeNaN() && counted.Count < piece.Count())
  {
    unlabelled += CompactIf(context, piece.Count(),
                    [=] WINNOW_HD(Id tuple) { return !samples.IsSkipped(tuple); })
                    .Count -
      counted.Count;
  }
  ForEachMapped(context, counted,
    [=] WINNOW_HD(Id from, Id to)
    {
      const double value = samples.Get(from);
      values.Set(to, std::isfinite(value) ? OrderedKey(value) : NonFiniteKey);
      labels.Set(to, reader.KeyOf(from));
    });
  context.Synchronize();
  return counted.Count;
}

WINNOW_HD double Quantile(const Word* sorted, Id count, double fraction)
{
  if (count == 0)
  {
    return NAN;
  }
  const QuantilePlace place(count, fraction);
  return place.Interpolate(
    FromOrderedKey(sorted[place.Below]), FromOrderedKey(sorted[place.Above]));
}

/// Fills in the labels, Firsts, Counts, Centers, Scales and NonFinite.
void LocateGroups(Context& context, ReadPortal<Word> values, const Buffer<Word>& labels,
  const GatherMap& heads, GroupTable& table)
{
  const Id rows = heads.Count;
  table.LabelKeys = Gather(context, ArrayOf(context, labels), heads);
  table.Firsts = Array::Allocate(context, ValueType::Int64, rows);
  table.Counts = Array::Allocate(context, ValueType::Int64, rows);
  table.Centers = Array::Allocate(context, ValueType::Float64, rows);
  table.Scales = Array::Allocate(context, ValueType::Float64, rows);
  const auto firsts = WriterOf<Id>(context, table.Firsts);
  const auto counts = WriterOf<Id>(context, table.Counts);
  const auto centers = WriterOf<double>(context, table.Centers);
  const auto scales = WriterOf<double>(context, table.Scales);
  CopyMapped(context, Counting(values.size()), heads, firsts);
  Schedule(context, rows,
    [=] WINNOW_HD(Id row)
    {
      const Word* begin = values.begin() + firsts.Get(row);
      const Word* end = row + 1 < rows ? values.begin() + firsts.Get(row + 1) : values.end();
      counts.Set(row, thrust::lower_bound(thrust::seq, begin, end, Word{ NonFiniteKey }) - begin);
      centers.Set(row, Quantile(begin, counts.Get(row), 0.5));
      scales.Set(row,
        ScaleOfGroup(Quantile(begin, counts.Get(row), 0), Quantile(begin, counts.Get(row), 1)));
    });
  table.NonFinite = values.size() - Reduce(context, counts, Id{ 0 });
}

struct Sums
{
  double Values;
  double Deviations;
  double Squares;
};

struct AddSums : Commutative
{
  WINNOW_HD Sums operator()(const Sums& a, const Sums& b) const
  {
    return { a.Values + b.Values, a.Deviations + b.Deviations, a.Squares + b.Squares };
  }
};

void SumGroups(Context& context, ReadPortal<Word> values, ReadPortal<Word> labels, MapPortal heads,
  GroupTable& table)
{
  const auto centers = ReaderOf<double>(context, table.Centers);
  const auto scales = ReaderOf<double>(context, table.Scales);
  const auto term = [=] WINNOW_HD(Id place) -> Sums
  {
    if (values.Get(place) == NonFiniteKey)
    {
      return {};
    }
    const Id row = heads.NewId(place) - (heads.Has(place) ? 0 : 1);
    const double value = FromOrderedKey(values.Get(place)) * scales.Get(row);
    const double deviation = value - centers.Get(row) * scales.Get(row);
    return { value, deviation, deviation * deviation };
  };
  const Id rows = table.Rows();
  const Array sums = Array::Allocate(context, ValueType::Float64, rows, 3);
  ReduceByKey(context, labels, Generated(values.size(), term), Discarded(rows),
    WritePortal<Sums>(sums.Data<Sums>(), rows), AddSums{});
  int component = 0;
  for (Array* column : { &table.Sums, &table.Deviations, &table.SquaredDeviations })
  {
    *column = Gather(context, sums.Component(component++), GatherMap::Identity(rows));
  }
}

Array FindQuantiles(Context& context, ReadPortal<Word> values, const GroupTable& table,
  const std::vector<double>& fractions)
{
  const auto columns = static_cast<Id>(fractions.size());
  Buffer<double> quantiles(context, table.Rows() * columns);
  const auto output = quantiles.Writer();
  const auto firsts = ReaderOf<Id>(context, table.Firsts);
  const auto counts = ReaderOf<Id>(context, table.Counts);
  for (Id column = 0; column < columns; ++column)
  {
    const double fraction = fractions[column];
    Schedule(context, table.Rows(),
      [=] WINNOW_HD(Id row)
      {
        output.Set(row * columns + column,
          Quantile(values.begin() + firsts.Get(row), counts.Get(row), fraction));
      });
  }
  return ArrayOf(context, quantiles);
}

}

GroupTable Compiled::GroupStatistics(
  Context& context, std::vector<SampleSet> pieces, const StatisticsOptions& options)
{
  if (!std::all_of(options.Fractions.begin(), options.Fractions.end(),
        [](double fraction) { return fraction >= 0 && fraction <= 1; }))
  {
    throw InvalidInput("a quantile is outside 0..1");
  }
  Id total = 0;
  for (const SampleSet& piece : pieces)
  {
    piece.CheckedTupleBytes();
    total += piece.Count();
  }
  std::optional<Stage> stage(std::in_place, context, "make keys", 0);
  Buffer<Word> values(context, total);
  Buffer<Word> labelBuffer(context, total);
  Id count = 0;
  Id unlabelled = 0;
  for (SampleSet& piece : pieces)
  {
    const Span rest{ count, total };
    count += WriteKeys(context, std::exchange(piece, {}), options.UnsignedLabels,
      values.Writer().Slice(rest), labelBuffer.Writer().Slice(rest), unlabelled);
  }
  values.Truncate(count);
  labelBuffer.Truncate(count);

  stage.emplace(context, "sort", 0.2);
  SortByVaryingBits(context, values.Writer(), labelBuffer.Writer());
  context.Progress(0.5);
  SortByVaryingBits(context, labelBuffer.Writer(), values.Writer());

  stage.emplace(context, "reduce", 0.7);
  const auto labels = labelBuffer.Reader();
  const GatherMap heads = CompactIf(context, count,
    [=] WINNOW_HD(Id place) { return place == 0 || labels.Get(place) != labels.Get(place - 1); });
  GroupTable table;
  LocateGroups(context, values.Reader(), labelBuffer, heads, table);
  table.NonFinite += unlabelled;
  SumGroups(context, values.Reader(), labels, { context, heads }, table);
  table.Quantiles = FindQuantiles(context, values.Reader(), table, options.Fractions);
  table.SortedKeys = options.WantSortedKeys ? ArrayOf(context, values) : Array{};
  return table;
}

WINNOW_NAMESPACE_END
