#include "SurfaceForView.h"

#include "Bridge/Composites.h"
#include "Read/Leaves.h"

#include <vtkWinnowThreshold.h>

#include <vtkCallbackCommand.h>
#include <vtkCellData.h>
#include <vtkCompositeDataSet.h>
#include <vtkConvertToPartitionedDataSetCollection.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPartitionedDataSetCollection.h>
#include <vtkPolyData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <numeric>
#include <set>

namespace
{

bool HasAny(vtkDataObject* data, const char* type)
{
  const std::vector<vtkDataSet*> leaves = vtkCompositeDataSet::GetDataSets(data);
  return std::any_of(leaves.begin(), leaves.end(), [type](auto* leaf) { return leaf->IsA(type); });
}

bool HasGhostFlags(vtkDataObject* data)
{
  const std::vector<vtkDataSet*> leaves = vtkCompositeDataSet::GetDataSets(data);
  return std::any_of(leaves.begin(), leaves.end(),
    [](vtkDataSet* leaf) { return leaf->GetCellGhostArray() || leaf->GetPointGhostArray(); });
}

vtkWinnowFilter* NearestWinnowFilter(vtkAlgorithm* last)
{
  std::set<vtkAlgorithm*> seen;
  for (std::deque<vtkAlgorithm*> waiting{ last }; !waiting.empty(); waiting.pop_front())
  {
    vtkAlgorithm* algorithm = waiting.front();
    if (auto* filter = vtkWinnowFilter::SafeDownCast(algorithm))
    {
      return filter;
    }
    for (int port = 0; port < algorithm->GetNumberOfInputPorts(); ++port)
    {
      for (int index = 0; index < algorithm->GetNumberOfInputConnections(port); ++index)
      {
        if (vtkAlgorithm* input = algorithm->GetInputAlgorithm(port, index);
          input && seen.insert(input).second)
        {
          waiting.push_back(input);
        }
      }
    }
  }
  return nullptr;
}

/// ParaView must see the flags only if it has ghost cells to remove.
void HideGhostFlags(vtkDataObject* faces)
{
  for (vtkPolyData* poly : vtkCompositeDataSet::GetDataSets<vtkPolyData>(faces))
  {
    const vtkSmartPointer<vtkUnsignedCharArray> ghosts = poly->GetCellData()->GetGhostArray();
    if (ghosts &&
      (std::accumulate(ghosts->Begin(), ghosts->End(), std::uint8_t{ 0 }, std::bit_or<>{}) &
        vtkDataSetAttributes::DUPLICATECELL) == 0)
    {
      poly->GetCellData()->RemoveArray(vtkDataSetAttributes::GhostArrayName());
      ghosts->SetName(SurfaceForView::Ghosts);
      poly->GetCellData()->AddArray(ghosts);
    }
  }
}

}

vtkStandardNewMacro(SurfaceForView);

SurfaceForView::SurfaceForView()
{
  this->TakesShortCells = true;
  this->PassThroughPointIdsOn();
  this->PassThroughCellIdsOn();
  this->SetOriginalPointIdsName(PointIds);
  this->SetOriginalCellIdsName(CellIds);
  // The ranks need not all take their data, and ghost cells keep walls from between them.
  this->SetController(nullptr);
  // An error that has an observer is not shown. ParaView then finds the faces.
  this->AddObserver(vtkCommand::ErrorEvent, vtkNew<vtkCallbackCommand>());
}

void SurfaceForView::Follow(vtkAlgorithm* producer)
{
  this->Producer = producer;
  this->Upstream = NearestWinnowFilter(producer);
}

vtkSmartPointer<vtkDataObject> SurfaceForView::NewOutput(vtkDataObject* input)
{
  // ParaView 6 hides the edges that it adds in grids alone.
  if ((this->Triangulates && input->IsA("vtkDataSet") && !input->IsA("vtkPolyData")) ||
    (this->GetNonlinearSubdivisionLevel() > 0 && vtkwinnow::HasCurvedCells(input)))
  {
    return vtkSmartPointer<vtkUnstructuredGrid>::New();
  }
  return this->Superclass::NewOutput(input);
}

bool SurfaceForView::Takes(vtkDataObject* input) const
{
  // ParaView draws only the outer faces of AMR, which is quicker, and right unless it is masked.
  const std::vector<vtkDataObject*> leaves = vtkCompositeDataSet::GetDataSets<vtkDataObject>(input);
  return (!vtkwinnow::IsAmr(input) || this->IsAfterWinnow()) &&
    std::all_of(leaves.begin(), leaves.end(), vtkwinnow::IsReadable);
}

SurfaceForView::Faces SurfaceForView::Extract(vtkInformationVector* input)
{
  vtkDataObject* data = vtkDataObject::GetData(input);
  if (!this->Takes(data))
  {
    return {};
  }

  vtkWinnowFilter* source = this->GetWinnowProducer();
  const bool staysOnCpu = this->Upstream && this->Upstream->GetBackend() == CPU;
  this->SetBackend(staysOnCpu ? CPU : GetDefaultBackend());
  this->SetKeepOnDevice(source && source->GetKeepOnDevice());
  Faces faces{ this->NewOutput(data) };
  const vtkNew<vtkInformationVector> output;
  output->SetNumberOfInformationObjects(1);
  output->GetInformationObject(0)->Set(vtkDataObject::DATA_OBJECT(), faces.Data);
  this->RequestData(nullptr, &input, output);
  if (const std::string cause = this->GetLastError(); !cause.empty())
  {
    if (HasGhostFlags(data))
    {
      vtkWarningMacro(
        "Winnow found no faces, so data with hidden cells may be drawn wrongly: " << cause);
    }
    // On AMR ParaView takes another path, where this rank would wait for the others.
    if (!vtkwinnow::IsAmr(data))
    {
      return {};
    }
  }

  // Now, since a renamed array makes the data pass for modified.
  faces.Origins = vtkwinnow::Origins::Of(faces.Data);
  const bool hasPolyData = HasAny(data, "vtkPolyData");
  // The flags of polydata are the input's own.
  if (!hasPolyData)
  {
    HideGhostFlags(faces.Data);
  }
  auto* threshold = vtkWinnowThreshold::SafeDownCast(source);
  faces.HasGrids = HasAny(faces.Data, "vtkUnstructuredGrid");
  faces.UsesAllPoints =
    !hasPolyData || (threshold && threshold->GetOutputMode() == vtkWinnowThreshold::OUTPUT_SURFACE);
  if (vtkwinnow::IsAmr(data))
  {
    // The client expects what ParaView makes of AMR.
    const vtkNew<vtkConvertToPartitionedDataSetCollection> converter;
    converter->SetInputDataObject(faces.Data);
    converter->Update();
    faces.Data = converter->GetOutputDataObject(0);
  }
  return faces;
}

void SurfaceForView::RequestGhosts(vtkInformation* inputInfo)
{
  using Keys = vtkStreamingDemandDrivenPipeline;
  if (this->IsAfterWinnow() && inputInfo->Has(Keys::WHOLE_EXTENT()) &&
    inputInfo->Get(Keys::UPDATE_NUMBER_OF_PIECES()) > 1 &&
    inputInfo->Get(Keys::UPDATE_NUMBER_OF_GHOST_LEVELS()) == 0 && !vtkPolyData::GetData(inputInfo))
  {
    inputInfo->Set(Keys::UPDATE_NUMBER_OF_GHOST_LEVELS(), 1);
  }
}
