// Passes over the cells of a structured grid. Neighbours along a row are neighbours in the flags,
// so the first two work on 64 items at a time.
#pragma once

#include <winnow/CellSet.h>
#include <winnow/primitives/Compact.h>

WINNOW_NAMESPACE_BEGIN

/// A flag for each cell: whether all, or any, of its corners are flagged.
Array FlagCellsByCorners(
  Context& context, const LatticeCells& cells, ReadPortal<Word> points, bool all);

/// A flag for each point: whether a flagged cell uses it.
Array FlagPointsOfCells(Context& context, const LatticeCells& cells, ReadPortal<Word> kept);

/// GatherCorners, for a lattice.
IdLists ListCorners(Context& context, const LatticeCells& cells, Id firstCell, const GatherMap& map,
  const GatherMap& points);

WINNOW_NAMESPACE_END
