#include "Runtime/Hash.h"

#include <winnow/HostParallel.h>
#include <winnow/operations/Distributed.h>

#include <algorithm>

namespace winnow
{
namespace
{

/// Ascending. Each is first sent to one rank, so that nobody receives it from all.
std::vector<Word> LabelsOfAllRanks(const Ranks& ranks, const GroupTable& own)
{
  std::vector<std::vector<Word>> byRank(ranks.Count());
  for (Id row = 0; row < own.Rows(); ++row)
  {
    const auto label = own.LabelKeys.Get<Word>(row);
    byRank[TopBits(Mix(0, label), 32) % byRank.size()].push_back(label);
  }
  std::vector<Word> labels = ranks.Exchange(std::move(byRank));
  std::sort(labels.begin(), labels.end());
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  labels = ranks.Gather(labels);
  std::sort(labels.begin(), labels.end());
  return labels;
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

/// A label's row in this rank's table, or -1, and its values there.
struct OwnGroup
{
  Id Row = -1;
  const Word* Keys = nullptr;
  Id Count = 0;
};

OwnGroup FindGroup(const GroupTable& own, Word label)
{
  const Word* labels = own.LabelKeys.Data<Word>();
  const Id row = std::lower_bound(labels, labels + own.Rows(), label) - labels;
  return row < own.Rows() && labels[row] == label
    ? OwnGroup{ row, own.SortedKeys.Data<Word>() + own.Firsts.IdAt(row), own.Counts.IdAt(row) }
    : OwnGroup{};
}

/// For each group, for each fraction. `counts` are those of all ranks.
std::vector<CompensatedSum> QuantilesOverRanks(const Ranks& ranks,
  const std::vector<OwnGroup>& groups, const std::vector<Id>& counts,
  const std::vector<double>& fractions, KeyKind kind)
{
  std::vector<QuantilePlace> places;
  std::vector<Search> searches;
  for (std::size_t row = 0; row < groups.size(); ++row)
  {
    const OwnGroup& group = groups[row];
    for (const double fraction : fractions)
    {
      const auto& place = places.emplace_back(std::max<Id>(counts[row], 1), fraction);
      searches.push_back({ group.Keys, group.Keys + group.Count, place.Below });
      searches.push_back({ group.Keys, group.Keys + group.Count, place.Above });
    }
  }
  FindKeys(ranks, searches);
  std::vector<CompensatedSum> quantiles(places.size(), { NAN, 0 });
  for (std::size_t index = 0; index < places.size(); ++index)
  {
    if (counts[index / fractions.size()] > 0)
    {
      quantiles[index] =
        places[index].Interpolate(searches[2 * index].Key, searches[2 * index + 1].Key, kind);
    }
  }
  return quantiles;
}

struct Sums
{
  CompensatedSum Values;
  double Deviations;
  double Squares;
};

/// A group's sums about another centre, and at another scale.
Sums Restate(const GroupTable& own, const OwnGroup& group, CompensatedSum center, double scale)
{
  if (group.Count == 0)
  {
    return {};
  }
  const double ratio = scale / own.Scales.Get<double>(group.Row);
  const double deviations = own.Deviations.Get<double>(group.Row) * ratio;
  const double squares = own.SquaredDeviations.Get<double>(group.Row) * ratio * ratio;
  const double shift =
    own.Centers.Data<CompensatedSum>()[group.Row].Scaled(scale).Minus(center.Scaled(scale));
  const double shifts = static_cast<double>(group.Count) * shift;
  return { own.Sums.Data<CompensatedSum>()[group.Row].Scaled(ratio), deviations + shifts,
    squares + shift * (2 * deviations + shifts) };
}

GroupTable AllocateTable(Id rows, Id fractions)
{
  GroupTable table;
  table.LabelKeys = Array::Allocate(ValueType::UInt64, rows);
  table.Counts = Array::Allocate(ValueType::Int64, rows);
  table.Centers = Array::Allocate(ValueType::Float64, rows, 2);
  table.Sums = Array::Allocate(ValueType::Float64, rows, 2);
  for (Array* column : { &table.Scales, &table.Deviations, &table.SquaredDeviations })
  {
    *column = Array::Allocate(ValueType::Float64, rows);
  }
  table.Quantiles = Array::Allocate(ValueType::Float64, rows * fractions);
  return table;
}

/// Fills these rows of the root's table.
void TotalRows(const Ranks& ranks, const GroupTable& own, const std::vector<double>& fractions,
  const std::vector<Word>& labels, Span rows, const GroupTable& table)
{
  std::vector<OwnGroup> groups;
  std::vector<Id> counts;
  for (Id row = rows.Begin; row < rows.End; ++row)
  {
    counts.push_back(groups.emplace_back(FindGroup(own, labels[row])).Count);
  }
  ranks.Sum(counts);
  const auto quantiles = QuantilesOverRanks(ranks, groups, counts, fractions, own.Keys);

  std::vector<double> scales;
  std::vector<Sums> sums;
  for (std::size_t index = 0; index < groups.size(); ++index)
  {
    const CompensatedSum* minMaxMedian = &quantiles[index * fractions.size()];
    scales.push_back(ScaleOfGroup(minMaxMedian[0].Sum, minMaxMedian[1].Sum));
    sums.push_back(Restate(own, groups[index], minMaxMedian[2], scales[index]));
  }
  // The root adds them up, since a sum over the ranks would round.
  sums = ranks.Gather(sums, 0);
  for (std::size_t index = 0; ranks.IsRoot() && index < groups.size(); ++index)
  {
    Sums total{};
    for (std::size_t part = index; part < sums.size(); part += groups.size())
    {
      total = { total.Values + sums[part].Values, total.Deviations + sums[part].Deviations,
        total.Squares + sums[part].Squares };
    }
    const Id row = rows.Begin + static_cast<Id>(index);
    const CompensatedSum* first = &quantiles[index * fractions.size()];
    table.LabelKeys.Data<Word>()[row] = labels[row];
    table.Counts.Data<Id>()[row] = counts[index];
    table.Centers.Data<CompensatedSum>()[row] = first[2];
    table.Scales.Data<double>()[row] = scales[index];
    table.Sums.Data<CompensatedSum>()[row] = total.Values;
    table.Deviations.Data<double>()[row] = total.Deviations;
    table.SquaredDeviations.Data<double>()[row] = total.Squares;
    std::transform(first, first + fractions.size(),
      table.Quantiles.Data<double>() + row * fractions.size(), std::mem_fn(&CompensatedSum::Value));
  }
}

}

Interval EncloseOverRanks(const Ranks& ranks, Interval range)
{
  return { ranks.Least(range.Lower), -ranks.Least(-range.Upper) };
}

void SumOverRanks(const Ranks& ranks, BinTotals& totals)
{
  if (ranks.Count() == 1)
  {
    return;
  }
  // The sums are cut to a grid on which they add up exactly. The rest goes with the errors.
  double* sums = totals.Sums.Data<double>();
  double* errors = totals.Errors.Data<double>();
  std::vector<double> sizes(totals.Sums.Tuples);
  std::transform(
    sums, sums + sizes.size(), sizes.begin(), [](double sum) { return 4 * std::fabs(sum); });
  ranks.Sum(Array::Of(sizes.data(), totals.Sums.Tuples));
  for (std::size_t slot = 0; slot < sizes.size(); ++slot)
  {
    const double coarse = (sizes[slot] + sums[slot]) - sizes[slot];
    errors[slot] += sums[slot] - coarse;
    sums[slot] = coarse;
  }
  for (const Array& column :
    { totals.Counts, totals.Sums, totals.Errors, totals.HugeSums, totals.Terms })
  {
    ranks.Sum(column);
  }
}

GroupTable TotalOverRanks(
  const Ranks& ranks, const GroupTable& own, const std::vector<double>& fractions)
{
  if (ranks.Count() == 1)
  {
    return own;
  }
  const std::vector<Word> labels = LabelsOfAllRanks(ranks, own);
  const auto rows = static_cast<Id>(labels.size());
  const auto columns = static_cast<Id>(fractions.size());
  GroupTable table;
  ranks.Together([&] { table = AllocateTable(ranks.IsRoot() ? rows : 0, columns); });
  // The searches take far more memory than the rows that they fill.
  const Id batch = DivideUp(Id{ 1 } << 15, columns);
  for (Id first = 0; first < rows; first += batch)
  {
    TotalRows(ranks, own, fractions, labels, { first, std::min(rows, first + batch) }, table);
  }
  table.NonFinite = ranks.Total(own.NonFinite);
  return table;
}

}
