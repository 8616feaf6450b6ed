#include "Together.h"

#include "IdLoops.h"

#include <winnow/Cast.h>
#include <winnow/Transfer.h>

namespace winnow
{

GatherMap SliceOf(const GatherMap& map, Span tuples)
{
  if (!map.Flags)
  {
    return GatherMap::Identity(tuples.Size());
  }
  const Id words = WordCount(tuples.Size());
  GatherMap slice{ tuples.Size(), 0, Array::Allocate(ValueType::UInt64, words),
    Array::Allocate(ValueType::Int64, words), {} };
  const Word* flags = map.Flags.Data<Word>();
  const Id shift = tuples.Begin % WordBits;
  for (Id word = 0, from = tuples.Begin / WordBits; word < words; ++word, ++from)
  {
    const bool straddles = shift > 0 && from + 1 < map.Flags.Tuples;
    const Word bits =
      (flags[from] >> shift | (straddles ? flags[from + 1] << (WordBits - shift) : 0)) &
      LowBits(tuples.Size() - word * WordBits);
    slice.Flags.Data<Word>()[word] = bits;
    slice.Starts.Data<Id>()[word] = slice.Count;
    slice.Count += PopCount(bits);
  }
  return slice;
}

Span MappedSpan(const GatherMap& map, Span tuples)
{
  const auto before = [&](Id tuple)
  { return tuple < map.SourceCount ? MappedBefore(map, tuple) : map.Count; };
  return { before(tuples.Begin), before(tuples.End) };
}

IdLists DownloadNarrow(Context& context, IdLists lists)
{
  lists.Ids = Download(context, lists.Ids);
  lists.Offsets = Download(context, lists.Offsets);
  return lists;
}

IdLists CutLists(const IdLists& lists, Span span, Span ids)
{
  IdLists cut = lists.Slice(span);
  const Array narrow = std::exchange(cut.Ids, Array::Allocate(ValueType::Int64, cut.Ids.Tuples));
  if (narrow.TupleBytes() == sizeof(Id))
  {
    PackIds(narrow, lists.Limit, ValueType::Int64, cut.Ids.Data<void>(), -ids.Begin);
  }
  else
  {
    WidenIds(narrow.Data<std::int32_t>(), narrow.Tuples, cut.Ids.Data<Id>(), -ids.Begin);
  }
  if (cut.Offsets && lists.OffsetOf(span.Begin) == 0)
  {
    // These offsets needed no shift, so they are still a view of the narrow ones of all.
    cut.Offsets = Cast(cut.Offsets, ValueType::Int64);
  }
  cut.Limit = ids.Size();
  return cut;
}

}
