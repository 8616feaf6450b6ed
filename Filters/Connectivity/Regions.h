// Finding connected regions over all blocks and ranks, and writing them.
#pragma once

#include "../Read/Criteria.h"

#include <winnow/operations/Regions.h>

namespace vtkwinnow
{

class Run;

struct RegionRequest
{
  winnow::Adjacency Adjacency = winnow::Adjacency::Point;
  winnow::RegionChoice Choice;
  /// For seeded regions: ids in each piece, or else the point in use that is closest.
  std::vector<winnow::Id> Seeds;
  bool SeedsArePoints = false;
  std::optional<winnow::Position> Closest;
  /// Only the cells whose values meet it join.
  std::optional<Criteria> Joining;
  /// Only the cells whose values in it are equal join.
  std::optional<ArrayChoice> LabelArray;
  winnow::PeriodicAxes Periodic{};
  bool AcrossBlocks = false;
  bool Labels = false;
  bool Colors = false;
  bool Sizes = false;
  int Precision = 0;
};

/// Returns the number of regions. Collective.
winnow::Id WriteRegions(Run& run, const RegionRequest& request);

}
