// The faces of curved cells, which Core knows by their corners alone. VTK lists and subdivides
// them.
#pragma once

#include "../Bridge/Block.h"

#include <winnow/operations/Surface.h>

class vtkPolyData;
class vtkUnstructuredGrid;

namespace vtkwinnow
{

/// A boundary's faces as cells of their own, with all their nodes.
struct CurvedFaces
{
  /// The boundary has the input's point ids, and its FaceNumbers.
  CurvedFaces(vtkUnstructuredGrid* input, const winnow::Boundary& boundary);

  /// Replaces the degrees that the faces' grid has taken over from their cells.
  void SetDegrees(vtkUnstructuredGrid* faces) const;

  winnow::CellSet Cells;
  winnow::GatherMap Points;

private:
  /// For each quadrilateral of higher order: its index, and its two degrees.
  std::vector<std::array<winnow::Id, 3>> Degrees;
};

/// A new point gets -1 in arrays of ids, and in `pointIdsName` if that is not null. The arrays of
/// `faces` must be its own, and lose their names. Returns the new points.
std::vector<winnow::Id> Subdivide(
  vtkUnstructuredGrid* faces, int level, const char* pointIdsName, vtkPolyData* output);

}
