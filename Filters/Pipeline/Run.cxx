#include "Run.h"

#include "../Bridge/Amr.h"
#include "../Bridge/DataSetCache.h"
#include "../Bridge/DeviceValues.h"
#include "../Read/Leaves.h"
#include "../vtkWinnowFilter.h"
#include "Controller.h"

#include <vtkDataObjectTypes.h>
#include <vtkDataSet.h>
#include <vtkInformation.h>
#include <vtkInformationExecutivePortVectorKey.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <utility>

using winnow::CacheEntry;

namespace vtkwinnow
{
namespace
{

/// A piece past the last is none of several: the rank that has all the data waits for no other.
bool AsksForOnePiece(vtkInformation* port)
{
  using Keys = vtkStreamingDemandDrivenPipeline;
  const int pieces = port->Get(Keys::UPDATE_NUMBER_OF_PIECES());
  return pieces > 1 && port->Get(Keys::UPDATE_PIECE_NUMBER()) < pieces;
}

/// Filters downstream chose their outputs' types before this one ran. Those that followed the old
/// type choose again.
void TellConsumers(vtkInformation* port, int oldType)
{
  const vtkNew<vtkInformation> request;
  request->Set(vtkDemandDrivenPipeline::REQUEST_DATA_OBJECT());
  for (int index = 0; index < vtkExecutive::CONSUMERS()->Length(port); ++index)
  {
    vtkExecutive* consumer = vtkExecutive::CONSUMERS()->GetExecutives(port)[index];
    const auto hasOldType = [consumer, oldType]
    {
      vtkDataObject* output = vtkDataObject::GetData(consumer->GetOutputInformation());
      return output && output->GetDataObjectType() == oldType;
    };
    if (consumer->GetNumberOfOutputPorts() > 0 && hasOldType())
    {
      consumer->GetAlgorithm()->ProcessRequest(
        request, consumer->GetInputInformation(), consumer->GetOutputInformation());
      if (!hasOldType())
      {
        TellConsumers(consumer->GetOutputInformation(0), oldType);
      }
    }
  }
}

}

Run::Run(vtkWinnowFilter& filter, vtkInformation* inputInfo, vtkInformation* outputInfo)
  : Filter(filter)
  , Input(vtkDataObject::GetData(inputInfo))
  , InputInfo(inputInfo)
  , Ranks(std::make_shared<ControllerCollective>(filter.GetController()))
  , IsOnePiece(AsksForOnePiece(outputInfo))
  , HasAPieceOnEachRank(this->IsOnePiece &&
      outputInfo->Get(vtkStreamingDemandDrivenPipeline::UPDATE_NUMBER_OF_PIECES()) ==
        this->Ranks.Count())
  , IsInParaView(filter.GetPostFilter() != nullptr)
  , InPlace(BackendOfArrays(this->Input))
  , Monitor(filter)
  , Driving{ filter.GetBackend() == vtkWinnowFilter::AUTO
      ? this->InPlace
      : std::optional(static_cast<winnow::Backend>(filter.GetBackend())),
    filter.GetKeepOnDevice(),
    [this](winnow::Context& context, const std::string& why) { this->AddUsage(context, why); } }
  , OutputInfo(outputInfo)
  , Original(this->IsInParaView ? filter.GetPostFilter()->GetInputDataObject(0, 0) : nullptr)
  , Inherited(std::exchange(filter.HandedOn, {}))
{
  // There KeepOnDevice is on unasked, so nobody has promised to announce a write in place.
  if (this->IsInParaView)
  {
    winnow::DoubtCopies();
  }
}

void Run::FlagRefinedCells(bool isCollective)
{
  // Other ranks may not be running a filter that needs none of them.
  const winnow::Ranks ranks =
    isCollective || this->HasAPieceOnEachRank ? this->Ranks : winnow::Ranks();
  const bool hasAllPieces = ranks.Count() > 1 || (!this->IsOnePiece && this->Ranks.Count() == 1);
  this->Input = this->Flagged = WithRefinedFlags(ranks, this->Input, hasAllPieces);
}

std::shared_ptr<DataSetCache> Run::CacheOf(vtkDataObject* leaf)
{
  const auto pairLeaves = [this]
  {
    const std::vector<Leaf> copies = LeavesOf(this->Input, Tables::Taken);
    const std::vector<Leaf> originals = LeavesOf(this->Original, Tables::Taken);
    for (std::size_t index = 0; index < copies.size() && copies.size() == originals.size(); ++index)
    {
      this->OriginalLeaves[copies[index].Data] = originals[index].Data;
    }
  };
  if (this->Original)
  {
    std::call_once(this->LeavesPaired, pairLeaves);
  }
  const auto found = this->OriginalLeaves.find(leaf);
  if (found == this->OriginalLeaves.end())
  {
    return DataSetCache::Of(leaf, this->Input);
  }
  auto original = DataSetCache::Of(found->second, this->Original);
  if (found->second == leaf)
  {
    return original;
  }
  auto cache = DataSetCache::Of(leaf, this->Input);
  cache->SetShallowCopy(leaf, found->second, *original);
  return cache;
}

vtkSmartPointer<vtkDataObject> Run::NewOutput(vtkDataObject* input) const
{
  return this->Filter.NewOutput(input);
}

bool Run::HasJoinedRanks(vtkAlgorithm* upstream) const
{
  auto* filter = vtkWinnowFilter::SafeDownCast(upstream);
  return filter && filter->JoinsRanks() && filter->GetController() == this->Filter.GetController();
}

vtkDataObject* Run::GetOutput() const
{
  return vtkDataObject::GetData(this->OutputInfo);
}

void Run::SetOutputType(int type)
{
  if (const int oldType = this->GetOutput()->GetDataObjectType(); oldType != type)
  {
    this->OutputInfo->Set(
      vtkDataObject::DATA_OBJECT(), vtk::TakeSmartPointer(vtkDataObjectTypes::NewDataObject(type)));
    TellConsumers(this->OutputInfo, oldType);
  }
}

Block Run::OpenBlock(winnow::Context& context, vtkDataObject* leaf, vtkDataSet* output)
{
  // All that the host keeps is a mesh's neighbours, which are of no use to a table.
  const bool caches = this->Filter.GetKeepOnDevice() && (output || !context.SharesHostMemory());
  return { context, leaf, vtkDataSet::SafeDownCast(leaf), output,
    caches ? this->CacheOf(leaf) : std::make_shared<DataSetCache>(CacheEntry::OneRun),
    caches && output ? std::make_shared<DataSetCache>(CacheEntry::BetweenRuns) : nullptr, {} };
}

std::shared_ptr<CacheEntry> Run::HandOn(std::size_t key, std::shared_ptr<CacheEntry> entry)
{
  const std::lock_guard lock(this->Mutex);
  this->Filter.HandedOn[key] = std::move(entry);
  return this->Inherited[key];
}

void Run::AddUsage(winnow::Context& context, const std::string& fallbackReason)
{
  const winnow::TransferTimes times = std::exchange(context.GetTransferTimes(), {});
  const std::lock_guard lock(this->Mutex);
  this->Total.Times.Upload += times.Upload;
  this->Total.Times.Download += times.Download;
  if (this->Total.Device.empty() || context.GetBackend() == winnow::Backend::CUDA)
  {
    this->Total.Backend = context.GetBackend();
    this->Total.Device = context.GetDeviceName();
  }
  if (!fallbackReason.empty())
  {
    this->Total.FallbackReason = fallbackReason;
  }
}

}
