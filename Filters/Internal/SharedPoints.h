// Points that several pieces of one mesh have, on one rank or on many, must count once.
#pragma once

#include "SampledBlocks.h"

namespace vtkwinnow
{

/// Fills in CountedElsewhere where structured extents or global ids say that a point is shared. The
/// first piece that has the point, and does not flag it as a ghost, counts it. Collective.
void FindSharedPoints(const Ranks& ranks, std::vector<SampledBlock>& blocks);

}
