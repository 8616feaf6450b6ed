#include "SortPairs.h"

#include <winnow/primitives/KeyedRows.h>
#include <winnow/primitives/UniqueByKey.h>

WINNOW_NAMESPACE_BEGIN

detail::SortedRuns detail::SortRuns(Context& context, ReadPortal<int> keys, Id bound, Id longest)
{
  const Runs<int> runs{ keys };
  const auto period = static_cast<int>(longest);
  const GatherMap heads = CompactIf(context, keys.size(),
    [=] WINNOW_HD(Id item)
    {
      return runs.Keys.Get(item) < bound &&
        (static_cast<int>(item) % period == 0 || runs.IsHead(item));
    });
  SortedRuns sorted{ { context, heads.Count }, { context, heads.Count } };
  const auto sortedKeys = sorted.Keys.Writer();
  const auto firsts = sorted.Firsts.Writer();
  ForEachMapped(context, heads,
    [=] WINNOW_HD(Id from, Id to)
    {
      sortedKeys.Set(to, static_cast<std::uint32_t>(keys.Get(from)));
      firsts.Set(to, static_cast<std::uint32_t>(from));
    });
  if (bound > 1)
  {
    SortPairs(context, sortedKeys, firsts, 0, BitWidth(bound - 1));
  }
  return sorted;
}

WINNOW_NAMESPACE_END
