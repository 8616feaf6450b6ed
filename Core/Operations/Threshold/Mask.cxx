#include <winnow/HostParallel.h>
#include <winnow/operations/Threshold.h>

#include <atomic>
#include <cstring>
#include <numeric>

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

Rule ShowsWith(const CellSet& cells, const Rule& shown)
{
  using Kind = Rule::Kind;
  if (!cells.Types)
  {
    const bool areVertices = KindOf(cells.OnlyType) == PolyKind::Vertex;
    return Rule::Of(areVertices ? Kind::AnyCorner : Kind::AllCorners, { shown });
  }
  constexpr auto polyVertex = static_cast<double>(CellType::PolyVertex);
  const Rule isPolyVertex = Rule::On(cells.Types, Between{ polyVertex, polyVertex });
  return Rule::Of(Kind::AnyOf,
    { Rule::Of(Kind::AllCorners, { shown }),
      Rule::Of(Kind::AllOf, { isPolyVertex, Rule::Of(Kind::AnyCorner, { shown }) }) });
}

bool HasAnyBits(const Array& bytes, std::uint8_t bits)
{
  std::atomic<bool> found{ false };
  ForEachSpan(bytes.Tuples, 4 * LightGrain,
    [&, first = bytes.Data<const std::uint8_t>()](Span span)
    {
      const auto join = [](std::uint8_t a, std::uint8_t b) -> std::uint8_t { return a | b; };
      if (!found &&
        (std::accumulate(first + span.Begin, first + span.End, std::uint8_t{ 0 }, join) & bits) !=
          0)
      {
        found = true;
      }
    });
  return found;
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
