#include <winnow/HostParallel.h>
#include <winnow/operations/Distributed.h>

#include <algorithm>

namespace winnow
{
namespace
{

/// This rank's row for each label of any rank; one of zeros where it has no such value.
GroupTable AlignRows(const Ranks& ranks, const GroupTable& own)
{
  const Word* ownLabels = own.LabelKeys.Data<Word>();
  std::vector<Word> labels = ranks.Gather(std::vector<Word>(ownLabels, ownLabels + own.Rows()));
  std::sort(labels.begin(), labels.end());
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());

  GroupTable aligned = own;
  ranks.Together(
    [&]
    {
      // Every column has values of 64 bits.
      for (Array* column : { &aligned.LabelKeys, &aligned.Firsts, &aligned.Counts, &aligned.Sums,
             &aligned.Centers, &aligned.Deviations, &aligned.SquaredDeviations })
      {
        const Array all = Array::Allocate(column->Type, static_cast<Id>(labels.size()));
        std::memset(all.Data<void>(), 0, all.Bytes());
        for (Id from = 0, to = 0; from < own.Rows(); ++from)
        {
          to = std::find(labels.begin() + to, labels.end(), ownLabels[from]) - labels.begin();
          std::memcpy(all.Data<Word>() + to, column->Data<Word>() + from, sizeof(Word));
        }
        *column = all;
      }
      std::copy(labels.begin(), labels.end(), aligned.LabelKeys.Data<Word>());
    });
  return aligned;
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

/// Restates a row's deviations, over its `count` values, about another centre.
void Recenter(const GroupTable& table, Id row, Id count, double center)
{
  double& deviations = table.Deviations.Data<double>()[row];
  const double shift = count > 0 ? table.Centers.Get<double>(row) - center : 0;
  table.SquaredDeviations.Data<double>()[row] +=
    shift * (2 * deviations + static_cast<double>(count) * shift);
  deviations += static_cast<double>(count) * shift;
  table.Centers.Data<double>()[row] = center;
}

}

Interval EncloseOverRanks(const Ranks& ranks, Interval range)
{
  return { ranks.Least(range.Lower), -ranks.Least(-range.Upper) };
}

void SumOverRanks(const Ranks& ranks, BinTotals& totals)
{
  ranks.Sum(totals.Counts);
  ranks.Sum(totals.Sums);
  ranks.Sum(totals.Terms);
}

GroupTable TotalOverRanks(
  const Ranks& ranks, const GroupTable& own, const std::vector<double>& fractions)
{
  if (ranks.Count() == 1)
  {
    return own;
  }
  GroupTable table = AlignRows(ranks, own);
  const Id* counts = table.Counts.Data<Id>();
  const std::vector<Id> ownCounts(counts, counts + table.Rows());
  ranks.Sum(table.Counts);

  std::vector<QuantilePlace> places;
  std::vector<Search> searches;
  ranks.Together(
    [&]
    {
      for (Id row = 0; row < table.Rows(); ++row)
      {
        const Word* first = own.SortedKeys.Data<Word>() + table.Firsts.IdAt(row);
        for (const double fraction : fractions)
        {
          const auto& place = places.emplace_back(std::max<Id>(counts[row], 1), fraction);
          searches.push_back({ first, first + ownCounts[row], place.Below });
          searches.push_back({ first, first + ownCounts[row], place.Above });
        }
      }
      table.Quantiles = Array::Allocate(ValueType::Float64, static_cast<Id>(places.size()));
    });
  FindKeys(ranks, searches);

  for (std::size_t index = 0; index < places.size(); ++index)
  {
    const auto row = static_cast<Id>(index / fractions.size());
    const double quantile = counts[row] == 0
      ? NAN
      : places[index].Interpolate(
          FromOrderedKey(searches[2 * index].Key), FromOrderedKey(searches[2 * index + 1].Key));
    table.Quantiles.Data<double>()[index] = quantile;
    if (fractions[index % fractions.size()] == 0.5)
    {
      Recenter(table, row, ownCounts[row], quantile);
    }
  }
  ranks.Sum(table.Sums);
  ranks.Sum(table.Deviations);
  ranks.Sum(table.SquaredDeviations);
  table.NonFinite = ranks.Total(own.NonFinite);
  table.Firsts = table.SortedKeys = {};
  return table;
}

}
