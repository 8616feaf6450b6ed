#include "Backends.h"
#include "SortPairs.h"
#include "Staging.h"

#include <winnow/primitives/Reduce.h>

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// The key of infinity. All values that are not finite get it, and so come last in their group.
constexpr Word NonFiniteKey = Word{ 0xfff } << 52;

struct LabelReader
{
  ValuePortal Labels;
  bool Unsigned;
  ErrorSink Errors;

  WINNOW_HD Word KeyOf(Id tuple) const
  {
    Word label = this->Labels.Exists() ? this->Labels.Key(tuple) : 0;
    if (this->Labels.Exists() && IsFloatingPoint(this->Labels.Type))
    {
      const auto value = BitCast<double>(label);
      const bool whole = value == std::floor(value) && value >= -0x1p+63 && value < 0x1p+63;
      if (!whole)
      {
        this->Errors.Raise("a label is not a whole number that fits a 64-bit integer");
      }
      label = whole ? static_cast<Word>(static_cast<Id>(value)) : 0;
    }
    if (this->Unsigned && this->Labels.Type != ValueType::UInt64 && label >= SignBit)
    {
      this->Errors.Raise("some labels are negative while others are unsigned 64-bit integers");
    }
    return this->Unsigned ? label : label ^ SignBit;
  }
};

/// Writes the keys of the tuples that are not ghosts, and returns their number.
Id WriteKeys(Context& context, const LabelledPiece& piece, bool unsignedLabels,
  WritePortal<Word> values, WritePortal<Word> labels)
{
  const Span tuples{ 0, piece.Count() };
  const StagedSamples stagedSamples(context, piece, tuples);
  const StagedArray stagedLabels = StageArray(context, piece.Labels, tuples);
  const SamplePortal samples = stagedSamples.Portal;
  const LabelReader reader{ stagedLabels.Portal, unsignedLabels, context.GetErrorSink() };

  Buffer<Word> flags(context, WordCount(piece.Count()));
  FlagIf(
    context, piece.Count(), [=] WINNOW_HD(Id tuple) { return !samples.IsSkipped(tuple); },
    flags.Writer());
  const RankedFlags counted(context, std::move(flags));
  const RankPortal ranks = counted.Reader();
  ForEachFlagged(context, ranks.Flags,
    [=] WINNOW_HD(Id tuple)
    {
      const double value = samples.Get(tuple);
      const Id rank = ranks.Rank(tuple);
      values.Set(rank, std::isfinite(value) ? OrderedKey(value) : NonFiniteKey);
      labels.Set(rank, reader.KeyOf(tuple));
    });
  context.Synchronize();
  return counted.Count();
}

struct BitOr : Commutative
{
  WINNOW_HD Word operator()(Word a, Word b) const { return a | b; }
};

/// Sorts by just the bits in which the keys differ.
void SortByVaryingBits(Context& context, WritePortal<Word> keys, WritePortal<Word> payload)
{
  const auto differences = [=] WINNOW_HD(Word key) -> Word { return key ^ keys.Get(0); };
  const Word varying = Reduce(context, Transformed(keys, differences), Word{ 0 }, BitOr{});
  if (varying != 0)
  {
    SortPairs(context, keys, payload, LowestBit(varying), BitWidth(varying));
  }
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

/// All but the sums.
Buffer<GroupSummary> LocateGroups(
  Context& context, ReadPortal<Word> values, ReadPortal<Word> labels, const RankedFlags& heads)
{
  Buffer<Id> startBuffer(context, heads.Count());
  const auto starts = startBuffer.Writer();
  const RankPortal ranks = heads.Reader();
  ForEachFlagged(
    context, ranks.Flags, [=] WINNOW_HD(Id place) { starts.Set(ranks.Rank(place), place); });

  Buffer<GroupSummary> summaries(context, heads.Count());
  const auto output = summaries.Writer();
  Schedule(context, heads.Count(),
    [=] WINNOW_HD(Id group)
    {
      const Id first = starts.Get(group);
      const Word* begin = values.begin() + first;
      const Word* end =
        group + 1 < starts.size() ? values.begin() + starts.Get(group + 1) : values.end();
      const Id count = thrust::lower_bound(thrust::seq, begin, end, Word{ NonFiniteKey }) - begin;
      output.Set(group, { labels.Get(first), first, count, 0, Quantile(begin, count, 0.5), 0, 0 });
    });
  return summaries;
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

void SumGroups(Context& context, ReadPortal<Word> values, ReadPortal<Word> labels, RankPortal heads,
  GroupSummary* summaries, Id groupCount)
{
  const auto term = [=] WINNOW_HD(Id place) -> Sums
  {
    if (values.Get(place) == NonFiniteKey)
    {
      return {};
    }
    const Id group = heads.Rank(place) - (heads.Has(place) ? 0 : 1);
    const double value = FromOrderedKey(values.Get(place));
    const double deviation = value - summaries[group].Center;
    return { value, deviation, deviation * deviation };
  };
  const Buffer<Sums> sumBuffer(context, groupCount);
  ReduceByKey(
    context, labels, Generated(values.size(), term), Discarded(groupCount), sumBuffer, AddSums{});
  const auto sums = sumBuffer.Reader();
  Schedule(context, groupCount,
    [=] WINNOW_HD(Id group)
    {
      const Sums total = sums.Get(group);
      summaries[group].Sum = total.Values;
      summaries[group].Deviations = total.Deviations;
      summaries[group].SquaredDeviations = total.Squares;
    });
}

GroupStatisticsResult Summarise(Context& context, ReadPortal<Word> values, ReadPortal<Word> labels,
  const std::vector<double>& fractions)
{
  Buffer<Word> flags(context, WordCount(labels.size()));
  FlagIf(
    context, labels.size(), [=] WINNOW_HD(Id place)
    { return place == 0 || labels.Get(place) != labels.Get(place - 1); }, flags.Writer());
  const RankedFlags heads(context, std::move(flags));
  const Buffer<GroupSummary> summaryBuffer = LocateGroups(context, values, labels, heads);
  GroupSummary* summaries = summaryBuffer.begin();
  SumGroups(context, values, labels, heads.Reader(), summaries, heads.Count());

  const auto columns = static_cast<Id>(fractions.size());
  Buffer<double> quantiles(context, heads.Count() * columns);
  const auto output = quantiles.Writer();
  for (Id column = 0; column < columns; ++column)
  {
    const double fraction = fractions[column];
    Schedule(context, heads.Count(),
      [=] WINNOW_HD(Id row)
      {
        const GroupSummary& group = summaries[row];
        output.Set(
          row * columns + column, Quantile(values.begin() + group.First, group.Count, fraction));
      });
  }

  GroupStatisticsResult result;
  result.Summaries = summaryBuffer.ToHost(context);
  result.Quantiles = quantiles.ToHost(context);
  result.NonFinite = values.size();
  for (const GroupSummary& group : result.Summaries)
  {
    result.NonFinite -= group.Count;
  }
  return result;
}

/// Returns the number of tuples.
Id CheckRequest(Context& context, const GroupStatisticsRequest& request)
{
  for (const double fraction : request.Fractions)
  {
    if (!(fraction >= 0 && fraction <= 1))
    {
      throw InvalidInput("a quantile is outside 0..1");
    }
  }
  Id total = 0;
  for (const LabelledPiece& piece : request.Pieces)
  {
    RequireShape(piece);
    if (piece.Labels)
    {
      RequireShape(*piece.Labels, piece.Count(), 1, "the label array");
    }
    total += piece.Count();
  }
  // Two keys a tuple, and as much again to sort them.
  RequireDeviceBytes(context, total * Id{ 4 * sizeof(Word) + 1 }, "computing statistics");
  return total;
}

}
WINNOW_NAMESPACE_END

template <>
winnow::GroupStatisticsResult winnow::GroupStatisticsOn<winnow::CompiledBackend>(
  Context& context, const GroupStatisticsRequest& request)
{
  const Id total = CheckRequest(context, request);
  std::optional<Stage> stage(std::in_place, context, "make keys", 0);
  Buffer<Word> values(context, total);
  Buffer<Word> labels(context, total);
  Id count = 0;
  for (const LabelledPiece& piece : request.Pieces)
  {
    const Span rest{ count, total };
    count += WriteKeys(context, piece, request.UnsignedLabels, values.Writer().Slice(rest),
      labels.Writer().Slice(rest));
  }
  values.Truncate(count);
  labels.Truncate(count);

  stage.emplace(context, "sort", 0.2);
  SortByVaryingBits(context, values.Writer(), labels.Writer());
  context.Progress(0.5);
  SortByVaryingBits(context, labels.Writer(), values.Writer());

  stage.emplace(context, "reduce", 0.7);
  GroupStatisticsResult result =
    Summarise(context, values.Reader(), labels.Reader(), request.Fractions);
  if (request.WantSortedKeys)
  {
    result.SortedKeys = values.ToHost(context);
  }
  return result;
}
