// Running a filter that makes one table from all blocks on all ranks. Every method is collective,
// and throws on every rank or on none.
#pragma once

#include "../Pipeline/Run.h"
#include "Samples.h"

namespace vtkwinnow
{

class SampledInput
{
public:
  /// Auto chooses once, by the mean size of the blocks.
  SampledInput(Run& run, winnow::Job job, SampledLeaves leaves, bool measures);

  vtkDataObject* GetInput() const { return this->Owner.Input; }
  const SampledLeaves& GetLeaves() const { return this->Leaves; }
  /// What read(block, leaf, its index) gives for each block, with each shared point in one of them.
  winnow::SamplePieces ReadEach(
    const std::function<winnow::SampleSet(Block&, const SampledLeaf&, std::size_t)>& read);
  /// The same for a histogram: the samples with their weights. `more` reads the rest. Only the
  /// cells of the highest dimension in any block have a size.
  winnow::SamplePieces Read(int component, bool weighsBySize,
    const std::function<void(Block&, const SampledLeaf&, winnow::SampleSet&)>& more);
  /// For the summary: which array and component have been read.
  void NoteValues(int component);
  /// For the summary, unless the count is 0: "; 2 cells " and the words.
  void Note(winnow::Id count, const std::string& noun, const std::string& words);
  /// Throws InvalidInput if a sample that counts has a negative weight, or one is left over.
  void RequireSoundWeights(const winnow::SamplePieces& pieces);

  void Compute(const std::function<void(winnow::Context&)>& work);
  /// Adds the notes to the run's outcome, and writes on the root alone. It is the last chance for
  /// one rank's abort to reach the others.
  void Write(const std::function<void()>& write);

private:
  Run& Owner;
  SampledLeaves Leaves;
  bool Measures;
  std::string Source;
  std::string Notes;
  winnow::Driver Worker;
};

}
