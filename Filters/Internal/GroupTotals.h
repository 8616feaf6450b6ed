// Statistics by label over several ranks. Quantiles stay exact, and no values are gathered.
#pragma once

#include "Ranks.h"

#include <winnow/GroupStatistics.h>

namespace vtkwinnow
{

/// `own` has its SortedKeys, and `fractions` include the median. Collective.
winnow::GroupStatisticsResult TotalOverRanks(const Ranks& ranks,
  const winnow::GroupStatisticsResult& own, const std::vector<double>& fractions);

}
