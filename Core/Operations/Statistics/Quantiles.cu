// Selection: count each group's values in buckets, and sort only those buckets that hold a
// quantile.
#include "Backends.h"
#include "Driver/SampleChunks.h"
#include "GroupKeys.h"
#include "Runtime/SortPairs.h"

#include <winnow/primitives/CountByKey.h>
#include <winnow/primitives/Scan.h>

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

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

/// Cuts a group's values into even buckets, which order as the values do. The ends are open.
struct BucketScale
{
  WINNOW_HD static BucketScale For(const Moments& row, int buckets, bool areWhole)
  {
    const Interval all = row.Range;
    if (all.Lower > -0x1p+52 && all.Upper < 0x1p+52 &&
      (all.Lower == all.Upper || (areWhole && all.Upper - all.Lower < buckets)))
    {
      return { all.Lower, 1, 1 };
    }
    // So that a few outliers do not crowd all others into one bucket.
    const double reach = 4 * row.StandardDeviation();
    const double lower = Maximum{}(all.Lower, row.Mean() - reach);
    const double perUnit = buckets / (Minimum{}(all.Upper, row.Mean() + reach) - lower);
    return { lower, std::isfinite(perUnit) && perUnit > 0 ? perUnit : 0, 0 };
  }

  double Lower;
  double PerUnit;
  /// Whether bucket b holds only the value Lower + b, so that its count tells all.
  Id IsExact;
};

/// Each group has as many. After all of them comes one for what is left out.
struct ValueBuckets
{
  Id Count() const { return this->Scales.size() * this->Each + 1; }

  int Each;
  Buffer<BucketScale> Scales;
};

class BucketFinder
{
public:
  BucketFinder(
    Context& context, const Groups& groups, const SampleSet& samples, const ValueBuckets& buckets)
    : Samples(context, samples)
    , Each(buckets.Each)
    , RowOf(context, groups, samples)
    , Scales(buckets.Scales.begin())
    , Last(static_cast<int>(buckets.Count() - 1))
  {
  }

  WINNOW_HD int operator()(Id tuple) const
  {
    return this->Of(this->RowOf(tuple), this->Samples.Get(tuple));
  }
  /// For at most StepSize tuples.
  WINNOW_HD void operator()(Span tuples, int* buckets) const
  {
#ifdef __CUDACC__
    *buckets = (*this)(tuples.Begin);
#else
    this->RowOf(tuples, buckets);
    double room[BatchSize];
    const double* values = ReadDoubles(this->Samples, tuples, room);
    Vectorised(
      [=, self = *this]
      {
        std::transform(buckets, buckets + tuples.Size(), values, buckets,
          [&self](int row, double value) { return self.Of(row, value); });
      });
#endif
  }

  SamplePortal Samples;
  int Each;

private:
  WINNOW_HD int Of(int row, double value) const
  {
    if (row == SlotFinder::None || !std::isfinite(value))
    {
      return this->Last;
    }
    const double place = (value - this->Scales[row].Lower) * this->Scales[row].PerUnit;
    const double last = this->Each - 1;
    const double above = place > 0 ? place : 0;
    return row * this->Each + static_cast<int>(above < last ? above : last);
  }

  RowFinder RowOf;
  const BucketScale* Scales;
  int Last;
};

struct FlagWanted
{
  WINNOW_HD void operator()(Id step) const
  {
    const Span tuples = TuplesOfStep(step, this->Count);
    int buckets[StepSize];
    this->BucketOf(tuples, buckets);
    for (Id first = tuples.Begin; first < tuples.End; first += WordBits)
    {
      Word bits = 0;
      for (Id tuple = first; tuple < tuples.End && tuple < first + WordBits; ++tuple)
      {
        bits |= this->Wanted.Get(buckets[tuple - tuples.Begin]) != 0 ? FlagOf(tuple) : 0;
      }
      AtomicOr(this->Flags + WordOf(first), bits);
    }
  }

  BucketFinder BucketOf;
  Id Count;
  ReadPortal<Id> Wanted;
  Word* Flags;
};

Buffer<Id> CountBuckets(
  Context& context, const Groups& groups, const SamplePieces& pieces, const ValueBuckets& buckets)
{
  Buffer<Id> counts(context, buckets.Count());
  Fill(context, counts, 0);
  ForEachChunk(context, pieces, { { 0.5, 0.55 } },
    [&](Context& own, const SampleSet& samples)
    {
      CountByKey(
        own, samples.Count(), BucketFinder(own, groups, samples, buckets), counts.Writer());
    });
  return counts;
}

/// Returns how many it wrote.
Id WriteKeys(Context& context, const BucketFinder& bucketOf, Id count, ReadPortal<Id> wanted,
  KeyKind kind, WritePortal<Word> values, WritePortal<Word> rows)
{
  const SamplePortal samples = bucketOf.Samples;
  if (kind != KeyKind::Double && (samples.Magnitude || IsFloatingPoint(samples.Values.Type)))
  {
    throw InvalidInput("only integers have integer keys");
  }
  const Array flags = CombineFlags(context, count, Logic::None);
  Schedule(
    context, DivideUp(count, StepSize), FlagWanted{ bucketOf, count, wanted, flags.Data<Word>() });
  const GatherMap chosen = Compact(context, flags, count);
  detail::RequireRoom(values.size(), chosen.Count, "the count of the buckets");
  ForEachMapped(context, chosen,
    [=] WINNOW_HD(Id from, Id to)
    {
      values.Set(to,
        kind == KeyKind::Double
          ? OrderedKey(samples.Get(from))
          : samples.Values.Key(from) ^ (kind == KeyKind::Signed ? SignBit : 0));
      rows.Set(to, bucketOf(from) / bucketOf.Each);
    });
  return chosen.Count;
}

/// The keys of some buckets' values, ascending within each group. `wanted` has the counts of those
/// buckets, and 0 for the others. `firsts` gets the place of each.
Array SortBuckets(Context& context, const Groups& groups, const SamplePieces& pieces,
  const ValueBuckets& buckets, ReadPortal<Id> wanted, KeyKind kind, WritePortal<Id> firsts)
{
  const Id count = ScanExclusive(context, wanted, firsts);
  // Two keys a value, and as much again to sort them.
  const Id bytes = 4 * count * Id{ sizeof(Word) };
  RequireHostBytes(context.SharesHostMemory() ? bytes : 0, "computing statistics");
  RequireDeviceBytes(context, bytes, "computing statistics");
  Buffer<Word> values(context, count);
  Buffer<Word> rows(context, count);
  Span rest{ 0, count };
  ForEachChunk(context, count > 0 ? pieces : SamplePieces{}, { { 0.55, 0.6 }, 1 },
    [&](Context& own, const SampleSet& piece)
    {
      rest.Begin += piece.Count() == 0
        ? 0
        : WriteKeys(own, { own, groups, piece, buckets }, piece.Count(), wanted, kind,
            values.Writer().Slice(rest), rows.Writer().Slice(rest));
    });
  detail::RequireSize(rest.Begin, count, "the list of finite values");
  SortByVaryingBits(context, values.Writer(), rows.Writer());
  context.Progress(0.6);
  SortByVaryingBits(context, rows.Writer(), values.Writer());
  return ArrayOf(context, values);
}

ValueBuckets ChooseBuckets(
  Context& context, const Groups& groups, const SamplePieces& pieces, const Array& moments)
{
  Id samples = 0;
  bool areWhole = true;
  for (const SampleSet& piece : pieces)
  {
    samples += piece.Count();
    areWhole = areWhole && !piece.Magnitude && !IsFloatingPoint(piece.Values.Type);
  }
  // As many as are quick to count in, but enough for large groups to leave few values to sort.
  const Id count = std::max<Id>(groups.Count(), 1);
  const Id quick = std::min(detail::MaxPrivateBins - 1, Id{ 1 } << 16) / count;
  const auto each = static_cast<int>(std::max<Id>(
    std::min({ std::max<Id>(quick, 64), samples / count / 8, (Id{ 1 } << 28) / count }), 1));
  ValueBuckets buckets{ each, { context, groups.Count() } };
  detail::RequireSize(moments.Tuples, groups.Count(), "the table of moments");
  const Moments* rows = RowsOf<Moments>(context, moments).begin();
  BucketScale* scales = buckets.Scales.begin();
  Schedule(context, groups.Count(),
    [=] WINNOW_HD(Id row) { scales[row] = BucketScale::For(rows[row], each, areWhole); });
  return buckets;
}

/// Where the two values of a quantile are.
struct QuantileFinder
{
  struct Spot
  {
    Id Bucket;
    Id Within;
  };

  WINNOW_HD Id CountOf(Id row) const
  {
    const Id first = row * this->Each;
    return this->Before[first + this->Each] - this->Before[first];
  }
  WINNOW_HD QuantilePlace PlaceOf(Id row) const { return { this->CountOf(row), this->Fraction }; }
  /// Of the value with so many ahead of it in its group.
  WINNOW_HD Spot Find(Id row, Id ahead) const
  {
    const Id* own = this->Before + row * this->Each;
    const Id* found = thrust::upper_bound(thrust::seq, own, own + this->Each, *own + ahead) - 1;
    return { found - this->Before, *own + ahead - *found };
  }

  double Fraction;
  Id Each;
  const BucketScale* Scales;
  /// The values in earlier buckets.
  const Id* Before;
};

struct WantBuckets
{
  WINNOW_HD void operator()(Id row) const
  {
    const QuantileFinder& finder = this->Finder;
    const QuantilePlace at = finder.PlaceOf(row);
    const bool needsValues = finder.CountOf(row) > 0 && finder.Scales[row].IsExact == 0;
    for (Id ahead = at.Below; needsValues && ahead <= at.Above; ++ahead)
    {
      const Id bucket = finder.Find(row, ahead).Bucket;
      this->Wanted[bucket] = finder.Before[bucket + 1] - finder.Before[bucket];
    }
  }

  QuantileFinder Finder;
  Id* Wanted;
};

struct PickQuantile
{
  WINNOW_HD void operator()(Id row) const { this->Output[row * this->Stride] = this->Of(row); }

  WINNOW_HD double Of(Id row) const
  {
    const QuantileFinder& finder = this->Finder;
    if (finder.CountOf(row) == 0)
    {
      return NAN;
    }
    const BucketScale scale = finder.Scales[row];
    const auto keyOf = [&](Id ahead)
    {
      const QuantileFinder::Spot spot = finder.Find(row, ahead);
      return scale.IsExact != 0
        ? OrderedKey(scale.Lower + static_cast<double>(spot.Bucket % finder.Each))
        : this->Sorted[this->Firsts[spot.Bucket] + spot.Within];
    };
    const QuantilePlace at = finder.PlaceOf(row);
    const KeyKind kind = scale.IsExact != 0 ? KeyKind::Double : this->Kind;
    return at.Interpolate(keyOf(at.Below), keyOf(at.Above), kind).Value();
  }

  QuantileFinder Finder;
  const Word* Sorted;
  const Id* Firsts;
  KeyKind Kind;
  double* Output;
  Id Stride;
};

}

Array Compiled::SortValues(
  Context& context, const Groups& groups, const SamplePieces& pieces, KeyKind kind)
{
  const Stage stage(context, "sort", 0.5);
  ValueBuckets buckets{ 1, { context, groups.Count() } };
  Fill(context, buckets.Scales, BucketScale{});
  Buffer<Id> counts = CountBuckets(context, groups, pieces, buckets);
  Fill(context, counts.Writer().Slice({ groups.Count(), counts.size() }), 0);
  Buffer<Id> firsts(context, counts.size());
  return SortBuckets(context, groups, pieces, buckets, counts.Reader(), kind, firsts.Writer());
}

Array Compiled::FindQuantiles(Context& context, const Groups& groups, const SamplePieces& pieces,
  const Array& moments, const std::vector<double>& fractions, KeyKind kind)
{
  if (!std::all_of(fractions.begin(), fractions.end(),
        [](double fraction) { return fraction >= 0 && fraction <= 1; }))
  {
    throw InvalidInput("a quantile is outside 0..1");
  }
  const Stage stage(context, "sort", 0.5);
  const Array rows = Upload(context, moments);
  const ValueBuckets buckets = ChooseBuckets(context, groups, pieces, rows);
  Buffer<Id> before = CountBuckets(context, groups, pieces, buckets);
  ScanExclusive(context, before.Reader(), before.Writer());
  const auto finderOf = [&](double fraction)
  { return QuantileFinder{ fraction, buckets.Each, buckets.Scales.begin(), before.begin() }; };

  Buffer<Id> wanted(context, buckets.Count());
  Fill(context, wanted, 0);
  for (const double fraction : fractions)
  {
    Schedule(context, groups.Count(), WantBuckets{ finderOf(fraction), wanted.begin() });
  }
  Buffer<Id> firsts(context, buckets.Count());
  const Array sorted =
    SortBuckets(context, groups, pieces, buckets, wanted.Reader(), kind, firsts.Writer());
  const auto columns = static_cast<Id>(fractions.size());
  const Buffer<double> quantiles(context, groups.Count() * columns);
  for (Id column = 0; column < columns && groups.Count() > 0; ++column)
  {
    Schedule(context, groups.Count(),
      PickQuantile{ finderOf(fractions[column]), sorted.Data<Word>(), firsts.begin(), kind,
        quantiles.begin() + column, columns });
  }
  return ArrayOf(context, quantiles);
}

WINNOW_NAMESPACE_END
