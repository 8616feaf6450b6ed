// Running a filter that makes one block of output from each block of input.
#pragma once

#include "../Bridge/Block.h"
#include "../Read/ArrayChoice.h"

#include <winnow/Driver.h>
#include <winnow/HostParallel.h>

namespace vtkwinnow
{

class Run;
using winnow::Workload;
using MeasureBlock = std::function<Workload(vtkDataSet*)>;

/// For work that tests each cell, and for work that finds which cells touch.
Workload CellWorkload(vtkDataSet* leaf);
Workload NeighbourWorkload(vtkDataSet* leaf);

/// Throws InvalidInput if there is data, and one of the arrays is nowhere in it. For one piece of
/// several it only warns: the others may have the array, and asking would mean waiting for them.
WINNOWFILTERS_EXPORT void RequireArrays(const Run& run, const std::vector<ArrayChoice>& arrays);

/// Calls `work` for each block, with an empty output block of the filter's NewOutput type. Auto
/// picks each one's backend by its `measure`. Blocks may run in parallel, and one that loses the
/// GPU runs again.
WINNOWFILTERS_EXPORT void MapBlocks(Run& run, vtkDataObject* output, const MeasureBlock& measure,
  const std::function<void(Block&)>& work);

/// The same for work that can take many small blocks at once. Of several it may leave some undone,
/// by clearing their Output; it then gets each of those alone.
WINNOWFILTERS_EXPORT void MapBatches(Run& run, vtkDataObject* output, const MeasureBlock& measure,
  const std::function<void(winnow::Context&, std::vector<Block>&)>& work, bool canJoin = true);

/// MapBatches for an operation that Core can Drive. read(block) gives an optional job, and
/// write(block, job, result) makes the output.
template <typename Read, typename Write>
void DriveBlocks(Run& run, vtkDataObject* output, const MeasureBlock& measure, const Read& read,
  const Write& write)
{
  const auto work = [&](winnow::Context& context, std::vector<Block>& blocks)
  {
    const auto count = static_cast<winnow::Id>(blocks.size());
    std::vector<decltype(read(blocks.front()))> jobs(count);
    winnow::ForEachToTheEnd(count, [&](winnow::Id index) { jobs[index] = read(blocks[index]); });
    auto results = Drive(context, jobs, count == 1 && blocks.front().CachesOutput());
    winnow::ForEachToTheEnd(count,
      [&](winnow::Id index)
      {
        const auto job = std::move(jobs[index]);
        if (const auto result = std::move(results[index]))
        {
          write(blocks[index], *job, *result);
        }
        else if (job)
        {
          blocks[index].Output = nullptr;
        }
      });
  };
  MapBatches(run, output, measure, work);
}

}
