// Gathers on the host, which move fewer bytes than a round trip: only a map crosses the link.
#pragma once

#include <winnow/Bits.h>
#include <winnow/GatherMap.h>
#include <winnow/HostParallel.h>

namespace winnow
{

/// Fills the tuples of `whole` from `first` on.
void GatherInto(const Array& whole, Id first, const Array& array, const GatherMap& map);

/// The part of a host map with no Ids that covers these input tuples, and where its result lies.
GatherMap SliceOf(const GatherMap& map, Span tuples);
Span MappedSpan(const GatherMap& map, Span tuples);

/// For a host map with no Ids: how many mapped tuples come before this one.
inline Id MappedBefore(const GatherMap& map, Id tuple)
{
  const Id word = tuple / WordBits;
  return map.Flags ? map.Starts.Data<Id>()[word] +
      PopCount(map.Flags.Data<Word>()[word] & LowBits(tuple % WordBits))
                   : tuple;
}

/// For a host map with flags: calls body(words, new id of their first item) in parallel.
template <typename Body>
void ForEachBlockOfWords(const GatherMap& map, const Body& body)
{
  ForEachSpan(map.Count > 0 ? map.Flags.Tuples : 0, LightGrain / WordBits,
    [&](Span words) { body(words, map.Starts.Data<Id>()[words.Begin]); });
}

/// Calls visit(item) for each flagged item of one word, ascending.
template <typename Visit>
void ForEachInWord(const Word* flags, Id word, const Visit& visit)
{
  for (Word bits = flags[word]; bits != 0; bits &= bits - 1)
  {
    visit(word * WordBits + LowestBit(bits));
  }
}

}
