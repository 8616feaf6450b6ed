// A threshold's options, turned into Core's rules for one block.
#pragma once

#include "../Bridge/Block.h"
#include "ArrayChoice.h"

#include <winnow/operations/Threshold.h>

namespace vtkwinnow
{

/// Inclusive. A long double holds any double and any 64-bit integer.
struct Bounds
{
  long double Lower;
  long double Upper;
};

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
  std::variant<Bounds, winnow::ValueList> Test;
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

/// Throws InvalidInput unless each is a point or cell array.
std::vector<ArrayChoice> TestedArrays(vtkDataObject* input, const Criteria& criteria);
/// All of them or, if one criterion is enough, some. The rules leave out those that it lacks.
bool HasArrays(vtkDataSet* block, const Criteria& criteria);
/// The blocks that have points, but not the arrays.
winnow::Id CountLacking(vtkDataObject* input, const Criteria& criteria);
bool UsesCellArrays(vtkDataSet* block, const Criteria& criteria);

winnow::Rule RuleOnCells(Block& block, const Criteria& criteria, CornerRule corners);
/// False for absent points, and absent cells pass nothing on to theirs.
winnow::Rule RuleOnPoints(Block& block, const winnow::CellSet& cells, const Criteria& criteria);
/// False for the cells at which a tested value is NaN.
winnow::Rule HasNoNaN(Block& block, Criteria criteria);

}
