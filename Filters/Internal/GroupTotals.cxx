#include "GroupTotals.h"

#include <winnow/HostParallel.h>

#include <algorithm>
#include <cmath>

using winnow::GroupSummary;
using winnow::Id;
using winnow::Word;

namespace vtkwinnow
{
namespace
{

/// This rank's summary for each label of any rank; an empty one where it has no such value.
std::vector<GroupSummary> AlignGroups(
  const Ranks& ranks, const winnow::HostBuffer<GroupSummary>& own)
{
  std::vector<Word> labels;
  for (const GroupSummary& group : own)
  {
    labels.push_back(group.LabelKey);
  }
  labels = ranks.AllGather(labels);
  std::sort(labels.begin(), labels.end());
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());

  std::vector<GroupSummary> aligned;
  const GroupSummary* next = own.begin();
  for (const Word label : labels)
  {
    const bool here = next != own.end() && next->LabelKey == label;
    aligned.push_back(here ? *next++ : GroupSummary{ label, 0, 0, 0, 0, 0, 0 });
  }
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
  for (Word bit = winnow::SignBit; bit != 0; bit >>= 1)
  {
    winnow::ForEachIndex(count,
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

/// Restates the deviations about another centre.
void Recenter(GroupSummary& group, double center)
{
  const double shift = group.Count > 0 ? group.Center - center : 0;
  const auto count = static_cast<double>(group.Count);
  group.SquaredDeviations += shift * (2 * group.Deviations + count * shift);
  group.Deviations += count * shift;
  group.Center = center;
}

}

winnow::GroupStatisticsResult TotalOverRanks(const Ranks& ranks,
  const winnow::GroupStatisticsResult& own, const std::vector<double>& fractions)
{
  std::vector<GroupSummary> groups = AlignGroups(ranks, own.Summaries);
  std::vector<GroupSummary> counted = groups;
  ranks.SumMember(counted, &GroupSummary::Count);

  winnow::GroupStatisticsResult total;
  std::vector<winnow::QuantilePlace> places;
  std::vector<Search> searches;
  ranks.Together(
    [&]
    {
      for (std::size_t group = 0; group < groups.size(); ++group)
      {
        const Word* first = own.SortedKeys.data() + groups[group].First;
        for (const double fraction : fractions)
        {
          const auto& place = places.emplace_back(std::max<Id>(counted[group].Count, 1), fraction);
          searches.push_back({ first, first + groups[group].Count, place.Below });
          searches.push_back({ first, first + groups[group].Count, place.Above });
        }
      }
      total.Quantiles = winnow::HostBuffer<double>(static_cast<Id>(places.size()));
      total.Summaries = winnow::HostBuffer<GroupSummary>(static_cast<Id>(groups.size()));
    });
  FindKeys(ranks, searches);

  for (std::size_t index = 0; index < places.size(); ++index)
  {
    const std::size_t group = index / fractions.size();
    const double quantile = counted[group].Count == 0
      ? NAN
      : places[index].Interpolate(winnow::FromOrderedKey(searches[2 * index].Key),
          winnow::FromOrderedKey(searches[2 * index + 1].Key));
    total.Quantiles[static_cast<Id>(index)] = quantile;
    if (fractions[index % fractions.size()] == 0.5)
    {
      Recenter(groups[group], quantile);
    }
  }
  ranks.SumMember(groups, &GroupSummary::Count);
  for (const auto member :
    { &GroupSummary::Sum, &GroupSummary::Deviations, &GroupSummary::SquaredDeviations })
  {
    ranks.SumMember(groups, member);
  }
  std::copy(groups.begin(), groups.end(), total.Summaries.begin());
  total.NonFinite = ranks.Total(own.NonFinite);
  return total;
}

}
