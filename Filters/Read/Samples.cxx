#include "Samples.h"

#include "../Bridge/DataSetCache.h"
#include "../Bridge/DataSets.h"

#include <winnow/operations/Distributed.h>

#include <vtkDataSet.h>
#include <vtkPointData.h>

using winnow::Id;

namespace vtkwinnow
{
namespace
{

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

/// Nothing unless the block has a way to say which points it shares.
std::optional<winnow::PointsOfPiece> DescribePoints(const SampledLeaf& leaf)
{
  auto* data = vtkDataSet::SafeDownCast(leaf.Data);
  if (leaf.Values.Association != vtkDataObject::FIELD_ASSOCIATION_POINTS || leaf.Values.Tuples == 0)
  {
    return std::nullopt;
  }
  winnow::PointsOfPiece points{ leaf.Mesh, leaf.Values.Tuples, {}, {}, {}, {} };
  if (const int* extent = ExtentOf(data))
  {
    std::copy_n(extent, 6, points.Extent.emplace().begin());
    points.PositionOf = [data](Id point)
    {
      double at[3];
      data->GetPoint(point, at);
      return winnow::Position{ at[0], at[1], at[2] };
    };
  }
  else if (vtkDataArray* ids = data->GetPointData()->GetGlobalIds())
  {
    const winnow::Array view = ViewArray(ids, points.Count);
    points.GlobalIds = view.Type == winnow::ValueType::UInt64 ? view : winnow::Convert<Id>(view);
  }
  return points.Extent || points.GlobalIds ? std::optional(points) : std::nullopt;
}

}

std::vector<SampledLeaf> FindSampledLeaves(const winnow::Ranks& ranks, vtkDataObject* input,
  const ArrayChoice& values, const std::optional<ArrayChoice>& companion, const std::string& role)
{
  // A composite's own field data is no block's.
  std::vector<Leaf> leaves;
  ranks.Together(
    [&]
    {
      const bool onRoot =
        values.Association == vtkDataObject::FIELD_ASSOCIATION_NONE && values.Find(input);
      leaves = onRoot ? std::vector<Leaf>{ { input, 0 } } : LeavesOf(input, Tables::Taken);
    });
  RequireSomewhere(ranks, leaves, { values });

  std::vector<SampledLeaf> sampled;
  Id withValues = 0;
  ranks.Together(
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
          sampled.push_back({ leaf, found, other });
        }
      }
    });
  if (companion && ranks.Total(withValues) > 0 && ranks.Total(static_cast<Id>(sampled.size())) == 0)
  {
    throw winnow::InvalidInput(companion->Describe() + ", the " + role +
      " array, is missing, or has another association than " + values.Describe());
  }
  return sampled;
}

winnow::SampleSet ReadSamples(Block& block, const FoundArray& values, int component)
{
  using Flags = vtkDataSetAttributes;
  const int chosen = ChooseComponent(values.Array, component);
  winnow::SampleSet samples;
  samples.Values = block.Read(values.Array, values.Tuples, chosen);
  samples.Magnitude = chosen == WholeArray;
  samples.Ghosts = block.ReadGhosts(values.Association);
  samples.SkippedBits = values.Association == vtkDataObject::FIELD_ASSOCIATION_POINTS
    ? Flags::DUPLICATEPOINT | Flags::HIDDENPOINT
    : Flags::DUPLICATECELL | Flags::HIDDENCELL;
  return samples;
}

void FlagSharedPoints(const winnow::Ranks& ranks, const std::vector<SampledLeaf>& leaves,
  std::vector<winnow::SampleSet>& samples)
{
  std::vector<winnow::PointsOfPiece> pieces;
  std::vector<winnow::Array*> ghosts;
  const auto meshOf = [&](std::size_t index)
  { return index < leaves.size() ? leaves[index].Mesh : -1; };
  ranks.Together(
    [&]
    {
      for (std::size_t index = 0; index < leaves.size(); ++index)
      {
        const int mesh = meshOf(index);
        const bool isPiece =
          ranks.Count() > 1 || meshOf(index - 1) == mesh || meshOf(index + 1) == mesh;
        if (const auto points = isPiece ? DescribePoints(leaves[index]) : std::nullopt)
        {
          pieces.emplace_back(*points).Ghosts = *ghosts.emplace_back(&samples[index].Ghosts);
        }
      }
    });
  winnow::FlagSharedPoints(ranks, pieces);
  for (std::size_t piece = 0; piece < pieces.size(); ++piece)
  {
    *ghosts[piece] = pieces[piece].Ghosts;
  }
}

OtherArrays FindOtherArrays(const winnow::Ranks& ranks, const std::vector<SampledLeaf>& leaves)
{
  // As text, "components name", since the ranks may have different arrays.
  std::vector<std::string> found;
  for (const SampledLeaf& leaf : leaves)
  {
    for (int index = 0; index < leaf.Values.Fields->GetNumberOfArrays(); ++index)
    {
      vtkDataArray* array = leaf.Values.Fields->GetArray(index);
      // Field arrays need not be of one length, and only those that are can be averaged.
      if (array && array != leaf.Values.Array && array->GetName() &&
        (leaf.Values.Association != vtkDataObject::FIELD_ASSOCIATION_NONE ||
          array->GetNumberOfTuples() == leaf.Values.Tuples))
      {
        found.push_back(std::to_string(array->GetNumberOfComponents()) + " " + array->GetName());
      }
    }
  }
  OtherArrays others;
  for (const std::string& entry : ranks.Union(found))
  {
    const std::string name = entry.substr(entry.find(' ') + 1);
    if (!others.emplace(name, std::stoi(entry)).second)
    {
      throw winnow::InvalidInput("the array '" + name +
        "' cannot be averaged: its number of components differs between blocks");
    }
  }
  return others;
}

std::vector<winnow::Array> ReadOtherArrays(
  Block& block, const FoundArray& values, const OtherArrays& others)
{
  std::vector<winnow::Array> columns;
  for (const auto& [name, components] : others)
  {
    vtkDataArray* array = values.Fields->GetArray(name.c_str());
    for (int component = 0; component < components; ++component)
    {
      columns.push_back(array ? block.Read(array, values.Tuples, component) : winnow::Array{});
    }
  }
  return columns;
}

}
