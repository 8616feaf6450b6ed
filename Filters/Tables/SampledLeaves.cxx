#include "SampledLeaves.h"

#include "../Bridge/Arrays.h"
#include "../Bridge/Composites.h"
#include "../Bridge/MissingArray.h"
#include "../Read/Voxels.h"

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkStringArray.h>

#include <algorithm>

using winnow::Id;

namespace vtkwinnow
{
namespace
{

/// Where an array that goes with the values may be, the best place first.
std::vector<ArrayChoice> PlacesFor(const ArrayChoice& choice, const SampledLeaf& leaf, bool isLabel)
{
  const bool hasPointValues = leaf.Values && leaf.Values.Association == OnPoints;
  // Weights go with the values, whether or not cells are measured too.
  const bool weighsPoints = !isLabel && hasPointValues && leaf.Labels.Association != OnCells;
  std::vector<int> places{ weighsPoints ? OnPoints : leaf.Association };
  // Labels on the points are looked for without values too, so that they are refused as such.
  if (hasPointValues || (!leaf.Values && isLabel))
  {
    places.push_back(places.front() == OnPoints ? OnCells : OnPoints);
  }
  const bool isOpen = choice.Association == ArrayChoice::AsTheValues ||
    choice.Association == vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS ||
    (leaf.Association == vtkDataObject::FIELD_ASSOCIATION_ROWS &&
      choice.Association != vtkDataObject::FIELD_ASSOCIATION_NONE);
  std::vector<ArrayChoice> choices;
  for (const int place : places)
  {
    if (isOpen || choice.Association == place)
    {
      choices.push_back(choice.In(place));
    }
  }
  return choices;
}

/// Given `texts`, the array may be one of strings, and is then left there.
FoundArray FindCompanion(const ArrayChoice& choice, SampledLeaf& leaf, const std::string& role,
  vtkStringArray** texts = nullptr)
{
  for (const ArrayChoice& place : PlacesFor(choice, leaf, texts != nullptr))
  {
    vtkAbstractArray* array = place.FindAny(leaf.Data);
    if (!array)
    {
      continue;
    }
    if (array->GetNumberOfComponents() != 1)
    {
      throw winnow::InvalidInput(
        Describe(array) + " has several components, so it cannot be the " + role + " array");
    }
    if (place.Association == OnCells)
    {
      leaf.Association = OnCells;
      leaf.Count = leaf.Data->GetNumberOfElements(OnCells);
    }
    FoundArray found{ nullptr, place.Association, 0 };
    if (texts && vtkStringArray::SafeDownCast(array))
    {
      *texts = vtkStringArray::SafeDownCast(array);
    }
    else
    {
      found = place.Find(leaf.Data);
    }
    found.Tuples = place.Association == leaf.Association ? leaf.Count : leaf.Values.Tuples;
    return found;
  }
  return {};
}

/// With no companions yet.
SampledLeaf StartLeaf(const Leaf& leaf, const SampleRequest& request)
{
  SampledLeaf sampled{ leaf, request.Values ? request.Values->Find(leaf.Data) : FoundArray{}, {},
    nullptr, {} };
  sampled.Association = sampled.Values.Association;
  sampled.Count = sampled.Values.Tuples;
  if (request.Measures && (sampled.Values || !request.Values))
  {
    if (!vtkDataSet::SafeDownCast(leaf.Data) || sampled.Association > OnCells)
    {
      throw winnow::InvalidInput(
        "only the cells of a data set have sizes, not rows or field arrays; choose a point or cell "
        "array, or turn off the options that measure cells");
    }
    sampled.Association = OnCells;
    sampled.Count = leaf.Data->GetNumberOfElements(OnCells);
  }
  sampled.UsesCells = sampled.Association == OnCells;
  return sampled;
}

void FindCompanions(SampledLeaf& leaf, const SampleRequest& request)
{
  if (request.Labels)
  {
    leaf.Labels = FindCompanion(*request.Labels, leaf, "label", &leaf.Texts);
  }
  if (request.Weights)
  {
    leaf.Weights = FindCompanion(*request.Weights, leaf, "weight");
  }
  if ((leaf.Labels || leaf.Texts) && leaf.Labels.Association != leaf.Association)
  {
    throw winnow::InvalidInput(request.Labels->Describe() +
      ", the label array, is on the points, but sizes and cell weights need labels on the cells; "
      "move it there first, as Point Data to Cell Data does with Categorical Data");
  }
  leaf.LacksLabels = request.Labels && !leaf.Labels && !leaf.Texts;
  leaf.LacksWeights = request.Weights && !leaf.Weights;
  leaf.UsesCells = leaf.Association == OnCells;
  if (request.KeepsPoints && leaf.Values && leaf.Values.Association == OnPoints &&
    leaf.Labels.Association != OnCells)
  {
    leaf.Association = OnPoints;
    leaf.Count = leaf.Values.Tuples;
  }
}

/// Whether it is an image whose labels, and any values, are on its points.
bool IsLabelScan(const Leaf& leaf, const SampleRequest& request)
{
  const ArrayChoice& labels = *request.Labels;
  const bool isOpen = labels.Association == vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS;
  return leaf.Data->IsA("vtkImageData") && labels.In(OnPoints).FindAny(leaf.Data) &&
    (labels.Association == OnPoints || (isOpen && !labels.In(OnCells).FindAny(leaf.Data))) &&
    (!request.Values || request.Values->Find(leaf.Data).Association == OnPoints);
}

/// For each leaf: its voxels if it is a label scan that must be measured, or else null.
std::vector<Voxels> FindLabelScans(const winnow::Ranks& ranks, vtkDataObject* input,
  const std::vector<Leaf>& leaves, const SampleRequest& request)
{
  std::vector<Voxels> scans(leaves.size());
  if (!request.Measures || !request.Labels || IsAmr(input))
  {
    return scans;
  }
  std::vector<bool> isScan;
  ranks.Together(
    [&]
    {
      std::transform(leaves.begin(), leaves.end(), std::back_inserter(isScan),
        [&](const Leaf& leaf) { return IsLabelScan(leaf, request); });
    });
  if (ranks.Total(std::count(isScan.begin(), isScan.end(), true)) > 0)
  {
    const std::vector<Voxels> all =
      VoxelsOf(ranks, input, ArrayChoice::Named(OnPoints, {}), request.HasAllPieces);
    for (std::size_t index = 0; index < leaves.size(); ++index)
    {
      scans[index] = isScan[index] ? all[index] : Voxels{};
    }
  }
  return scans;
}

SampleRequest OnVoxels(SampleRequest request)
{
  request.Labels->Association = OnCells;
  if (request.Values)
  {
    request.Values->Association = OnCells;
  }
  return request;
}

bool HasPointFlags(const Leaf& leaf)
{
  vtkDataSetAttributes* points = leaf.Data->GetAttributes(vtkDataObject::POINT);
  return points && points->HasArray(vtkDataSetAttributes::GhostArrayName()) != 0;
}

std::vector<Leaf> FindLeaves(
  const winnow::Ranks& ranks, vtkDataObject* input, const std::optional<ArrayChoice>& values)
{
  // A composite's own field data is no block's.
  std::vector<Leaf> leaves;
  ranks.Together(
    [&]
    {
      const bool onRoot = values && values->Association == vtkDataObject::FIELD_ASSOCIATION_NONE &&
        values->Find(input);
      leaves = onRoot ? std::vector<Leaf>{ { input, 0 } } : LeavesOf(input, Tables::Taken);
    });
  if (const auto missing = values ? FirstMissing(ranks, leaves, { *values }) : std::nullopt)
  {
    throw MissingArray(*missing);
  }
  return leaves;
}

}

SampledLeaves FindSampledLeaves(
  const winnow::Ranks& ranks, vtkDataObject* input, const SampleRequest& request)
{
  const std::vector<Leaf> leaves = FindLeaves(ranks, input, request.Values);
  const std::vector<Voxels> scans = FindLabelScans(ranks, input, leaves, request);
  const bool flagsSpanBlocks =
    leaves.size() > 1 && std::any_of(leaves.begin(), leaves.end(), HasPointFlags);
  const auto meshOf = [&](std::size_t index)
  { return index < leaves.size() ? leaves[index].Mesh : -1; };
  SampledLeaves sampled;
  SampledLeaves empty;
  // The blocks with values; of those, the ones without labels and without weights; and the others.
  std::vector<Id> blocks(4);
  ranks.Together(
    [&]
    {
      for (std::size_t index = 0; index < leaves.size(); ++index)
      {
        vtkImageData* voxels = scans[index].Image;
        const SampleRequest own = voxels ? OnVoxels(request) : request;
        Leaf block = leaves[index];
        block.Data = voxels ? voxels : block.Data;
        SampledLeaf leaf = StartLeaf(block, own);
        leaf.Voxels = voxels;
        if (leaf.Values ? leaf.Values.Array->GetNumberOfTuples() == 0 : leaf.Count == 0)
        {
          if (leaf.Values && leaf.Values.Tuples == 0)
          {
            empty.push_back(leaf);
          }
          else if (request.Values && HoldsData(leaf))
          {
            ++blocks[3];
          }
          continue;
        }
        FindCompanions(leaf, own);
        leaf.IsPiece = ranks.Count() > 1 || meshOf(index - 1) == leaf.Mesh ||
          meshOf(index + 1) == leaf.Mesh || flagsSpanBlocks;
        ++blocks[0];
        blocks[1] += leaf.LacksLabels;
        blocks[2] += leaf.LacksWeights;
        sampled.push_back(leaf);
      }
    });
  ranks.Sum(blocks);
  if (blocks[0] > 0 && (blocks[1] == blocks[0] || blocks[2] == blocks[0]))
  {
    const bool isLabel = blocks[1] == blocks[0];
    throw MissingArray((isLabel ? request.Labels : request.Weights)->Describe() + ", the " +
      (isLabel ? "label" : "weight") + " array, is missing, or has another association than " +
      (request.Values ? request.Values->Describe() + "; choose one beside those values"
                      : "the cells; choose a cell array"));
  }
  sampled.WithoutLabels = blocks[1];
  sampled.WithoutWeights = blocks[2];
  sampled.WithoutValues = blocks[3];
  return blocks[0] > 0 ? sampled : empty;
}

}
