#include <winnow/operations/GroupShapes.h>

#include <map>
#include <numeric>

namespace winnow
{
namespace
{

/// A set of axes is a bit for each. Gives, for each set, the share of all directions in space that
/// are nearest to a diagonal across those axes. An axis that does not count has the side 0.
std::array<double, 8> SharesOfDiagonals(const std::array<double, 3>& sides, int axes, int dimension)
{
  std::array<double, 8> perLength{};
  for (int set = 1; set < 8; ++set)
  {
    const double length =
      std::hypot(sides[0] * (set & 1), sides[1] * (set >> 1 & 1), sides[2] * (set >> 2));
    perLength[set] = (set & ~axes) == 0 ? 1 / length : 0;
  }
  // The directions go through a grid on each face of a cube, so that no axis is favoured.
  constexpr int steps = 48;
  std::array<double, 8> shares{};
  for (int face = 0; face < 3; ++face)
  {
    for (int sample = 0; (axes >> face & 1) != 0 && sample < steps * steps; ++sample)
    {
      const int next = (face + 1) % 3;
      const int last = (face + 2) % 3;
      const int row = sample / steps;
      std::array<double, 3> to{};
      to[face] = 1;
      to[next] = (axes >> next & 1) * (sample % steps + 0.5) / steps;
      to[last] = (axes >> last & 1) * (row + 0.5) / steps;
      std::array<double, 8> nearness{};
      for (int set = 1; set < 8; ++set)
      {
        nearness[set] = perLength[set] *
          (to[0] * sides[0] * (set & 1) + to[1] * sides[1] * (set >> 1 & 1) +
            to[2] * sides[2] * (set >> 2));
      }
      const double squares = to[0] * to[0] + to[1] * to[1] + to[2] * to[2];
      shares[std::max_element(nearness.begin(), nearness.end()) - nearness.begin()] +=
        1 / (dimension == 3 ? squares * std::sqrt(squares) : squares);
    }
  }
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (int set = 1; set < 8; ++set)
  {
    // With its length, and split among the diagonals that differ in their signs.
    shares[set] *= perLength[set] / total / (1 << (PopCount(set) - 1));
  }
  return shares;
}

VoxelRule CroftonRule(std::array<double, 3> sides, int axes)
{
  VoxelRule rule{};
  rule.Dimension = PopCount(axes);
  rule.Size = 1;
  for (int axis = 0; axis < 3; ++axis)
  {
    sides[axis] *= axes >> axis & 1;
    rule.Size *= (axes >> axis & 1) != 0 ? sides[axis] : 1;
  }
  // A ball's surface, over its shadow.
  const double ratio = rule.Dimension == 3 ? 4 : (rule.Dimension == 2 ? M_PI : 2);
  const std::array<double, 8> shares = SharesOfDiagonals(sides, axes, PopCount(axes));
  for (int direction = 0; direction < VoxelRule::Directions; ++direction)
  {
    int set = 0;
    for (int axis = 0; axis < 3; ++axis)
    {
      set |= std::abs(VoxelRule::StepOf(direction, axis)) << axis;
    }
    rule.Areas[direction] = ratio * rule.Size * shares[set];
  }
  return rule;
}

/// Of a piece or a whole, in the indices of its frame.
struct VoxelExtent
{
  Id Whole;
  Id Frame;
  Index3 Low;
  Index3 High;
  /// Those along which the cells have a side.
  Id Axes;
};

VoxelExtent ExtentOfVoxels(const ShapePiece& piece)
{
  VoxelExtent extent{ piece.Whole, piece.Place.Frame, piece.Place.First, piece.Place.First, 0 };
  for (int axis = 0; axis < 3; ++axis)
  {
    extent.High[axis] += std::max<Id>(piece.Lattice.Dimensions[axis] - 2, 0);
    extent.Axes |= piece.Lattice.Dimensions[axis] > 1 ? 1 << axis : 0;
  }
  return extent;
}

}

void ChooseVoxelRules(const Ranks& ranks, std::vector<ShapePiece>& pieces)
{
  std::vector<VoxelExtent> extents(pieces.size());
  std::transform(pieces.begin(), pieces.end(), extents.begin(), ExtentOfVoxels);
  std::map<Id, VoxelExtent> wholes;
  for (const VoxelExtent& part : ranks.Gather(extents))
  {
    VoxelExtent& whole = wholes.emplace(part.Whole, part).first->second;
    whole.Frame = whole.Frame == part.Frame && whole.Axes == part.Axes ? whole.Frame : -1;
    for (int axis = 0; axis < 3; ++axis)
    {
      whole.Low[axis] = std::min(whole.Low[axis], part.Low[axis]);
      whole.High[axis] = std::max(whole.High[axis], part.High[axis]);
    }
  }
  std::map<std::pair<std::array<double, 3>, int>, VoxelRule> rules;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    ShapePiece& piece = pieces[index];
    const VoxelExtent& whole = wholes.at(piece.Whole);
    if (whole.Frame < 0 || whole.Axes == 0)
    {
      continue;
    }
    // The samples of a picture become one layer of voxels, which is still a picture.
    int axes = 0;
    for (int axis = 0; axis < 3; ++axis)
    {
      axes |= whole.High[axis] > whole.Low[axis] ? 1 << axis : 0;
    }
    axes = PopCount(axes) < 2 ? static_cast<int>(whole.Axes) : axes;
    const auto [known, isNew] = rules.try_emplace({ piece.Sides, axes });
    if (isNew)
    {
      known->second = CroftonRule(piece.Sides, axes);
    }
    VoxelRule& rule = piece.Rule.emplace(known->second);
    for (int axis = 0; axis < 3; ++axis)
    {
      const Id first = extents[index].Low[axis];
      const bool counts = (axes >> axis & 1) != 0;
      rule.Cells[axis] = extents[index].High[axis] - first + 1;
      rule.Low[axis] = counts ? whole.Low[axis] - first : -1;
      rule.High[axis] = counts ? whole.High[axis] - first : -1;
    }
  }
}

}
