// What vertices, lines and polygons become. A polygon's chords are those of a solid's face.
#pragma once

#include "Batch.h"

WINNOW_NAMESPACE_BEGIN

WINNOW_HD inline void ContourFlat(
  const CutBatch& batch, const CutCells::Cell& cell, CellWriter& output)
{
  const LevelNamer level{ batch.Lower, false, output };
  for (Id corner = 1; corner < cell.Size && cell.Dimension == 1; ++corner)
  {
    if (const bool rises = level.IsAbove(cell[corner]); rises != level.IsAbove(cell[corner - 1]))
    {
      output.AddCorner(level.On(cell[corner - (rises ? 1 : 0)], cell[corner - (rises ? 0 : 1)]));
      output.EndCell(CellType::Vertex);
    }
  }
  const auto addChords = [&](const CutCells::Cell& polygon)
  {
    for (Id first = 0; first < polygon.Size; ++first)
    {
      const Id before = polygon[CornerBefore(polygon, first)];
      if (level.IsAbove(polygon[first]) || !level.IsAbove(before))
      {
        continue;
      }
      Id last = first;
      while (!level.IsAbove(polygon[CornerAfter(polygon, last)]))
      {
        last = CornerAfter(polygon, last);
      }
      const Word down = level.On(polygon[first], before);
      if (const Word up = level.On(polygon[last], polygon[CornerAfter(polygon, last)]); up != down)
      {
        output.AddCorner(down);
        output.AddCorner(up);
        output.EndCell(CellType::Line);
      }
    }
  };
  if (cell.Dimension == 2)
  {
    ForEachPolygon(cell, addChords);
  }
}

/// Adds what stays of an edge, but for its start.
template <typename AnyRing>
WINNOW_OUTLINED void ClipEdge(const SlabNamer& slab, Id from, Id to, AnyRing& ring)
{
  const int last = slab.SideOf(to);
  for (int side = slab.SideOf(from); side != last;)
  {
    const bool rises = side < last;
    const bool isOver = side == (rises ? 0 : 1);
    side += rises ? 1 : -1;
    ring.Add(slab.On(isOver, rises ? from : to, rises ? to : from));
  }
  if (last == 0)
  {
    ring.Add(to);
  }
}

WINNOW_HD inline void ClipFlat(
  const SlabNamer& slab, const CutCells::Cell& cell, CellWriter& output)
{
  const auto put = [&](Word vertex) { output.AddCorner(vertex); };
  Ring ring(cell.Dimension + 1, put);
  const auto close = [&]
  {
    if (const Id size = ring.Close())
    {
      output.EndCell(TypeOf(static_cast<PolyKind>(cell.Dimension), size));
    }
  };
  for (Id corner = 0; corner < cell.Size - cell.Dimension && cell.Dimension < 2; ++corner)
  {
    if (slab.SideOf(cell[corner]) == 0)
    {
      ring.Add(cell[corner]);
    }
    if (cell.Dimension == 1)
    {
      ClipEdge(slab, cell[corner], cell[corner + 1], ring);
      close();
    }
  }
  const auto addPieces = [&](const CutCells::Cell& polygon)
  {
    // Each run of corners that are not over the stage is a piece of its own.
    Id from = 0;
    while (from < polygon.Size && slab.SideOf(polygon[from]) <= 0)
    {
      ++from;
    }
    from = from < polygon.Size ? from : polygon.Size - 1;
    for (Id step = 1; step <= polygon.Size; ++step, from = CornerAfter(polygon, from))
    {
      const Id to = polygon[CornerAfter(polygon, from)];
      ClipEdge(slab, polygon[from], to, ring);
      if (step == polygon.Size || slab.SideOf(to) > 0)
      {
        close();
      }
    }
  };
  if (cell.Dimension == 2)
  {
    ForEachPolygon(cell, addPieces);
  }
  close();
}

/// Whether the levels make any new point on a facet.
WINNOW_HD inline bool IsSplit(const CutBatch& batch, const CutCells::Cell& facet)
{
  bool isSplit = false;
  ForEachEdge(facet, facet.Dimension == 2, [&](Id from, Id to)
    { isSplit |= batch.Lower.Splits(from, to) || batch.Upper.Splits(from, to); });
  return isSplit;
}

WINNOW_NAMESPACE_END
