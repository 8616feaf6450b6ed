// The points that several pieces of a mesh have.
#pragma once

#include "SampledLeaves.h"

#include <winnow/SampleSet.h>

namespace vtkwinnow
{

/// Has each shared point count in one piece, where extents or global ids show them. Collective.
void FlagSharedPoints(const winnow::Ranks& ranks, const std::vector<SampledLeaf>& leaves,
  std::vector<winnow::SampleSet>& samples, bool hasAllPieces);

}
