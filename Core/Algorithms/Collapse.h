// What becomes of polydata cells whose points have merged.
#pragma once

#include "CellStaging.h"

#include <winnow/Merge.h>

WINNOW_NAMESPACE_BEGIN

/// `cells` hold the new point ids. If any cell changes or moves, this fills in the result's cells
/// and returns true.
bool CollapseCells(
  Context& context, CellPortal cells, const MergeRequest& request, MergeResult& result);

WINNOW_NAMESPACE_END
