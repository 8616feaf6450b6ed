// The surfaces of an input's blocks, for the two filters that make them.
#pragma once

#include "../Pipeline/MapBlocks.h"
#include "../Pipeline/Pieces.h"

#include <winnow/operations/Surface.h>

#include <vtkAlgorithm.h>

class vtkPolyData;

namespace vtkwinnow
{

struct SurfaceRequest
{
  /// The cells that count, if they are not hidden.
  winnow::Rule Keeps;
  winnow::SurfaceOptions Options;
  /// In place of the polyhedra's own: the same faces, of which some may be turned.
  std::optional<winnow::Polyhedra> Faces{};
  /// Polydata that is its own surface, with its ghost cells and unused points.
  bool PassesWhole = false;
  /// Whether limits or excluded faces are set.
  bool Clips = false;
  bool RemovesGhostInterfaces = true;
  int SubdivisionLevel = 1;
  int Precision = vtkAlgorithm::DEFAULT_PRECISION;
  /// Each is optional.
  const char* PointIdsName = nullptr;
  const char* CellIdsName = nullptr;
  vtkPolyData* Excluded = nullptr;
  /// Optional: it makes the output from the faces, which have their cells and the input's ids.
  /// Then come the same with their walls to other pieces. With PassesWhole it gets none.
  std::function<void(Block&, const winnow::Boundary&, const winnow::Boundary&)> Finish{};
};

/// Nothing for a block that stays empty. It may replace the block's input.
using ReadSurfaceRequest = std::function<std::optional<SurfaceRequest>(Block&)>;

/// MapBlocks, with no walls between the pieces. A block's output is polydata or, to take curved
/// faces undivided, an unstructured grid. With `curvedApart`, the face of a curved cell does not
/// cancel that of a linear one. Collective over their ranks.
void MapSurfaces(Run& run, vtkDataObject* output, const Pieces& pieces, bool curvedApart,
  const ReadSurfaceRequest& read);

}
