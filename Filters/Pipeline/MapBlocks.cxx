#include "MapBlocks.h"

#include "../Bridge/DataSetCache.h"
#include "../Bridge/MissingArray.h"
#include "../Bridge/RangeCaches.h"
#include "../Write/Outputs.h"
#include "../vtkWinnowFilter.h"
#include "Run.h"

#include <winnow/HostParallel.h>
#include <winnow/Runtime.h>

#include <vtkDataSet.h>
#include <vtkFieldData.h>

using winnow::Id;

namespace vtkwinnow
{
namespace
{

/// A small block cannot keep all threads busy, so runs of them go side by side. Returns the end of
/// the run that begins at `first`.
std::size_t EndOfBatch(const std::vector<Workload>& workloads, std::size_t first)
{
  constexpr Id smallBlock = Id{ 1 } << 18;
  const Id enough = smallBlock * 4 * winnow::GetThreadCount();
  const auto isSmall = [&](std::size_t index) { return workloads[index].Items <= smallBlock; };
  std::size_t end = first + 1;
  for (Id items = 0; isSmall(first) && end < workloads.size() && isSmall(end) && items < enough;
    ++end)
  {
    items += workloads[end].Items;
  }
  return end;
}

double SecondsSavedOnGpu(const std::vector<Workload>& workloads)
{
  double seconds = 0;
  for (const Workload& workload : workloads)
  {
    seconds += winnow::SecondsSavedOnGpu(workload.Job, workload.Items);
  }
  return seconds;
}

}

void RequireArrays(const Run& run, const std::vector<ArrayChoice>& arrays)
{
  const auto missing = FirstMissing(winnow::Ranks(), LeavesOf(run.Input, Tables::Refused), arrays);
  if (missing && !run.IsOnePiece)
  {
    throw MissingArray(*missing);
  }
  if (missing)
  {
    vtkWinnowFilter* filter = &run.Filter;
    vtkWarningWithObjectMacro(filter, "In this piece, " << *missing << ".");
  }
}

void MapBlocks(Run& run, vtkDataObject* output, const std::function<Workload(vtkDataSet*)>& measure,
  const std::function<void(Block&)>& work)
{
  const std::vector<Leaf> leaves = LeavesOf(run.Input, Tables::Refused);
  std::vector<vtkSmartPointer<vtkDataObject>> outputs;
  std::vector<Workload> workloads;
  std::vector<double> itemsBefore{ 0 };
  for (const Leaf& leaf : leaves)
  {
    outputs.push_back(
      leaf.Data == run.Input ? vtkSmartPointer<vtkDataObject>(output) : run.NewOutput(leaf.Data));
    workloads.push_back(measure(vtkDataSet::SafeDownCast(leaf.Data)));
    itemsBefore.push_back(itemsBefore.back() + 1 + static_cast<double>(workloads.back().Items));
  }
  run.AvoidsGpu = run.Filter.GetBackend() == vtkWinnowFilter::AUTO &&
    !winnow::TakesGpu(SecondsSavedOnGpu(workloads), run.Filter.GetKeepOnDevice());
  std::vector<std::shared_ptr<DataSetCache>> caches(leaves.size());
  const auto mapBlock = [&](winnow::Context& context, std::size_t index)
  {
    Block block =
      run.OpenBlock(context, leaves[index].Data, vtkDataSet::SafeDownCast(outputs[index]));
    block.Index = index;
    block.Output->Initialize();
    block.Output->GetFieldData()->PassData(block.Input->GetFieldData());
    work(block);
    CacheRanges(block, run.IsInParaView);
    caches[index] = block.OutputCache;
  };

  // Blocks that share a capped device would each plan for all of it.
  const bool sideBySide =
    run.Filter.GetBackend() != vtkWinnowFilter::CUDA || winnow::GetDeviceMemoryLimit() == 0;
  for (std::size_t first = 0, end = 0; first < leaves.size(); first = end)
  {
    end = sideBySide ? EndOfBatch(workloads, first) : first + 1;
    run.Monitor.Start = itemsBefore[first] / itemsBefore.back();
    run.Monitor.Length = (itemsBefore[end] - itemsBefore[first]) / itemsBefore.back();
    run.Monitor.Progress(0);
    winnow::ForEachToTheEnd(static_cast<Id>(end - first),
      [&](Id step)
      {
        const std::size_t index = first + step;
        Executor(run, workloads[index], end - first == 1)
          .Do([&](winnow::Context& context) { mapBlock(context, index); });
      });
  }
  if (leaves.empty())
  {
    // There is no work, but a backend that cannot run is still an error.
    Executor(run, { winnow::Job::Histogram, 0 }, false).Do([](winnow::Context&) {});
  }
  AssembleBlocks(run.Input, outputs, output);
  for (std::size_t index = 0; index < leaves.size(); ++index)
  {
    if (caches[index])
    {
      caches[index]->Assign(outputs[index], output);
    }
  }
}

}
