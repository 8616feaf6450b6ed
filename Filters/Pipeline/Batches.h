// Which blocks of an input run together.
#pragma once

#include "Executor.h"

#include <vector>

class vtkWinnowFilter;

namespace vtkwinnow
{

/// Blocks that run side by side, since a small one cannot keep all threads busy.
struct Batch
{
  std::size_t First;
  std::size_t End;
  /// Of them all, if they share a launch.
  std::optional<Workload> Shared;
};

/// Also empties the workloads of the blocks that Auto should leave on the CPU in their batch.
std::vector<Batch> PlanBatches(
  vtkWinnowFilter& filter, std::vector<Workload>& workloads, bool canShare);

double SecondsSavedOnGpu(const std::vector<Batch>& batches, const std::vector<Workload>& workloads);

}
