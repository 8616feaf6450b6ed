#include "Samples.h"

#include "../Bridge/DataSetCache.h"
#include "../Bridge/DataSets.h"
#include "../Bridge/MissingArray.h"
#include "Criteria.h"
#include "Geometry.h"

#include <winnow/Cache.h>
#include <winnow/Joined.h>
#include <winnow/operations/Distributed.h>

#include <vtkDataSet.h>
#include <vtkPointData.h>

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

/// A lattice's cell is hidden by a hidden point too.
winnow::Array ReadGhostsOfShownCells(Block& block)
{
  winnow::Array ghosts = block.ReadGhosts(OnCells);
  if (!ExtentOf(block.Input) || !block.ReadGhosts(OnPoints))
  {
    return ghosts;
  }
  const winnow::CellSet cells = ReadCells(block);
  return HideUnflagged(SelectCellsFromHost(block.Context, cells, IsPresentCell(block, cells)),
    cells.Count(), ghosts, vtkDataSetAttributes::HIDDENCELL);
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
  if (!leaf.IsPiece || leaf.Association != OnPoints || leaf.Count == 0)
  {
    return std::nullopt;
  }
  winnow::PointsOfPiece points{ leaf.Mesh, leaf.Count, {}, {}, {}, {} };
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

winnow::SampleSet ReadSamples(Block& block, const SampledLeaf& leaf, int component, bool measures)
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
  samples.Ghosts = measures || leaf.Association != leaf.Values.Association
    ? ReadGhostsOfShownCells(block)
    : block.ReadGhosts(leaf.Association);
  samples.SkippedBits = leaf.Association == OnPoints
    ? winnow::DuplicatePoint | winnow::HiddenPoint
    : winnow::DuplicateCell | winnow::HiddenOrRefinedCell;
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
