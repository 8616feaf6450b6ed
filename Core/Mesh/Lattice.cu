#include "Lattice.h"

WINNOW_NAMESPACE_BEGIN
namespace
{

/// The 64 flags from `first` on.
WINNOW_HD Word FlagsFrom(ReadPortal<Word> flags, Id first)
{
  const Id word = WordOf(first);
  const Id shift = first - word * WordBits;
  const Word next =
    shift > 0 && word + 1 < flags.size() ? flags.Get(word + 1) << (WordBits - shift) : 0;
  return flags.Get(word) >> shift | next;
}

/// For points from `x` on in a row: whether the cell on either side, in one row of cells, is kept.
WINNOW_HD Word BesideKeptCell(ReadPortal<Word> kept, Id rowStart, Id rowCells, Id x)
{
  const Word after = x < rowCells ? FlagsFrom(kept, rowStart + x) & LowBits(rowCells - x) : 0;
  const Word before = x > 0 ? FlagsFrom(kept, rowStart + x - 1) : FlagsFrom(kept, rowStart) << 1;
  return after | before;
}

}

Array FlagCellsByCorners(
  Context& context, const LatticeCells& cells, ReadPortal<Word> points, bool all)
{
  const Lattice lattice(cells);
  return FlagWords(context, cells.CellCount(),
    [=] WINNOW_HD(Id word)
    {
      return lattice.Cells.Assemble(word,
        [&](Id3 at)
        {
          const Id first = lattice.Points.IndexOf(at);
          Word bits = FlagsFrom(points, first);
          for (int corner = 1; corner < lattice.Corners; ++corner)
          {
            const Word other = FlagsFrom(points, first + lattice.CornerOffset(corner));
            bits = all ? bits & other : bits | other;
          }
          return bits;
        });
    });
}

Array FlagCellsAstride(Context& context, const LatticeCells& cells, ReadPortal<Word> points)
{
  const Lattice lattice(cells);
  return FlagWords(context, cells.CellCount(),
    [=] WINNOW_HD(Id word)
    {
      return lattice.Cells.Assemble(word,
        [&](Id3 at)
        {
          const Id first = lattice.Points.IndexOf(at);
          const Word own = FlagsFrom(points, first);
          Word differ = 0;
          // A flat lattice's corners come twice, so that the compiler can unroll this.
          for (int corner = 1; corner < 8; ++corner)
          {
            differ |=
              own ^ FlagsFrom(points, first + lattice.CornerOffset(corner & (lattice.Corners - 1)));
          }
          return differ;
        });
    });
}

Array FlagPointsOfCells(Context& context, const LatticeCells& cells, ReadPortal<Word> kept)
{
  const Lattice lattice(cells);
  return FlagWords(context, cells.PointCount(),
    [=] WINNOW_HD(Id word)
    {
      return lattice.Points.Assemble(word,
        [&](Id3 at)
        {
          const Id3 size = lattice.Cells.Size;
          Word bits = 0;
          for (Id z = at.Z > 0 ? at.Z - 1 : 0; z <= at.Z && z < size.Z; ++z)
          {
            for (Id y = at.Y > 0 ? at.Y - 1 : 0; y <= at.Y && y < size.Y; ++y)
            {
              bits |= BesideKeptCell(kept, lattice.Cells.IndexOf({ 0, y, z }), size.X, at.X);
            }
          }
          return bits;
        });
    });
}

Array FlagUncoveredCells(
  Context& context, const LatticeCells& cells, ReadPortal<Word> shown, ReadPortal<Word> present)
{
  const Box box = Lattice(cells).Cells;
  const auto covered = [=] WINNOW_HD(Id3 at) -> Word
  {
    const Id3 size = box.Size;
    if (at.Y == 0 || at.Y == size.Y - 1 || at.Z == 0 || at.Z == size.Z - 1)
    {
      return 0;
    }
    Word bits = LowBits(size.X - 1 - at.X) & ~Word{ at.X == 0 ? 1U : 0U };
    const Id first = box.IndexOf(at);
    const Id steps[] = { 1, size.X, size.X * size.Y };
    for (const Id step : steps)
    {
      bits &= FlagsFrom(present, first - step) & FlagsFrom(present, first + step);
    }
    return bits;
  };
  return FlagWords(context, box.Count(), [=] WINNOW_HD(Id word)
    { return shown.Get(word) != 0 ? shown.Get(word) & ~box.Assemble(word, covered) : 0; });
}

IdLists ListCorners(Context& context, const LatticeCells& cells, Id firstCell, const GatherMap& map,
  const GatherMap& points)
{
  const Lattice lattice(cells);
  const bool winding = cells.Winding;
  const Id mirrored = cells.Mirrored ? 1 : 0;
  const Array ids = Array::Allocate(context, IdTypeFor(points.Count), map.Count * lattice.Corners);
  const IdPortal output(context, ids);
  const MapPortal renumbered(context, points);
  ForEachMapped(context, map,
    [=] WINNOW_HD(Id from, Id to)
    {
      const Id first = lattice.Points.IndexOf(lattice.Cells.PlaceOf(firstCell + from));
      const Id start = to * lattice.Corners;
      if (lattice.Corners == 1)
      {
        output.Set(start, 0);
      }
      // The two ends of an edge along the row are both kept, so they stay neighbours.
      for (int corner = 0; corner + 1 < lattice.Corners; corner += 2)
      {
        const Id low = renumbered.NewId(first + lattice.CornerOffset(corner));
        const Id reversed = (winding ? corner >> 1 & 1 : 0) ^ mirrored;
        output.Set(start + corner, low + reversed);
        output.Set(start + corner + 1, low + 1 - reversed);
      }
    });
  return { map.Count, lattice.Corners, points.Count, ids, {}, true };
}

WINNOW_NAMESPACE_END
