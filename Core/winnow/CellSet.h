// The cells of a mesh: their points, their types, and the faces of polyhedra.
#pragma once

#include <winnow/CellTypes.h>
#include <winnow/IdLists.h>

#include <algorithm>
#include <array>
#include <optional>

namespace winnow
{

/// The cells of a structured grid, which follow from its size.
struct LatticeCells
{
  /// Points along each axis.
  std::array<Id, 3> Dimensions{};
  /// Corners go round each face, as in a hexahedron, rather than in a voxel's x, y, z order.
  bool Winding = false;
  /// The axes are left-handed, so each edge along a row lists its far corner first.
  bool Mirrored = false;

  Id PointCount() const { return this->Dimensions[0] * this->Dimensions[1] * this->Dimensions[2]; }
  Id CellCount() const
  {
    Id count = this->PointCount() > 0 ? 1 : 0;
    for (const Id points : this->Dimensions)
    {
      count *= std::max<Id>(points - 1, 1);
    }
    return count;
  }
  /// The number of axes with more than one point.
  int Dimension() const
  {
    return static_cast<int>(std::count_if(
      this->Dimensions.begin(), this->Dimensions.end(), [](Id points) { return points > 1; }));
  }
};

struct Polyhedra
{
  /// A list for every cell, which is empty unless it is a polyhedron.
  IdLists FacesOfCells;
  IdLists PointsOfFaces;
};

struct WINNOW_CORE_EXPORT CellSet
{
  static CellSet Of(const LatticeCells& lattice);
  static CellSet Of(IdLists corners, CellType onlyType = CellType::Empty);
  /// No cells, on this many points.
  static CellSet OfPoints(Id count) { return Of({ 0, 0, count, {}, {}, true }); }

  Id Count() const { return this->Corners.Count; }
  Id PointCount() const { return this->Corners.Limit; }
  /// Without Types and Faces, which seldom decide a result.
  CellSet Bare() const;

  /// The points of each cell. Those of a lattice have no arrays.
  IdLists Corners;
  std::optional<LatticeCells> Lattice;
  /// A CellType for each cell. Without it, all are of OnlyType.
  Array Types;
  CellType OnlyType = CellType::Empty;
  /// OnlyType then gives just the first cell's PolyKind, within which its size decides its type.
  bool IsPolyData = false;
  std::optional<Polyhedra> Faces;
};

/// What an operation keeps of a mesh, and the cells that it makes of that.
struct Extraction
{
  GatherMap Cells;
  GatherMap Points;
  CellSet NewCells;
  /// The input stands as it is, with any unused points.
  bool Unchanged = false;
};

/// For polydata on the host: puts the new cells in order of their PolyKind, and counts each kind.
WINNOW_CORE_EXPORT std::array<Id, PolyKindCount> SortByKind(Extraction& kept);

/// For host cells: a new array with the type of each, and whether some are CellType::Empty.
WINNOW_CORE_EXPORT Array ListTypes(const CellSet& cells);
WINNOW_CORE_EXPORT bool HasEmptyType(const CellSet& cells);
/// For host cells: the types that occur, ascending. Polydata without Types gives its OnlyType.
WINNOW_CORE_EXPORT std::vector<CellType> DistinctTypes(const CellSet& cells);

/// For host cells: the first type that polydata cannot hold, that of a 3-D or a curved cell.
WINNOW_CORE_EXPORT std::optional<CellType> FindSolidOrCurved(const CellSet& cells);

/// The corners of the mapped cells, by their new ids in `points`, which must have them all. For a
/// lattice, `map` may cover just the cells from `firstCell` on.
WINNOW_CORE_EXPORT IdLists GatherCorners(Context& context, const CellSet& cells,
  const GatherMap& map, const GatherMap& points, Id firstCell = 0);

/// A flag for each cell: whether all, or any, of its corners are flagged.
WINNOW_CORE_EXPORT Array FlagByCorners(
  Context& context, const CellSet& cells, const Array& pointFlags, bool all);
/// A flag for each point: whether a flagged cell uses it.
WINNOW_CORE_EXPORT Array FlagUsedPoints(
  Context& context, const CellSet& cells, const Array& cellFlags);
/// The flagged lists that are not empty.
WINNOW_CORE_EXPORT Array FlagFilled(Context& context, const IdLists& lists, const Array& flags);

/// The cells' own corners, or a lattice's as new lists.
WINNOW_CORE_EXPORT IdLists CornersOf(Context& context, const CellSet& cells);

/// The mapped cells, given their new corners. Types and Faces are gathered where they are, and
/// `newPointIds` is read only for the latter.
WINNOW_CORE_EXPORT CellSet GatherCells(Context& context, const CellSet& cells, const GatherMap& map,
  IdLists corners, const Array& newPointIds);
WINNOW_CORE_EXPORT Polyhedra GatherFaces(
  Context& context, const Polyhedra& faces, const GatherMap& map, const Array& newPointIds);

}
