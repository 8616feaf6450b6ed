#include "HostGather.h"

#include "MeasuringWriter.h"
#include "TupleCopy.h"

namespace winnow
{
namespace
{

/// For tuples with no gaps between them, where a run of 64 is one copy.
template <typename Copy>
void GatherPacked(Copy copy, const Word* flags, Span words, MeasuringWriter& output)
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
    output.Advance(count);
  }
  output.Finish();
}

/// For any map and layout.
template <typename Copy, typename Done>
void GatherEach(const Copy& copy, const GatherMap& map, const Done& done)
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
        done(span);
      });
    return;
  }
  ForEachBlockOfWords(map,
    [&, flags = map.Flags.Data<Word>()](Span words, Id first)
    {
      Id next = first;
      for (Id word = words.Begin; word < words.End; ++word)
      {
        ForEachInWord(flags, word, [&](Id tuple) { copy(tuple, next++); });
      }
      done(Span{ first, next });
    });
}

}

void GatherInto(
  const Array& whole, Id first, const Array& array, const GatherMap& map, SharedRanges* ranges)
{
  const Array output = whole.Slice({ first, first + map.Count });
  const auto measure = [&](Span span)
  {
    if (ranges)
    {
      ValueRanges own;
      own.Add(output.Slice(span));
      ranges->Add(own);
    }
  };
  if (map.IsIdentity())
  {
    ForEachSpan(map.Count, LightGrain,
      [&](Span span)
      {
        PackTuples(array.Slice(span), output.Data<char>() + span.Begin * array.TupleBytes());
        measure(span);
      });
    return;
  }
  const bool packed = array.IsPacked() && WordBits * array.TupleBytes() <= StreamWriter::MostBytes;
  ForEachPart(array, output.Data<void>(),
    [&](const auto& copy)
    {
      if (!map.Flags || !packed)
      {
        const bool isLastPart = copy.To + copy.Bytes == output.Data<char>() + copy.ToStep;
        GatherEach(copy, map, [&](Span span) { isLastPart ? measure(span) : void(); });
        return;
      }
      ForEachBlockOfWords(map,
        [&](Span words, Id before)
        {
          MeasuringWriter writer(whole, first + before, ranges);
          GatherPacked(copy, map.Flags.Data<Word>(), words, writer);
        });
    });
}

Array GatherOnHost(const Array& array, const GatherMap& map)
{
  Array output = Array::Allocate(array.Type, map.Count, array.Components);
  GatherInto(output, 0, array, map, nullptr);
  return output;
}

Array GatherAndMeasure(const Array& array, const GatherMap& map, ValueRanges& ranges)
{
  RequireShape(array.Slice({ 0, std::min(array.Tuples, map.SourceCount) }), map.SourceCount,
    array.Components, "the array to gather");
  const Context host(Location::Host);
  RequireOn(host, array);
  RequireOn(host, map.Flags ? map.Flags : map.Ids);
  SharedRanges shared;
  Array output = Array::Allocate(array.Type, map.Count, array.Components);
  GatherInto(output, 0, array, map, &shared);
  ranges = shared.Total;
  return output;
}

}
