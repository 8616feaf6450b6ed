#include "vtkWinnowThreshold.h"

#include "Bridge/DataSets.h"
#include "Pipeline/ExtractSurface.h"
#include "Pipeline/MapBlocks.h"
#include "Pipeline/Outcome.h"
#include "Pipeline/Run.h"
#include "Read/Criteria.h"
#include "Read/Geometry.h"
#include "Write/BlockWriter.h"
#include "Write/Outputs.h"

#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkUnstructuredGrid.h>

#include <atomic>

using namespace vtkwinnow;
using winnow::GatherMap;
using winnow::Rule;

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
    Rule::Kind::AllOf, { ReadTests(block, criteria, options), IsVisibleCell(block, cells) });
}

// Each of these three returns the number of cells that show.

winnow::Id ExtractCells(Block& block, const Criteria& criteria, vtkWinnowThreshold& options)
{
  const winnow::CellSet cells = ReadCells(block);
  const Rule rule = ReadRule(block, cells, criteria, options);

  const winnow::Extraction kept =
    winnow::ThresholdFromHost(block.Context, cells, rule, block.CachesOutput());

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

int vtkWinnowThreshold::RequestUpdateExtent(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  if (this->GetOutputMode() == OUTPUT_SURFACE)
  {
    RequestGhostLayer(inputs[0]->GetInformationObject(0), outputs->GetInformationObject(0));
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
  RequireArrays(run, TestedArrays(input, criteria));

  const auto work = std::array{ ExtractCells, MaskCells, SurfaceOfCells }[this->GetOutputMode()];
  std::atomic<winnow::Id> shown{ 0 };
  MapBlocks(run, output, work == SurfaceOfCells ? SurfaceWorkload : ThresholdWorkload,
    [&](Block& block)
    {
      if (HasArrays(block.Input, criteria))
      {
        shown += work(block, criteria, *this);
      }
    });
  const winnow::Id cells = input->GetNumberOfElements(vtkDataObject::CELL);
  run.Outcome =
    work == SurfaceOfCells ? FacesFrom(shown, cells) : "kept " + PartOf(shown, cells, "cell");
}

void vtkWinnowThreshold::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "ComponentMode: " << this->GetComponentModeAsString() << "\n"
     << indent << "SelectedComponent: " << this->SelectedComponent << "\n"
     << indent << "AllScalars: " << this->AllScalars << "\n"
     << indent << "UseContinuousCellRange: " << this->UseContinuousCellRange << "\n"
     << indent << "Invert: " << this->Invert << "\n"
     << indent << "DropNaN: " << this->DropNaN << "\n";
}
