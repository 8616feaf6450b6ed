// Makes the parts of a table of statistics, each over all pieces and ranks. Collective.
#pragma once

#include "../Write/StatisticsTable.h"
#include "SampledInput.h"

namespace vtkwinnow
{

struct Summariser
{
  /// Of the pieces' own values, or of one of their Summed.
  ValueSummary OfValues(std::optional<std::size_t> further, bool wantsPlain) const;
  winnow::GroupRows OfGeometry() const;

  const winnow::Ranks& Ranks;
  SampledInput& Blocks;
  const std::vector<winnow::SampleSet>& Pieces;
  const winnow::StatisticsOptions& Options;
  bool IsWeighted;
};

}
