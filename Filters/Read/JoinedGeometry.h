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
winnow::Array JoinPoints(const std::vector<vtkDataSet*>& data, winnow::ValueType type);
winnow::CellSet JoinCells(const std::vector<vtkDataSet*>& data, bool asPolyData);

/// Of all ranks. Collective.
winnow::Bounds FindBounds(const winnow::Ranks& ranks, const std::vector<vtkDataSet*>& data);

}
