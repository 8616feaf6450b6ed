// A threshold's options, turned into Core's conditions for one block.
#pragma once

#include "ArrayChoice.h"

#include <winnow/Threshold.h>

#include <vector>

class vtkDataSet;

namespace vtkwinnow
{

class BlockReader;
class Run;

struct Criterion
{
  /// The first three have the values of vtkThreshold's ComponentMode.
  enum class Components
  {
    Selected,
    All,
    Any,
    /// As vtkThresholdPoints: any component past the last is the magnitude.
    SelectedOrMagnitude
  };

  ArrayChoice Array;
  winnow::ValueTest Test;
  int Component = 0;
  Components Mode = Components::Selected;
};

struct Criteria
{
  /// The main test comes first.
  std::vector<Criterion> Tests;
  bool NeedsAll = true;
};

/// How the verdicts at a cell's corners make the cell's.
enum class CornerRule
{
  All,
  Any,
  /// The range of the corners' values meets the bounds.
  Range
};

/// Throws InvalidInput unless each array is a point or cell array that some block has.
void RequireArrays(const Run& run, vtkDataObject* input, const Criteria& criteria);
bool HasArrays(vtkDataSet* block, const Criteria& criteria);
bool UsesCellArrays(vtkDataSet* block, const Criteria& criteria);

winnow::Condition ConditionOnCells(
  BlockReader& reader, const Criteria& criteria, CornerRule corners);
winnow::Condition ConditionOnPoints(BlockReader& reader, const Criteria& criteria);

}
