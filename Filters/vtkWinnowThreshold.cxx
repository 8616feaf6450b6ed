#include "vtkWinnowThreshold.h"

#include "Bridge/Composites.h"
#include "Cut/CutThreshold.h"
#include "Pipeline/MapBlocks.h"
#include "Pipeline/Outcome.h"
#include "Pipeline/Run.h"
#include "Read/Criteria.h"
#include "Read/Geometry.h"
#include "Read/Visibility.h"
#include "Read/Voxels.h"
#include "Surface/ExtractSurface.h"
#include "Write/BlockWriter.h"
#include "Write/Outputs.h"

#include <winnow/Transfer.h>

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiProcessController.h>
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

void WriteExtraction(Block& block, const winnow::CellSet& cells, const winnow::Extraction& kept,
  const Pieces& pieces, vtkWinnowThreshold& options)
{
  pieces.Align(block);
  BlockWriter output(block);
  // Both as in vtkThreshold: a mesh that passes whole is shared, and no points are float.
  if (kept.Cells.IsIdentity())
  {
    output.ShareUnchangedArrays();
  }
  const int precision = options.GetOutputPointsPrecision();
  const bool asFloat = kept.Points.Count == 0 && precision == vtkAlgorithm::DEFAULT_PRECISION;
  output.SetPoints(kept.Points, asFloat ? vtkAlgorithm::SINGLE_PRECISION : precision);
  if (kept.Unchanged)
  {
    output.ShareCells(cells);
  }
  else
  {
    output.SetCells(kept.NewCells, kept.Cells, kept.Points);
  }
  output.CarryArrays(vtkDataObject::POINT, kept.Points);
  output.CarryArrays(vtkDataObject::CELL, kept.Cells);
  pieces.FlagDuplicates(block, kept.Points);
  if (options.GetPassOriginalIds())
  {
    output.AddOriginalIds(vtkDataObject::POINT, kept.Points);
    output.AddOriginalIds(vtkDataObject::CELL, kept.Cells);
  }
}

/// Returns the number of cells that show.
winnow::Id MaskCells(Block& block, const Criteria& criteria, vtkWinnowThreshold& options)
{
  const winnow::CellSet cells = ReadCells(block);
  const Rule rule = ReadRule(block, cells, criteria, options);

  const winnow::Array kept =
    Download(block.Context, SelectCells(block.Context, cells, rule), block.CachesOutput());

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

SurfaceRequest RequestSurface(Block& block, const Criteria& criteria, vtkWinnowThreshold& options)
{
  SurfaceRequest request;
  request.Keeps = ReadTests(block, criteria, options);
  request.Precision = options.GetOutputPointsPrecision();
  if (options.GetPassOriginalIds())
  {
    request.PointIdsName = "vtkOriginalPointIds";
    request.CellIdsName = "vtkOriginalCellIds";
  }
  return request;
}

/// Makes the voxels the block's input, and returns the criteria for them.
Criteria OnVoxels(Block& block, const Voxels& voxels, Criteria criteria)
{
  for (Criterion& criterion : criteria.Tests)
  {
    if (const FoundArray found = criterion.Array.Find(block.Input);
      found && found.Association != OnPoints)
    {
      throw winnow::InvalidInput(criterion.Array.Describe() +
        " cannot be tested when the samples are voxels: only point arrays can");
    }
    // The voxels have no point arrays, so a cell array that is missing stays missing.
    criterion.Array.Association = criterion.Array.Association == OnCells ? OnPoints : OnCells;
  }
  // The image's cache knows arrays by their address, which new flags must not be taken for.
  block.ReplaceInput(voxels.Image, voxels.HasGhosts ? nullptr : block.Cache);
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

bool vtkWinnowThreshold::WillGrowImage(vtkInformation* inputInfo)
{
  if (!this->SamplesAsVoxels || this->GetOutputMode() != OUTPUT_MASK ||
    !vtkImageData::GetData(inputInfo) || !inputInfo->Has(Keys::WHOLE_EXTENT()))
  {
    return false;
  }
  const ArrayChoice tested = ArrayChoice::Of(*this, 0);
  int port = 0;
  vtkAlgorithm* producer = this->GetInputAlgorithm(0, 0, port);
  auto* executive = vtkDemandDrivenPipeline::SafeDownCast(producer->GetExecutive());
  // Only the data can tell where an array is that may be on the points or on the cells.
  if (tested.Association == vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS && executive &&
    !producer->IsA("vtkTrivialProducer") &&
    vtkDataObject::GetData(inputInfo)->GetUpdateTime() < executive->GetPipelineMTime())
  {
    const vtkNew<vtkInformationVector> requests;
    requests->SetNumberOfInformationObjects(port + 1);
    if (vtkMultiProcessController* ranks = this->GetController())
    {
      vtkInformation* request = requests->GetInformationObject(port);
      request->Set(Keys::UPDATE_PIECE_NUMBER(), ranks->GetLocalProcessId());
      request->Set(Keys::UPDATE_NUMBER_OF_PIECES(), ranks->GetNumberOfProcesses());
    }
    producer->Update(port, requests);
  }
  return BecomesVoxels(vtkDataObject::GetData(inputInfo), tested);
}

int vtkWinnowThreshold::RequestInformation(
  vtkInformation* /*request*/, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  vtkInformation* input = inputs[0]->GetInformationObject(0);
  vtkInformation* output = outputs->GetInformationObject(0);
  this->GrowsImage = this->WillGrowImage(input);
  if (!this->GrowsImage)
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
    this->GrowsImage && input->Has(Keys::UPDATE_EXTENT()))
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
  const int mode = this->GetOutputMode();
  const winnow::Ranks toAsk =
    mode == OUTPUT_MASK ? winnow::Ranks() : RanksToAsk(run, mode == OUTPUT_SURFACE);
  const winnow::Ranks ranks = this->SamplesAsVoxels && run.IsOnePiece ? run.Ranks : toAsk;
  ranks.Together([&] { RequireArrays(run, TestedArrays(input, criteria)); });

  if (this->CutCells)
  {
    if (mode == OUTPUT_MASK || this->SamplesAsVoxels)
    {
      throw winnow::InvalidInput(mode == OUTPUT_MASK
          ? "CutCells makes new cells, so it needs Extract or Surface mode and not Mask"
          : "CutCells cuts between the samples, so it cannot go with SamplesAsVoxels");
    }
    const CutThreshold request{ criteria, this->Invert, this->DropNaN,
      { this->GetOutputPointsPrecision(), this->GetPassOriginalIds() } };
    (mode == OUTPUT_SURFACE ? MapCutSurfaces : MapCutCells)(
      run, output, Pieces(run, toAsk), request);
    run.Outcome =
      CutOutcome(input, output) + LeftOut(CountLacking(input, { criteria.Tests, true }));
    return;
  }

  std::vector<Voxels> voxels;
  if (this->SamplesAsVoxels)
  {
    voxels = VoxelsOf(ranks, input, criteria.Tests.front().Array, run.HasAllPieces(ranks));
  }
  std::vector<vtkDataSet*> standIns;
  winnow::Id cells = 0;
  for (vtkDataSet* leaf : DataSetsOf(input))
  {
    vtkDataSet* image = voxels.empty() ? nullptr : voxels[standIns.size()].Image.Get();
    if (image && IsAmr(output))
    {
      throw winnow::InvalidInput(
        "the samples of AMR data can be voxels only in Extract or Surface mode");
    }
    standIns.push_back(image);
    cells += (image ? image : leaf)->GetNumberOfCells();
  }
  // Nothing for a block that stays empty.
  const auto prepare = [&](Block& block) -> std::optional<Criteria>
  {
    if (!HasArrays(block.Input, criteria))
    {
      return std::nullopt;
    }
    return standIns[block.Index] ? OnVoxels(block, voxels[block.Index], criteria) : criteria;
  };

  std::atomic<winnow::Id> shown{ 0 };
  if (mode == OUTPUT_SURFACE)
  {
    MapSurfaces(run, output, Pieces(run, toAsk, standIns), true,
      [&](Block& block)
      {
        const std::optional<Criteria> own = prepare(block);
        return own ? std::optional(RequestSurface(block, *own, *this)) : std::nullopt;
      });
  }
  else if (mode == OUTPUT_MASK)
  {
    MapBlocks(run, output, CellWorkload,
      [&](Block& block)
      {
        const std::optional<Criteria> own = prepare(block);
        shown += own ? MaskCells(block, *own, *this) : 0;
      });
  }
  else
  {
    const Pieces pieces(run, toAsk, standIns);
    const auto read = [&](Block& block) -> std::optional<winnow::ThresholdJob>
    {
      const std::optional<Criteria> own = prepare(block);
      if (!own)
      {
        return std::nullopt;
      }
      const winnow::CellSet given = ReadCells(block);
      return { { given, ReadRule(block, given, *own, *this) } };
    };
    DriveBlocks(run, output, CellWorkload, read,
      [&](Block& block, const winnow::ThresholdJob& job, const winnow::Extraction& kept)
      {
        WriteExtraction(block, job.Cells, kept, pieces, *this);
        shown += kept.Cells.Count;
      });
  }
  run.Outcome = mode == OUTPUT_SURFACE
    ? FacesFrom(output->GetNumberOfElements(vtkDataObject::CELL), cells)
    : "kept " + PartOf(shown, cells, "cell");
  run.Outcome += LeftOut(CountLacking(input, criteria));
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
     << indent << "CutCells: " << this->CutCells << "\n"
     << indent << "DropNaN: " << this->DropNaN << "\n";
}
