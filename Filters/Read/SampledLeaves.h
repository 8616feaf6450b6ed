// Which blocks a table is made from, and which of their arrays.
#pragma once

#include "ArrayChoice.h"

#include <vtkDataObject.h>

class vtkStringArray;

namespace vtkwinnow
{

constexpr int OnPoints = vtkDataObject::FIELD_ASSOCIATION_POINTS;
constexpr int OnCells = vtkDataObject::FIELD_ASSOCIATION_CELLS;

struct SampleRequest
{
  /// Without them, the samples are the cells.
  std::optional<ArrayChoice> Values;
  std::optional<ArrayChoice> Labels{};
  std::optional<ArrayChoice> Weights{};
  /// The cells' sizes are needed.
  bool Measures = false;
};

struct SampledLeaf : Leaf
{
  FoundArray Values;
  /// Each is there if it is asked for and the block is not empty. Labels are numbers or text.
  FoundArray Labels;
  vtkStringArray* Texts = nullptr;
  FoundArray Weights;
  /// Of the samples. They are cells if anything asks for that; point arrays then count by their
  /// mean over each cell's points.
  int Association = 0;
  winnow::Id Count = 0;
  /// Whether another leaf, on any rank, may have some of its points.
  bool IsPiece = false;
};

/// The blocks that have values in all those arrays or, if none has any, the empty ones, whose
/// arrays still name the columns. Collective.
std::vector<SampledLeaf> FindSampledLeaves(
  const winnow::Ranks& ranks, vtkDataObject* input, const SampleRequest& request);

}
