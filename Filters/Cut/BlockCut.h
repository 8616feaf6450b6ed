// Reading one block for a cut, and writing the result.
#pragma once

#include "../Pipeline/Pieces.h"
#include "LinearCells.h"

#include <winnow/operations/Cut.h>

#include <vtkAlgorithm.h>

namespace vtkwinnow
{

struct CutOptions
{
  int Precision = vtkAlgorithm::DEFAULT_PRECISION;
  bool PassesIds = false;
  /// The output is the input's cells that have a part in the cut, whole.
  bool Crinkles = false;
};

class BlockCut
{
public:
  /// It may replace the block's input, so arrays must be looked for afterwards.
  BlockCut(Block& block, const Pieces& pieces, CutOptions options);

  /// Polydata or an unstructured grid, as the block's output is. `cut` may be on the device.
  void Write(Block& block, winnow::Cut cut) const;

  winnow::CutMesh Mesh;

private:
  /// By the ids of the input that the block had at first.
  winnow::GatherMap SourcesOf(const winnow::GatherMap& cells) const;
  void WriteWholeCells(Block& block, const winnow::GatherMap& cells) const;

  const Pieces& Shared;
  CutOptions Options;
  vtkDataSet* Input;
  std::shared_ptr<DataSetCache> Cache;
  LinearStandIn Linear;
};

/// Such as "made 12 cells from 8".
std::string CutOutcome(vtkDataObject* input, vtkDataObject* output);

}
