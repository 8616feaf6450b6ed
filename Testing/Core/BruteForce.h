// What Threshold and Merge must give, by plain loops that share nothing with Core.
#pragma once

#include "ArrayHarness.h"

namespace winnow::test
{

struct ExpectedMesh
{
  /// The input ids of the output's cells and points.
  Ids Cells;
  Ids Points;
  /// For each input point its output id, or -1.
  Ids NewIds;
  Lists Corners;
};

Lists Renumbered(Lists lists, const Ids& newIds);

/// Keeps the cells in which all of the corners pass, or any.
ExpectedMesh ThresholdByLoop(
  const Lists& corners, Id pointCount, bool allCorners, const std::function<bool(Id)>& pointPasses);

/// For each point, the first survivor within the tolerance; else the point itself.
Ids SurvivorsByLoop(const std::vector<float>& coordinates, double tolerance);
ExpectedMesh MergeByLoop(const Lists& corners, const Ids& survivors, bool removeUnused);

}
