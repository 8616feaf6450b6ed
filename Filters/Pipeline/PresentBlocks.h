// Blocks without what is hidden in them, for a filter whose every step would have to skip that.
#pragma once

#include "../Bridge/Block.h"

#include <winnow/GatherMap.h>

#include <vtkDataSet.h>

namespace vtkwinnow
{

struct PresentBlock
{
  /// Makes the block read Data.
  void StandIn(Block& block) const;

  vtkDataSet* Given = nullptr;
  /// The same data set if it hides nothing, or else an unstructured grid of what is present.
  vtkSmartPointer<vtkDataSet> Data;
  winnow::GatherMap Points;
};

/// With `inDouble`, so are the points that a lattice gets.
std::vector<PresentBlock> PresentBlocksOf(const std::vector<vtkDataSet*>& blocks, bool inDouble);

/// From an id for each present point, through all the blocks, to one for each given point, or -1.
winnow::Array SpreadIds(const winnow::Array& ids, const std::vector<PresentBlock>& blocks);

}
