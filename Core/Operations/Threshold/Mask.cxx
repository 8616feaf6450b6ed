#include <winnow/HostParallel.h>
#include <winnow/operations/Threshold.h>

#include <atomic>
#include <cstring>
#include <numeric>

namespace winnow
{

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

}
