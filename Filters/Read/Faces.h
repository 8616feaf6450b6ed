// What a surface reads of a data set.
#pragma once

#include "../Bridge/Block.h"

#include <winnow/CellSet.h>

namespace vtkwinnow
{

/// Adds the faces of polyhedra and of convex point sets to what ReadCells gave, and drops the types
/// if they are all one. `types` are its DistinctTypes.
winnow::CellSet WithFaces(
  Block& block, winnow::CellSet cells, const std::vector<winnow::CellType>& types);

}
