#include "vtkWinnowMergePoints.h"

#include "Internal/Compatibility.h"
#include "Internal/GridCells.h"
#include "Internal/Points.h"
#include "Internal/PolyCells.h"
#include "Internal/Run.h"

#include <winnow/Merge.h>

#include <vtkCellData.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkUnstructuredGrid.h>

using namespace vtkwinnow;

namespace
{

winnow::MergeRequest Describe(BlockRun& block, const Geometry& geometry,
  const std::optional<ArrayChoice>& mustMatch, vtkWinnowMergePoints& options)
{
  winnow::MergeRequest request;
  request.Points = ViewPoints(block.Reader);
  request.Cells = std::get<winnow::ListedCells>(geometry.Mesh.Cells);
  request.ToleranceIsRelative = !options.GetToleranceIsAbsolute();
  request.Tolerance = request.ToleranceIsRelative ? std::min(options.GetTolerance(), 1.0)
                                                  : options.GetAbsoluteTolerance();
  if (const FoundArray found = mustMatch ? mustMatch->Find(block.Input) : FoundArray{})
  {
    request.MustMatch = block.Reader.View(found);
  }
  request.Ghosts = block.Reader.ViewGhosts(block.Input->GetPointData(), request.Points.Tuples);
  if (geometry.Poly)
  {
    request.Collapse = { ViewPolyKinds(block.Reader, geometry), geometry.Poly->Kind,
      options.GetConvertLinesToPoints(), options.GetConvertPolysToLines(),
      options.GetConvertStripsToPolys() };
  }
  request.RemoveUnused = options.GetRemoveUnusedPoints();
  request.WantMap = options.GetProduceMergeMap() || HasPolyhedra(block.Input);
  request.WantGroups = options.GetAveragePointData();
  request.KeepOnDevice = block.Reader.KeepsOnDevice();
  return request;
}

void SetPointsAndData(BlockRun& block, winnow::MergeResult& result, bool hasGhosts,
  vtkWinnowMergePoints& options, vtkPointSet* output)
{
  const Picks survivors = Picks::Of(result.Points);
  const Picks data =
    options.GetAveragePointData() ? survivors.Averaging(result.Members) : survivors;
  output->SetPoints(PickPoints(block, result.Tolerance > 0 ? data : survivors,
    options.GetOutputPointsPrecision(), std::move(result.Coordinates)));
  CarryArrays(block, block.Input->GetPointData(), data, output->GetPointData());
  if (hasGhosts)
  {
    output->GetPointData()->AddArray(
      Adopt(std::move(result.Ghosts), vtkDataSetAttributes::GhostArrayName()));
  }
}

void MergeBlock(
  BlockRun& block, const std::optional<ArrayChoice>& mustMatch, vtkWinnowMergePoints& options)
{
  const Geometry geometry = ReadListedGeometry(block);
  const winnow::MergeRequest request = Describe(block, geometry, mustMatch, options);
  winnow::MergeResult result = winnow::Merge(block.Context, request);

  const OutputStage stage(block.Context);
  SetPointsAndData(
    block, result, request.Ghosts.has_value(), options, vtkPointSet::SafeDownCast(block.Output));
  const Picks cells = result.CellOrder ? Picks::Listed(*result.CellOrder, request.Cells.Count)
                                       : Picks::All(request.Cells.Count);
  if (geometry.Poly)
  {
    SetPolyCells(std::move(result.NewCells), vtkPolyData::SafeDownCast(block.Output));
  }
  else
  {
    SetNewCells(block, geometry, std::move(result.NewCells.front()), cells, result.Map);
  }
  block.Reader.NoteCells(CellsKey(block.Output), result.NewCellsHome);
  CarryArrays(block, block.Input->GetCellData(), cells, block.Output->GetCellData());
  if (options.GetProduceMergeMap())
  {
    block.Output->GetFieldData()->AddArray(AdoptIds(std::move(result.Map), "PointMergeMap"));
  }
}

}

vtkStandardNewMacro(vtkWinnowMergePoints);

vtkWinnowMergePoints::~vtkWinnowMergePoints()
{
  delete[] this->MergingArray;
}

vtkPointSet* vtkWinnowMergePoints::GetOutput(int port)
{
  return vtkPointSet::SafeDownCast(this->GetOutputDataObject(port));
}

vtkPolyData* vtkWinnowMergePoints::GetPolyDataOutput()
{
  return vtkPolyData::SafeDownCast(this->GetOutput());
}

vtkUnstructuredGrid* vtkWinnowMergePoints::GetUnstructuredGridOutput()
{
  return vtkUnstructuredGrid::SafeDownCast(this->GetOutput());
}

vtkSmartPointer<vtkDataObject> vtkWinnowMergePoints::NewOutput(vtkDataObject* input)
{
  return NewOutputLike(
    input, vtkPolyData::SafeDownCast(input) ? VTK_POLY_DATA : VTK_UNSTRUCTURED_GRID);
}

void vtkWinnowMergePoints::Execute(Run& run, vtkDataObject* input, vtkDataObject* output)
{
  if (!((this->ToleranceIsAbsolute ? this->AbsoluteTolerance : this->Tolerance) >= 0))
  {
    throw winnow::InvalidInput("the tolerance is negative or NaN");
  }
  const std::optional<ArrayChoice> mustMatch =
    ArrayChoice::Optional(vtkDataObject::FIELD_ASSOCIATION_POINTS, this->MergingArray);
  if (mustMatch)
  {
    run.RequireArrays(input, { *mustMatch });
  }

  run.MapBlocks(
    input, output, [this](vtkDataObject* leaf) { return this->NewOutput(leaf); },
    [](vtkDataSet* leaf) { return Workload{ winnow::Job::Merge, leaf->GetNumberOfPoints() }; },
    [&](BlockRun& block) { MergeBlock(block, mustMatch, *this); });
}

void vtkWinnowMergePoints::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Tolerance: " << this->Tolerance << "\n"
     << indent << "AbsoluteTolerance: " << this->AbsoluteTolerance << "\n"
     << indent << "ToleranceIsAbsolute: " << this->ToleranceIsAbsolute << "\n"
     << indent << "MergingArray: " << (this->MergingArray ? this->MergingArray : "(none)") << "\n"
     << indent << "RemoveUnusedPoints: " << this->RemoveUnusedPoints << "\n"
     << indent << "AveragePointData: " << this->AveragePointData << "\n"
     << indent << "ProduceMergeMap: " << this->ProduceMergeMap << "\n"
     << indent << "ConvertLinesToPoints: " << this->ConvertLinesToPoints << "\n"
     << indent << "ConvertPolysToLines: " << this->ConvertPolysToLines << "\n"
     << indent << "ConvertStripsToPolys: " << this->ConvertStripsToPolys << "\n"
     << indent << "OutputPointsPrecision: " << this->OutputPointsPrecision << "\n";
}
