#include "vtkWinnowMergePoints.h"

#include "Pipeline/MapBlocks.h"
#include "Read/Geometry.h"
#include "Write/BlockWriter.h"
#include "Write/Outputs.h"

#include <winnow/operations/Merge.h>

#include <vtkDataSetAttributes.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>
#include <vtkUnstructuredGrid.h>

using namespace vtkwinnow;

namespace
{

void MergeBlock(Block& block, const winnow::MergeOptions& options,
  const std::optional<ArrayChoice>& mustMatch, vtkWinnowMergePoints& filter)
{
  const FoundArray found = mustMatch ? mustMatch->Find(block.Input) : FoundArray{};
  const winnow::MergeJob job{ ReadPoints(block), ReadCellsAndFaces(block), options,
    found ? block.Read(found.Array, found.Tuples) : winnow::Array{},
    block.ReadGhosts(vtkDataObject::POINT), filter.GetProduceMergeMap(),
    filter.GetAveragePointData(), block.CachesOutput() };

  const winnow::MergeOutput merged = winnow::MergeFromHost(block.Context, job);

  BlockWriter output(block);
  const winnow::IdLists* groups = job.WantGroups ? &merged.Groups : nullptr;
  output.SetPoints(merged.Points, filter.GetOutputPointsPrecision(),
    merged.Tolerance > 0 ? groups : nullptr, merged.Coordinates);
  job.Cells.IsPolyData ? output.SetPolyCells(merged.NewCells.Corners, merged.KindCounts)
                       : output.SetCells(merged.NewCells);
  output.CarryArrays(vtkDataObject::POINT, merged.Points, groups);
  output.AddArray(vtkDataObject::POINT, vtkDataSetAttributes::GhostArrayName(), merged.Ghosts);
  output.CarryArrays(vtkDataObject::CELL, merged.Cells);
  if (job.WantIds)
  {
    block.Output->GetFieldData()->AddArray(AdoptIds(merged.Ids, "PointMergeMap"));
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

void vtkWinnowMergePoints::Execute(Run& run, vtkDataObject* /*input*/, vtkDataObject* output)
{
  const winnow::MergeOptions options{ this->ToleranceIsAbsolute ? this->AbsoluteTolerance
                                                                : std::min(this->Tolerance, 1.0),
    !this->ToleranceIsAbsolute, this->RemoveUnusedPoints, this->ConvertLinesToPoints,
    this->ConvertPolysToLines, this->ConvertStripsToPolys };
  if (!(options.Tolerance >= 0))
  {
    throw winnow::InvalidInput("the tolerance is negative or NaN");
  }
  const std::optional<ArrayChoice> mustMatch =
    ArrayChoice::Optional(vtkDataObject::FIELD_ASSOCIATION_POINTS, this->MergingArray);
  if (mustMatch)
  {
    RequireArrays(run, { *mustMatch });
  }

  MapBlocks(
    run, output,
    [](vtkDataSet* leaf) { return Workload{ winnow::Job::Merge, leaf->GetNumberOfPoints() }; },
    [&](Block& block) { MergeBlock(block, options, mustMatch, *this); });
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
