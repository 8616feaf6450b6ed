#include "SampledInput.h"

#include "../Bridge/Arrays.h"
#include "../Bridge/Composites.h"
#include "../Bridge/DataSetCache.h"
#include "../Pipeline/Outcome.h"
#include "../Read/Geometry.h"
#include "../Read/SharedPoints.h"

#include <winnow/operations/Histogram.h>

#include <numeric>

using winnow::Id, winnow::SampleSet;

namespace vtkwinnow
{
namespace
{

void FlagSharedSamples(const winnow::Ranks& ranks, vtkDataObject* input,
  const std::vector<SampledLeaf>& leaves, winnow::SamplePieces& samples, bool hasAllPieces)
{
  std::vector<Leaf> shared;
  std::vector<std::size_t> indices;
  std::vector<winnow::Array> ghosts;
  for (std::size_t index = 0; index < leaves.size(); ++index)
  {
    const SampledLeaf& leaf = leaves[index];
    if (leaf.Association == OnPoints && leaf.Count > 0 &&
      (leaf.IsPiece || IsAmr(input) || HasAnyBits(samples[index].Ghosts, winnow::DuplicatePoint)))
    {
      shared.push_back(leaf);
      indices.push_back(index);
      ghosts.push_back(samples[index].Ghosts);
    }
  }
  FlagSharedPoints(ranks, AlignPieces(ranks, input, shared), ghosts, hasAllPieces);
  for (std::size_t index = 0; index < indices.size(); ++index)
  {
    samples[indices[index]].Ghosts = ghosts[index];
  }
}

winnow::Workload WorkloadOf(winnow::Job job, const std::vector<SampledLeaf>& leaves)
{
  const auto tuples = std::accumulate(leaves.begin(), leaves.end(), Id{ 0 },
    [](Id sum, const SampledLeaf& leaf) { return sum + leaf.Count; });
  // Each block costs the GPU about as much as so many values save.
  const Id each = job == winnow::Job::Histogram ? 250'000 : 20'000;
  return { job, tuples - each * std::max<Id>(static_cast<Id>(leaves.size()) - 1, 0) };
}

std::string DescribeValues(vtkDataArray* array, int component)
{
  const int chosen = ChooseComponent(array, component);
  if (chosen == WholeArray)
  {
    return "the magnitude of " + Describe(array);
  }
  return array->GetNumberOfComponents() == 1
    ? Describe(array)
    : "component " + std::to_string(chosen) + " of " + Describe(array);
}

}

SampledInput::SampledInput(Run& run, winnow::Job job, SampledLeaves leaves, bool measures)
  : Owner(run)
  , Leaves(std::move(leaves))
  , Measures(measures)
  , Worker(run.Driving, WorkloadOf(measures ? winnow::Job::GroupStatistics : job, this->Leaves),
      &run.Monitor)
{
  this->Note(this->Leaves.WithoutValues, "block", "without the values");
  this->Note(this->Leaves.WithoutLabels, "block", "without the labels");
  this->Note(this->Leaves.WithoutWeights, "block", "without the weights");
}

winnow::SamplePieces SampledInput::ReadEach(
  const std::function<SampleSet(Block&, const SampledLeaf&, std::size_t)>& read)
{
  winnow::SamplePieces pieces(this->Leaves.size());
  this->Compute(
    [&](winnow::Context& context)
    {
      for (std::size_t index = 0; index < pieces.size(); ++index)
      {
        SampledLeaf& leaf = this->Leaves[index];
        Block block = this->Owner.OpenBlock(context, leaf.Data);
        if (this->Measures)
        {
          leaf.Geometry = ReadGeometry(block);
        }
        pieces[index] = read(block, leaf, index);
      }
    });
  const winnow::Ranks& ranks = this->Owner.Ranks;
  FlagSharedSamples(
    ranks, this->Owner.Input, this->Leaves, pieces, this->Owner.HasAllPieces(ranks));
  return pieces;
}

winnow::SamplePieces SampledInput::Read(int component, bool weighsBySize,
  const std::function<void(Block&, const SampledLeaf&, SampleSet&)>& more)
{
  winnow::SamplePieces pieces = this->ReadEach(
    [&](Block& block, const SampledLeaf& leaf, std::size_t /*index*/)
    {
      SampleSet samples = ReadSamples(block, leaf, component);
      more(block, leaf, samples);
      return samples;
    });
  this->NoteValues(component);
  const winnow::Ranks& ranks = this->Owner.Ranks;
  const auto lacksAny = [](const SampleSet& piece)
  {
    return std::any_of(
      piece.Summed.begin(), piece.Summed.end(), [](const winnow::Array& array) { return !array; });
  };
  this->Note(ranks.Total(std::count_if(pieces.begin(), pieces.end(), lacksAny)), "block",
    "without some of the averaged arrays");
  if (!weighsBySize)
  {
    return pieces;
  }
  winnow::DimensionCounts counts{};
  this->Compute(
    [&](winnow::Context& /*context*/)
    {
      for (std::size_t index = 0; index < pieces.size(); ++index)
      {
        const winnow::DimensionCounts own = CountByDimension(
          this->Leaves[index].Geometry->Cells, pieces[index].Ghosts, pieces[index].SkippedBits);
        std::transform(own.begin(), own.end(), counts.begin(), counts.begin(), std::plus{});
      }
    });
  ranks.Sum(winnow::Array::Of(counts.data(), counts.size()));
  const int highest = winnow::HighestDimension(counts);
  this->Note(std::accumulate(counts.begin(), counts.begin() + highest, Id{ 0 }), "cell",
    "of a lower dimension, and so of no weight");
  this->Compute(
    [&](winnow::Context& context)
    {
      for (std::size_t index = 0; index < pieces.size(); ++index)
      {
        this->Leaves[index].Geometry->LeastDimension = highest;
        winnow::CellSizes& sizes = pieces[index].Sizes;
        sizes = SizesOf(context, *this->Leaves[index].Geometry);
        sizes.Stored = Download(context, sizes.Stored, true);
      }
    });
  return pieces;
}

void SampledInput::NoteValues(int component)
{
  // The active scalars may differ between blocks, and the first rank may have none.
  std::vector<std::string> own;
  for (const SampledLeaf& leaf : this->Leaves)
  {
    if (leaf.Values)
    {
      own.push_back(DescribeValues(leaf.Values.Array, component));
    }
  }
  for (const std::string& values : this->Owner.Ranks.Union(own))
  {
    this->Source += (this->Source.empty() ? ", from " : " and ") + values;
  }
}

void SampledInput::Note(Id count, const std::string& noun, const std::string& words)
{
  if (count > 0)
  {
    this->Notes += "; " + Counted(count, noun) + " " + words;
  }
}

void SampledInput::RequireSoundWeights(const winnow::SamplePieces& pieces)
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
        if (FindRange(context, weights, false).Lower < 0)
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
  this->Owner.Outcome += this->Source + this->Notes;
  this->Owner.Ranks.Together(
    [&]
    {
      if (this->Owner.Ranks.IsRoot())
      {
        write();
      }
      this->Owner.Monitor.Progress(1);
    });
}

}
