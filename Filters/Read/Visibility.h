// What is hidden is absent, for every filter. A cell is absent if it is flagged hidden or refined,
// is empty, or has a hidden corner; a poly-vertex only if all its points are hidden. A point is
// absent if it is flagged hidden, or if cells use it and they are all absent.
#pragma once

#include "../Bridge/Block.h"

#include <winnow/operations/Threshold.h>

namespace vtkwinnow
{

/// Whether a ghost flag hides any point or cell.
WINNOWFILTERS_EXPORT bool HasHidden(Block& block);

WINNOWFILTERS_EXPORT winnow::Rule IsPresentCell(Block& block, const winnow::CellSet& cells);
/// It looks at the cells only if the block HasHidden.
WINNOWFILTERS_EXPORT winnow::Rule IsPresentPoint(Block& block, const winnow::CellSet& cells);

/// The ghost flags of the points, cells or rows, with every absent one hidden. No array if the
/// block has no flags for them and needs none.
WINNOWFILTERS_EXPORT winnow::Array ReadShownGhosts(Block& block, int association);

}
