#include "Samples.h"

#include "../Bridge/DataSetCache.h"
#include "../Bridge/MissingArray.h"
#include "Geometry.h"
#include "Visibility.h"

#include <winnow/Cache.h>
#include <winnow/Joined.h>

#include <vtkDataSet.h>
#include <vtkFieldData.h>

#include <set>

using winnow::Id;

namespace vtkwinnow
{
namespace
{

/// The numeric arrays that have a value for each sample, by name: those beside the values and, with
/// `anywhere`, for cells, the other cell and point arrays.
std::map<std::string, FoundArray> ArraysFor(const SampledLeaf& leaf, bool anywhere)
{
  std::vector<int> associations{ leaf.Values ? leaf.Values.Association : OnCells };
  if (anywhere && leaf.Association == OnCells)
  {
    associations.push_back(associations[0] == OnCells ? OnPoints : OnCells);
  }
  std::map<std::string, FoundArray> arrays;
  for (const int association : associations)
  {
    vtkFieldData* fields = leaf.Data->GetAttributesAsFieldData(association);
    const bool isField = association == vtkDataObject::FIELD_ASSOCIATION_NONE;
    const Id tuples = isField ? leaf.Count : leaf.Data->GetNumberOfElements(association);
    for (int index = 0; index < fields->GetNumberOfArrays(); ++index)
    {
      // Field arrays need not be of one length.
      if (vtkDataArray* array = fields->GetArray(index);
        array && array->GetName() && (!isField || array->GetNumberOfTuples() == tuples))
      {
        arrays.emplace(array->GetName(), FoundArray{ array, fields, association, tuples });
      }
    }
  }
  return arrays;
}

[[noreturn]] void RefuseToAverage(const std::string& name)
{
  throw winnow::InvalidInput(
    "the array '" + name + "' cannot be averaged: its number of components differs between blocks");
}

/// The components, by name, of the arrays of all ranks that are `wanted`.
template <typename Wanted>
std::map<std::string, int> ListArrays(const winnow::Ranks& ranks,
  const std::vector<SampledLeaf>& leaves, bool anywhere, const Wanted& wanted)
{
  // As text, "components name", since the ranks may have different arrays.
  std::vector<std::string> found;
  for (const SampledLeaf& leaf : leaves)
  {
    for (const auto& [name, other] : ArraysFor(leaf, anywhere))
    {
      if (wanted(leaf, other.Array))
      {
        found.push_back(std::to_string(other.Array->GetNumberOfComponents()) + " " + name);
      }
    }
  }
  std::map<std::string, int> arrays;
  for (const std::string& entry : ranks.Union(found))
  {
    const std::string name = entry.substr(entry.find(' ') + 1);
    if (!arrays.emplace(name, std::stoi(entry)).second)
    {
      RefuseToAverage(name);
    }
  }
  return arrays;
}

winnow::Array ReadForSamples(
  Block& block, const SampledLeaf& leaf, const FoundArray& found, int component)
{
  winnow::Array own = block.Read(found.Array, found.Tuples, component);
  return found.Association == leaf.Association
    ? own
    : MeanOverCornersFromHost(block.Context, ReadCells(block), own);
}

}

winnow::SampleSet ReadSamples(Block& block, const SampledLeaf& leaf, int component)
{
  auto samples = winnow::SampleSet::Of(winnow::Blank(winnow::ValueType::UInt8, leaf.Count, 1));
  if (leaf.Values)
  {
    const int chosen = ChooseComponent(leaf.Values.Array, component);
    samples.Values = ReadForSamples(block, leaf, leaf.Values, chosen);
    samples.Magnitude = chosen == WholeArray;
    // Tuples that stay on the device serve other filters and components too.
    const auto& entry = samples.Values.Entry;
    if (samples.Values.TupleBytes() > Id{ sizeof(double) } && entry &&
      entry->Lasts == entry->OneRun)
    {
      samples.MagnitudeEntry = std::make_shared<winnow::CacheEntry>(entry->OneRun);
    }
  }
  samples.Weights = leaf.Weights ? ReadForSamples(block, leaf, leaf.Weights, 0) : winnow::Array{};
  samples.Ghosts = ReadShownGhosts(block, leaf.Association);
  samples.SkippedBits = leaf.Association == OnPoints
    ? winnow::DuplicatePoint | winnow::HiddenPoint
    : winnow::DuplicateCell | winnow::HiddenOrRefinedCell;
  return samples;
}

OtherArrays FindOtherArrays(const winnow::Ranks& ranks, const std::vector<SampledLeaf>& leaves)
{
  const auto arrays = ListArrays(ranks, leaves, false,
    [](const SampledLeaf& leaf, vtkDataArray* array) { return array != leaf.Values.Array; });
  return { arrays.begin(), arrays.end() };
}

OtherArrays FindOtherArrays(const winnow::Ranks& ranks, const std::vector<SampledLeaf>& leaves,
  const std::vector<std::string>& names)
{
  std::set<std::string> wanted(names.begin(), names.end());
  const auto arrays = ListArrays(ranks, leaves, true,
    [&](const SampledLeaf&, vtkDataArray* array) { return wanted.count(array->GetName()) != 0; });
  const bool hasSamples = ranks.Total(std::count_if(leaves.begin(), leaves.end(),
                            [](auto& leaf) { return leaf.Count > 0; })) > 0;
  OtherArrays others;
  for (const std::string& name : names)
  {
    const auto found = arrays.find(name);
    if (found == arrays.end() && hasSamples)
    {
      throw MissingArray("the further array '" + name +
        "' is missing, holds no numbers, or has another association than the values");
    }
    if (wanted.erase(name) != 0)
    {
      others.emplace_back(name, found != arrays.end() ? found->second : 1);
    }
  }
  return others;
}

std::vector<winnow::Array> ReadOtherArrays(
  Block& block, const SampledLeaf& leaf, const OtherArrays& others, bool anywhere)
{
  auto byName = others.empty() ? std::map<std::string, FoundArray>{} : ArraysFor(leaf, anywhere);
  std::vector<winnow::Array> columns;
  for (const auto& [name, components] : others)
  {
    const FoundArray& found = byName[name];
    // This block's active scalars may be another's other array.
    if (found && found.Array->GetNumberOfComponents() != components)
    {
      RefuseToAverage(name);
    }
    // A histogram takes vectors and tensors whole, so that it reads their memory once.
    constexpr int mostTogether = 64;
    if (!anywhere && found && found.Association == leaf.Association && components <= mostTogether)
    {
      columns.push_back(block.Read(found.Array, found.Tuples));
      continue;
    }
    for (int component = 0; component < components; ++component)
    {
      columns.push_back(found ? ReadForSamples(block, leaf, found, component) : winnow::Array{});
    }
  }
  return columns;
}

}
