// The shape functions of a data set's curved cells, for Core to integrate with.
#pragma once

#include "../Bridge/Block.h"

#include <winnow/operations/Measure.h>

namespace vtkwinnow
{

/// `types` are the cells' DistinctTypes. It has no arrays unless one of them is curved.
winnow::CurvedCells ReadCurvedCells(
  Block& block, const winnow::CellSet& cells, const std::vector<winnow::CellType>& types);

}
