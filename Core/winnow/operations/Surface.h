// Surfaces: group the faces by their lowest point, and keep the single ones. On a lattice, compare
// neighbours' flags.
#pragma once

#include <winnow/operations/Threshold.h>

namespace winnow
{

struct SurfaceOptions
{
  bool RemoveUnused = true;
  /// The face of a curved cell does not cancel that of a linear one.
  bool CurvedApart = false;
  /// A wedge's first triangle winds away from its second, as it does in older VTKs.
  bool MirroredWedges = false;
  bool MirroredQuadraticWedges = false;
  /// The sides of a lattice, in the order -x, +x, -y, ..., where other pieces go on.
  std::array<bool, 6> OpenSides{};
  /// Whether a curved cell must have all its nodes, and not just its corners.
  bool NeedsNodes = false;
  /// Whether a polyline, polygon or strip may have too few points to be one.
  bool TakesShortCells = false;
  /// If polydata holds all the cells as they are, in one of its arrays: that one. They then need no
  /// neighbours, and get no FaceNumbers. No faces may be Excluded.
  PolyKind OnlyKind = PolyKind::Deleted;
};

/// Which faces are the same. It depends on the mesh alone, so it serves every threshold of it.
struct Neighbours
{
  /// For each cell, a link from each of its faces to the next that is the same.
  IdLists Links;
  /// The low bits of a face's name, which give its number within its cell.
  int NumberBits = 0;
};

/// Flags. A face cancels an equal one among the Present cells, and only Shown cells give faces.
struct Visibility
{
  Array Present;
  /// Some of the present cells.
  Array Shown;
  /// Optional: faces with the points of one of these go.
  IdLists Excluded;
};

/// The external faces of solids, and the other cells as they are. They are sorted by PolyKind, then
/// by cell. A curved cell counts by its corners. A solid's face starts at its lowest id and repeats
/// none in a row; it goes if that leaves fewer than three.
struct Boundary
{
  /// For each face: its cell, and its number there, in Int32.
  GatherMap Cells;
  Array FaceNumbers;
  GatherMap Points;
  IdLists Corners;
  std::array<Id, PolyKindCount> KindCounts{};
};

/// For the mapped cells of a mesh that is not a lattice. The map must not have Ids.
WINNOW_CORE_EXPORT Neighbours FindNeighbours(
  Context& context, const CellSet& cells, const GatherMap& among, const SurfaceOptions& options);

/// `neighbours` must cover the present cells; a lattice needs none.
WINNOW_CORE_EXPORT Boundary Surface(Context& context, const CellSet& cells,
  const Neighbours& neighbours, const Visibility& visibility, const SurfaceOptions& options);

struct SurfaceJob
{
  CellSet Cells;
  /// Visibility, as rules.
  Rule Present;
  Rule Shown;
  IdLists Excluded;
  SurfaceOptions Options;
  /// Without it, the result does not say which cell a face is of.
  bool WantCells = true;
  bool WantFaceNumbers = false;
  /// Optional: where the neighbours of all cells stay for later jobs, on either backend.
  std::shared_ptr<CacheEntry> NeighboursEntry;
  /// Optional: that of an earlier job. Its neighbours serve if its cells had the same checksum.
  std::shared_ptr<CacheEntry> EarlierEntry;
};

/// Values are streamed, but the cells must fit in device memory. If some present cells are not
/// shown, `uncovered` gets the faces that there are without those.
WINNOW_CORE_EXPORT Boundary Surface(
  Context& context, const SurfaceJob& job, Boundary* uncovered = nullptr);
WINNOW_CORE_EXPORT Boundary Download(Context& context, Boundary boundary, bool keep = false);

/// For host lists: renumbers them, and returns the points that they use.
WINNOW_CORE_EXPORT GatherMap DropUnusedPoints(IdLists& lists);

}
