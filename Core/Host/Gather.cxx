#include "TupleCopy.h"

#include <winnow/HostParallel.h>
#include <winnow/Selection.h>
#include <winnow/StreamWriter.h>

namespace winnow
{

namespace
{

/// For tuples with no gaps between them, where a run of 64 is one copy.
template <typename Copy>
void GatherPacked(Copy copy, const Selection& selection, Span words, StreamWriter& output)
{
  for (Id word = words.Begin; word < words.End; ++word)
  {
    Word bits = selection.GetWord(word);
    const Id first = word * WordBits;
    copy.To = output.Room();
    Id count = 0;
    if (bits == ~Word{ 0 })
    {
      std::memcpy(copy.To, copy.From + first * copy.Bytes, WordBits * copy.Bytes);
      count = WordBits;
      bits = 0;
    }
    for (; bits != 0; bits &= bits - 1)
    {
      copy(first + LowestBit(bits), count++);
    }
    output.Advance(count * copy.Bytes);
  }
}

}

HostBuffer<char> Gather(const ArrayView& array, const Selection& selection)
{
  HostBuffer<char> output(selection.Count() * array.TupleBytes());
  const bool packed = array.IsPacked() && WordBits * array.TupleBytes() <= StreamWriter::MostBytes;
  ForEachPart(array, output.data(),
    [&](const auto& copy)
    {
      selection.ForEachBlock(
        [&](Span words, Id rank)
        {
          if (packed)
          {
            StreamWriter writer(&output[rank * copy.Bytes], output.size());
            GatherPacked(copy, selection, words, writer);
          }
          else
          {
            selection.ForEachIn(words, [&](Id tuple) { copy(tuple, rank++); });
          }
        });
    });
  return output;
}

HostBuffer<char> Gather(const ArrayView& array, const HostBuffer<Id>& ids)
{
  HostBuffer<char> output(ids.size() * array.TupleBytes());
  ForEachPart(array, output.data(), [&](const auto& copy)
    { ForEachIndex(ids.size(), [&](Id index) { copy(ids[index], index); }); });
  return output;
}

}
