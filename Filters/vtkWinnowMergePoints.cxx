#include "vtkWinnowMergePoints.h"

#include "Bridge/DataSets.h"
#include "Pipeline/MapBlocks.h"
#include "Read/Geometry.h"
#include "Write/BlockWriter.h"
#include "Write/Outputs.h"

#include <winnow/operations/Merge.h>

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMergePoints.h>
#include <vtkNonMergingPointLocator.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkStaticPointLocator.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkUnstructuredGrid.h>

using namespace vtkwinnow;

namespace
{

winnow::MergeJob ReadJob(
  Block& block, const winnow::MergeOptions& options, const FoundArray& mustMatch)
{
  winnow::MergeJob job;
  job.Options = options;
  const winnow::CellSet cells = ReadCellsAndFaces(block);
  job.Cells = block.Output->IsA("vtkPolyData") ? AsPolyData(cells) : AsGrid(cells);
  job.MustMatch = mustMatch ? block.Read(mustMatch.Array, mustMatch.Tuples) : winnow::Array{};
  job.Ghosts = block.ReadGhosts(vtkDataObject::POINT);
  job.Cache = block.CachesOutput();
  if (!StoredPoints(block.Input))
  {
    // A lattice's points take time to list.
    job.Points = winnow::Array::Of<double>(nullptr, cells.PointCount(), 3);
    winnow::RequireRoom(block.Context, job);
  }
  job.Points = ReadPoints(block);
  return job;
}

void MergeBlock(Block& block, winnow::MergeJob job, vtkWinnowMergePoints& filter)
{
  const int weighing = filter.GetPointDataWeighingStrategy();
  job.WantIds = filter.GetProduceMergeMap();
  job.WantGroups = filter.GetAveragePointData() || weighing != vtkWinnowMergePoints::FIRST_POINT;

  const winnow::MergeOutput merged = winnow::MergeFromHost(block.Context, job);
  const winnow::Array weights = weighing == vtkWinnowMergePoints::SPATIAL_DENSITY
    ? winnow::ShareCellSizes(job.Points, job.Cells)
    : winnow::Array{};

  BlockWriter output(block);
  const winnow::IdLists* groups = job.WantGroups ? &merged.Groups : nullptr;
  output.SetPoints(merged.Points, filter.GetOutputPointsPrecision(),
    filter.GetAveragePointData() && merged.Tolerance > 0 ? groups : nullptr, merged.Coordinates);
  output.CarryArrays(vtkDataObject::POINT, merged.Points, groups, weights);
  output.AddArray(vtkDataObject::POINT, vtkDataSetAttributes::GhostArrayName(), merged.Ghosts);
  if (job.Cells.IsPolyData)
  {
    output.SetPolyCells(merged.NewCells.Corners, merged.KindCounts);
  }
  else
  {
    output.SetCells(merged.NewCells);
    // As the stock cleaners of grids do with cell data.
    output.ShareUnchangedArrays();
  }
  output.CarryArrays(vtkDataObject::CELL, merged.Cells);
  if (job.WantIds)
  {
    block.Output->GetFieldData()->AddArray(AdoptIds(merged.Ids, "PointMergeMap"));
  }
}

}

vtkStandardNewMacro(vtkWinnowMergePoints);

vtkWinnowMergePoints::vtkWinnowMergePoints() = default;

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

vtkPolyData* vtkWinnowMergePoints::GetPolyDataInput(int port)
{
  return vtkPolyData::SafeDownCast(this->GetInput(port));
}

vtkUnstructuredGrid* vtkWinnowMergePoints::GetUnstructuredGridInput(int port)
{
  return vtkUnstructuredGrid::SafeDownCast(this->GetInput(port));
}

void vtkWinnowMergePoints::SetLocator(vtkAbstractPointLocator* locator)
{
  if (this->Locator != locator)
  {
    this->Locator = locator;
    this->Modified();
  }
}

vtkAbstractPointLocator* vtkWinnowMergePoints::GetLocator()
{
  if (!this->Locator)
  {
    this->Locator = vtkSmartPointer<vtkStaticPointLocator>::New();
  }
  return this->Locator;
}

void vtkWinnowMergePoints::CreateDefaultLocator(vtkDataSet* /*input*/)
{
  if (!vtkIncrementalPointLocator::SafeDownCast(this->Locator))
  {
    this->Locator = vtkSmartPointer<vtkMergePoints>::New();
  }
}

vtkSmartPointer<vtkDataObject> vtkWinnowMergePoints::NewOutput(vtkDataObject* input)
{
  const bool asPolyData = this->OutputDataSetType == VTK_POLY_DATA ||
    (this->OutputDataSetType != VTK_UNSTRUCTURED_GRID && vtkPolyData::SafeDownCast(input));
  return NewOutputLike(input, asPolyData ? VTK_POLY_DATA : VTK_UNSTRUCTURED_GRID);
}

int vtkWinnowMergePoints::RequestUpdateExtent(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  if (this->PieceInvariant)
  {
    const bool isFirst =
      outputs->GetInformationObject(0)->Get(Pipeline::UPDATE_PIECE_NUMBER()) == 0;
    vtkInformation* input = inputs[0]->GetInformationObject(0);
    // The others ask for a piece past the last. Stock asks for one of none, which readers divide
    // by.
    input->Set(Pipeline::UPDATE_PIECE_NUMBER(), isFirst ? 0 : 2);
    input->Set(Pipeline::UPDATE_NUMBER_OF_PIECES(), isFirst ? 1 : 2);
    input->Set(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(), 0);
    // A structured source goes by the extent, and would give every piece all of it.
    if (const int none[] = { 0, -1, 0, -1, 0, -1 };
      !isFirst && input->Has(Pipeline::WHOLE_EXTENT()))
    {
      input->Set(Pipeline::UPDATE_EXTENT(), none, 6);
    }
  }
  return this->Superclass::RequestUpdateExtent(request, inputs, outputs);
}

winnow::MergeOptions vtkWinnowMergePoints::GetOptionsFor(vtkDataSet* block)
{
  using winnow::MergeBy, winnow::Precedence;
  winnow::MergeOptions options{ this->ToleranceIsAbsolute ? this->AbsoluteTolerance
                                                          : std::min(this->Tolerance, 1.0),
    !this->ToleranceIsAbsolute, this->RemoveUnusedPoints, this->ConvertLinesToPoints,
    this->ConvertPolysToLines, this->ConvertStripsToPolys };
  options.MustMatchKeepsTolerance = this->MergingArrayKeepsTolerance;
  if (!this->PointMerging || vtkNonMergingPointLocator::SafeDownCast(this->Locator))
  {
    options.By = MergeBy::Nothing;
  }
  else if (this->FollowsCleanPolyData && block->GetPointData()->GetGlobalIds())
  {
    options.By = MergeBy::ValuesAlone;
  }
  // A point cloud has no cells to use its points.
  if (block->GetNumberOfCells() == 0)
  {
    options.RemoveUnused = this->RemovePointsWithoutCells;
  }
  else if (this->FollowsCleanPolyData || this->RemovePointsWithoutCells)
  {
    options.RemoveUnused = options.RemoveUnused || this->RemovePointsWithoutCells;
    options.Survives = this->FollowsCleanPolyData ? Precedence::FirstUse : Precedence::LowestUsedId;
  }
  return options;
}

void vtkWinnowMergePoints::Execute(Run& run, vtkDataObject* /*input*/, vtkDataObject* output)
{
  if (!((this->ToleranceIsAbsolute ? this->AbsoluteTolerance : this->Tolerance) >= 0))
  {
    throw winnow::InvalidInput("the tolerance is negative or NaN");
  }
  if (const int type = this->OutputDataSetType;
    type != -1 && type != VTK_POLY_DATA && type != VTK_UNSTRUCTURED_GRID)
  {
    throw winnow::InvalidInput("the output data set type " + std::to_string(type) +
      " is not polydata (0), an unstructured grid (4) or as the input (-1)");
  }
  const int onPoints = vtkDataObject::FIELD_ASSOCIATION_POINTS;
  const ArrayChoice globalIds{ onPoints, {}, vtkDataSetAttributes::GLOBALIDS };
  const std::optional<ArrayChoice> mustMatch = ArrayChoice::Optional(onPoints, this->MergingArray);
  if (mustMatch)
  {
    RequireArrays(run, { *mustMatch });
  }

  MapBlocks(
    run, output,
    [](vtkDataSet* leaf) { return Workload{ winnow::Job::Merge, leaf->GetNumberOfPoints() }; },
    [&](Block& block)
    {
      const winnow::MergeOptions options = this->GetOptionsFor(block.Input);
      const auto equal = options.By == winnow::MergeBy::ValuesAlone ? globalIds : mustMatch;
      MergeBlock(
        block, ReadJob(block, options, equal ? equal->Find(block.Input) : FoundArray{}), *this);
    });
}

void vtkWinnowMergePoints::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Tolerance: " << this->Tolerance << "\n"
     << indent << "AbsoluteTolerance: " << this->AbsoluteTolerance << "\n"
     << indent << "ToleranceIsAbsolute: " << this->ToleranceIsAbsolute << "\n"
     << indent << "MergingArray: " << (this->MergingArray ? this->MergingArray : "(none)") << "\n"
     << indent << "MergingArrayKeepsTolerance: " << this->MergingArrayKeepsTolerance << "\n"
     << indent << "PointMerging: " << this->PointMerging << "\n"
     << indent << "PieceInvariant: " << this->PieceInvariant << "\n"
     << indent << "OutputDataSetType: " << this->OutputDataSetType << "\n"
     << indent << "PointDataWeighingStrategy: " << this->PointDataWeighingStrategy << "\n"
     << indent << "RemovePointsWithoutCells: " << this->RemovePointsWithoutCells << "\n"
     << indent << "RemoveUnusedPoints: " << this->RemoveUnusedPoints << "\n"
     << indent << "AveragePointData: " << this->AveragePointData << "\n"
     << indent << "ProduceMergeMap: " << this->ProduceMergeMap << "\n"
     << indent << "ConvertLinesToPoints: " << this->ConvertLinesToPoints << "\n"
     << indent << "ConvertPolysToLines: " << this->ConvertPolysToLines << "\n"
     << indent << "ConvertStripsToPolys: " << this->ConvertStripsToPolys << "\n"
     << indent << "OutputPointsPrecision: " << this->OutputPointsPrecision << "\n";
}
