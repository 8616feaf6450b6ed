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
  SurfaceListed
};

/// `items` counts the cells of a threshold or a surface, the points of a merge, or the values of
/// the others, in one block. `repeated` says that the input stays on the device, so that later runs
/// upload nothing. A job too small to gain never starts CUDA.
WINNOW_CORE_EXPORT Backend ChooseBackend(Job job, Id items, bool repeated);

}
