#include "Sets.h"

#include "Match.h"
#include "Runtime/Environment.h"

WINNOW_NAMESPACE_BEGIN
namespace
{

/// One thread sorts a list up to this long, in quadratic time.
constexpr Id ShortList = 64;

void SortLongLists(Context& context, const IdLists& lists)
{
  const IdListPortal input(context, lists);
  const GatherMap longOnes =
    CompactIf(context, lists.Size > 0 && lists.Size <= ShortList ? 0 : lists.Count,
      [=] WINNOW_HD(Id list) { return input.Entries(list).Size() > ShortList; });
  if (longOnes.Count == 0)
  {
    return;
  }
  const IdLists copies = GatherLists(context, lists, longOnes, GatherMap::Identity(lists.Limit));
  const IdListPortal places(context, copies);
  const int idBits = BitWidth(lists.Limit);
  Buffer<Word> keyBuffer(context, copies.Ids.Tuples);
  const auto keys = keyBuffer.Writer();
  Schedule(context, copies.Count,
    [=] WINNOW_HD(Id list)
    {
      const Span own = places.Entries(list);
      for (Id place = own.Begin; place < own.End; ++place)
      {
        keys.Set(place, Word(list) << idBits | Word(places.Ids.Get(place)));
      }
    });
  SortKeys(context, keys, idBits + BitWidth(copies.Count));
  ForEachMapped(context, longOnes,
    [=] WINNOW_HD(Id from, Id to)
    {
      const Span own = places.Entries(to);
      for (Id place = own.Begin, entry = input.Entries(from).Begin; place < own.End; ++place)
      {
        input.Ids.Set(entry++, static_cast<Id>(keys.Get(place) & LowBits(idBits)));
      }
    });
}

}

IdLists SortLists(Context& context, const IdLists& corners, const Array& survivors)
{
  IdLists sorted = corners;
  sorted.Ids = Array::Allocate(context, IdTypeFor(corners.Limit), corners.Ids.Tuples);
  const bool renames = static_cast<bool>(survivors);
  const IdListPortal input(context, corners);
  const IdPortal survivorOf(context, survivors);
  const IdPortal output(context, sorted.Ids);
  Schedule(context, corners.Count,
    [=] WINNOW_HD(Id cell)
    {
      const Span entries = input.Entries(cell);
      const Id front = entries.Size() <= ShortList ? entries.Begin : entries.End;
      for (Id entry = entries.Begin; entry < entries.End; ++entry)
      {
        const Id id = renames ? survivorOf.Get(input.Ids.Get(entry)) : input.Ids.Get(entry);
        Id place = entry;
        for (; place > front && output.Get(place - 1) > id; --place)
        {
          output.Set(place, output.Get(place - 1));
        }
        output.Set(place, id);
      }
    });
  SortLongLists(context, sorted);
  return sorted;
}

Array FindLowestTwins(Context& context, CellIdentity identity, Id count)
{
  return NeedsWideIds(count) ? ArrayOf(context, MatchBy<Word>(context, identity, count))
                             : ArrayOf(context, MatchBy<std::uint32_t>(context, identity, count));
}

Array MatchSets(Context& context, const IdLists& lists)
{
  const CellSet sets = CellSet::Of(SortLists(context, lists));
  return FindLowestTwins(context, { { context, sets, {} } }, lists.Count);
}

WINNOW_NAMESPACE_END
