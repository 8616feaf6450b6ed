#include "SampledInput.h"

#include "../Read/Geometry.h"
#include "../Read/SharedPoints.h"

#include <winnow/operations/Histogram.h>

#include <numeric>

using winnow::Id, winnow::SampleSet;

namespace vtkwinnow
{
namespace
{

Workload WorkloadOf(winnow::Job job, const std::vector<SampledLeaf>& leaves)
{
  const auto tuples = std::accumulate(leaves.begin(), leaves.end(), Id{ 0 },
    [](Id sum, const SampledLeaf& leaf) { return sum + leaf.Count; });
  // Each block costs the GPU about as much as so many values save.
  const Id each = job == winnow::Job::Histogram ? 250'000 : 20'000;
  return { job, tuples - each * std::max<Id>(static_cast<Id>(leaves.size()) - 1, 0) };
}

}

SampledInput::SampledInput(
  Run& run, winnow::Job job, std::vector<SampledLeaf> leaves, bool measures)
  : Owner(run)
  , Leaves(std::move(leaves))
  , Measures(measures)
  , Worker(run, WorkloadOf(measures ? winnow::Job::GroupStatistics : job, this->Leaves), true)
{
}

std::vector<SampleSet> SampledInput::Read(int component, bool weighsBySize,
  const std::function<void(Block&, const SampledLeaf&, SampleSet&)>& more)
{
  std::vector<SampleSet> pieces;
  int dimension = -1;
  this->Compute(
    [&](winnow::Context& context)
    {
      pieces.clear();
      this->Geometry.clear();
      for (const SampledLeaf& leaf : this->Leaves)
      {
        Block block = this->Owner.OpenBlock(context, leaf.Data);
        SampleSet& samples = pieces.emplace_back(ReadSamples(block, leaf, component));
        more(block, leaf, samples);
        if (this->Measures)
        {
          const winnow::CellSet& cells = this->Geometry.emplace_back(ReadGeometry(block)).Cells;
          dimension = std::max(dimension, HighestDimension(cells, samples.Ghosts));
        }
      }
    });
  const winnow::Ranks& ranks = this->Owner.Ranks;
  FlagSharedPoints(ranks, this->Leaves, pieces, ranks.Count() > 1 || !this->Owner.IsOnePiece);
  if (this->Measures)
  {
    dimension = -static_cast<int>(ranks.Least(-dimension));
    this->Compute(
      [&](winnow::Context& context)
      {
        for (std::size_t index = 0; index < pieces.size(); ++index)
        {
          this->Geometry[index].Dimension = dimension;
          pieces[index].Sizes = weighsBySize ? MeasureCellsFromHost(context, this->Geometry[index])
                                             : winnow::CellSizes{};
        }
      });
  }
  return pieces;
}

void SampledInput::RequireSoundWeights(const std::vector<SampleSet>& pieces)
{
  this->Compute(
    [&](winnow::Context& context)
    {
      for (std::size_t index = 0; index < pieces.size(); ++index)
      {
        const FoundArray& found = this->Leaves[index].Weights;
        if (!found)
        {
          continue;
        }
        if (found.Array->GetNumberOfTuples() != found.Tuples)
        {
          throw winnow::InvalidInput(Describe(found.Array) + " has " +
            std::to_string(found.Array->GetNumberOfTuples()) + " weights, not " +
            std::to_string(found.Tuples));
        }
        SampleSet weights = SampleSet::Of(pieces[index].Weights);
        weights.Ghosts = pieces[index].Ghosts;
        weights.SkippedBits = pieces[index].SkippedBits;
        if (FindRangeFromHost(context, { weights }, false).Lower < 0)
        {
          throw winnow::InvalidInput(Describe(found.Array) + " has a negative weight");
        }
      }
    });
}

void SampledInput::Compute(const std::function<void(winnow::Context&)>& work)
{
  this->Owner.Ranks.Together([&] { this->Worker.Do(work); });
}

void SampledInput::Write(const std::function<void()>& write)
{
  this->Owner.Ranks.Together(
    [&]
    {
      this->Owner.Ranks.IsRoot() ? write() : void();
      this->Owner.Monitor.Progress(1);
    });
}

}
