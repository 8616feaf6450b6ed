// Which backend will finish a job sooner.
#pragma once

#include <winnow/Types.h>

namespace winnow
{

enum class Job
{
  ThresholdLattice,
  ThresholdListed,
  Merge,
  Histogram,
  GroupStatistics,
  SurfaceListed,
  /// With weights, or with averages of arrays that stay on the device.
  HistogramWithSums,
  /// With averages of arrays that must go up each time.
  HistogramWithAverages
};

/// An estimate, once CUDA has started; 0 if the CPU is as fast. `items` counts the cells of a
/// threshold or a surface, the points of a merge, or the values of the others, in one block.
WINNOW_CORE_EXPORT double SecondsSavedOnGpu(Job job, Id items);

/// Starts CUDA only if this work, with all that was turned down before, saves what the start takes.
/// `repeated` says that the input would stay on the device, which saves later runs more.
WINNOW_CORE_EXPORT bool TakesGpu(double savedSeconds, bool repeated);

/// Both of those, for one block.
WINNOW_CORE_EXPORT Backend ChooseBackend(Job job, Id items, bool repeated);

}
