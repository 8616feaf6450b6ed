// Giving an unstructured grid its cells, with their types and the faces of polyhedra.
#pragma once

#include "Attributes.h"
#include "Geometry.h"

namespace vtkwinnow
{

/// The input's own cells, not copied.
void ShareCells(BlockRun& block, const Geometry& geometry);

/// `cells` are the picked input cells, renumbered. `newPointIds` has the output id of each input
/// point, and is needed only if the input has polyhedra.
void SetNewCells(BlockRun& block, const Geometry& geometry, winnow::CellList cells,
  const Picks& picks, const winnow::HostBuffer<winnow::Id>& newPointIds);

}
