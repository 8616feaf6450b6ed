// One execution of a filter: what its pieces of work share, and what they took.
#pragma once

#include "../Bridge/Block.h"
#include "FilterMonitor.h"

#include <winnow/Driver.h>
#include <winnow/Ranks.h>

#include <mutex>
#include <unordered_map>

class vtkInformation;
class vtkWinnowFilter;

namespace vtkwinnow
{

struct Usage
{
  winnow::Backend Backend = winnow::Backend::CPU;
  std::string Device;
  winnow::TransferTimes Times;
  /// Why Auto left the GPU, if it had to.
  std::string FallbackReason;
};

class Run
{
public:
  Run(vtkWinnowFilter& filter, vtkInformation* inputInfo, vtkInformation* outputInfo);

  /// Makes Input a copy with true flags, if it is AMR that lacks them.
  void FlagRefinedCells(bool isCollective);

  /// The filter's.
  vtkSmartPointer<vtkDataObject> NewOutput(vtkDataObject* input) const;
  vtkDataObject* GetOutput() const;
  /// Whether that is a Winnow filter which has joined this run's ranks.
  bool HasJoinedRanks(vtkAlgorithm* upstream) const;
  /// Whether these ranks hold the whole input between them.
  bool HasAllPieces(const winnow::Ranks& ranks) const
  {
    return ranks.Count() > 1 || !this->IsOnePiece;
  }

  /// For a type that only the data could tell: replaces the output, if it is of another.
  void SetOutputType(int type);
  /// A block of the input, and of the output if it has one, with the caches that suit the context.
  Block OpenBlock(winnow::Context& context, vtkDataObject* leaf, vtkDataSet* output = nullptr);

  /// Leaves a cache entry for the filter's next run, and returns the one that its last run left
  /// under this key, if any. Thread-safe.
  std::shared_ptr<winnow::CacheEntry> HandOn(
    std::size_t key, std::shared_ptr<winnow::CacheEntry> entry);

  /// Adds what a context has done since the last call. Thread-safe.
  void AddUsage(winnow::Context& context, const std::string& fallbackReason);
  const Usage& GetUsage() const { return this->Total; }

  vtkWinnowFilter& Filter;
  vtkDataObject* Input;
  vtkInformation* const InputInfo;
  const winnow::Ranks Ranks;
  /// Whether the pipeline has asked for one piece of several.
  const bool IsOnePiece;
  /// And for as many as there are ranks. Ranks that stream more pieces do not keep in step.
  const bool HasAPieceOnEachRank;
  const bool IsInParaView;
  /// If the input has arrays on a device: the backend that reads them there, which Auto takes.
  const std::optional<winnow::Backend> InPlace;
  FilterMonitor Monitor;
  /// The filter's backend, with reports to AddUsage.
  const winnow::DriverOptions Driving;
  /// What the run did, for its summary.
  std::string Outcome;

private:
  std::shared_ptr<DataSetCache> CacheOf(vtkDataObject* leaf);

  vtkInformation* OutputInfo;
  vtkSmartPointer<vtkDataObject> Flagged;
  /// If the input is ParaView's shallow copy of an output, which it makes anew for every run: that
  /// output, and its leaf for each of the input's.
  vtkDataObject* Original;
  std::unordered_map<vtkDataObject*, vtkDataObject*> OriginalLeaves;
  std::once_flag LeavesPaired;

  std::map<std::size_t, std::shared_ptr<winnow::CacheEntry>> Inherited;

  std::mutex Mutex;
  Usage Total;
};

}
