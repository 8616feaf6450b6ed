// Running a filter that makes one table from all blocks on all ranks. Every method is collective,
// and throws on every rank or on none.
#pragma once

#include "../Read/Samples.h"
#include "Executor.h"
#include "Run.h"

namespace vtkwinnow
{

class SampledInput
{
public:
  /// Auto chooses once, by the mean size of the blocks.
  SampledInput(Run& run, winnow::Job job, std::vector<SampledLeaf> leaves, bool measures);

  /// The samples of each block with their weights, and each shared point in one of them. `more`
  /// reads the rest.
  std::vector<winnow::SampleSet> Read(int component, bool weighsBySize,
    const std::function<void(Block&, const SampledLeaf&, winnow::SampleSet&)>& more);
  /// After Read, if it measures: each block's.
  const std::vector<winnow::CellGeometry>& GetGeometry() const { return this->Geometry; }
  /// Throws InvalidInput if a sample that counts has a negative weight, or one is left over.
  void RequireSoundWeights(const std::vector<winnow::SampleSet>& pieces);

  void Compute(const std::function<void(winnow::Context&)>& work);
  /// On the root alone. It is the last chance for one rank's abort to reach the others.
  void Write(const std::function<void()>& write);

private:
  Run& Owner;
  std::vector<SampledLeaf> Leaves;
  bool Measures;
  std::vector<winnow::CellGeometry> Geometry;
  Executor Worker;
};

}
