// Where seeded regions start.
#pragma once

#include <winnow/Ranks.h>
#include <winnow/operations/Threshold.h>

#include <map>

class vtkDataSet;

namespace vtkwinnow
{

/// The rule for these cells, or for the cells that use these points. Ids out of range seed nothing.
winnow::Rule IsSeeded(
  const winnow::CellSet& cells, const std::vector<winnow::Id>& seeds, bool arePoints);

/// For each block a list: of the point that is closest among all that present cells use in its
/// group of blocks, if it has that one. Collective.
std::vector<std::vector<winnow::Id>> FindClosestPoints(const winnow::Ranks& ranks,
  const std::vector<vtkDataSet*>& blocks,
  const std::map<winnow::Id, std::vector<std::size_t>>& groups, const winnow::Position& target);

}
