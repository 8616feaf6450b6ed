#include <winnow/operations/Seams.h>

#include <numeric>

namespace winnow
{
namespace
{

Array CopyOf(const std::vector<Id>& ids)
{
  return Cast(ArrayOf(ids), ValueType::Int64);
}

/// A key is twice the global id, and one more for a copy's member.
void GroupArrivals(const Array& keyArray, SeamGroups& seams)
{
  const Id count = keyArray.Tuples;
  const Id* keys = keyArray.Data<Id>();
  std::vector<Id> members(count);
  std::iota(members.begin(), members.end(), 0);
  std::stable_sort(members.begin(), members.end(), [=](Id a, Id b) { return keys[a] < keys[b]; });
  std::vector<Id> offsets;
  std::vector<Id> firsts;
  std::vector<Id> groupOf(count);
  for (Id place = 0; place < count; ++place)
  {
    if (place == 0 || keys[members[place]] / 2 != keys[members[place - 1]] / 2)
    {
      offsets.push_back(place);
      firsts.push_back(members[place]);
    }
    groupOf[members[place]] = static_cast<Id>(firsts.size()) - 1;
  }
  offsets.push_back(count);
  const auto groupCount = static_cast<Id>(firsts.size());
  seams.Groups = { groupCount, 0, count, CopyOf(members), CopyOf(offsets), true };
  seams.Firsts = GatherMap::Of(CopyOf(firsts), count);
  seams.GroupOf = GatherMap::Of(CopyOf(groupOf), groupCount);
}

}

SeamGroups GroupSeams(
  const Ranks& ranks, const Seams& seams, const std::function<std::vector<Id>(Id)>& membersOf)
{
  std::vector<Id> owners = seams.Owners;
  std::sort(owners.begin(), owners.end());
  owners.erase(std::unique(owners.begin(), owners.end()), owners.end());

  std::vector<std::vector<Id>> members(ranks.Count());
  std::vector<std::vector<std::pair<Id, Id>>> pointsAndKeys(ranks.Count());
  for (const Id isCopy : { 0, 1 })
  {
    for (const Id point : isCopy != 0 ? seams.Copies() : owners)
    {
      const Id id = seams.GlobalIds.IdAt(point);
      for (const Id member : membersOf(point))
      {
        members[id % ranks.Count()].push_back(member);
        pointsAndKeys[id % ranks.Count()].emplace_back(point, 2 * id + isCopy);
      }
    }
  }
  SeamGroups groups{ { ranks, members }, {}, {}, {}, {} };
  std::vector<Id> keys;
  for (const auto& forRank : pointsAndKeys)
  {
    for (const auto& [point, key] : forRank)
    {
      groups.Points.push_back(point);
      keys.push_back(key);
    }
  }
  GroupArrivals(groups.Members.Send(ArrayOf(keys)), groups);
  return groups;
}

}
