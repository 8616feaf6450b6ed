#include "Runtime/Hash.h"

#include <winnow/HostParallel.h>
#include <winnow/operations/Distributed.h>
#include <winnow/operations/GroupShapes.h>

#include <algorithm>
#include <numeric>

namespace winnow
{
namespace
{

template <typename Item>
Array AsWords(std::vector<Item> items, ValueType type)
{
  const auto owner = std::make_shared<std::vector<Item>>(std::move(items));
  Array array = Array::Of(
    reinterpret_cast<const Word*>(owner->data()), static_cast<Id>(owner->size()), sizeof(Item) / 8);
  array.Type = type;
  array.Owner = owner;
  return array;
}

/// Each rank adds up one stretch of the table, in the ranks' order, so nobody receives all from
/// all.
template <typename Row>
Array AddUpAt(
  const Ranks& ranks, const std::vector<Id>& places, Id count, const Array& rows, int to)
{
  struct Placed
  {
    Id Place;
    Row Sums;
  };
  const Id each = DivideUp(count, ranks.Count());
  std::vector<std::vector<Placed>> outgoing(ranks.Count());
  std::vector<Row> own;
  ranks.Together(
    [&]
    {
      own.resize(std::clamp<Id>(count - each * ranks.Own(), 0, each));
      for (Id row = 0; row < rows.Tuples; ++row)
      {
        outgoing[places[row] / each].push_back({ places[row] % each, rows.Data<Row>()[row] });
      }
    });
  for (const Placed& part : ranks.Exchange(std::move(outgoing)))
  {
    own[part.Place] = own[part.Place] + part.Sums;
  }
  return AsWords(ranks.Gather(own, to), ValueType::Float64);
}

/// The value with `Before` values ahead of it, among those of a group on all ranks.
struct Search
{
  const Word* Begin;
  const Word* End;
  Id Before;
  Word Key = 0;
};

/// It is the greatest key with no more than that many below it, so each bit, from the top, takes
/// one sum of counts.
void FindKeys(const Ranks& ranks, std::vector<Search>& searches)
{
  std::vector<Id> below(searches.size());
  const auto count = static_cast<Id>(searches.size());
  for (Word bit = SignBit; bit != 0; bit >>= 1)
  {
    ForEachIndex(count,
      [&](Id index)
      {
        const Search& search = searches[index];
        below[index] = std::lower_bound(search.Begin, search.End, search.Key | bit) - search.Begin;
      });
    ranks.Sum(below);
    for (Id index = 0; index < count; ++index)
    {
      searches[index].Key |= below[index] <= searches[index].Before ? bit : 0;
    }
  }
}

}

Interval EncloseOverRanks(const Ranks& ranks, Interval range)
{
  return { ranks.Least(range.Lower), -ranks.Least(-range.Upper) };
}

void SumOverRanks(const Ranks& ranks, BinTotals& totals)
{
  ranks.Sum(totals.Counts);
  if (ranks.Count() > 1 && totals.Sums.Tuples > 0)
  {
    std::vector<Id> places(totals.Sums.Tuples);
    std::iota(places.begin(), places.end(), 0);
    totals.Sums =
      AddUpAt<Total>(ranks, places, totals.Sums.Tuples, totals.Sums, Collective::Everyone);
  }
}

RowPlaces PlaceRows(const Ranks& ranks, const Array& labels)
{
  if (ranks.Count() == 1)
  {
    return { labels, {} };
  }
  // Each is first sent to one rank, so that nobody receives it from all.
  const Word* own = labels.Data<Word>();
  std::vector<std::vector<Word>> byRank(ranks.Count());
  std::for_each(own, own + labels.Tuples,
    [&](Word label) { byRank[TopBits(Mix(0, label), 32) % byRank.size()].push_back(label); });
  std::vector<Word> all = ranks.Exchange(std::move(byRank));
  std::sort(all.begin(), all.end());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  all = ranks.Gather(all);
  std::sort(all.begin(), all.end());
  std::vector<Id> places(labels.Tuples);
  ForEachIndex(labels.Tuples, [&](Id row)
    { places[row] = std::lower_bound(all.begin(), all.end(), own[row]) - all.begin(); });
  return { AsWords(std::move(all), ValueType::UInt64), std::move(places) };
}

template <typename Row>
Array AddUpRows(const Ranks& ranks, const RowPlaces& places, const Array& rows)
{
  return ranks.Count() == 1 ? rows
                            : AddUpAt<Row>(ranks, places.OfOwn, places.Labels.Tuples, rows, 0);
}

template WINNOW_CORE_EXPORT Array AddUpRows<Total>(const Ranks&, const RowPlaces&, const Array&);
template WINNOW_CORE_EXPORT Array AddUpRows<Moments>(const Ranks&, const RowPlaces&, const Array&);
template WINNOW_CORE_EXPORT Array AddUpRows<Interval>(const Ranks&, const RowPlaces&, const Array&);
template WINNOW_CORE_EXPORT Array AddUpRows<GroupGeometry>(
  const Ranks&, const RowPlaces&, const Array&);
template WINNOW_CORE_EXPORT Array AddUpRows<PositionMoments>(
  const Ranks&, const RowPlaces&, const Array&);
template WINNOW_CORE_EXPORT Array AddUpRows<GroupSkin>(
  const Ranks&, const RowPlaces&, const Array&);

Array QuantilesOverRanks(const Ranks& ranks, const RowPlaces& places, const Array& moments,
  const Array& sorted, const std::vector<double>& fractions, KeyKind kind)
{
  const Id rows = places.Labels.Tuples;
  const auto columns = static_cast<Id>(fractions.size());
  std::vector<Id> counts;
  std::vector<Id> firsts;
  Array quantiles;
  ranks.Together(
    [&]
    {
      counts.resize(rows);
      firsts.resize(rows + 1);
      quantiles = Array::Allocate(ValueType::Float64, ranks.IsRoot() ? rows * columns : 0);
    });
  for (Id row = 0; row < moments.Tuples; ++row)
  {
    counts[places.OfOwn[row]] = moments.Data<Moments>()[row].Used;
  }
  std::partial_sum(counts.begin(), counts.end(), firsts.begin() + 1);
  ranks.Sum(counts);
  const auto placeOf = [&](Id index)
  { return QuantilePlace(std::max<Id>(counts[index / columns], 1), fractions[index % columns]); };
  // The searches take far more memory than the rows that they fill.
  for (Span batch; batch.End < rows * columns;)
  {
    batch = { batch.End, std::min(batch.End + (Id{ 1 } << 15), rows * columns) };
    std::vector<Search> searches;
    for (Id index = batch.Begin; index < batch.End; ++index)
    {
      const Word* begin = sorted.Data<Word>() + firsts[index / columns];
      const Word* end = sorted.Data<Word>() + firsts[index / columns + 1];
      searches.push_back({ begin, end, placeOf(index).Below });
      searches.push_back({ begin, end, placeOf(index).Above });
    }
    FindKeys(ranks, searches);
    for (Id index = batch.Begin; ranks.IsRoot() && index < batch.End; ++index)
    {
      const Search* pair = &searches[2 * (index - batch.Begin)];
      quantiles.Data<double>()[index] = counts[index / columns] > 0
        ? placeOf(index).Interpolate(pair[0].Key, pair[1].Key, kind).Value()
        : NAN;
    }
  }
  return quantiles;
}

}
