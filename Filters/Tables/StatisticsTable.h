// The table of Group Statistics.
#pragma once

#include <winnow/operations/GroupStatistics.h>
#include <winnow/operations/GroupSums.h>

#include <map>
#include <string>

class vtkTable;

namespace vtkwinnow
{

/// Of one component. Each has rows for the labels that it has met.
struct ValueSummary
{
  winnow::GroupTable Plain;
  /// Of the points, where Plain is of their cells' means.
  winnow::GroupRows Extremes;
  winnow::GroupRows Weighted;
};

struct StatisticsTable
{
  /// The rows.
  winnow::Array LabelKeys;
  bool UnsignedLabels = false;
  std::optional<std::map<winnow::Id, std::string>> LabelNames;
  /// The names of the groups' fractions, of which the first two are 0 and 1.
  std::vector<std::string> Quantiles;
  bool IsWeighted = false;
  bool IsWeightedBySize = false;
  bool IsOfSample = false;
  /// Without values, Main has only its weights.
  bool HasValues = true;
  ValueSummary Main;
  std::optional<winnow::GroupRows> Geometry;
  std::vector<std::pair<std::string, std::vector<ValueSummary>>> Further;
};

void WriteStatistics(vtkTable* table, const StatisticsTable& statistics);

}
