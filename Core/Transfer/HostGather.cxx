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

template <typename Copy>
void GatherFlagged(const Copy& copy, const GatherMap& map, bool packed)
{
  const Word* flags = map.Flags.Data<Word>();
  ForEachBlockOfWords(map,
    [&](Span words, Id next)
    {
      if (packed)
      {
        StreamWriter writer(copy.To + next * copy.Bytes, map.Count * copy.Bytes);
        GatherPacked(copy, flags, words, writer);
        return;
      }
      for (Id word = words.Begin; word < words.End; ++word)
      {
        ForEachInWord(flags, word, [&](Id tuple) { copy(tuple, next++); });
      }
    });
}

}

Array GatherOnHost(const Array& array, const GatherMap& map)
{
  Array output = Array::Allocate(array.Type, map.Count, array.Components);
  if (map.IsIdentity())
  {
    ForEachSpan(map.Count, LightGrain, [&](Span span)
      { PackTuples(array.Slice(span), output.Data<char>() + span.Begin * array.TupleBytes()); });
    return output;
  }
  const bool packed = array.IsPacked() && WordBits * array.TupleBytes() <= StreamWriter::MostBytes;
  ForEachPart(array, output.Data<void>(),
    [&](const auto& copy)
    {
      if (map.Flags)
      {
        GatherFlagged(copy, map, packed);
        return;
      }
      ForEachIndex(map.Count, [&](Id index) { copy(map.Ids.IdAt(index), index); });
    });
  return output;
}

}
