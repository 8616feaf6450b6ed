// The tables of the histogram and the statistics. Each throws InvalidInput if two columns would
// have one name.
#pragma once

#include <winnow/operations/GroupStatistics.h>
#include <winnow/operations/Histogram.h>

#include <map>
#include <string>

class vtkTable;

namespace vtkwinnow
{

struct HistogramColumns
{
  /// How many columns of sums they take.
  winnow::Id SumCount() const;

  const char* Centers;
  const char* Values;
  /// Null for none.
  const char* Accumulation;
  bool Weighted;
  bool Normalize;
  /// The number of components of each summed array, by name.
  std::map<std::string, int> Averaged;
};

void WriteHistogram(vtkTable* table, const winnow::BinTotals& totals, const winnow::Binning& bins,
  const HistogramColumns& columns);

/// `quantiles` name the groups' fractions.
void WriteStatistics(vtkTable* table, const winnow::GroupTable& groups, bool unsignedLabels,
  const std::vector<std::string>& quantiles);

}
