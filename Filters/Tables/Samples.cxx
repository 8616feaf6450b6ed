#include "Samples.h"

#include "../Bridge/DataSetCache.h"
#include "../Bridge/MissingArray.h"
#include "../Read/Geometry.h"
#include "../Read/Visibility.h"

#include <winnow/Cache.h>
#include <winnow/Joined.h>
#include <winnow/Transfer.h>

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
  if (anywhere && leaf.UsesCells)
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
        arrays.emplace(array->GetName(), FoundArray{ array, association, tuples });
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

Field Read(Block& block, const FoundArray& found, int component)
{
  return { block.ReadInPlace(found.Array, found.Tuples, component), component == WholeArray,
    found.Association };
}

/// A point array counts for a cell by its mean: with sizes, that of its integral.
Field OnSamples(Block& block, const SampledLeaf& leaf, const Field& field)
{
  if (!field.Values || field.Association == leaf.Association)
  {
    return field;
  }
  const winnow::Array means = leaf.Geometry
    ? MeanOverCells(block.Context, *leaf.Geometry, field.Values, field.Magnitude)
    : MeanOverCorners(block.Context, ReadCells(block), field.Values, field.Magnitude);
  return { Download(block.Context, means, true), false, leaf.Association };
}

/// Each of the others, or nothing where the block lacks it.
std::vector<FoundArray> FindEach(const SampledLeaf& leaf, const OtherArrays& others, bool anywhere)
{
  auto byName = others.empty() ? std::map<std::string, FoundArray>{} : ArraysFor(leaf, anywhere);
  std::vector<FoundArray> arrays;
  for (const auto& [name, components] : others)
  {
    const FoundArray& found = arrays.emplace_back(byName[name]);
    // This block's active scalars may be another's other array.
    if (found && found.Array->GetNumberOfComponents() != components)
    {
      RefuseToAverage(name);
    }
  }
  return arrays;
}

}

Field Unknown(int association, Id count)
{
  return { winnow::Blank(winnow::ValueType::Float64, count, 1), false, association };
}

Field ReadValues(Block& block, const SampledLeaf& leaf, int component)
{
  return leaf.Values
    ? Read(block, leaf.Values, ChooseComponent(leaf.Values.Array, component))
    : Field{ winnow::Blank(winnow::ValueType::UInt8, leaf.Count, 1), false, leaf.Association };
}

Field ReadWeights(Block& block, const SampledLeaf& leaf)
{
  if (leaf.LacksWeights)
  {
    return Unknown(leaf.Association, leaf.Count);
  }
  return leaf.Weights ? Read(block, leaf.Weights, 0) : Field{ {}, false, leaf.Association };
}

winnow::SampleSet ReadItems(Block& block, int association, Id count)
{
  auto items = winnow::SampleSet::Of(winnow::Blank(winnow::ValueType::UInt8, count, 1));
  items.Ghosts = ReadShownGhosts(block, association);
  items.SkippedBits = association == OnPoints ? winnow::DuplicatePoint | winnow::HiddenPoint
                                              : winnow::DuplicateCell | winnow::HiddenOrRefinedCell;
  return items;
}

winnow::SampleSet ReadSamples(Block& block, const SampledLeaf& leaf, int component)
{
  const Field values = OnSamples(block, leaf, ReadValues(block, leaf, component));
  winnow::SampleSet samples = ReadItems(block, leaf.Association, leaf.Count);
  samples.Values = values.Values;
  samples.Magnitude = values.Magnitude;
  // Tuples that stay on the device serve other filters and components too.
  const auto& entry = samples.Values.Entry;
  if (samples.Values.TupleBytes() > Id{ sizeof(double) } && entry && entry->Lasts == entry->OneRun)
  {
    samples.MagnitudeEntry = std::make_shared<winnow::CacheEntry>(entry->OneRun);
  }
  samples.Weights = OnSamples(block, leaf, ReadWeights(block, leaf)).Values;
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

std::vector<Field> ReadFurtherArrays(
  Block& block, const SampledLeaf& leaf, const OtherArrays& others)
{
  const std::vector<FoundArray> arrays = FindEach(leaf, others, true);
  std::vector<Field> columns;
  for (std::size_t index = 0; index < others.size(); ++index)
  {
    for (int component = 0; component < others[index].second; ++component)
    {
      columns.push_back(arrays[index] ? Read(block, arrays[index], component) : Field{});
    }
  }
  return columns;
}

std::vector<winnow::Array> ReadOtherArrays(
  Block& block, const SampledLeaf& leaf, const OtherArrays& others)
{
  const std::vector<FoundArray> arrays = FindEach(leaf, others, false);
  std::vector<winnow::Array> columns;
  for (std::size_t index = 0; index < others.size(); ++index)
  {
    const FoundArray& found = arrays[index];
    const int components = others[index].second;
    // A histogram takes vectors and tensors whole, so that it reads their memory once.
    constexpr int mostTogether = 64;
    if (found && found.Association == leaf.Association && components <= mostTogether)
    {
      columns.push_back(block.ReadInPlace(found.Array, found.Tuples));
      continue;
    }
    for (int component = 0; component < components; ++component)
    {
      columns.push_back(
        found ? OnSamples(block, leaf, Read(block, found, component)).Values : winnow::Array{});
    }
  }
  return columns;
}

}
