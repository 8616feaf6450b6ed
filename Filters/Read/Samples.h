// What the filters that make one table read from all blocks on all ranks.
#pragma once

#include "../Bridge/Block.h"
#include "ArrayChoice.h"

#include <winnow/SampleSet.h>

namespace vtkwinnow
{

struct SampledLeaf : Leaf
{
  FoundArray Values;
  /// Its weights or its labels, if the filter has them and the block is not empty.
  FoundArray Companion;
  /// Whether another leaf, on any rank, may have some of its points.
  bool IsPiece;
};

/// The blocks that have values in both arrays or, if none has any, the empty ones, whose arrays
/// still name the columns. `role` names the companion in messages. Collective.
std::vector<SampledLeaf> FindSampledLeaves(const winnow::Ranks& ranks, vtkDataObject* input,
  const ArrayChoice& values, const std::optional<ArrayChoice>& companion, const std::string& role);

/// The values, with their ghosts.
winnow::SampleSet ReadSamples(Block& block, const FoundArray& values, int component);

/// Has each shared point count in one piece, where extents or global ids show them. Collective.
void FlagSharedPoints(const winnow::Ranks& ranks, const std::vector<SampledLeaf>& leaves,
  std::vector<winnow::SampleSet>& samples, bool hasAllPieces);

/// The other numeric arrays that go with the values: the number of components, by name. Collective.
using OtherArrays = std::map<std::string, int>;
OtherArrays FindOtherArrays(const winnow::Ranks& ranks, const std::vector<SampledLeaf>& leaves);
/// Each component of each; no array where the block lacks it.
std::vector<winnow::Array> ReadOtherArrays(
  Block& block, const FoundArray& values, const OtherArrays& others);

}
