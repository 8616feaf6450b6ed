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

/// Field arrays need not be of one length, and only those that are can be averaged.
bool CanBeAveraged(vtkDataArray* array, const FoundArray& values)
{
  return array && array->GetName() &&
    (values.Association != vtkDataObject::FIELD_ASSOCIATION_NONE ||
      array->GetNumberOfTuples() == values.Tuples);
}

[[noreturn]] void RefuseToAverage(const std::string& name)
{
  throw winnow::InvalidInput(
    "the array '" + name + "' cannot be averaged: its number of components differs between blocks");
}

bool HasPointFlags(vtkDataObject* data)
{
  vtkDataSetAttributes* points = data->GetAttributes(vtkDataObject::POINT);
  return points && points->HasArray(vtkDataSetAttributes::GhostArrayName()) != 0;
}

/// Unlike GetPoint, it is safe on several threads.
std::function<winnow::Position(Id)> PositionsOf(vtkDataSet* data)
{
  vtkDataArray* stored = StoredPoints(data);
  if (!stored)
  {
    return [lattice = LatticePointsOf(data)](Id point) { return lattice.At(point); };
  }
  const winnow::Array view = ViewArray(stored, data->GetNumberOfPoints());
  return winnow::Dispatch(view.Type,
    [&](auto zero) -> std::function<winnow::Position(Id)>
    {
      return [view](Id point)
      {
        const auto along = [&](int axis)
        { return static_cast<double>(view.Get<decltype(zero)>(point, axis)); };
        return winnow::Position{ along(0), along(1), along(2) };
      };
    });
}

/// Nothing unless the block has a way to say which points it shares.
std::optional<winnow::PointsOfPiece> DescribePoints(const SampledLeaf& leaf)
{
  auto* data = vtkDataSet::SafeDownCast(leaf.Data);
  if (!leaf.IsPiece || leaf.Values.Association != vtkDataObject::FIELD_ASSOCIATION_POINTS ||
    leaf.Values.Tuples == 0)
  {
    return std::nullopt;
  }
  winnow::PointsOfPiece points{ leaf.Mesh, leaf.Values.Tuples, {}, {}, {}, {} };
  if (const int* extent = ExtentOf(data))
  {
    std::copy_n(extent, 6, points.Extent.emplace().begin());
  }
  else if (vtkDataArray* ids = data->GetPointData()->GetGlobalIds())
  {
    using Type = winnow::ValueType;
    const winnow::Array view = ViewArray(ids, points.Count);
    const bool serves = view.Type == Type::Int32 || view.Type == Type::UInt64;
    points.GlobalIds = serves ? view : winnow::Convert<Id>(view);
  }
  else
  {
    return std::nullopt;
  }
  points.PositionOf = PositionsOf(data);
  return points;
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
  if (const auto missing = FirstMissing(ranks, leaves, { values }))
  {
    throw winnow::InvalidInput(*missing);
  }

  std::vector<SampledLeaf> sampled;
  std::vector<SampledLeaf> empty;
  Id withValues = 0;
  ranks.Together(
    [&]
    {
      const bool flagsSpanBlocks = leaves.size() > 1 &&
        std::any_of(
          leaves.begin(), leaves.end(), [](const Leaf& leaf) { return HasPointFlags(leaf.Data); });
      const auto meshOf = [&](std::size_t index)
      { return index < leaves.size() ? leaves[index].Mesh : -1; };
      for (std::size_t index = 0; index < leaves.size(); ++index)
      {
        const Leaf& leaf = leaves[index];
        const FoundArray found = values.Find(leaf.Data);
        const bool hasValues = found && found.Array->GetNumberOfTuples() > 0;
        if (!hasValues)
        {
          empty.insert(empty.end(), found && found.Tuples == 0 ? 1 : 0, { leaf, found, {}, false });
          continue;
        }
        ++withValues;
        const FoundArray other =
          companion ? FindCompanion(*companion, leaf.Data, found, role) : FoundArray{};
        const bool isPiece = ranks.Count() > 1 || meshOf(index - 1) == leaf.Mesh ||
          meshOf(index + 1) == leaf.Mesh || flagsSpanBlocks;
        if (other || !companion)
        {
          sampled.push_back({ leaf, found, other, isPiece });
        }
      }
    });
  if (ranks.Total(withValues) == 0)
  {
    return empty;
  }
  if (companion && ranks.Total(static_cast<Id>(sampled.size())) == 0)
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
    : Flags::DUPLICATECELL | Flags::HIDDENCELL | Flags::REFINEDCELL;
  return samples;
}

void FlagSharedPoints(const winnow::Ranks& ranks, const std::vector<SampledLeaf>& leaves,
  std::vector<winnow::SampleSet>& samples, bool hasAllPieces)
{
  std::vector<winnow::PointsOfPiece> pieces;
  std::vector<winnow::Array*> ghosts;
  ranks.Together(
    [&]
    {
      for (std::size_t index = 0; index < leaves.size(); ++index)
      {
        if (const auto points = DescribePoints(leaves[index]))
        {
          pieces.emplace_back(*points).Ghosts = *ghosts.emplace_back(&samples[index].Ghosts);
        }
      }
    });
  winnow::FlagSharedPoints(ranks, pieces, hasAllPieces);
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
      if (array != leaf.Values.Array && CanBeAveraged(array, leaf.Values))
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
      RefuseToAverage(name);
    }
  }
  return others;
}

std::vector<winnow::Array> ReadOtherArrays(
  Block& block, const FoundArray& values, const OtherArrays& others)
{
  std::map<std::string, vtkDataArray*> byName;
  for (int index = 0; !others.empty() && index < values.Fields->GetNumberOfArrays(); ++index)
  {
    if (vtkDataArray* array = values.Fields->GetArray(index); CanBeAveraged(array, values))
    {
      byName.emplace(array->GetName(), array);
    }
  }
  std::vector<winnow::Array> columns;
  for (const auto& [name, components] : others)
  {
    vtkDataArray* array = byName[name];
    // This block's active scalars may be another's other array.
    if (array && array->GetNumberOfComponents() != components)
    {
      RefuseToAverage(name);
    }
    for (int component = 0; component < components; ++component)
    {
      columns.push_back(array ? block.Read(array, values.Tuples, component) : winnow::Array{});
    }
  }
  return columns;
}

}
