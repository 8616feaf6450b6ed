#include "ArrayHarness.h"

namespace winnow::test
{

const char* NameOf(Route route)
{
  return route == Route::InPlace ? "on the host's arrays" : "by Upload and Download";
}

IdLists ToIdLists(const Lists& lists, Id limit)
{
  Ids ids;
  Ids offsets{ 0 };
  for (const Ids& list : lists)
  {
    ids.insert(ids.end(), list.begin(), list.end());
    offsets.push_back(static_cast<Id>(ids.size()));
  }
  return { static_cast<Id>(lists.size()), 0, limit, ToHostArray(ids), ToHostArray(offsets) };
}

std::vector<Word> WordsFor(Id count, const Ids& flagged)
{
  std::vector<Word> words(WordCount(count), 0);
  for (const Id item : flagged)
  {
    words[item / 64] |= Word{ 1 } << (item % 64);
  }
  return words;
}

Lists ListsIn(const IdLists& lists)
{
  const auto widened = [](const Array& array)
  {
    if (array.Type != ValueType::Int32)
    {
      return ValuesIn<Id>(array);
    }
    const auto narrow = ValuesIn<std::int32_t>(array);
    return Ids(narrow.begin(), narrow.end());
  };
  const Ids ids = widened(lists.Ids);
  const Ids offsets = lists.Size > 0 || !lists.Offsets
    ? Tabulate(lists.Count + 1, [&](Id list) { return list * lists.Size; })
    : widened(lists.Offsets);
  if (static_cast<Id>(offsets.size()) != lists.Count + 1 || offsets.front() != 0 ||
    offsets.back() != static_cast<Id>(ids.size()) ||
    !std::is_sorted(offsets.begin(), offsets.end()))
  {
    ADD_FAILURE() << "the offsets do not rise from 0 to the number of ids";
    return {};
  }
  EXPECT_TRUE(std::all_of(ids.begin(), ids.end(), [&](Id id) { return id < lists.Limit; }));
  return Tabulate(lists.Count,
    [&](Id list) { return Ids(ids.begin() + offsets[list], ids.begin() + offsets[list + 1]); });
}

Ids SourcesIn(const GatherMap& map)
{
  Ids sources;
  if (map.Flags)
  {
    const std::vector<Word> words = ValuesIn<Word>(map.Flags);
    Ids starts;
    for (Id item = 0; item < static_cast<Id>(words.size()) * 64; ++item)
    {
      if (item % 64 == 0)
      {
        starts.push_back(static_cast<Id>(sources.size()));
      }
      if ((words[item / 64] >> (item % 64) & 1) != 0)
      {
        sources.push_back(item);
      }
    }
    EXPECT_TRUE(Same(ValuesIn<Id>(map.Starts), starts));
  }
  else
  {
    sources = map.Ids ? ValuesIn<Id>(map.Ids) : Tabulate(map.SourceCount, [](Id id) { return id; });
  }
  EXPECT_EQ(static_cast<Id>(sources.size()), map.Count);
  return sources;
}

}
