#include "SampledBlocks.h"

#include "Arrays.h"
#include "SharedPoints.h"

#include <winnow/HostParallel.h>

#include <vtkDataObject.h>
#include <vtkDataSetAttributes.h>

using winnow::Id;

namespace vtkwinnow
{
namespace
{

using Flags = vtkDataSetAttributes;

FoundArray FindCompanion(
  ArrayChoice choice, vtkDataObject* block, const FoundArray& values, const std::string& role)
{
  if (choice.Association == ArrayChoice::AsTheValues ||
    choice.Association == vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS)
  {
    choice.Association = values.Association;
  }
  FoundArray found = choice.Find(block);
  if (!found || found.Association != values.Association)
  {
    return {};
  }
  if (found.Array->GetNumberOfComponents() != 1)
  {
    throw winnow::InvalidInput(
      Describe(found.Array) + " has several components, so it cannot be the " + role + " array");
  }
  found.Tuples = values.Tuples;
  return found;
}

}

winnow::Samples SampledBlock::ReadSamples(int component)
{
  BlockReader& reader = this->Reader.value();
  const int chosen = ChooseComponent(this->Values.Array, component);
  winnow::Samples samples{ { reader.View(this->Values, chosen), chosen == WholeArray }, {}, 0 };
  if (this->Values.Association == vtkDataObject::FIELD_ASSOCIATION_NONE)
  {
    return samples;
  }
  samples.Ghosts = reader.ViewGhosts(this->Values.Fields, this->Values.Tuples);
  samples.SkippedBits = this->Values.Association == vtkDataObject::FIELD_ASSOCIATION_POINTS
    ? Flags::DUPLICATEPOINT | Flags::HIDDENPOINT
    : Flags::DUPLICATECELL | Flags::HIDDENCELL;
  if (!this->CountedElsewhere.empty())
  {
    winnow::HostBuffer<std::uint8_t> flags(this->Values.Tuples);
    winnow::ForEachIndex(flags.size(), [&](Id point)
      { flags[point] = samples.Ghosts ? samples.Ghosts->Get<std::uint8_t>(point) : 0; });
    for (const Id point : this->CountedElsewhere)
    {
      flags[point] |= Flags::DUPLICATEPOINT;
    }
    samples.Ghosts = OwningView(std::move(flags));
    samples.Ghosts->Home = std::make_shared<winnow::Residence>(winnow::Residence::Term::OneRun);
  }
  return samples;
}

std::optional<winnow::ArrayView> SampledBlock::ReadCompanion()
{
  return this->Companion && this->Reader ? std::optional(this->Reader->View(this->Companion))
                                         : std::nullopt;
}

SampledBlocks::SampledBlocks(Run& run, vtkDataObject* input, winnow::Job job,
  const ArrayChoice& values, const std::optional<ArrayChoice>& companion, const std::string& role)
  : Others(run.GetRanks())
{
  // A composite's own field data is no block's.
  std::vector<Leaf> leaves;
  this->Others.Together(
    [&]
    {
      const bool onRoot =
        values.Association == vtkDataObject::FIELD_ASSOCIATION_NONE && values.Find(input);
      leaves = onRoot ? std::vector<Leaf>{ { input, 0 } } : LeavesOf(input, Tables::Taken);
    });
  RequireSomewhere(this->Others, leaves, { values });

  Id withValues = 0;
  Id tuples = 0;
  this->Others.Together(
    [&]
    {
      for (const Leaf& leaf : leaves)
      {
        const FoundArray found = values.Find(leaf.Data);
        if (!found || found.Array->GetNumberOfTuples() == 0)
        {
          continue;
        }
        ++withValues;
        const FoundArray other =
          companion ? FindCompanion(*companion, leaf.Data, found, role) : FoundArray{};
        if (other || !companion)
        {
          this->Blocks.push_back({ leaf, found, other, {}, {} });
          tuples += found.Tuples;
        }
      }
    });
  const auto count = static_cast<Id>(this->Blocks.size());
  if (companion && this->Others.Total(withValues) > 0 && this->Others.Total(count) == 0)
  {
    throw winnow::InvalidInput(companion->Describe() + ", the " + role +
      " array, is missing, or has another association than " + values.Describe());
  }
  FindSharedPoints(this->Others, this->Blocks);

  this->Others.Together(
    [&] { this->Executor.emplace(run, Workload{ job, tuples / std::max<Id>(count, 1) }, true); });
  this->Compute(
    [this](winnow::Context& /*context*/)
    {
      for (SampledBlock& block : this->Blocks)
      {
        block.Reader.emplace(block.Place.Data, this->Executor->GetKeeping());
      }
    });
}

void SampledBlocks::ForEach(const std::function<void(SampledBlock&)>& visit)
{
  this->Others.Together([&] { std::for_each(this->Blocks.begin(), this->Blocks.end(), visit); });
}

void SampledBlocks::Compute(const std::function<void(winnow::Context&)>& work)
{
  this->Others.Together([&] { this->Executor->Do(work); });
}

}
