// What the filters that make one table read from all blocks on all ranks.
#pragma once

#include "../Bridge/Block.h"
#include "SampledLeaves.h"

#include <winnow/operations/Measure.h>

namespace vtkwinnow
{

/// One component of an array, or its magnitude, where the block has it.
struct Field
{
  winnow::Array Values;
  bool Magnitude = false;
  int Association = 0;
};

/// NaN for each item.
Field Unknown(int association, winnow::Id count);
/// Without values, they are all 0.
Field ReadValues(Block& block, const SampledLeaf& leaf, int component);
/// No array unless weights are asked for.
Field ReadWeights(Block& block, const SampledLeaf& leaf);
/// The points, cells or rows with their ghosts, and the value 0.
winnow::SampleSet ReadItems(Block& block, int association, winnow::Id count);
/// All three, as they are on the leaf's samples.
winnow::SampleSet ReadSamples(Block& block, const SampledLeaf& leaf, int component);

/// Names, and their numbers of components.
using OtherArrays = std::vector<std::pair<std::string, int>>;
/// All other numeric arrays beside the values, by name. Collective.
OtherArrays FindOtherArrays(const winnow::Ranks& ranks, const std::vector<SampledLeaf>& leaves);
/// These, in this order. Throws InvalidInput if there are samples and one is nowhere. Collective.
OtherArrays FindOtherArrays(const winnow::Ranks& ranks, const std::vector<SampledLeaf>& leaves,
  const std::vector<std::string>& names);
/// Each component of each of the named ones, which for cells may be point or cell arrays; no array
/// where the block lacks it.
std::vector<Field> ReadFurtherArrays(
  Block& block, const SampledLeaf& leaf, const OtherArrays& others);
/// The same of those beside the values, on the leaf's samples, and whole where they can be.
std::vector<winnow::Array> ReadOtherArrays(
  Block& block, const SampledLeaf& leaf, const OtherArrays& others);

}
