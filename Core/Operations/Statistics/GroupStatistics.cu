#include "Backends.h"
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
Id WriteKeys(Context& context, const SampleSet& piece, const StatisticsOptions& options,
  WritePortal<Word> values, WritePortal<Word> labels, Id& unlabelled)
{
  const SamplePortal samples(context, piece);
  const LabelReader reader{ { context, piece.Labels }, options.UnsignedLabels,
    context.GetErrorSink() };
  const GatherMap counted = CompactIf(context, piece.Count(),
    [=] WINNOW_HD(Id tuple) { return !samples.IsSkipped(tuple) && !reader.IsNaN(tuple); });
  if (reader.MayBeNaN() && counted.Count < piece.Count())
  {
    unlabelled += CompactIf(context, piece.Count(),
                    [=] WINNOW_HD(Id tuple) { return !samples.IsSkipped(tuple); })
                    .Count -
      counted.Count;
  }
  const KeyKind kind = options.Keys;
  ForEachMapped(context, counted,
    [=] WINNOW_HD(Id from, Id to)
    {
      if (kind == KeyKind::Double)
      {
        const double value = samples.Get(from);
        values.Set(to, std::isfinite(value) ? OrderedKey(value) : NonFiniteKey);
      }
      else
      {
        values.Set(to, samples.Values.Key(from) ^ (kind == KeyKind::Signed ? SignBit : 0));
      }
      labels.Set(to, reader.KeyOf(from));
    });
  context.Synchronize();
  return counted.Count;
}

WINNOW_HD CompensatedSum Quantile(const Word* sorted, Id count, double fraction, KeyKind kind)
{
  if (count == 0)
  {
    return { NAN, 0 };
  }
  const QuantilePlace place(count, fraction);
  return place.Interpolate(sorted[place.Below], sorted[place.Above], kind);
}

/// Fills in the labels, Firsts, Counts, Centers, Scales and NonFinite.
void LocateGroups(Context& context, ReadPortal<Word> values, const Buffer<Word>& labels,
  const GatherMap& heads, GroupTable& table)
{
  const Id rows = heads.Count;
  table.LabelKeys = Gather(context, ArrayOf(context, labels), heads);
  table.Firsts = Array::Allocate(context, ValueType::Int64, rows);
  table.Counts = Array::Allocate(context, ValueType::Int64, rows);
  table.Centers = Array::Allocate(context, ValueType::Float64, rows, 2);
  table.Scales = Array::Allocate(context, ValueType::Float64, rows);
  const auto firsts = WriterOf<Id>(context, table.Firsts);
  const auto counts = WriterOf<Id>(context, table.Counts);
  const WritePortal<CompensatedSum> centers(table.Centers.Data<CompensatedSum>(), rows);
  const KeyKind kind = table.Keys;
  const auto scales = WriterOf<double>(context, table.Scales);
  CopyMapped(context, Counting(values.size()), heads, firsts);
  Schedule(context, rows,
    [=] WINNOW_HD(Id row)
    {
      const Word* begin = values.begin() + firsts.Get(row);
      const Word* end = row + 1 < rows ? values.begin() + firsts.Get(row + 1) : values.end();
      if (kind == KeyKind::Double)
      {
        end = thrust::lower_bound(thrust::seq, begin, end, Word{ NonFiniteKey });
      }
      const Id count = end - begin;
      counts.Set(row, count);
      centers.Set(row, Quantile(begin, count, 0.5, kind));
      scales.Set(row,
        ScaleOfGroup(Quantile(begin, count, 0, kind).Sum, Quantile(begin, count, 1, kind).Sum));
    });
  table.NonFinite = values.size() - Reduce(context, counts, Id{ 0 });
}

struct Sums
{
  CompensatedSum Values;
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
  const Id rows = table.Rows();
  const KeyKind kind = table.Keys;
  const ReadPortal<CompensatedSum> centers(table.Centers.Data<CompensatedSum>(), rows);
  const auto scales = ReaderOf<double>(context, table.Scales);
  const auto term = [=] WINNOW_HD(Id place) -> Sums
  {
    if (kind == KeyKind::Double && values.Get(place) == NonFiniteKey)
    {
      return {};
    }
    const Id row = heads.NewId(place) - (heads.Has(place) ? 0 : 1);
    const CompensatedSum value = ValueOfKey(values.Get(place), kind).Scaled(scales.Get(row));
    const double deviation = value.Minus(centers.Get(row).Scaled(scales.Get(row)));
    return { value, deviation, deviation * deviation };
  };
  const Buffer<Sums> sumBuffer(context, rows);
  ReduceByKey(
    context, labels, Generated(values.size(), term), Discarded(rows), sumBuffer, AddSums{});
  table.Sums = Array::Allocate(context, ValueType::Float64, rows, 2);
  table.Deviations = Array::Allocate(context, ValueType::Float64, rows);
  table.SquaredDeviations = Array::Allocate(context, ValueType::Float64, rows);
  const auto sums = sumBuffer.Reader();
  const WritePortal<CompensatedSum> totals(table.Sums.Data<CompensatedSum>(), rows);
  const auto deviations = WriterOf<double>(context, table.Deviations);
  const auto squares = WriterOf<double>(context, table.SquaredDeviations);
  Schedule(context, rows,
    [=] WINNOW_HD(Id row)
    {
      const Sums own = sums.Get(row);
      totals.Set(row, own.Values);
      deviations.Set(row, own.Deviations);
      squares.Set(row, own.Squares);
    });
}

Array FindQuantiles(Context& context, ReadPortal<Word> values, const GroupTable& table,
  const std::vector<double>& fractions)
{
  const auto columns = static_cast<Id>(fractions.size());
  Buffer<double> quantiles(context, table.Rows() * columns);
  const auto output = quantiles.Writer();
  const auto firsts = ReaderOf<Id>(context, table.Firsts);
  const auto counts = ReaderOf<Id>(context, table.Counts);
  const KeyKind kind = table.Keys;
  for (Id column = 0; column < columns; ++column)
  {
    const double fraction = fractions[column];
    Schedule(context, table.Rows(),
      [=] WINNOW_HD(Id row)
      {
        output.Set(row * columns + column,
          Quantile(values.begin() + firsts.Get(row), counts.Get(row), fraction, kind).Value());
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
    if (options.Keys != KeyKind::Double && (piece.Magnitude || IsFloatingPoint(piece.Values.Type)))
    {
      throw InvalidInput("only integers have integer keys");
    }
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
    count += WriteKeys(context, std::exchange(piece, {}), options, values.Writer().Slice(rest),
      labelBuffer.Writer().Slice(rest), unlabelled);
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
  table.Keys = options.Keys;
  LocateGroups(context, values.Reader(), labelBuffer, heads, table);
  table.NonFinite += unlabelled;
  SumGroups(context, values.Reader(), labels, { context, heads }, table);
  table.Quantiles = FindQuantiles(context, values.Reader(), table, options.Fractions);
  table.SortedKeys = options.WantSortedKeys ? ArrayOf(context, values) : Array{};
  return table;
}

WINNOW_NAMESPACE_END
