// The table of Group Statistics.
#pragma once

#include <winnow/operations/GroupSums.h>

#include <map>
#include <string>

class vtkTable;

namespace vtkwinnow
{

/// Of one component. Each is optional, and has a row for each group.
struct ValueSummary
{
  /// Moments.
  winnow::Array Plain;
  winnow::Array Weighted;
  /// Of the points, where Plain is of their cells' means.
  winnow::Array Extremes;
  winnow::Array Quantiles;
};

struct StatisticsTable
{
  /// The Labels of the groups, and those of the table's rows.
  winnow::Array Groups;
  winnow::Array Rows;
  bool UnsignedLabels = false;
  std::optional<std::map<winnow::Id, std::string>> LabelNames;
  /// The quantiles, and the names of their columns.
  std::vector<double> Fractions;
  std::vector<std::string> Quantiles;
  bool IsWeighted = false;
  bool IsWeightedBySize = false;
  bool IsOfSample = false;
  bool HasGeometry = false;
  /// Without values, the first summary has only its weights.
  bool HasValues = true;
  /// The further arrays, with their numbers of components.
  std::vector<std::pair<std::string, int>> Further;
  /// Of the values, and then of each of those components.
  std::vector<ValueSummary> Summaries;
  winnow::Array Geometry;
  /// The values of all ranks that are in a group, and those that are not finite or not labelled.
  winnow::Id Counted = 0;
  winnow::Id NonFinite = 0;
};

void WriteStatistics(vtkTable* table, const StatisticsTable& statistics);

}
