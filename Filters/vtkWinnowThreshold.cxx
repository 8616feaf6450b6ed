#include "vtkWinnowThreshold.h"

#include "Internal/Compatibility.h"
#include "Internal/Criteria.h"
#include "Internal/GridCells.h"
#include "Internal/Mask.h"
#include "Internal/Points.h"
#include "Internal/Run.h"

#include <vtkCellData.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkUnstructuredGrid.h>

using namespace vtkwinnow;
using winnow::Condition;

namespace
{

void Extract(BlockRun& block, const Geometry& geometry, const winnow::ThresholdRequest& request,
  vtkWinnowThreshold& options, vtkUnstructuredGrid* output)
{
  winnow::ThresholdResult result = winnow::Threshold(block.Context, request);

  const OutputStage stage(block.Context);
  const Picks points =
    result.Unchanged ? Picks::All(geometry.Mesh.PointCount) : Picks::Of(result.Points);
  const Picks cells = Picks::Of(result.Cells);
  output->SetPoints(PickPoints(block, points, options.GetOutputPointsPrecision()));
  if (result.Unchanged)
  {
    ShareCells(block, geometry);
  }
  else
  {
    SetNewCells(block, geometry, std::move(result.NewCells), cells,
      HasPolyhedra(block.Input) ? result.Points.Ranks() : winnow::HostBuffer<winnow::Id>());
    block.Reader.NoteCells(CellsKey(output), result.NewCellsHome);
  }
  CarryArrays(block, block.Input->GetPointData(), points, output->GetPointData());
  CarryArrays(block, block.Input->GetCellData(), cells, output->GetCellData());
  if (options.GetPassOriginalIds())
  {
    AddOriginalIds(output->GetPointData(), points);
    AddOriginalIds(output->GetCellData(), cells);
  }
}

void ThresholdBlock(BlockRun& block, const Criteria& criteria, vtkWinnowThreshold& options)
{
  const CornerRule corners = options.GetAllScalars()
    ? CornerRule::All
    : (options.GetUseContinuousCellRange() ? CornerRule::Range : CornerRule::Any);
  const Geometry geometry = ReadGeometry(block.Reader);
  Condition passes = ConditionOnCells(block.Reader, criteria, corners);
  if (options.GetInvert())
  {
    passes = Condition::Of(Condition::Kind::Not, { passes });
  }
  const winnow::ThresholdRequest request{ geometry.Mesh,
    Condition::Of(Condition::Kind::AllOf, { passes, IsVisibleCell(block.Reader, geometry) }),
    block.Reader.KeepsOnDevice() };

  if (options.GetOutputMode() == vtkWinnowThreshold::OUTPUT_MASK)
  {
    Mask(block, vtkDataObject::CELL, winnow::SelectCells(block.Context, request),
      options.GetPassOriginalIds());
  }
  else
  {
    Extract(block, geometry, request, options, vtkUnstructuredGrid::SafeDownCast(block.Output));
  }
}

}

vtkStandardNewMacro(vtkWinnowThreshold);

vtkUnstructuredGrid* vtkWinnowThreshold::GetOutput(int port)
{
  return vtkUnstructuredGrid::SafeDownCast(this->GetOutputDataObject(port));
}

const char* vtkWinnowThreshold::GetComponentModeAsString()
{
  constexpr const char* names[] = { "UseSelected", "UseAll", "UseAny" };
  return names[this->ComponentMode];
}

vtkSmartPointer<vtkDataObject> vtkWinnowThreshold::NewOutput(vtkDataObject* input)
{
  return this->GetOutputMode() == OUTPUT_MASK ? NewMaskOutput(input)
                                              : NewOutputLike(input, VTK_UNSTRUCTURED_GRID);
}

void vtkWinnowThreshold::Execute(Run& run, vtkDataObject* input, vtkDataObject* output)
{
  Criteria criteria = this->GetCriteria();
  criteria.Tests.front().Component = this->SelectedComponent;
  criteria.Tests.front().Mode = static_cast<Criterion::Components>(this->ComponentMode);
  RequireArrays(run, input, criteria);

  run.MapBlocks(
    input, output, [this](vtkDataObject* leaf) { return this->NewOutput(leaf); },
    [](vtkDataSet* leaf)
    {
      return Workload{ IsLattice(leaf) ? winnow::Job::ThresholdLattice
                                       : winnow::Job::ThresholdListed,
        leaf->GetNumberOfCells() };
    },
    [&](BlockRun& block)
    {
      if (HasArrays(block.Input, criteria))
      {
        ThresholdBlock(block, criteria, *this);
      }
    });
}

void vtkWinnowThreshold::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "ComponentMode: " << this->GetComponentModeAsString() << "\n"
     << indent << "SelectedComponent: " << this->SelectedComponent << "\n"
     << indent << "AllScalars: " << this->AllScalars << "\n"
     << indent << "UseContinuousCellRange: " << this->UseContinuousCellRange << "\n"
     << indent << "Invert: " << this->Invert << "\n";
}
