// How a curved cell is divided into linear cells on its nodes. A face is divided alike from each of
// its corners, so the cells on its two sides agree.
#pragma once

#include <winnow/CellTypes.h>

#include <vtkCell.h>

#include <vector>

namespace vtkwinnow
{

struct LinearCell
{
  winnow::CellType Type;
  /// The numbers of the curved cell's nodes.
  std::vector<winnow::Id> Nodes;
};

using Division = std::vector<LinearCell>;

/// The result serves all cells of this type and degree. Overwrites the cell's ids and points.
Division Divide(vtkCell* cell);

}
