// Each .cu file here is compiled twice, and defines these for the backend that it is compiled for.
#pragma once

#include <winnow/GroupStatistics.h>
#include <winnow/Histogram.h>
#include <winnow/Merge.h>
#include <winnow/Threshold.h>

namespace winnow
{

/// What a sample takes on the device.
inline Id SampleBytes(const Samples& samples)
{
  return samples.Values.Array.TupleBytes() + (samples.Ghosts ? 1 : 0);
}

template <Backend>
ThresholdResult ThresholdOn(Context& context, const ThresholdRequest& request);
template <Backend>
Selection SelectCellsOn(Context& context, const ThresholdRequest& request);
template <Backend>
Selection SelectPointsOn(Context& context, const ThresholdRequest& request);
template <Backend>
MergeResult MergeOn(Context& context, const MergeRequest& request);
template <Backend>
Interval FindRangeOn(
  Context& context, const std::vector<HistogramPiece>& pieces, bool positiveOnly);
template <Backend>
HistogramResult HistogramOn(
  Context& context, const HistogramRequest& request, const Binning& binning);
template <Backend>
GroupStatisticsResult GroupStatisticsOn(Context& context, const GroupStatisticsRequest& request);

}
