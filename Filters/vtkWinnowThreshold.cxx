#include "vtkWinnowThreshold.h"

#include "Bridge/Composites.h"
#include "Bridge/DataSetCache.h"
#include "Bridge/DataSets.h"
#include "Pipeline/ExtractSurface.h"
#include "Pipeline/MapBlocks.h"
#include "Pipeline/Outcome.h"
#include "Pipeline/Run.h"
#include "Read/Criteria.h"
#include "Read/Geometry.h"
#include "Read/Visibility.h"
#include "Read/Voxels.h"
#include "Write/BlockWriter.h"
#include "Write/Outputs.h"

#include <winnow/operations/Together.h>

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkUnstructuredGrid.h>

#include <atomic>

using namespace vtkwinnow;
using winnow::GatherMap;
using winnow::Rule;
using Keys = vtkStreamingDemandDrivenPipeline;

namespace
{

Workload ThresholdWorkload(vtkDataSet* leaf)
{
  return { ExtentOf(leaf) ? winnow::Job::ThresholdLattice : winnow::Job::ThresholdListed,
    leaf->GetNumberOfCells() };
}

Rule ReadTests(Block& block, const Criteria& criteria, vtkWinnowThreshold& options)
{
  const CornerRule corners = options.GetAllScalars()
    ? CornerRule::All
    : (options.GetUseContinuousCellRange() ? CornerRule::Range : CornerRule::Any);
  const Rule passes = RuleOnCells(block, criteria, corners);
  return Rule::Of(Rule::Kind::AllOf,
    { options.GetInvert() ? Rule::Of(Rule::Kind::Not, { passes }) : passes,
      options.GetDropNaN() ? HasNoNaN(block, criteria) : Rule{} });
}

Rule ReadRule(
  Block& block, const winnow::CellSet& cells, const Criteria& criteria, vtkWinnowThreshold& options)
{
  return Rule::Of(
    Rule::Kind::AllOf, { ReadTests(block, criteria, options), IsPresentCell(block, cells) });
}

// Each of these three returns the number of cells that show.

winnow::Id ExtractCells(Block& block, const Criteria& criteria, vtkWinnowThreshold& options)
{
  const winnow::CellSet cells = ReadCells(block);

  const auto* decided = std::any_cast<winnow::Extraction>(&block.Decision);
  const winnow::Extraction kept = decided
    ? *decided
    : winnow::ThresholdFromHost(
        block.Context, cells, ReadRule(block, cells, criteria, options), block.CachesOutput());

  BlockWriter output(block);
  // Both as in vtkThreshold: a mesh that passes whole is shared, and no points are float.
  if (kept.Cells.IsIdentity())
  {
    output.ShareUnchangedArrays();
  }
  const int precision = options.GetOutputPointsPrecision();
  const bool asFloat = kept.Points.Count == 0 && precision == vtkAlgorithm::DEFAULT_PRECISION;
  output.SetPoints(kept.Points, asFloat ? vtkAlgorithm::SINGLE_PRECISION : precision);
  kept.Unchanged ? output.ShareCells(cells)
                 : output.SetCells(kept.NewCells, kept.Cells, kept.Points);
  output.CarryArrays(vtkDataObject::POINT, kept.Points);
  output.CarryArrays(vtkDataObject::CELL, kept.Cells);
  if (options.GetPassOriginalIds())
  {
    output.AddOriginalIds(vtkDataObject::POINT, kept.Points);
    output.AddOriginalIds(vtkDataObject::CELL, kept.Cells);
  }
  return kept.Cells.Count;
}

winnow::Id MaskCells(Block& block, const Criteria& criteria, vtkWinnowThreshold& options)
{
  const winnow::CellSet cells = ReadCells(block);
  const Rule rule = ReadRule(block, cells, criteria, options);

  const winnow::Array kept =
    winnow::SelectCellsFromHost(block.Context, cells, rule, block.CachesOutput());

  BlockWriter output(block);
  output.Mask(vtkDataObject::CELL, kept);
  if (options.GetPassOriginalIds())
  {
    output.AddOriginalIds(vtkDataObject::POINT, GatherMap::Identity(cells.PointCount()));
    output.AddOriginalIds(vtkDataObject::CELL, GatherMap::Identity(cells.Count()));
  }
  winnow::Context host(winnow::Location::Host);
  return Compact(host, kept, cells.Count()).Count;
}

winnow::Id SurfaceOfCells(Block& block, const Criteria& criteria, vtkWinnowThreshold& options)
{
  SurfaceRequest request;
  request.Keeps = ReadTests(block, criteria, options);
  request.Precision = options.GetOutputPointsPrecision();
  if (options.GetPassOriginalIds())
  {
    request.PointIdsName = "vtkOriginalPointIds";
    request.CellIdsName = "vtkOriginalCellIds";
  }
  ExtractSurface(block, ReadCells(block), request);
  return block.Output->GetNumberOfCells();
}

/// Makes the voxels the block's input, and returns the criteria for them.
Criteria OnVoxels(Block& block, const Voxels& voxels, Criteria criteria)
{
  for (Criterion& criterion : criteria.Tests)
  {
    if (criterion.Array.Find(block.Input).Association != vtkDataObject::FIELD_ASSOCIATION_POINTS)
    {
      throw winnow::InvalidInput(criterion.Array.Describe() +
        " cannot be tested when the samples are voxels: only point arrays can");
    }
    criterion.Array.Association = vtkDataObject::FIELD_ASSOCIATION_CELLS;
  }
  block.Data = block.Input = voxels.Image;
  // The image's cache knows arrays by their address, which new flags must not be taken for.
  if (voxels.HasGhosts)
  {
    block.Cache = std::make_shared<DataSetCache>(winnow::CacheEntry::OneRun);
  }
  return criteria;
}

}

vtkStandardNewMacro(vtkWinnowThreshold);

vtkUnstructuredGrid* vtkWinnowThreshold::GetOutput(int port)
{
  return vtkUnstructuredGrid::SafeDownCast(this->GetOutputDataObject(port));
}

vtkUnstructuredGrid* vtkWinnowThreshold::GetUnstructuredGridInput(int port)
{
  return vtkUnstructuredGrid::SafeDownCast(this->GetInput(port));
}

const char* vtkWinnowThreshold::GetComponentModeAsString()
{
  constexpr const char* names[] = { "UseSelected", "UseAll", "UseAny" };
  return names[this->ComponentMode];
}

bool vtkWinnowThreshold::GrowsImage(vtkInformation* inputInfo)
{
  return this->SamplesAsVoxels && this->GetOutputMode() == OUTPUT_MASK &&
    vtkImageData::GetData(inputInfo) && inputInfo->Has(Keys::WHOLE_EXTENT()) &&
    ArrayChoice::Of(*this, 0).Association != vtkDataObject::FIELD_ASSOCIATION_CELLS;
}

int vtkWinnowThreshold::RequestInformation(
  vtkInformation* /*request*/, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  vtkInformation* input = inputs[0]->GetInformationObject(0);
  vtkInformation* output = outputs->GetInformationObject(0);
  if (!this->GrowsImage(input))
  {
    return 1;
  }
  const int* whole = input->Get(Keys::WHOLE_EXTENT());
  const auto end = [whole](int last)
  { return whole[last] + (whole[last] >= whole[last - 1] ? 1 : 0); };
  output->Set(Keys::WHOLE_EXTENT(), whole[0], end(1), whole[2], end(3), whole[4], end(5));
  if (input->Has(vtkDataObject::ORIGIN()) && input->Has(vtkDataObject::SPACING()))
  {
    double origin[3];
    input->Get(vtkDataObject::ORIGIN(), origin);
    ShiftToCorner(
      origin, input->Get(vtkDataObject::SPACING()), input->Get(vtkDataObject::DIRECTION()));
    output->Set(vtkDataObject::ORIGIN(), origin, 3);
  }
  return 1;
}

int vtkWinnowThreshold::RequestUpdateExtent(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  if (this->GetOutputMode() == OUTPUT_SURFACE)
  {
    RequestGhostLayer(inputs[0]->GetInformationObject(0), outputs->GetInformationObject(0));
  }
  if (vtkInformation* input = inputs[0]->GetInformationObject(0);
    this->GrowsImage(input) && input->Has(Keys::UPDATE_EXTENT()))
  {
    int extent[6];
    outputs->GetInformationObject(0)->Get(Keys::UPDATE_EXTENT(), extent);
    for (int last = 1; last < 6 && extent[last] >= extent[last - 1]; last += 2)
    {
      extent[last] = std::max(extent[last] - 1, input->Get(Keys::WHOLE_EXTENT())[last - 1]);
      extent[last - 1] = std::min(extent[last - 1], extent[last]);
    }
    input->Set(Keys::UPDATE_EXTENT(), extent, 6);
  }
  return this->Superclass::RequestUpdateExtent(request, inputs, outputs);
}

vtkSmartPointer<vtkDataObject> vtkWinnowThreshold::NewOutput(vtkDataObject* input)
{
  const int mode = this->GetOutputMode();
  return mode == OUTPUT_MASK
    ? NewMaskOutput(input)
    : NewOutputLike(input, mode == OUTPUT_SURFACE ? VTK_POLY_DATA : VTK_UNSTRUCTURED_GRID);
}

void vtkWinnowThreshold::Execute(Run& run, vtkDataObject* input, vtkDataObject* output)
{
  Criteria criteria = this->GetCriteria();
  criteria.Tests.front().Component = this->SelectedComponent;
  criteria.Tests.front().Mode = static_cast<Criterion::Components>(this->ComponentMode);
  // Only voxels need to hear of the other pieces.
  const winnow::Ranks ranks = this->SamplesAsVoxels && run.IsOnePiece ? run.Ranks : winnow::Ranks();
  ranks.Together([&] { RequireArrays(run, TestedArrays(input, criteria)); });
  std::map<vtkDataObject*, Voxels> voxels;
  winnow::Id cells = input->GetNumberOfElements(vtkDataObject::CELL);
  if (this->SamplesAsVoxels)
  {
    voxels =
      VoxelsOf(ranks, input, criteria.Tests.front().Array, ranks.Count() > 1 || !run.IsOnePiece);
    if (!voxels.empty() && IsAmr(output))
    {
      throw winnow::InvalidInput(
        "the samples of AMR data can be voxels only in Extract or Surface mode");
    }
    for (const auto& [image, own] : voxels)
    {
      cells += own.Image->GetNumberOfCells() - image->GetNumberOfElements(vtkDataObject::CELL);
    }
  }

  const auto work = std::array{ ExtractCells, MaskCells, SurfaceOfCells }[this->GetOutputMode()];
  const auto readJob = [&](Block& block) -> winnow::ThresholdJob
  {
    if (!HasArrays(block.Input, criteria))
    {
      return {};
    }
    const winnow::CellSet own = ReadCells(block);
    return { own, ReadRule(block, own, criteria, *this) };
  };
  std::atomic<winnow::Id> shown{ 0 };
  MapBlocks(
    run, output, work == SurfaceOfCells ? SurfaceWorkload : ThresholdWorkload,
    [&](Block& block)
    {
      if (HasArrays(block.Input, criteria))
      {
        const auto found = voxels.find(block.Data);
        shown += work(block,
          found != voxels.end() ? OnVoxels(block, found->second, criteria) : criteria, *this);
      }
    },
    work == ExtractCells ? ShareLaunch(winnow::ThresholdTogether, readJob) : nullptr);
  run.Outcome =
    work == SurfaceOfCells ? FacesFrom(shown, cells) : "kept " + PartOf(shown, cells, "cell");
}

void vtkWinnowThreshold::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "ComponentMode: " << this->GetComponentModeAsString() << "\n"
     << indent << "SelectedComponent: " << this->SelectedComponent << "\n"
     << indent << "SamplesAsVoxels: " << this->SamplesAsVoxels << "\n"
     << indent << "AllScalars: " << this->AllScalars << "\n"
     << indent << "UseContinuousCellRange: " << this->UseContinuousCellRange << "\n"
     << indent << "Invert: " << this->Invert << "\n"
     << indent << "DropNaN: " << this->DropNaN << "\n";
}
