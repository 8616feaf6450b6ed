// A threshold of an image lists its voxels and rounds their points, but leaves them in order.
#include "Distributed/RegionLinks.h"

#include <winnow/ArrayPortal.h>
#include <winnow/operations/Merge.h>

#include <algorithm>
#include <atomic>
#include <cfloat>

namespace winnow
{
namespace
{

using Coordinates = std::array<double, 3>;

/// The first and the last corner of a cell, which lie across from each other. NaN for a bad id.
std::array<Coordinates, 2> EndsOf(const IdLists& corners, const ArrayPortal& points, Id cell)
{
  const auto at = [&](Id entry) -> Coordinates
  {
    const Id point = corners.Ids.IdAt(entry);
    const auto [x, y, z] =
      point >= 0 && point < corners.Limit ? points.AsPosition(point) : Position{ NAN, NAN, NAN };
    return { x, y, z };
  };
  std::array ends{ at(cell * corners.Size), at((cell + 1) * corners.Size - 1) };
  // The voxels of a left-handed lattice are listed against x, so they cannot tell its direction.
  if (ends[0][0] > ends[1][0])
  {
    std::swap(ends[0][0], ends[1][0]);
  }
  return ends;
}

/// The lattice that fills the bounds with cells like one. `slack` gets what rounding may add to an
/// index.
std::optional<LatticeCells> FitLattice(const Bounds& bounds, const std::array<Coordinates, 2>& cell,
  double epsilon, LatticeShape& shape, double& slack)
{
  LatticeCells lattice;
  const double doubt = shape.Doubt;
  for (int axis = 0; axis < 3; ++axis)
  {
    const auto [lower, upper] = bounds.Axes[axis];
    const double side = cell[1][axis] - cell[0][axis];
    const double cells = lower == upper ? 0 : std::round((upper - lower) / std::abs(side));
    constexpr double mostCells = 1 << 20;
    if (!(cells < mostCells) || (cells == 0 && lower != upper))
    {
      return std::nullopt;
    }
    lattice.Dimensions[axis] = static_cast<Id>(cells) + 1;
    shape.Start[axis] = side < 0 ? upper : lower;
    // Any step will do across a plane.
    shape.Step[axis] = cells > 0 ? std::copysign((upper - lower) / cells, side) : 1;
    const double error = cells > 0 ? epsilon * std::max(-lower, upper) / (upper - lower) : 0;
    shape.Doubt = std::max(shape.Doubt, doubt + error);
    slack = std::max(slack, doubt + 2 * error * cells);
  }
  return lattice;
}

}

std::optional<CellsOnLattice> FindLattice(
  const CellSet& cells, const Array& points, LatticeShape& shape)
{
  const Id count = cells.Count();
  const CellType type = cells.Types && count > 0 ? cells.Types.Get<CellType>(0) : cells.OnlyType;
  if (count == 0 || (type != CellType::Voxel && type != CellType::Pixel) ||
    DistinctTypes(cells).size() > 1)
  {
    return std::nullopt;
  }
  const IdLists corners = CheckOffsets(cells.Corners);
  const int dimension = type == CellType::Voxel ? 3 : 2;
  if (corners.Size != 1 << dimension)
  {
    return std::nullopt;
  }
  Context host(Location::Host);
  const ArrayPortal positions(host, points);
  Bounds bounds;
  bounds.Add(host, points);
  LatticeShape fitted = shape;
  double slack = 0;
  const double epsilon = points.Type == ValueType::Float32 ? FLT_EPSILON : DBL_EPSILON;
  const auto lattice = FitLattice(bounds, EndsOf(corners, positions, 0), epsilon, fitted, slack);
  const Index3 size = CellsAlongAxes(lattice.value_or(LatticeCells{}));
  // Its rows are searched one by one.
  constexpr Id mostRowsForACell = 1024;
  constexpr double mostSlack = 0.02;
  if (!lattice || lattice->Dimension() != dimension || size[1] * size[2] > mostRowsForACell * count)
  {
    return std::nullopt;
  }

  const Array listed = Array::Allocate(ValueType::Int64, count);
  Id* sites = listed.Data<Id>();
  std::atomic<bool> fits{ true };
  ForEachIndex(count,
    [&, allowed = std::min(slack, mostSlack)](Id cell)
    {
      const auto [first, last] = EndsOf(corners, positions, cell);
      sites[cell] = 0;
      for (int axis = 2; axis >= 0; --axis)
      {
        const double from = (first[axis] - fitted.Start[axis]) / fitted.Step[axis];
        const double to = (last[axis] - fitted.Start[axis]) / fitted.Step[axis];
        const double index = std::round(from);
        const double length = lattice->Dimensions[axis] > 1 ? 1 : 0;
        if (!(std::abs(from - index) <= allowed && std::abs(to - length - index) <= allowed))
        {
          fits = false;
          return;
        }
        sites[cell] = sites[cell] * size[axis] + static_cast<Id>(index);
      }
    });
  if (!fits || std::adjacent_find(sites, sites + count, std::greater_equal<>()) != sites + count)
  {
    return std::nullopt;
  }
  shape = fitted;
  return CellsOnLattice{ *lattice, listed };
}

}
