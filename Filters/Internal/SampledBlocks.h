// The input of a filter that makes one table from all blocks on all ranks. Every method is
// collective, and throws on every rank or on none.
#pragma once

#include "Run.h"

#include <winnow/Samples.h>

namespace vtkwinnow
{

struct SampledBlock
{
  Leaf Place;
  FoundArray Values;
  /// Its weights or its labels, if the filter has them.
  FoundArray Companion;
  /// The points that another piece counts.
  std::vector<winnow::Id> CountedElsewhere;
  std::optional<BlockReader> Reader;

  winnow::Samples ReadSamples(int component);
  std::optional<winnow::ArrayView> ReadCompanion();
};

class SampledBlocks
{
public:
  /// Takes the blocks that have both arrays. `role` names the companion in messages.
  SampledBlocks(Run& run, vtkDataObject* input, winnow::Job job, const ArrayChoice& values,
    const std::optional<ArrayChoice>& companion, const std::string& role);

  const std::vector<SampledBlock>& Get() const { return this->Blocks; }
  void ForEach(const std::function<void(SampledBlock&)>& visit);
  void Compute(const std::function<void(winnow::Context&)>& work);

private:
  const Ranks& Others;
  std::vector<SampledBlock> Blocks;
  std::optional<Run::Executor> Executor;
};

}
