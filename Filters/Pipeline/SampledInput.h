// Running a filter that makes one table from all blocks on all ranks. Every method is collective,
// and throws on every rank or on none.
#pragma once

#include "../Read/Samples.h"
#include "Executor.h"
#include "Run.h"

#include <numeric>

namespace vtkwinnow
{

class SampledInput
{
public:
  /// Auto chooses once, by the mean size of the blocks.
  SampledInput(Run& run, winnow::Job job, std::vector<SampledLeaf> leaves)
    : Owner(run)
    , Leaves(std::move(leaves))
    , Worker(run, { job, MeanSize(this->Leaves) }, true)
  {
  }

  /// The samples of each block, with each shared point in one of them. `more` reads the rest.
  std::vector<winnow::SampleSet> Read(
    int component, const std::function<void(Block&, const SampledLeaf&, winnow::SampleSet&)>& more)
  {
    std::vector<winnow::SampleSet> pieces;
    this->Compute(
      [&](winnow::Context& context)
      {
        pieces.clear();
        for (const SampledLeaf& leaf : this->Leaves)
        {
          Block block = this->Owner.OpenBlock(context, leaf.Data);
          more(block, leaf, pieces.emplace_back(ReadSamples(block, leaf.Values, component)));
        }
      });
    const winnow::Ranks& ranks = this->Owner.Ranks;
    FlagSharedPoints(ranks, this->Leaves, pieces, ranks.Count() > 1 || !this->Owner.IsOnePiece);
    return pieces;
  }

  void Compute(const std::function<void(winnow::Context&)>& work)
  {
    this->Owner.Ranks.Together([&] { this->Worker.Do(work); });
  }

  /// On the root alone. It is the last chance for one rank's abort to reach the others.
  void Write(const std::function<void()>& write)
  {
    this->Owner.Ranks.Together(
      [&]
      {
        this->Owner.Ranks.IsRoot() ? write() : void();
        this->Owner.Monitor.Progress(1);
      });
  }

private:
  static winnow::Id MeanSize(const std::vector<SampledLeaf>& leaves)
  {
    const auto tuples = std::accumulate(leaves.begin(), leaves.end(), winnow::Id{ 0 },
      [](winnow::Id sum, const SampledLeaf& leaf) { return sum + leaf.Values.Tuples; });
    return leaves.empty() ? 0 : tuples / static_cast<winnow::Id>(leaves.size());
  }

  Run& Owner;
  std::vector<SampledLeaf> Leaves;
  Executor Worker;
};

}
