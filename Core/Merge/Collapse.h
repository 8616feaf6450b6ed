// What becomes of polydata cells whose points have merged.
#pragma once

#include <winnow/Compilation.h>
#include <winnow/operations/Merge.h>

WINNOW_NAMESPACE_BEGIN

/// `cells` hold the new point ids. Fills in the Cells, NewCells and KindCounts of `merged`.
void CollapseCells(
  Context& context, const CellSet& cells, const MergeOptions& options, Merged& merged);

WINNOW_NAMESPACE_END
