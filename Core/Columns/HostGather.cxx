#include "HostGather.h"

#include "TupleCopy.h"

#include <winnow/StreamWriter.h>

namespace winnow
{
namespace
{

/// For tuples with no gaps between them, where a run of 64 is one copy.
template <typename Copy>
void GatherPacked(Copy copy, const Word* flags, Span words, StreamWriter& output)
{
  for (Id word = words.Begin; word < words.End; ++word)
  {
    copy.To = output.Room();
    Id count = 0;
    if (flags[word] == ~Word{ 0 })
    {
      std::memcpy(copy.To, copy.From + word * WordBits * copy.Bytes, WordBits * copy.Bytes);
      count = WordBits;
    }
    else
    {
      ForEachInWord(flags, word, [&](Id tuple) { copy(tuple, count++); });
    }
    output.Advance(count * copy.Bytes);
  }
}

/// For any map and layout.
template <typename Copy>
void GatherEach(const Copy& copy, const GatherMap& map)
{
  if (!map.Flags)
  {
    ForEachSpan(map.Count, LightGrain / 4,
      [&](Span span)
      {
        for (Id index = span.Begin; index < span.End; ++index)
        {
          copy(map.Ids.IdAt(index), index);
        }
      });
    return;
  }
  ForEachBlockOfWords(map,
    [&, flags = map.Flags.Data<Word>()](Span words, Id next)
    {
      for (Id word = words.Begin; word < words.End; ++word)
      {
        ForEachInWord(flags, word, [&](Id tuple) { copy(tuple, next++); });
      }
    });
}

}

void GatherInto(const Array& whole, Id first, const Array& array, const GatherMap& map)
{
  const Array output = whole.Slice({ first, first + map.Count });
  if (map.IsIdentity())
  {
    ForEachSpan(map.Count, LightGrain, [&](Span span)
      { PackTuples(array.Slice(span), output.Data<char>() + span.Begin * array.TupleBytes()); });
    return;
  }
  const bool packed = array.IsPacked() && WordBits * array.TupleBytes() <= StreamWriter::MostBytes;
  ForEachPart(array, output.Data<void>(),
    [&](const auto& copy)
    {
      if (!map.Flags || !packed)
      {
        GatherEach(copy, map);
        return;
      }
      ForEachBlockOfWords(map,
        [&](Span words, Id before)
        {
          StreamWriter writer(output.Data<char>() + before * copy.Bytes, whole.Bytes());
          GatherPacked(copy, map.Flags.Data<Word>(), words, writer);
        });
    });
}

Array GatherOnHost(const Array& array, const GatherMap& map)
{
  Array output = Array::Allocate(array.Type, map.Count, array.Components);
  GatherInto(output, 0, array, map);
  return output;
}

}
