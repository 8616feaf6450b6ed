// What the blocks of an input know of how they meet.
#pragma once

#include "../Read/Leaves.h"

#include <winnow/operations/Regions.h>

namespace vtkwinnow
{

/// One for each of the input's leaves, with no cells or components yet. Collective.
std::vector<winnow::RegionPiece> ReadRegionPieces(const winnow::Ranks& ranks, vtkDataObject* input,
  const std::vector<Leaf>& leaves, bool acrossBlocks, bool isPeriodic);

}
