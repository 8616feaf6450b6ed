#include "HostGather.h"

#include "TupleCopy.h"

#include <winnow/Stopwatch.h>
#include <winnow/StreamWriter.h>
#include <winnow/Transfer.h>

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
  if (array.Made)
  {
    // A map in any order would need a search for each tuple.
    if (!map.Flags || array.FirstMade > 0 || !array.Made->GatherInto(whole, first, map))
    {
      GatherInto(whole, first, GatherOnHost(array, GatherMap::Identity(array.Tuples)), map);
    }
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
  if (!array)
  {
    return {};
  }
  if (array.Tuples < map.SourceCount)
  {
    RequireShape(array, map.SourceCount, array.Components, "the array to gather");
  }
  Array output = Array::Allocate(array.Type, map.Count, array.Components);
  GatherInto(output, 0, array, map);
  return output;
}

Array Take(Context& context, const Array& array, const GatherMap& map)
{
  if (!array || array.Where == context.GetLocation())
  {
    return Gather(context, array, map);
  }
  const GatherMap onHost = Download(context, map);
  const Stopwatch stopwatch(context.GetTransferTimes().Download);
  return GatherOnHost(array, onHost);
}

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

}
