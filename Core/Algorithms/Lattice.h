// The passes of a threshold over a structured grid. Neighbours along a row are neighbours in the
// flags, so the passes work on 64 items at a time.
#pragma once

#include "CellStaging.h"

WINNOW_NAMESPACE_BEGIN

/// A flag for each cell: whether all, or any, of its corners are flagged.
Buffer<Word> FlagCellsByCorners(
  Context& context, const LatticeCells& cells, ReadPortal<Word> points, bool all);

/// A flag for each point: whether a flagged cell uses it.
Buffer<Word> FlagPointsOfCells(Context& context, const LatticeCells& cells, ReadPortal<Word> kept);

/// The new ids of the corners of the kept cells in `words`, whose first has the rank `firstRank`.
void WriteCorners(Context& context, const LatticeCells& cells, RankPortal kept, Span words,
  Id firstRank, RankPortal points, IdWriter output);

WINNOW_NAMESPACE_END
