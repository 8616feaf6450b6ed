#include "Backends.h"
#include "GroupKeys.h"
#include "Mesh/SampleChunks.h"
#include "Runtime/SortPairs.h"

#include <winnow/primitives/Scan.h>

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

/// Where each group's values begin among all, and their number.
Id PlaceGroups(Context& context, const Array& moments, WritePortal<Id> firsts)
{
  const auto rows = RowsOf<Moments>(context, moments);
  const auto used = [=] WINNOW_HD(Id row) -> Id { return rows.begin()[row].Used; };
  return ScanExclusive(context, Generated(rows.size(), used), firsts);
}

/// Returns how many it wrote.
Id WriteKeys(Context& context, const Groups& groups, const SampleSet& piece, KeyKind kind,
  WritePortal<Word> values, WritePortal<Word> rows)
{
  if (kind != KeyKind::Double && (piece.Magnitude || IsFloatingPoint(piece.Values.Type)))
  {
    throw InvalidInput("only integers have integer keys");
  }
  const SamplePortal samples(context, piece);
  const RowFinder rowOf(context, groups, piece);
  const GatherMap counted = CompactIf(context, piece.Count(), [=] WINNOW_HD(Id tuple)
    { return rowOf(tuple) != SlotFinder::None && std::isfinite(samples.Get(tuple)); });
  detail::RequireRoom(values.size(), counted.Count, "the count of the moments");
  ForEachMapped(context, counted,
    [=] WINNOW_HD(Id from, Id to)
    {
      values.Set(to,
        kind == KeyKind::Double
          ? OrderedKey(samples.Get(from))
          : samples.Values.Key(from) ^ (kind == KeyKind::Signed ? SignBit : 0));
      rows.Set(to, rowOf(from));
    });
  return counted.Count;
}

Array PickQuantiles(Context& context, const Array& moments, ReadPortal<Word> sorted,
  const std::vector<double>& fractions, KeyKind kind)
{
  const auto rows = RowsOf<Moments>(context, moments);
  Buffer<Id> firstBuffer(context, rows.size());
  PlaceGroups(context, moments, firstBuffer.Writer());
  const auto firsts = firstBuffer.Reader();
  const auto columns = static_cast<Id>(fractions.size());
  Buffer<double> quantiles(context, rows.size() * columns);
  const auto output = quantiles.Writer();
  for (Id column = 0; column < columns; ++column)
  {
    const double fraction = fractions[column];
    Schedule(context, rows.size(),
      [=] WINNOW_HD(Id row)
      {
        const Id count = rows.begin()[row].Used;
        const Word* keys = sorted.begin() + firsts.Get(row);
        const QuantilePlace at(count, fraction);
        output.Set(row * columns + column,
          count > 0 ? at.Interpolate(keys[at.Below], keys[at.Above], kind).Value() : NAN);
      });
  }
  return ArrayOf(context, quantiles);
}

}

Array Compiled::SortValues(Context& context, const Groups& groups, const SamplePieces& pieces,
  const Array& moments, KeyKind kind)
{
  const Stage stage(context, "sort", 0.5);
  Buffer<Id> firsts(context, moments.Tuples);
  const Id count = PlaceGroups(context, Upload(context, moments), firsts.Writer());
  // Two keys a value, and as much again to sort them.
  const Id bytes = 4 * count * Id{ sizeof(Word) };
  RequireHostBytes(context.SharesHostMemory() ? bytes : 0, "computing statistics");
  RequireDeviceBytes(context, bytes, "computing statistics");
  Buffer<Word> values(context, count);
  Buffer<Word> rows(context, count);
  Span rest{ 0, count };
  ForEachChunk(context, pieces, { { 0.5, 0.6 }, 1 },
    [&](Context& own, const SampleSet& piece)
    {
      rest.Begin += piece.Count() == 0 ? 0
                                       : WriteKeys(own, groups, piece, kind,
                                           values.Writer().Slice(rest), rows.Writer().Slice(rest));
    });
  detail::RequireSize(rest.Begin, count, "the list of finite values");
  SortByVaryingBits(context, values.Writer(), rows.Writer());
  context.Progress(0.6);
  SortByVaryingBits(context, rows.Writer(), values.Writer());
  return ArrayOf(context, values);
}

Array Compiled::FindQuantiles(Context& context, const Groups& groups, const SamplePieces& pieces,
  const Array& moments, const std::vector<double>& fractions, KeyKind kind)
{
  if (!std::all_of(fractions.begin(), fractions.end(),
        [](double fraction) { return fraction >= 0 && fraction <= 1; }))
  {
    throw InvalidInput("a quantile is outside 0..1");
  }
  const Array rows = Upload(context, moments);
  const Array sorted = SortValues(context, groups, pieces, rows, kind);
  return PickQuantiles(context, rows, ReaderOf<Word>(context, sorted), fractions, kind);
}

WINNOW_NAMESPACE_END
