// The table of a histogram.
#pragma once

#include <winnow/operations/Histogram.h>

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
  /// The name and the number of components of each summed array.
  std::vector<std::pair<std::string, int>> Averaged;
  bool WeighsAverages;
  /// For linear bins too.
  bool HasEdges;
};

void WriteHistogram(vtkTable* table, const winnow::BinTotals& totals, const winnow::Binning& bins,
  const HistogramColumns& columns);

}
