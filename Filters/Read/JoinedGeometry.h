// The points and cells of several data sets as one mesh.
#pragma once

#include <winnow/Joined.h>
#include <winnow/Ranks.h>
#include <winnow/operations/Merge.h>

class vtkDataSet;

namespace vtkwinnow
{

/// The type that holds the points of all, on all ranks. Collective.
winnow::ValueType WidestPointType(const winnow::Ranks& ranks, const std::vector<vtkDataSet*>& data);
/// Without `listsLattices`, a lattice's part has its shape but no values.
winnow::JoinedArray JoinPoints(
  const std::vector<vtkDataSet*>& data, winnow::ValueType type, bool listsLattices = true);
/// Some of one data set's. Stored points keep their type.
winnow::Array GatherPoints(
  vtkDataSet* data, const winnow::GatherMap& map, winnow::ValueType latticeType);
winnow::JoinedCells JoinCells(const std::vector<vtkDataSet*>& data, bool asPolyData);

/// Of all ranks. Collective.
winnow::Bounds FindBounds(const winnow::Ranks& ranks, const std::vector<vtkDataSet*>& data);

}
