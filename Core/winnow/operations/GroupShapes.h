// The surface of each label's cells: estimated on voxels, and that of the faces on other cells.
#pragma once

#include <winnow/operations/GroupSums.h>
#include <winnow/operations/Lattices.h>

namespace winnow
{

/// Of a group's cells of the highest dimension. In 2 dimensions, the area is a perimeter.
struct GroupSkin
{
  WINNOW_HD GroupSkin operator+(const GroupSkin& more) const
  {
    if (this->Dimension != more.Dimension)
    {
      return this->Dimension > more.Dimension ? *this : more;
    }
    return { this->Dimension, this->Area + more.Area, this->Size + more.Size,
      this->Touches | more.Touches };
  }

  /// Voxels in one layer have 2.
  Id Dimension = -1;
  double Area = 0;
  /// In that dimension, and of voxels alone.
  double Size = 0;
  /// Whether any lies at the border of its data set.
  Id Touches = 0;
};

/// Crofton's formula: an area follows from how often the lines through neighbouring voxels leave
/// the group. They run in the 13 directions that come after (0, 0, 0) in the order of the cells.
struct VoxelRule
{
  static constexpr int Directions = 13;
  /// Its step along an axis: -1, 0 or 1.
  WINNOW_HD static int StepOf(int direction, int axis)
  {
    return (direction + Directions + 1) / (axis == 0 ? 1 : (axis == 1 ? 3 : 9)) % 3 - 1;
  }

  /// What a voxel adds if its neighbour in that direction is not of its group.
  double Areas[Directions];
  double Size;
  Id Dimension;
  /// Along each axis, in the piece's own indices: the cells, and those of the border.
  Id Cells[3];
  Id Low[3];
  Id High[3];
};

struct ShapePiece
{
  CellSamples Samples;
  /// Pieces with one number, on any rank, are parts of one data set.
  Id Whole = 0;
  /// For even voxels or pixels: their lattice, and their sides. If they are only some of its cells,
  /// Sites has the Id of each, ascending.
  LatticeCells Lattice{};
  LatticePlace Place{};
  std::array<double, 3> Sides{};
  Array Sites{};
  /// Without it, the piece goes by its faces.
  std::optional<VoxelRule> Rule{};
};

/// Gives a Rule to the pieces of each whole that lies in one frame. Collective.
WINNOW_CORE_EXPORT void ChooseVoxelRules(const Ranks& ranks, std::vector<ShapePiece>& pieces);

/// A GroupSkin for each group, of the pieces that have a Rule, each as if it were alone.
WINNOW_CORE_EXPORT Array SumVoxelSkins(
  Context& context, const Groups& groups, const std::vector<ShapePiece>& pieces);

/// What must be added to those: the faces of the other pieces, less what lies between the voxels of
/// two pieces. It works on the host, and gives a GroupSkin for each of the `labels`, which are
/// those of all ranks, on the root. Collective.
WINNOW_CORE_EXPORT Array SumOtherSkins(const Ranks& ranks, const Array& labels, bool unsignedLabels,
  const std::vector<ShapePiece>& pieces);

}
