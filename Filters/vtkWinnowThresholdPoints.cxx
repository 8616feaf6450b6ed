#include "vtkWinnowThresholdPoints.h"

#include "Internal/Attributes.h"
#include "Internal/Criteria.h"
#include "Internal/Geometry.h"
#include "Internal/Mask.h"
#include "Internal/Points.h"
#include "Internal/Run.h"

#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

using namespace vtkwinnow;

namespace
{

void ThresholdBlock(BlockRun& block, const Criteria& criteria, vtkWinnowThresholdPoints& options)
{
  // The cells are not even checked unless a criterion needs them.
  Geometry geometry;
  geometry.Mesh.PointCount = block.Input->GetNumberOfPoints();
  if (UsesCellArrays(block.Input, criteria))
  {
    geometry = ReadGeometry(block.Reader);
  }
  const winnow::Selection kept = winnow::SelectPoints(block.Context,
    { geometry.Mesh, ConditionOnPoints(block.Reader, criteria), block.Reader.KeepsOnDevice() });
  if (options.GetOutputMode() == vtkWinnowThresholdPoints::OUTPUT_MASK)
  {
    Mask(block, vtkDataObject::POINT, kept, options.GetPassOriginalIds());
    return;
  }

  const OutputStage stage(block.Context);
  auto* output = vtkPolyData::SafeDownCast(block.Output);
  const Picks points = Picks::Of(kept);
  output->SetPoints(PickPoints(block, points, options.GetOutputPointsPrecision()));
  output->SetVerts(
    AdoptCells({ winnow::Multiples(kept.Count() + 1, 1), winnow::Multiples(kept.Count(), 1) }));
  CarryArrays(block, block.Input->GetPointData(), points, output->GetPointData());
  if (options.GetPassOriginalIds())
  {
    AddOriginalIds(output->GetPointData(), points);
  }
}

}

vtkStandardNewMacro(vtkWinnowThresholdPoints);

vtkWinnowThresholdPoints::vtkWinnowThresholdPoints()
{
  this->SetInputArrayToProcess(
    0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, vtkDataSetAttributes::SCALARS);
}

vtkPolyData* vtkWinnowThresholdPoints::GetOutput(int port)
{
  return vtkPolyData::SafeDownCast(this->GetOutputDataObject(port));
}

vtkSmartPointer<vtkDataObject> vtkWinnowThresholdPoints::NewOutput(vtkDataObject* input)
{
  return this->GetOutputMode() == OUTPUT_MASK ? NewMaskOutput(input)
                                              : NewOutputLike(input, VTK_POLY_DATA);
}

void vtkWinnowThresholdPoints::Execute(Run& run, vtkDataObject* input, vtkDataObject* output)
{
  Criteria criteria = this->GetCriteria();
  Criterion& main = criteria.Tests.front();
  main.Component = this->InputArrayComponent;
  main.Mode = Criterion::Components::SelectedOrMagnitude;
  if (main.Array.Association == vtkDataObject::FIELD_ASSOCIATION_CELLS)
  {
    throw winnow::InvalidInput(
      main.Array.Describe() + " cannot select points: the main test needs a point array");
  }
  if (main.Array.Association == vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS)
  {
    main.Array.Association = vtkDataObject::FIELD_ASSOCIATION_POINTS;
  }
  RequireArrays(run, input, criteria);

  run.MapBlocks(
    input, output, [this](vtkDataObject* leaf) { return this->NewOutput(leaf); },
    [](vtkDataSet* leaf)
    { return Workload{ winnow::Job::ThresholdLattice, leaf->GetNumberOfPoints() }; },
    [&](BlockRun& block)
    {
      if (HasArrays(block.Input, criteria))
      {
        ThresholdBlock(block, criteria, *this);
      }
    });
}

void vtkWinnowThresholdPoints::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "InputArrayComponent: " << this->InputArrayComponent << "\n";
}
