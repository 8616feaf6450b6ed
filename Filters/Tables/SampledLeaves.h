// Which blocks a table is made from, and which of their arrays.
#pragma once

#include "../Read/ArrayChoice.h"

#include <winnow/operations/Measure.h>

#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

class vtkStringArray;

namespace vtkwinnow
{

struct SampleRequest
{
  /// Without them, the samples are the cells.
  std::optional<ArrayChoice> Values;
  std::optional<ArrayChoice> Labels{};
  std::optional<ArrayChoice> Weights{};
  /// The cells' sizes are needed. The samples of an image with labels on its points are then
  /// voxels.
  bool Measures = false;
  /// A point array is counted by its points, unless the labels are on the cells.
  bool KeepsPoints = false;
  bool HasAllPieces = true;
};

struct SampledLeaf : Leaf
{
  FoundArray Values;
  /// Labels are numbers or text.
  FoundArray Labels;
  vtkStringArray* Texts = nullptr;
  FoundArray Weights;
  /// They are asked for, and only other blocks have them. Here they count as NaN.
  bool LacksLabels = false;
  bool LacksWeights = false;
  /// Whether sizes, or any of the arrays, are on the cells.
  bool UsesCells = false;
  /// Of the samples. They are cells if anything asks for that, but see KeepsPoints; point arrays
  /// then count by their mean over each cell.
  int Association = 0;
  winnow::Id Count = 0;
  /// Whether another leaf, on any rank, may have some of its points.
  bool IsPiece = false;
  /// Once it is read, if the request Measures.
  std::optional<winnow::CellGeometry> Geometry{};
  /// If Data is the voxels of a block's samples, this owns them.
  vtkSmartPointer<vtkDataObject> Voxels{};
};

struct SampledLeaves : std::vector<SampledLeaf>
{
  /// The blocks of all ranks that have data but lack the values, the labels, the weights.
  winnow::Id WithoutValues = 0;
  winnow::Id WithoutLabels = 0;
  winnow::Id WithoutWeights = 0;
};

/// The blocks that have values or, if none has any, the empty ones, whose arrays still name the
/// columns. Collective.
SampledLeaves FindSampledLeaves(
  const winnow::Ranks& ranks, vtkDataObject* input, const SampleRequest& request);

}
