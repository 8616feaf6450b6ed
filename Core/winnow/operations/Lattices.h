// Lattices meet by their indices, since their positions are rounded. All of it works on the host.
#pragma once

#include <winnow/Ranks.h>

#include <array>

namespace winnow
{

using Index3 = std::array<Id, 3>;

/// Points at even steps along three axes.
struct LatticeShape
{
  /// Only those of one group can share a frame. Below 0, it is no lattice.
  Id Group = -1;
  std::array<double, 9> Direction{ 1, 0, 0, 0, 1, 0, 0, 0, 1 };
  /// Along those axes.
  std::array<double, 3> Start{};
  std::array<double, 3> Step{};
  /// The relative error that rounding may have left in the steps. Files often keep them as floats.
  double Doubt = 1e-6;
  /// Whether its steps may be whole multiples of another's in its frame.
  bool Nests = false;
};

/// The lattice's point (i, j, k), counted from 0, has the frame's index First + Stride (i, j, k).
struct LatticePlace
{
  /// Lattices with one number, on any rank, share their indices. Below 0, it is no lattice.
  int Frame = -1;
  Index3 First{};
  Index3 Stride{ 1, 1, 1 };
};

/// Lattices share a frame if, up to rounding, they have equal directions and steps, and their
/// starts are whole steps apart. Collective.
WINNOW_CORE_EXPORT std::vector<LatticePlace> PlaceInFrames(
  const Ranks& ranks, const std::vector<LatticeShape>& shapes);

/// A block of AMR, in the indices of the finest level.
struct AmrBlock
{
  Id Level = 0;
  LatticePlace Place;
  /// At least 1 along each axis.
  Index3 Cells{};
};

/// For each block, new ghost flags if its own, which are optional, miss a cell that is under one of
/// `covers` of a higher level; otherwise no array.
WINNOW_CORE_EXPORT std::vector<Array> FlagRefined(const std::vector<AmrBlock>& blocks,
  const std::vector<Array>& ghosts, const std::vector<AmrBlock>& covers);

}
