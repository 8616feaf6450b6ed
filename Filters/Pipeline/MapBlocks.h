// Running a filter that makes one block of output from each block of input.
#pragma once

#include "../Bridge/Block.h"
#include "../Read/ArrayChoice.h"
#include "Executor.h"
#include "SharedLaunch.h"

namespace vtkwinnow
{

/// Throws InvalidInput if there is data, and one of the arrays is nowhere in it. For one piece of
/// several it only warns: the others may have the array, and asking would mean waiting for them.
WINNOWFILTERS_EXPORT void RequireArrays(const Run& run, const std::vector<ArrayChoice>& arrays);

/// Calls `work` for each block, with an empty output block of the filter's NewOutput type. Auto
/// picks each one's backend by its `measure`. Blocks may run in parallel, and one that loses the
/// GPU runs again.
WINNOWFILTERS_EXPORT void MapBlocks(Run& run, vtkDataObject* output,
  const std::function<Workload(vtkDataSet*)>& measure, const std::function<void(Block&)>& work,
  const SharedLaunch& shared = {});

}
