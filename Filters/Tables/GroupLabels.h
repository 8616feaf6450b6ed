// Labels that are not an array of numbers: blocks, and texts.
#pragma once

#include "../Bridge/Block.h"
#include "SampledLeaves.h"

#include <winnow/operations/GroupStatistics.h>

#include <map>
#include <set>

namespace vtkwinnow
{

/// The rows that a user has fixed.
struct WantedLabels
{
  std::set<winnow::Id> Numbers;
  std::set<std::string> Names;
};

class GroupLabels
{
public:
  /// Collective. Texts count from 0 in their sorted order: those wanted, or else all that occur.
  GroupLabels(const winnow::Ranks& ranks, vtkDataObject* input,
    const std::vector<SampledLeaf>& leaves, bool byBlock, WantedLabels wanted);

  /// No array if there are no labels, and NaN where only this block has none.
  winnow::Array Read(Block& block, const SampledLeaf& leaf, winnow::Id count) const;
  /// The LabelKeys of the fixed rows; no array if none are fixed.
  winnow::Array WantedKeys(bool unsignedLabels) const;

  /// By label. Nothing if the labels have no names.
  std::optional<std::map<winnow::Id, std::string>> Names;

private:
  void NameBlocks(
    const winnow::Ranks& ranks, vtkDataObject* input, const std::vector<SampledLeaf>& leaves);
  void NumberTexts(const winnow::Ranks& ranks, const std::vector<SampledLeaf>& leaves);
  winnow::Id LabelOfBlock(const Leaf& leaf) const;

  bool ByBlock;
  WantedLabels Wanted;
  /// The flat index of each Leaf::Mesh.
  std::vector<winnow::Id> Blocks;
  std::vector<std::string> Texts;
};

}
