#include "Columns/HostGather.h"

#include <winnow/operations/Gaps.h>
#include <winnow/operations/Threshold.h>

namespace winnow
{
namespace
{

GatherMap MapOfNonZero(Context& host, const Array& bytes)
{
  return Compact(host, Classify(host, bytes, Between{ 1, UINT8_MAX }), bytes.Tuples);
}

}

IdLists KeepIds(const IdLists& lists, const GatherMap& ids)
{
  if (lists.Count == 0 || ids.IsIdentity())
  {
    return lists;
  }
  const Id count = lists.OffsetOf(lists.Count);
  const Array stays = Array::Allocate(ValueType::UInt8, count);
  ForEachIndex(count,
    [&](Id entry)
    {
      const Id id = lists.Ids.IdAt(entry);
      stays.Data<bool>()[entry] = (ids.Flags.Data<Word>()[id / WordBits] >> id % WordBits & 1) != 0;
    });
  Context host(Location::Host);
  const GatherMap staying = MapOfNonZero(host, stays);
  IdLists kept{ lists.Count, 0, lists.Limit, Gather(host, lists.Ids.Slice({ 0, count }), staying),
    Array::Allocate(ValueType::Int64, lists.Count + 1), true };
  ForEachIndex(lists.Count + 1,
    [&](Id list)
    {
      const Id entry = lists.OffsetOf(list);
      kept.Offsets.Data<Id>()[list] = entry < count ? MappedBefore(staying, entry) : staying.Count;
    });
  return kept;
}

Holders FindHolders(const GatherMap& survivors, const IdLists& groups, const Array& holds)
{
  Context host(Location::Host);
  const Array survivorIds = SourceIds(host, survivors);
  const Array firsts = Array::Allocate(ValueType::Int64, groups.Count);
  const Array stayArray = GatherOnHost(holds, GatherMap::Identity(holds.Tuples));
  auto* stays = stayArray.Data<std::uint8_t>();
  ForEachIndex(groups.Count,
    [&](Id group)
    {
      Id first = survivorIds.IdAt(group);
      const Id end = groups.OffsetOf(group + 1);
      for (Id entry = groups.OffsetOf(group); entry < end && stays[first] == 0; ++entry)
      {
        const Id member = groups.Ids.IdAt(entry);
        first = stays[member] != 0 ? member : first;
      }
      stays[first] = 1;
      firsts.Data<Id>()[group] = first;
    });
  return { GatherMap::Of(firsts, holds.Tuples), KeepIds(groups, MapOfNonZero(host, stayArray)) };
}

}
