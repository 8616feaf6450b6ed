// The table of Group Statistics.
#pragma once

#include <winnow/operations/GroupShapes.h>

#include <map>
#include <set>
#include <string>

class vtkTable;

namespace vtkwinnow
{

/// Of one component. Each is optional, and has a row for each group.
struct ValueSummary
{
  /// Totals, in place of Plain, if they give all that is wanted.
  winnow::Array Sums;
  /// Moments.
  winnow::Array Plain;
  winnow::Array Weighted;
  /// Of the points, where Plain is of their cells' means.
  winnow::Array Extremes;
  winnow::Array Quantiles;
};

struct StatisticsTable
{
  /// Sets Wanted from the names that a user gave, once the options below are set. Throws
  /// InvalidInput for one that is no column.
  void Choose(const std::vector<std::string>& names);
  bool Wants(const std::string& column) const { return this->Wanted.count(column) != 0; }

  /// The columns, without the names of further arrays.
  std::set<std::string> Wanted;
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
  bool HasShapes = false;
  /// The size comes first.
  bool IsOfRegions = false;
  /// Without values, the first summary has only its weights.
  bool HasValues = true;
  /// The further arrays, with their numbers of components.
  std::vector<std::pair<std::string, int>> Further;
  /// Of the values, and then of each of those components.
  std::vector<ValueSummary> Summaries;
  winnow::Array Geometry;
  /// PositionMoments and GroupSkins.
  winnow::Array Positions;
  winnow::Array Skins;
  /// The values of all ranks that are in a group, and those that are not finite or not labelled.
  winnow::Id Counted = 0;
  winnow::Id NonFinite = 0;
};

/// Whether any of these columns is a statistic of the values.
bool NeedValues(const std::vector<std::string>& names);

void WriteStatistics(vtkTable* table, const StatisticsTable& statistics);

}
