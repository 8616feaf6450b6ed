// What the filters that make one table read from all blocks on all ranks.
#pragma once

#include "../Bridge/Block.h"
#include "SampledLeaves.h"

#include <winnow/operations/Measure.h>

namespace vtkwinnow
{

/// The values, with their ghosts and weights. Without values, they are all 0.
winnow::SampleSet ReadSamples(Block& block, const SampledLeaf& leaf, int component);

/// Names, and their numbers of components.
using OtherArrays = std::vector<std::pair<std::string, int>>;
/// All other numeric arrays beside the values, by name. Collective.
OtherArrays FindOtherArrays(const winnow::Ranks& ranks, const std::vector<SampledLeaf>& leaves);
/// These, in this order. Throws InvalidInput if there are samples and one is nowhere. Collective.
OtherArrays FindOtherArrays(const winnow::Ranks& ranks, const std::vector<SampledLeaf>& leaves,
  const std::vector<std::string>& names);
/// Each component of each; no array where the block lacks it. `anywhere` is for the named ones,
/// which for cells may be point or cell arrays.
std::vector<winnow::Array> ReadOtherArrays(
  Block& block, const SampledLeaf& leaf, const OtherArrays& others, bool anywhere);

}
