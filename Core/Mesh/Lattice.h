// Passes over the cells of a structured grid. Neighbours along a row are neighbours in the flags,
// so those on flags work on 64 items at a time.
#pragma once

#include <winnow/CellSet.h>
#include <winnow/Operators.h>
#include <winnow/primitives/Compact.h>

WINNOW_NAMESPACE_BEGIN

struct Box
{
  Id3 Size;

  WINNOW_HD Id Count() const { return this->Size.X * this->Size.Y * this->Size.Z; }
  WINNOW_HD Id IndexOf(Id3 at) const { return at.X + this->Size.X * (at.Y + this->Size.Y * at.Z); }
  WINNOW_HD Id3 PlaceOf(Id index) const
  {
    const Id row = index / this->Size.X;
    const Id layer = row / this->Size.Y;
    return { index - row * this->Size.X, row - layer * this->Size.Y, layer };
  }

  /// Builds a word from rowBits(first place) for each stretch of a row that it covers.
  template <typename RowBits>
  WINNOW_HD Word Assemble(Id word, const RowBits& rowBits) const
  {
    const Id items = Minimum{}(Id{ WordBits }, this->Count() - word * WordBits);
    Id3 at = this->PlaceOf(word * WordBits);
    Word bits = 0;
    for (Id done = 0; done < items;)
    {
      const Id length = Minimum{}(items - done, this->Size.X - at.X);
      bits |= (rowBits(at) & LowBits(length)) << done;
      done += length;
      at = at.Y + 1 < this->Size.Y ? Id3{ 0, at.Y + 1, at.Z } : Id3{ 0, 0, at.Z + 1 };
    }
    return bits;
  }
};

/// The grid with its flat axes moved to the end, which changes no id.
struct Lattice
{
  explicit Lattice(const LatticeCells& cells)
    : Corners(1 << cells.Dimension())
  {
    std::array<Id, 3> size = cells.Dimensions;
    std::stable_partition(size.begin(), size.end(), [](Id points) { return points > 1; });
    const auto between = [](Id points) { return std::max<Id>(points - 1, 1); };
    this->Points = { { size[0], size[1], size[2] } };
    this->Cells = { { between(size[0]), between(size[1]), between(size[2]) } };
  }

  /// From a cell's first point to a corner, in voxel order.
  WINNOW_HD Id CornerOffset(int corner) const
  {
    return this->Points.IndexOf({ corner & 1, corner >> 1 & 1, corner >> 2 });
  }

  int Corners;
  Box Points{};
  Box Cells{};
};

/// A flag for each cell: whether all, or any, of its corners are flagged.
Array FlagCellsByCorners(
  Context& context, const LatticeCells& cells, ReadPortal<Word> points, bool all);

/// A flag for each cell: whether some of its corners are flagged, but not all.
Array FlagCellsAstride(Context& context, const LatticeCells& cells, ReadPortal<Word> points);

/// A flag for each point: whether a flagged cell uses it.
Array FlagPointsOfCells(Context& context, const LatticeCells& cells, ReadPortal<Word> kept);

/// A flag for each shown cell of a 3-D lattice that has fewer than six present neighbours.
Array FlagUncoveredCells(
  Context& context, const LatticeCells& cells, ReadPortal<Word> shown, ReadPortal<Word> present);

/// GatherCorners, for a lattice.
IdLists ListCorners(Context& context, const LatticeCells& cells, Id firstCell, const GatherMap& map,
  const GatherMap& points);

WINNOW_NAMESPACE_END
