#include "MapBlocks.h"

#include "../Bridge/DataSetCache.h"
#include "../Bridge/DataSets.h"
#include "../Bridge/MissingArray.h"
#include "../Write/Outputs.h"
#include "../Write/SharedArrays.h"
#include "../vtkWinnowFilter.h"
#include "Run.h"

#include <winnow/HostParallel.h>

#include <vtkDataSet.h>
#include <vtkFieldData.h>

#include <deque>

using winnow::Id;

namespace vtkwinnow
{
Workload CellWorkload(vtkDataSet* leaf)
{
  return { ExtentOf(leaf) ? winnow::Job::ThresholdLattice : winnow::Job::ThresholdListed,
    leaf->GetNumberOfCells() };
}

Workload NeighbourWorkload(vtkDataSet* leaf)
{
  return { ExtentOf(leaf) ? winnow::Job::ThresholdLattice : winnow::Job::SurfaceListed,
    leaf->GetNumberOfCells() };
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

void MapBlocks(Run& run, vtkDataObject* output, const MeasureBlock& measure,
  const std::function<void(Block&)>& work)
{
  MapBatches(
    run, output, measure,
    [&](winnow::Context& /*context*/, std::vector<Block>& blocks) { work(blocks.front()); }, false);
}

void MapBatches(Run& run, vtkDataObject* output, const MeasureBlock& measure,
  const std::function<void(winnow::Context&, std::vector<Block>&)>& work, bool canJoin)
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

  std::vector<std::shared_ptr<DataSetCache>> caches(leaves.size());
  std::vector<char> isDone(leaves.size());
  const auto mapSpan = [&](winnow::Context& context, winnow::Span span)
  {
    // Blocks that share a launch are read and written side by side.
    std::deque<winnow::Context> hosts;
    std::vector<Block> blocks;
    for (Id index = span.Begin; index < span.End; ++index)
    {
      blocks.push_back(
        run.OpenBlock(span.Size() > 1 ? hosts.emplace_back(winnow::Location::Host) : context,
          leaves[index].Data, vtkDataSet::SafeDownCast(outputs[index])));
      blocks.back().Index = index;
    }
    winnow::ForEachToTheEnd(span.Size(),
      [&](Id step)
      {
        blocks[step].Output->Initialize();
        blocks[step].Output->GetFieldData()->PassData(blocks[step].Input->GetFieldData());
      });
    work(context, blocks);
    for (Block& block : blocks)
    {
      if (block.Output && run.IsInParaView)
      {
        QuickenSharedArrays(block);
      }
      isDone[block.Index] = block.Output ? 1 : 0;
      caches[block.Index] = block.OutputCache;
    }
    for (winnow::Context& host : hosts)
    {
      context.GetTransferTimes().Download += host.GetTransferTimes().Download;
    }
  };

  // Blocks are joined on the host.
  for (const winnow::Batch& batch : PlanBatches(run.Driving, workloads, canJoin && !run.InPlace))
  {
    const winnow::Span span = batch.Blocks;
    run.Monitor.Start = itemsBefore[span.Begin] / itemsBefore.back();
    run.Monitor.Length = (itemsBefore[span.End] - itemsBefore[span.Begin]) / itemsBefore.back();
    run.Monitor.Progress(0);
    const auto mapJoined = [&](winnow::Context& context)
    {
      if (!context.SharesHostMemory())
      {
        mapSpan(context, span);
      }
    };
    const auto mapAlone = [&](Id step)
    {
      if (const Id index = span.Begin + step; isDone[index] == 0)
      {
        winnow::Driver(run.Driving, workloads[index], span.Size() == 1 ? &run.Monitor : nullptr)
          .Do([&](winnow::Context& context) { mapSpan(context, { index, index + 1 }); });
      }
    };
    if (batch.Joined)
    {
      winnow::Driver(run.Driving, *batch.Joined, &run.Monitor).Do(mapJoined);
    }
    winnow::ForEachToTheEnd(span.Size(), mapAlone);
  }
  if (leaves.empty())
  {
    // There is no work, but a backend that cannot run is still an error.
    winnow::Driver(run.Driving, { winnow::Job::Histogram, 0 }).Do([](winnow::Context&) {});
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
