// Where seeded regions start.
#pragma once

#include "../Read/Leaves.h"

#include <winnow/operations/Regions.h>

namespace vtkwinnow
{

/// The rule for these cells, or for the cells that use these points. Ids out of range seed nothing.
winnow::Rule IsSeeded(
  const winnow::CellSet& cells, const std::vector<winnow::Id>& seeds, bool arePoints);

/// For each leaf a list: of its copy, if it has one, of the closest of all the points that present
/// cells use. Collective.
std::vector<std::vector<winnow::Id>> FindClosestPoints(const winnow::Ranks& ranks,
  const std::vector<Leaf>& leaves, const std::vector<winnow::RegionPiece>& pieces,
  const winnow::Position& target);

}
