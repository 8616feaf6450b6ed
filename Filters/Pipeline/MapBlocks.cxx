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

#include <deque>
#include <numeric>

using winnow::Id;

namespace vtkwinnow
{
namespace
{

/// Blocks that run side by side, since a small one cannot keep all threads busy.
struct Batch
{
  std::size_t First;
  std::size_t End;
  /// Of them all, if they share a launch.
  std::optional<Workload> Shared;
};

std::vector<Batch> PlanBatches(
  vtkWinnowFilter& filter, const std::vector<Workload>& workloads, bool canShare)
{
  // Blocks that share a capped device would each plan for all of it.
  const bool sideBySide =
    filter.GetBackend() != vtkWinnowFilter::CUDA || winnow::GetDeviceMemoryLimit() == 0;
  constexpr Id smallBlock = Id{ 1 } << 18;
  const Id enough = smallBlock * 4 * winnow::GetThreadCount();
  const auto isSmall = [&](std::size_t index) { return workloads[index].Items <= smallBlock; };
  std::vector<Batch> batches;
  for (std::size_t first = 0, end = 0; first < workloads.size(); first = end)
  {
    Id items = workloads[first].Items;
    for (end = first + 1;
      sideBySide && isSmall(first) && end < workloads.size() && isSmall(end) && items < enough;
      ++end)
    {
      items += workloads[end].Items;
    }
    // A shared upload is not kept, which pays only for the smallest of blocks that would be.
    const auto count = static_cast<Id>(end - first);
    const bool shares = canShare && workloads.size() >= 16 && count > 1 &&
      (!filter.GetKeepOnDevice() || items < count << 15) &&
      std::all_of(&workloads[first], &workloads[first] + count,
        [](const Workload& own) { return own.Job != winnow::Job::ThresholdLattice; });
    // Each block costs the GPU about as much as so many items save.
    constexpr Id each = 4000;
    batches.push_back({ first, end,
      shares ? std::optional<Workload>({ workloads[first].Job, items - each * count })
             : std::nullopt });
  }
  return batches;
}

double SecondsSavedOnGpu(const std::vector<Batch>& batches, const std::vector<Workload>& workloads)
{
  const auto saved = [](const Workload& own)
  { return winnow::SecondsSavedOnGpu(own.Job, own.Items); };
  double seconds = 0;
  for (const auto& [first, end, shared] : batches)
  {
    seconds += shared ? saved(*shared)
                      : std::transform_reduce(&workloads[first], &workloads[first] + (end - first),
                          0.0, std::plus(), saved);
  }
  return seconds;
}

std::vector<std::any> Decide(Run& run, const Batch& batch, const std::vector<Leaf>& leaves,
  const std::vector<vtkSmartPointer<vtkDataObject>>& outputs, const SharedLaunch& shared)
{
  std::vector<std::any> decisions(batch.End - batch.First);
  const auto decide = [&](winnow::Context& context)
  {
    std::deque<winnow::Context> hosts;
    std::vector<Block> blocks;
    for (std::size_t index = batch.First; !context.SharesHostMemory() && index < batch.End; ++index)
    {
      blocks.push_back(
        Block::OnItsOwn(hosts.emplace_back(winnow::Location::Host), leaves[index].Data));
      blocks.back().Output = vtkDataSet::SafeDownCast(outputs[index]);
    }
    decisions = blocks.empty() ? decisions : shared(context, blocks);
  };
  batch.Shared ? Executor(run, *batch.Shared, true).Do(decide) : void();
  return decisions;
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
  const std::function<void(Block&)>& work, const SharedLaunch& shared)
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
  const std::vector<Batch> batches = PlanBatches(run.Filter, workloads, shared != nullptr);
  run.AvoidsGpu = run.Filter.GetBackend() == vtkWinnowFilter::AUTO &&
    !winnow::TakesGpu(SecondsSavedOnGpu(batches, workloads), run.Filter.GetKeepOnDevice());
  std::vector<std::shared_ptr<DataSetCache>> caches(leaves.size());
  const auto mapBlock = [&](winnow::Context& context, std::size_t index, std::any decision)
  {
    Block block =
      run.OpenBlock(context, leaves[index].Data, vtkDataSet::SafeDownCast(outputs[index]));
    block.Index = index;
    block.Decision = std::move(decision);
    block.Output->Initialize();
    block.Output->GetFieldData()->PassData(block.Input->GetFieldData());
    work(block);
    CacheRanges(block, run.IsInParaView);
    caches[index] = block.OutputCache;
  };

  for (const Batch& batch : batches)
  {
    run.Monitor.Start = itemsBefore[batch.First] / itemsBefore.back();
    run.Monitor.Length = (itemsBefore[batch.End] - itemsBefore[batch.First]) / itemsBefore.back();
    run.Monitor.Progress(0);
    std::vector<std::any> decisions = Decide(run, batch, leaves, outputs, shared);
    winnow::ForEachToTheEnd(static_cast<Id>(decisions.size()),
      [&](Id step)
      {
        const std::size_t index = batch.First + step;
        if (decisions[step].has_value())
        {
          winnow::Context host(winnow::Location::Host);
          mapBlock(host, index, std::move(decisions[step]));
          run.AddUsage(host, "");
          return;
        }
        Executor(run, workloads[index], decisions.size() == 1)
          .Do([&](winnow::Context& context) { mapBlock(context, index, {}); });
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
