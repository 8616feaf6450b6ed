// Connected regions: union-find whose root is the lowest cell, compact the roots, scan.
#pragma once

#include <winnow/Bits.h>
#include <winnow/SampleSet.h>
#include <winnow/operations/Lattices.h>
#include <winnow/operations/Threshold.h>

namespace winnow
{

/// What two cells must share to join. A cell of too few dimensions for it joins by its sides
/// instead, or by lying on the other.
enum class Adjacency
{
  Point,
  Edge,
  Face
};

inline Index3 CellsAlongAxes(const LatticeCells& lattice)
{
  const auto cells = [&](int axis) { return std::max<Id>(lattice.Dimensions[axis] - 1, 1); };
  return { cells(0), cells(1), cells(2) };
}

/// For each axis of a lattice: whether its two sides touch.
using PeriodicAxes = std::array<bool, 3>;

inline bool HasAny(const PeriodicAxes& axes)
{
  return axes[0] || axes[1] || axes[2];
}

/// Which cells of a lattice touch.
struct Touching
{
  /// Cells along each axis. Ids rise fastest along the first.
  Index3 Size{};
  /// Along how many axes two neighbours may be a step apart: 1, 2 or 3 give 6, 18 or 26 of them.
  int MostAxes = 3;
  PeriodicAxes Periodic{};
};

struct LabelOptions
{
  /// Cells of this value are in no region. It may be NaN.
  std::optional<long double> Background = 0;
  /// All other values count as one, which spares a pass over them.
  bool IsMask = false;
};

struct LatticeLabels
{
  /// For each cell: 0 for the background, or its region, counted from 1 by their lowest cells. They
  /// are Int32 unless there are more regions than that holds.
  Array Ids;
  Id Count = 0;
};

/// Labels the regions of touching cells that have equal values; all NaNs are equal. `values` has
/// one component, and may be anywhere. The labels are where the context works.
WINNOW_CORE_EXPORT LatticeLabels LabelLattice(
  Context& context, const Array& values, const Touching& lattice, const LabelOptions& options);

/// For each cell that is flagged as present, the value of the last run that begins at it or before;
/// for any other, the bits of `absent`. The values are packed, and have 32 or 64 bits.
WINNOW_CORE_EXPORT Array SpreadOverRuns(
  Context& context, const Array& values, const GatherMap& heads, const Array& present, Id absent);

/// As flags, or as the rules on cells that give them. All but Present are optional.
template <typename Set>
struct CellRoles
{
  Set Present;
  /// The cells that add to a size.
  std::optional<Set> Owned;
  std::optional<Set> Seeds;
  /// Only these, and seeds, join each other. Where there are no seeds, any other cell takes in the
  /// components beside it that no lower cell has.
  std::optional<Set> Joining;
  /// A lower cell may be in another piece, so nothing is taken in yet: see Components::Takers.
  bool IsPiece = false;
  /// A value for each cell. Cells join only where these are equal; all NaNs are.
  Array Labels{};
  /// Only for a lattice with no Joining. NumberAcrossPieces has it for any other.
  PeriodicAxes Periodic{};
};

/// The key of a label that is NaN, or not there.
constexpr Word NoLabel = Word{ 0x7ff8 } << 48;

struct RegionTotal
{
  Id Size;
  Id Seeds;
};

/// The regions of one mesh, before any is dropped. They count from 0 by their lowest cell.
struct Components
{
  Id Count() const { return this->Totals.Tuples; }

  /// The present cells.
  GatherMap Cells;
  /// The first cell of each run: of present cells with consecutive ids that are of one component.
  /// On a lattice a run is as long as it can be within a row, and elsewhere it is one cell.
  GatherMap Heads;
  /// The component of each run, in 32 bits where that fits.
  Array Ids;
  /// A RegionTotal for each.
  Array Totals;
  /// The flags of the cells that may meet those of other pieces.
  Array Joining;
  /// Only for a piece whose cells may be taken in. For each component: the one that would take it
  /// in, or itself; -1 for a cell that does not join.
  Array Takers{};
  /// Only for a piece with labels: a Word for each component, which is equal where those are.
  Array Labels{};
};

/// What cells can have in common: their points, edges or faces.
struct Features
{
  /// A list for each cell, with no Ids: it gives the cell's stretch of Points.
  IdLists OfCells;
  IdLists Points;
};

/// For the mapped cells. The map must not have Ids.
WINNOW_CORE_EXPORT Features ListFeatures(
  Context& context, const CellSet& cells, const GatherMap& among, Adjacency adjacency);
WINNOW_CORE_EXPORT Components FindComponents(
  Context& context, const CellSet& cells, const CellRoles<Array>& roles, Adjacency adjacency);
/// For each id, the first list that has it. Every id must be in one.
WINNOW_CORE_EXPORT Array FirstUsers(Context& context, const IdLists& lists);

/// Values are streamed, but the cells must fit in device memory.
WINNOW_CORE_EXPORT Components FindComponents(
  Context& context, const CellSet& cells, const CellRoles<Rule>& roles, Adjacency adjacency);
WINNOW_CORE_EXPORT Components Download(Context& context, const Components& found);

// The rest works on the host.

inline Id ComponentOf(const Components& found, Id presentCell)
{
  const Id word = presentCell / WordBits;
  const Word heads = found.Heads.Flags.Data<Word>()[word] & LowBits(presentCell % WordBits + 1);
  return found.Ids.IdAt(found.Heads.Starts.Data<Id>()[word] + PopCount(heads) - 1);
}

struct RegionChoice
{
  enum class Keeping
  {
    All,
    Largest,
    Specified,
    /// They all become region 0.
    Seeded
  };
  enum class Order
  {
    ByLowestCell,
    /// Of equal ones, the later comes first.
    Descending,
    Ascending
  };

  Keeping Keeps = Keeping::All;
  /// By the ids from before any sorting.
  std::vector<Id> Specified;
  Order Numbers = Order::ByLowestCell;
  /// Smaller ones are dropped first, and get no id.
  Id LeastSize = 0;
};

struct Numbering
{
  /// For each component: its region, or -1 if that is not kept.
  Array Ids;
  /// Of the regions, kept or not.
  Id Count = 0;
  /// Optional: a double for each region.
  Array Sizes{};
};

WINNOW_CORE_EXPORT Numbering NumberRegions(const Array& totals, const RegionChoice& choice);

/// Cells that lie on a lattice: all of its cells, or some of them.
struct CellsOnLattice
{
  LatticeCells Lattice;
  /// For some: the lattice's id of each, ascending.
  Array Sites;
  LatticePlace Place{};
};

/// The lattice that listed voxels or pixels were taken from, if there is one. It sets `shape`.
WINNOW_CORE_EXPORT std::optional<CellsOnLattice> FindLattice(
  const CellSet& cells, const Array& points, LatticeShape& shape);

/// The volume, area or length of the cells of the highest dimension among some.
struct RegionMeasure
{
  double Size = 0;
  Id Dimension = -1;
};

/// For each component. `ghosts` is optional; a duplicate adds nothing. The sums do not depend on
/// the threads.
WINNOW_CORE_EXPORT std::vector<RegionMeasure> MeasureComponents(
  const Components& found, const CellSet& cells, const CellSizes& sizes, const Array& ghosts);

struct RegionPiece
{
  /// Pieces of one mesh, on any rank, have their regions numbered together. Lower meshes come
  /// first.
  Id Mesh = 0;
  /// Those of one whole can have the same global ids, and those of one group can join.
  Id Whole = 0;
  Id Group = 0;
  /// Optional: the global ids, as Int64.
  Array PointIds;
  Array CellIds;
  std::optional<CellsOnLattice> OnLattice;
  /// The mapped points. It is called from several threads.
  std::function<Array(const GatherMap&)> PointsAt;

  CellSet Cells;
  Components Found;
  /// Optional.
  std::vector<RegionMeasure> Measures;
};

/// Joins the components of a group's pieces where their cells touch in a frame, or else have a
/// feature with equal positions and, within a whole, equal global ids. A mesh's regions count by
/// their lowest cell in the whole where its pieces tell that, and else by rank and piece. Gives a
/// numbering for each of this rank's pieces, and a last one with just the count. What is periodic
/// is the box around a group, whose pieces must be one lattice or share a frame. Collective.
WINNOW_CORE_EXPORT std::vector<Numbering> NumberAcrossPieces(const Ranks& ranks,
  const std::vector<RegionPiece>& pieces, Adjacency adjacency, const PeriodicAxes& periodic,
  const RegionChoice& choice);

/// Gives the numberings of these pieces their Sizes, from the Measures of all. Collective.
WINNOW_CORE_EXPORT void AddUpSizes(
  const Ranks& ranks, const std::vector<RegionPiece>& pieces, std::vector<Numbering>& numberings);

/// The flags of the cells whose region is kept: if all are, those of found.Cells themselves.
WINNOW_CORE_EXPORT Array FlagKept(const Components& found, const Numbering& numbering);
/// The region of every cell, or -1, in 32 bits where that fits.
WINNOW_CORE_EXPORT Array LabelCells(const Components& found, const Numbering& numbering);
/// The region of each mapped cell, which must be present, in 64 bits.
WINNOW_CORE_EXPORT Array LabelCells(
  const Components& found, const Numbering& numbering, const GatherMap& cells);
/// The size of the region of every cell, or 0.
WINNOW_CORE_EXPORT Array SizeCells(const Components& found, const Numbering& numbering);

}
