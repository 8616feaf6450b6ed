#include <winnow/HostParallel.h>
#include <winnow/operations/Threshold.h>

#include <cstring>

namespace winnow
{
namespace
{

/// A byte for each of the low eight bits: 1 where the bit is set.
Word SpreadBits(Word bits)
{
  constexpr Word eachByte = 0x0101010101010101;
  const Word ownBit = ((bits & 0xff) * eachByte) & 0x8040201008040201;
  return (ownBit + 0x7f * eachByte) >> 7 & eachByte;
}

}

Array HideUnflagged(const Array& flags, Id count, const Array& ghosts, std::uint8_t hidden)
{
  Array output = Array::Allocate(ValueType::UInt8, count);
  constexpr Id group = sizeof(Word);
  ForEachSpan(count, 4 * LightGrain,
    [verdicts = flags.Data<Word>(), before = ghosts.Data<std::uint8_t>(), hidden,
      bytes = output.Data<std::uint8_t>()](Span span)
    {
      const auto write = [&](Word first, std::size_t size)
      {
        Word eight = 0;
        if (before)
        {
          std::memcpy(&eight, before + first, size);
        }
        eight |= SpreadBits(~verdicts[first / WordBits] >> first % WordBits) * hidden;
        std::memcpy(bytes + first, &eight, size);
      };
      Id first = span.Begin;
      for (; first + group <= span.End; first += group)
      {
        write(first, group);
      }
      if (first < span.End)
      {
        write(first, span.End - first);
      }
    });
  return output;
}

}
