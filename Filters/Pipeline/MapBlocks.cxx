#include "MapBlocks.h"

#include "../Bridge/DataSetCache.h"
#include "../Bridge/MissingArray.h"
#include "../Write/Outputs.h"
#include "../Write/SharedArrays.h"
#include "../vtkWinnowFilter.h"
#include "Batches.h"
#include "Run.h"

#include <winnow/HostParallel.h>

#include <vtkDataSet.h>
#include <vtkFieldData.h>

using winnow::Id;

namespace vtkwinnow
{
namespace
{

std::vector<std::any> Decide(Run& run, const Batch& batch, const std::vector<Leaf>& leaves,
  const std::vector<vtkSmartPointer<vtkDataObject>>& outputs, const SharedLaunch& shared)
{
  std::vector<std::any> decisions(batch.End - batch.First);
  const auto open = [&](winnow::Context& host, Id step)
  {
    Block block = Block::OnItsOwn(host, leaves[batch.First + step].Data);
    block.Output = vtkDataSet::SafeDownCast(outputs[batch.First + step]);
    return block;
  };
  const auto decide = [&](winnow::Context& context)
  {
    if (!context.SharesHostMemory())
    {
      shared(context, open, decisions);
    }
  };
  if (batch.Shared)
  {
    Executor(run, *batch.Shared, true).Do(decide);
  }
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
    if (run.IsInParaView)
    {
      QuickenSharedArrays(block);
    }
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
