#include "Backends.h"
#include "HostGather.h"

#include <winnow/primitives/Compact.h>
#include <winnow/primitives/Copy.h>
#include <winnow/primitives/Scan.h>

WINNOW_NAMESPACE_BEGIN

GatherMap Compiled::Compact(Context& context, const Array& flags, Id count)
{
  RequireShape(flags, WordCount(count), 1, "the array of flags");
  const Buffer<Id> starts(context, flags.Tuples);
  const Id flagged = ScanExclusive(
    context, Transformed(ReaderOf<Word>(context, flags), detail::CountFlags{}), starts);
  return { count, flagged, flags, ArrayOf(context, starts), {} };
}

Array Compiled::CombineFlags(
  Context& context, Id count, Logic logic, const Array& first, const Array& second)
{
  const auto firsts = ReaderOf<Word>(context, first);
  const auto seconds = ReaderOf<Word>(context, second);
  const auto maskOf = [logic](int bit) { return -(static_cast<Word>(logic) >> bit & 1); };
  const Vec<Word, 4> gives{ { maskOf(0), maskOf(1), maskOf(2), maskOf(3) } };
  return FlagWords(context, count,
    [=] WINNOW_HD(Id word)
    {
      const Word a = firsts.size() > 0 ? firsts.Get(word) : 0;
      const Word b = seconds.size() > 0 ? seconds.Get(word) : 0;
      return (~a & ~b & gives[0]) | (~a & b & gives[1]) | (a & ~b & gives[2]) | (a & b & gives[3]);
    });
}

Array Compiled::JoinFlags(Context& context, const std::vector<Array>& chunks)
{
  if (chunks.size() == 1)
  {
    return chunks.front();
  }
  Id words = 0;
  for (const Array& chunk : chunks)
  {
    words += chunk.Tuples;
  }
  Buffer<Word> joined(context, words);
  words = 0;
  for (const Array& chunk : chunks)
  {
    Copy(context, ReaderOf<Word>(context, chunk),
      joined.Writer().Slice({ words, words + chunk.Tuples }));
    words += chunk.Tuples;
  }
  return ArrayOf(context, joined);
}

Array Compiled::Gather(Context& context, const Array& array, const GatherMap& map)
{
  if (!array)
  {
    return {};
  }
  if (context.SharesHostMemory())
  {
    RequireOn(context, map.Flags ? map.Flags : map.Ids);
    return GatherOnHost(array.Made ? array : RequireOn(context, array), map);
  }
  detail::RequireRoom(array.Tuples, map.SourceCount, "the array to gather");
  const ArrayPortal input(context, array);
  Array gathered = Array::Allocate(context, array.Type, map.Count, array.Components);
  void* output = gathered.Data<void>();
  ForEachMapped(context, map,
    [=] WINNOW_HD(Id from, Id to)
    {
      for (int component = 0; component < input.Components; ++component)
      {
        Dispatch(input.Type,
          [&](auto zero)
          {
            using T = decltype(zero);
            static_cast<T*>(output)[to * input.Components + component] =
              input.Get<T>(from, component);
          });
      }
    });
  return gathered;
}

Array Compiled::SourceIds(Context& context, const GatherMap& map)
{
  Array ids = AllocateIds(context, map.Count, map.SourceCount);
  const IdPortal output(context, ids);
  ForEachMapped(context, map, [=] WINNOW_HD(Id from, Id to) { output.Set(to, from); });
  return ids;
}

Array Compiled::NewIds(Context& context, const GatherMap& map)
{
  Array ids = AllocateIds(context, map.SourceCount, map.Count);
  const IdPortal output(context, ids);
  const MapPortal mapped(context, map);
  Schedule(context, map.SourceCount,
    [=] WINNOW_HD(Id from) { output.Set(from, mapped.Has(from) ? mapped.NewId(from) : -1); });
  return ids;
}

WINNOW_NAMESPACE_END
