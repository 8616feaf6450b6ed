// Blocks without what is hidden in them, for a filter whose every step would have to skip that.
#pragma once

#include "../Pipeline/Pieces.h"

#include <winnow/GatherMap.h>

#include <vtkDataSet.h>

namespace vtkwinnow
{

struct PresentBlock
{
  /// Makes the block read Data.
  void StandIn(Block& block) const;

  vtkDataSet* Given = nullptr;
  /// An unstructured grid of what is present, if it hides something. Otherwise the same data set,
  /// or a shallow copy that is aligned with the other pieces, or flags the points that they own.
  vtkSmartPointer<vtkDataSet> Data;
  winnow::GatherMap Points;
};

/// For the leaves of the pieces. With `inDouble`, so are the points that a lattice gets.
std::vector<PresentBlock> PresentBlocksOf(
  const std::vector<vtkDataSet*>& blocks, const Pieces& pieces, bool flagsCopies, bool inDouble);

/// From an id for each present point, through all the blocks, to one for each given point, or -1.
winnow::Array SpreadIds(const winnow::Array& ids, const std::vector<PresentBlock>& blocks);

}
