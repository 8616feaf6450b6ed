#include "Run.h"

#include "../vtkWinnowFilter.h"
#include "Compatibility.h"

#include <winnow/HostParallel.h>
#include <winnow/Runtime.h>

#include <vtkDataSet.h>
#include <vtkFieldData.h>
#include <vtkInformation.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkTimerLog.h>

#include <exception>

using winnow::Id;

namespace vtkwinnow
{
namespace
{

/// The timer log is global and has no lock of its own.
std::mutex TimerLogMutex;

std::string EventName(const char* stage)
{
  return std::string("Winnow: ") + stage;
}

bool IsFedByWinnow(vtkAlgorithm& filter)
{
  // ParaView puts this between any two filters. It hands on a shallow copy.
  vtkAlgorithm* producer = filter.GetInputAlgorithm();
  while (producer && producer->IsA("vtkPVPostFilter"))
  {
    producer = producer->GetInputAlgorithm();
  }
  return vtkWinnowFilter::SafeDownCast(producer) != nullptr;
}

bool AsksEveryRank(vtkInformation* outputInfo, const Ranks& ranks)
{
  return outputInfo->Get(vtkStreamingDemandDrivenPipeline::UPDATE_NUMBER_OF_PIECES()) ==
    ranks.Count();
}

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

/// In parallel; then throws the first failure. An exception that reached TBB would cancel the loops
/// inside the other calls, which would carry on with half-written arrays.
void ForEachToTheEnd(
  std::size_t first, std::size_t end, const std::function<void(std::size_t)>& work)
{
  std::vector<std::exception_ptr> failures(end - first);
  winnow::ForEachSpan(static_cast<Id>(failures.size()), 1,
    [&](winnow::Span span)
    {
      try
      {
        work(first + span.Begin);
      }
      catch (...)
      {
        failures[span.Begin] = std::current_exception();
      }
    });
  for (const std::exception_ptr& failure : failures)
  {
    if (failure)
    {
      std::rethrow_exception(failure);
    }
  }
}

}

OutputStage::OutputStage(winnow::Context& context)
  : Stage(context, "gather arrays", 0.8)
  , Seconds(context.GetTransferTimes().Download)
  , Start(vtkTimerLog::GetUniversalTime())
{
}

OutputStage::~OutputStage()
{
  this->Seconds += vtkTimerLog::GetUniversalTime() - this->Start;
}

void FilterMonitor::BeginStage(const char* name)
{
  const std::lock_guard lock(TimerLogMutex);
  vtkTimerLog::MarkStartEvent(EventName(name).c_str());
}

void FilterMonitor::EndStage(const char* name)
{
  const std::lock_guard lock(TimerLogMutex);
  vtkTimerLog::MarkEndEvent(EventName(name).c_str());
}

void FilterMonitor::Progress(double fraction)
{
  if (const double done = this->Start + this->Length * fraction; done >= this->Reported + 0.01)
  {
    this->Reported = done;
    this->Filter.UpdateProgress(done);
  }
  if (IsAborted(this->Filter))
  {
    throw winnow::Aborted();
  }
}

void FilterMonitor::SetShare(double start, double length)
{
  this->Start = start;
  this->Length = length;
}

Run::Run(vtkWinnowFilter& filter, vtkDataObject* input, vtkInformation* outputInfo)
  : Filter(filter)
  , AllRanks(filter.GetController())
  , PieceRanks(AsksEveryRank(outputInfo, this->AllRanks) ? filter.GetController() : nullptr)
  , Keep{ filter.GetKeepOnDevice(), IsFedByWinnow(filter), input->GetMTime() }
  , Listener(filter)
{
}

void Run::RequireArrays(vtkDataObject* input, const std::vector<ArrayChoice>& arrays) const
{
  std::vector<Leaf> leaves;
  this->PieceRanks.Together([&] { leaves = LeavesOf(input, Tables::Refused); });
  RequireSomewhere(this->PieceRanks, leaves, arrays);
}

void Run::MapBlocks(vtkDataObject* input, vtkDataObject* output, const NewBlock& newBlock,
  const std::function<Workload(vtkDataSet*)>& measure, const std::function<void(BlockRun&)>& work)
{
  const std::vector<Leaf> leaves = LeavesOf(input, Tables::Refused);
  const auto inputAt = [&](std::size_t index)
  { return vtkDataSet::SafeDownCast(leaves[index].Data); };
  std::vector<vtkSmartPointer<vtkDataObject>> blocks;
  std::vector<Workload> workloads;
  std::vector<double> itemsBefore{ 0 };
  for (const Leaf& leaf : leaves)
  {
    blocks.push_back(
      leaf.Data == input ? vtkSmartPointer<vtkDataObject>(output) : newBlock(leaf.Data));
    workloads.push_back(measure(vtkDataSet::SafeDownCast(leaf.Data)));
    itemsBefore.push_back(itemsBefore.back() + 1 + static_cast<double>(workloads.back().Items));
  }
  // Blocks that share a capped device would each plan for all of it.
  const bool sideBySide =
    this->Filter.GetBackend() != vtkWinnowFilter::CUDA || winnow::GetDeviceMemoryLimit() == 0;
  for (std::size_t first = 0, end = 0; first < blocks.size(); first = end)
  {
    end = sideBySide ? EndOfBatch(workloads, first) : first + 1;
    this->Listener.SetShare(itemsBefore[first] / itemsBefore.back(),
      (itemsBefore[end] - itemsBefore[first]) / itemsBefore.back());
    this->Listener.Progress(0);
    ForEachToTheEnd(first, end,
      [&](std::size_t index)
      {
        this->MapBlock(inputAt(index), vtkDataSet::SafeDownCast(blocks[index]), workloads[index],
          end - first == 1, work);
      });
  }
  AssembleBlocks(input, blocks, output);
}

void Run::MapBlock(vtkDataSet* input, vtkDataSet* output, Workload workload, bool monitored,
  const std::function<void(BlockRun&)>& work)
{
  Executor executor(*this, workload, monitored);
  executor.Do(
    [&](winnow::Context& context)
    {
      output->Initialize();
      output->GetFieldData()->PassData(input->GetFieldData());
      BlockReader reader(input, executor.GetKeeping());
      BlockRun run{ context, input, output, reader };
      work(run);
      const std::lock_guard lock(this->Mutex);
      this->Notes.emplace_back(output, reader.TakeNotes());
    });
}

Usage Run::Finish()
{
  if (this->Total.Device.empty())
  {
    // With no block there was no work, but a backend that cannot run is still an error.
    Executor(*this, { winnow::Job::Histogram, 0 }, false).Do([](winnow::Context&) {});
  }
  for (const auto& [holder, derivations] : this->Notes)
  {
    for (const Derivation& derivation : derivations)
    {
      RecordOutput(derivation, holder);
    }
  }
  return this->Total;
}

Run::Executor::Executor(Run& run, Workload workload, bool monitored)
  : Owner(run)
  , Backend(run.Filter.GetBackend() == vtkWinnowFilter::AUTO
        ? winnow::ChooseBackend(workload.Job, workload.Items, run.Keep.Wanted)
        : static_cast<winnow::Backend>(run.Filter.GetBackend()))
  , Listener(monitored ? &run.Listener : nullptr)
{
}

Keeping Run::Executor::GetKeeping() const
{
  Keeping keeping = this->Owner.Keep;
  keeping.Wanted = keeping.Wanted && this->Context && !this->Context->SharesHostMemory();
  return keeping;
}

void Run::Executor::Do(const std::function<void(winnow::Context&)>& work)
{
  std::string reason;
  const auto giveUpOnGpu = [&](const winnow::Error& error)
  {
    if (this->Backend != winnow::Backend::CUDA ||
      this->Owner.Filter.GetBackend() != vtkWinnowFilter::AUTO)
    {
      throw;
    }
    reason = error.what();
  };
  try
  {
    this->Attempt(work);
    return;
  }
  catch (const winnow::OutOfMemory& error)
  {
    giveUpOnGpu(error);
  }
  catch (const winnow::DeviceError& error)
  {
    giveUpOnGpu(error);
  }
  this->Backend = winnow::Backend::CPU;
  this->Context.reset();
  this->Attempt(work);
  const std::lock_guard lock(this->Owner.Mutex);
  this->Owner.Total.FallbackReason = reason;
}

void Run::Executor::Attempt(const std::function<void(winnow::Context&)>& work)
{
  winnow::Context& context =
    this->Context ? *this->Context : this->Context.emplace(this->Backend, this->Listener);
  work(context);

  const std::lock_guard lock(this->Owner.Mutex);
  Usage& total = this->Owner.Total;
  const winnow::TransferTimes times = std::exchange(context.GetTransferTimes(), {});
  total.Times.Upload += times.Upload;
  total.Times.Download += times.Download;
  if (total.Device.empty() || this->Backend == winnow::Backend::CUDA)
  {
    total.Backend = this->Backend;
    total.Device = context.GetDeviceName();
  }
}

}
