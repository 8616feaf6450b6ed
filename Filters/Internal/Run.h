// One execution of a filter: which backend each piece of work runs on, and what it all took.
#pragma once

#include "BlockReader.h"
#include "Blocks.h"
#include "Ranks.h"

#include <winnow/AutoBackend.h>
#include <winnow/Context.h>

#include <functional>
#include <mutex>
#include <optional>

class vtkInformation;
class vtkWinnowFilter;

namespace vtkwinnow
{

struct Workload
{
  winnow::Job Job;
  winnow::Id Items;
};

struct Usage
{
  winnow::Backend Backend = winnow::Backend::CPU;
  std::string Device;
  winnow::TransferTimes Times;
  /// Why Auto left the GPU, if it had to.
  std::string FallbackReason;
};

/// All that the work on one block needs. Blocks may run in parallel.
struct BlockRun
{
  winnow::Context& Context;
  vtkDataSet* Input;
  /// Empty but for the input's field data.
  vtkDataSet* Output;
  BlockReader& Reader;
};

/// The stage in which a block's output is put together on the host. Its time counts as download.
class OutputStage
{
public:
  explicit OutputStage(winnow::Context& context);
  ~OutputStage();
  OutputStage(const OutputStage&) = delete;
  OutputStage& operator=(const OutputStage&) = delete;

private:
  winnow::Stage Stage;
  double& Seconds;
  double Start;
};

/// Passes stages to VTK's timer log and progress to the filter, and notices an abort.
class FilterMonitor final : public winnow::Monitor
{
public:
  explicit FilterMonitor(vtkWinnowFilter& filter)
    : Filter(filter)
  {
  }

  void BeginStage(const char* name) override;
  void EndStage(const char* name) override;
  void Progress(double fraction) override;
  /// The part of the whole run that fractions now refer to.
  void SetShare(double start, double length);

private:
  vtkWinnowFilter& Filter;
  double Start = 0;
  double Length = 1;
  double Reported = 0;
};

class Run
{
public:
  Run(vtkWinnowFilter& filter, vtkDataObject* input, vtkInformation* outputInfo);

  const Ranks& GetRanks() const { return this->AllRanks; }

  /// For filters that map blocks: throws InvalidInput if one of the arrays is nowhere in the input.
  void RequireArrays(vtkDataObject* input, const std::vector<ArrayChoice>& arrays) const;

  using NewBlock = std::function<vtkSmartPointer<vtkDataObject>(vtkDataObject* input)>;
  /// Calls `work` for each block of the input, with a new block of the output.
  void MapBlocks(vtkDataObject* input, vtkDataObject* output, const NewBlock& newBlock,
    const std::function<Workload(vtkDataSet*)>& measure,
    const std::function<void(BlockRun&)>& work);

  /// Call it once the output is complete.
  Usage Finish();

  /// Runs work on the backend that suits it. Under Auto, it moves to the CPU if the GPU fails.
  class Executor
  {
  public:
    /// Only an executor on the filter's own thread may be `monitored`.
    Executor(Run& run, Workload workload, bool monitored);
    Keeping GetKeeping() const;
    void Do(const std::function<void(winnow::Context&)>& work);

  private:
    void Attempt(const std::function<void(winnow::Context&)>& work);

    Run& Owner;
    winnow::Backend Backend;
    winnow::Monitor* Listener;
    std::optional<winnow::Context> Context;
  };

private:
  void MapBlock(vtkDataSet* input, vtkDataSet* output, Workload workload, bool monitored,
    const std::function<void(BlockRun&)>& work);

  vtkWinnowFilter& Filter;
  Ranks AllRanks;
  /// The ranks, if the pipeline has asked each for its piece; else this one alone. A filter that
  /// needs no other rank for its result must not wait for ones that may never run it.
  Ranks PieceRanks;
  Keeping Keep;
  FilterMonitor Listener;

  std::mutex Mutex;
  Usage Total;
  std::vector<std::pair<vtkSmartPointer<vtkDataObject>, std::vector<Derivation>>> Notes;
};

}
