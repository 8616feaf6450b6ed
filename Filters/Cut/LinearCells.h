// Curved cells are cut as the linear cells on their nodes.
#pragma once

#include "../Bridge/Block.h"

#include <vtkDataSet.h>

namespace vtkwinnow
{

struct LinearStandIn
{
  /// Null if the block has no curved cells.
  vtkSmartPointer<vtkDataSet> Grid;
  /// For each of its cells, the id of the input's.
  winnow::Array Sources;
};

/// Makes a grid with the same points and no curved cells the block's input, if it needs one.
LinearStandIn UseLinearCells(Block& block);

}
