// Many small blocks in one launch, from host arrays to host arrays. A block whose job cannot share
// one gets no result, and is left to its own ...FromHost.
#pragma once

#include <winnow/operations/Merge.h>
#include <winnow/operations/Threshold.h>

namespace winnow
{

struct ThresholdJob
{
  CellSet Cells;
  Rule Keeps;
};

WINNOW_CORE_EXPORT std::vector<std::optional<Extraction>> ThresholdTogether(
  Context& context, const std::vector<ThresholdJob>& jobs);

/// Only the sum of the results' Claimed has a meaning.
WINNOW_CORE_EXPORT std::vector<std::optional<MergeOutput>> MergeTogether(
  Context& context, const std::vector<MergeJob>& jobs);

}
