#include "TupleCopy.h"

#include <winnow/HostParallel.h>
#include <winnow/Selection.h>

namespace winnow
{

HostBuffer<char> Gather(const ArrayView& array, const Selection& selection)
{
  HostBuffer<char> output(selection.Count() * array.TupleBytes());
  const bool packed = array.IsPacked();
  ForEachPart(array, output.data(),
    [&](const auto& part)
    {
      selection.ForEachBlock(
        [&](Span words, Id rank)
        {
          const auto copy = part;
          for (Id word = words.Begin; word < words.End; ++word)
          {
            Word bits = selection.GetWord(word);
            const Id first = word * WordBits;
            if (packed && bits == ~Word{ 0 })
            {
              std::memcpy(
                copy.To + rank * copy.Bytes, copy.From + first * copy.Bytes, WordBits * copy.Bytes);
              rank += WordBits;
              continue;
            }
            for (; bits != 0; bits &= bits - 1)
            {
              copy(first + LowestBit(bits), rank++);
            }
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
