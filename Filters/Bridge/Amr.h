// The boxes of overlapping AMR, and the cells that they cover.
#pragma once

#include <winnow/operations/Lattices.h>

#include <vtkSmartPointer.h>

class vtkDataObject;
class vtkDataSet;

namespace vtkwinnow
{

struct AmrLeaf
{
  /// Null if it is on another rank, or was not read.
  vtkDataSet* Grid;
  winnow::AmrBlock Block;
};

/// By level and index. Empty for any other data, and if the boxes or the ratios were never set.
std::vector<AmrLeaf> ReadAmrBoxes(vtkDataObject* data);

/// The input, in which every cell under a finer block is flagged as refined: itself if that is so
/// already, or else a shallow copy. A block counts only if some rank has it, since readers leave
/// out levels. Without `hasAllPieces`, all do, down to the finest level here. Collective for
/// overlapping AMR.
vtkSmartPointer<vtkDataObject> WithRefinedFlags(
  const winnow::Ranks& ranks, vtkDataObject* input, bool hasAllPieces);

}
