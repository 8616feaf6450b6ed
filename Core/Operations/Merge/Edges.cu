// Keys each use of an edge, sorts, and counts the runs by their length.
#include "Backends.h"
#include "Mesh/CellPortal.h"
#include "Runtime/SortPairs.h"

#include <winnow/Ranges.h>
#include <winnow/primitives/Expand.h>
#include <winnow/primitives/Reduce.h>
#include <winnow/primitives/UniqueByKey.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// The lower id, the higher one, and a last bit that puts ghosts after owned cells.
Buffer<Word> KeyEdges(Context& context, CellPortal cells, Id count, int idBits)
{
  const Expansion uses = Expand(context, count,
    [=] WINNOW_HD(Id cell)
    {
      Id edges = 0;
      cells.ForEachEdge(cell, [&edges](Id, Id) { ++edges; });
      return edges;
    });
  Buffer<Word> keyBuffer(context, uses.Total);
  const auto keys = keyBuffer.Writer();
  uses.Fill(context,
    [=] WINNOW_HD(Id cell, Id /*index*/, Span places)
    {
      Id next = places.Begin;
      const Word ghost = cells.IsGhost(cell) ? 1 : 0;
      cells.ForEachEdge(
        cell, [&](Word low, Word high) { keys.Set(next++, (low << idBits | high) << 1 | ghost); });
    });
  return keyBuffer;
}

/// The number of edges with an owned use whose first place in the keys satisfies `test`.
template <typename Test>
Id CountRunsIf(Context& context, ReadPortal<Word> keys, Test test)
{
  const auto counts = [=] WINNOW_HD(Id place) -> Id
  {
    const Word key = keys.Get(place);
    return (key & 1) == 0 && Runs<Word>{ keys }.IsHead(place) && test(place, key);
  };
  return Reduce(context, Generated(keys.size(), counts), Id{ 0 });
}

}

EdgeCounts Compiled::TallyEdges(Context& context, const CellSet& cells, const Array& ghosts)
{
  const int idBits = BitWidth(std::max<Id>(cells.PointCount() - 1, 1));
  if (2 * idBits >= WordBits)
  {
    throw InvalidInput("edges can be counted among 2,147,483,648 points at most");
  }
  CellSet listed = cells;
  listed.Corners = CornersOf(context, cells);
  Buffer<Word> keyBuffer = KeyEdges(context, { context, listed, ghosts }, cells.Count(), idBits);
  SortKeys(context, keyBuffer.Writer(), 2 * idBits + 1);
  const auto keys = keyBuffer.Reader();
  const auto isAlone = [=] WINNOW_HD(Id place, Word key) -> bool
  { return place + 1 == keys.size() || keys.Get(place + 1) > key + 1; };
  const auto hasThird = [=] WINNOW_HD(Id place, Word key) -> bool
  { return place + 2 < keys.size() && keys.Get(place + 2) == key; };
  return { CountRunsIf(context, keys, isAlone), CountRunsIf(context, keys, hasThird) };
}

WINNOW_NAMESPACE_END
