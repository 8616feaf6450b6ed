#include "GroupLabels.h"

#include <winnow/Cache.h>
#include <winnow/HostParallel.h>
#include <winnow/Joined.h>

#include <vtkStringArray.h>

#include <unordered_set>

using winnow::Array, winnow::Id;

namespace vtkwinnow
{

GroupLabels::GroupLabels(const winnow::Ranks& ranks, vtkDataObject* input,
  const std::vector<SampledLeaf>& leaves, bool byBlock, WantedLabels wanted)
  : ByBlock(byBlock)
  , Wanted(std::move(wanted))
{
  std::vector<Id> textsAndNumbers(2);
  for (const SampledLeaf& leaf : leaves)
  {
    textsAndNumbers[0] += leaf.Texts != nullptr;
    textsAndNumbers[1] += static_cast<bool>(leaf.Labels);
  }
  ranks.Sum(textsAndNumbers);
  if (textsAndNumbers[1] > 0 && (textsAndNumbers[0] > 0 || !this->Wanted.Names.empty()))
  {
    throw winnow::InvalidInput("some labels are text while others are numbers");
  }
  if (byBlock)
  {
    this->NameBlocks(ranks, input, leaves);
  }
  else if (textsAndNumbers[0] > 0 || !this->Wanted.Names.empty())
  {
    this->NumberTexts(ranks, leaves);
  }
}

void GroupLabels::NameBlocks(
  const winnow::Ranks& ranks, vtkDataObject* input, const std::vector<SampledLeaf>& leaves)
{
  // Ranks may have different numbers of partitions, so all go by the root's flat indices.
  std::vector<Id> labels;
  std::vector<std::string> names;
  const auto add = [&](const Leaf& node)
  {
    labels.push_back(node.FlatIndex);
    names.emplace_back(node.Name);
  };
  for (const Leaf& node : ranks.IsRoot() ? MeshesOf(input) : std::vector<Leaf>{})
  {
    add(node);
  }
  this->Blocks = ranks.Gather(labels);
  for (const Leaf& leaf : leaves)
  {
    if (leaf.Mesh == 0)
    {
      add(leaf);
    }
  }
  labels = ranks.Gather(labels);
  names = ranks.GatherText(names);
  std::set<std::string> unknown = this->Wanted.Names;
  this->Names.emplace();
  for (std::size_t index = 0; index < labels.size(); ++index)
  {
    this->Names->emplace(labels[index], names[index]);
    if (this->Wanted.Names.count(names[index]) != 0)
    {
      this->Wanted.Numbers.insert(labels[index]);
      unknown.erase(names[index]);
    }
  }
  if (!unknown.empty())
  {
    throw winnow::InvalidInput("no block has the name '" + *unknown.begin() + "'");
  }
}

void GroupLabels::NumberTexts(const winnow::Ranks& ranks, const std::vector<SampledLeaf>& leaves)
{
  const std::set<std::string>& wanted = this->Wanted.Names;
  std::unordered_set<std::string> found(wanted.begin(), wanted.end());
  for (const SampledLeaf& leaf : leaves)
  {
    const Id count = leaf.Texts && wanted.empty() ? leaf.Texts->GetNumberOfValues() : 0;
    for (Id tuple = 0; tuple < std::min(count, leaf.Count); ++tuple)
    {
      found.insert(leaf.Texts->GetValue(tuple));
    }
  }
  this->Texts = ranks.Union({ found.begin(), found.end() });
  this->Names.emplace();
  for (const std::string& text : this->Texts)
  {
    const auto label = static_cast<Id>(this->Names->size());
    this->Names->emplace(label, text);
    if (!wanted.empty())
    {
      this->Wanted.Numbers.insert(label);
    }
  }
}

Id GroupLabels::LabelOfBlock(const Leaf& leaf) const
{
  const bool isKnown = leaf.Mesh > 0 && leaf.Mesh <= static_cast<int>(this->Blocks.size());
  return isKnown ? this->Blocks[leaf.Mesh - 1] : leaf.FlatIndex;
}

Array GroupLabels::Read(Block& block, const SampledLeaf& leaf, Id count) const
{
  if (leaf.LacksLabels)
  {
    return winnow::Blank(winnow::ValueType::Float64, count, 1);
  }
  if (this->ByBlock)
  {
    Array same = winnow::Blank(winnow::ValueType::Int64, count, 1);
    *same.Data<Id>() = this->LabelOfBlock(leaf);
    return same;
  }
  if (!leaf.Texts)
  {
    return leaf.Labels ? block.ReadInPlace(leaf.Labels.Array, count) : Array{};
  }
  RequireTuples(leaf.Texts, count);
  Array labels = Array::Allocate(winnow::ValueType::Int64, count);
  labels.Entry = std::make_shared<winnow::CacheEntry>(winnow::CacheEntry::OneRun);
  winnow::ForEachIndex(count,
    [&](Id tuple)
    {
      // As it travels between ranks, a text ends at its first zero byte.
      const std::string_view text = leaf.Texts->GetValue(tuple).c_str();
      const auto found = std::lower_bound(this->Texts.begin(), this->Texts.end(), text);
      labels.Data<Id>()[tuple] =
        found != this->Texts.end() && *found == text ? found - this->Texts.begin() : -1;
    });
  return labels;
}

Array GroupLabels::WantedKeys(bool unsignedLabels) const
{
  const std::set<Id>& numbers = this->Wanted.Numbers;
  if (numbers.empty())
  {
    return {};
  }
  if (unsignedLabels && *numbers.begin() < 0)
  {
    throw winnow::InvalidInput(
      "some labels are negative while others are unsigned 64-bit integers");
  }
  Array keys = Array::Allocate(winnow::ValueType::UInt64, static_cast<Id>(numbers.size()));
  std::transform(numbers.begin(), numbers.end(), keys.Data<winnow::Word>(),
    [=](winnow::Word label) { return unsignedLabels ? label : label ^ winnow::SignBit; });
  return keys;
}

}
