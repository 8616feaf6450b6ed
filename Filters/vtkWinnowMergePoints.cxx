#include "vtkWinnowMergePoints.h"

#include "Merge/Merging.h"
#include "Pipeline/MapBlocks.h"
#include "Pipeline/Outcome.h"
#include "Pipeline/Pieces.h"
#include "Pipeline/Run.h"
#include "Write/Outputs.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataObjectTypes.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMergePoints.h>
#include <vtkNonMergingPointLocator.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>
#include <vtkStaticPointLocator.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkUnstructuredGrid.h>

using namespace vtkwinnow;

namespace
{

void RequireSensible(const MergeRequest& request)
{
  if (!(request.Options.Tolerance >= 0))
  {
    throw winnow::InvalidInput("the tolerance is negative or NaN");
  }
  if (const int type = request.OutputType;
    type != -1 && type != VTK_POLY_DATA && type != VTK_UNSTRUCTURED_GRID)
  {
    throw winnow::InvalidInput("the output data set type " + std::to_string(type) +
      " is not polydata (0), an unstructured grid (4) or as the input (-1)");
  }
}

std::string Describe(const MergeCounts& counts, const MergeRequest& request)
{
  std::string text = "merged " + PartOf(counts.MergedPoints, counts.Points, "point");
  if (counts.RemovedCells > 0 || request.Options.RemoveTwins || request.Options.RemoveDegenerate)
  {
    text += ", removed " + Counted(counts.RemovedCells, "cell");
  }
  if (request.CountsEdges)
  {
    text += ", " + Counted(counts.Edges.Open, "open edge") + ", " +
      Counted(counts.Edges.NonManifold, "non-manifold edge");
  }
  if (counts.Blocks > 1 && !request.CrossesPieces)
  {
    text += ", " + Counted(counts.Blocks, "block") + " merged separately";
  }
  return text;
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
  if (this->MergeBlocks && vtkCompositeDataSet::SafeDownCast(input))
  {
    // A guess, if the input has not been made yet.
    return vtk::TakeSmartPointer(vtkDataObjectTypes::NewDataObject(
      JoinedType(winnow::Ranks(), input, this->OutputDataSetType)));
  }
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

MergeRequest vtkWinnowMergePoints::GetRequest()
{
  MergeRequest request;
  winnow::MergeOptions& options = request.Options;
  options = { this->ToleranceIsAbsolute ? this->AbsoluteTolerance : std::min(this->Tolerance, 1.0),
    !this->ToleranceIsAbsolute, this->RemoveUnusedPoints, this->ConvertLinesToPoints,
    this->ConvertPolysToLines, this->ConvertStripsToPolys };
  if (!this->PointMerging || vtkNonMergingPointLocator::SafeDownCast(this->Locator))
  {
    options.By = winnow::MergeBy::Nothing;
  }
  options.MustMatchKeepsTolerance = this->MergingArrayKeepsTolerance;
  options.RemoveTwins = this->RemoveDuplicateCells;
  options.RemoveGhostTwins = this->MergeBlocks;
  options.RemoveDegenerate = this->RemoveDegenerateCells;
  request.MustMatch =
    ArrayChoice::Optional(vtkDataObject::FIELD_ASSOCIATION_POINTS, this->MergingArray);
  request.RemovesPointsWithoutCells = this->RemovePointsWithoutCells;
  request.FollowsCleanPolyData = this->FollowsCleanPolyData;
  request.AveragesData = this->AveragePointData || this->PointDataWeighingStrategy != FIRST_POINT;
  request.AveragesPositions = this->AveragePointData;
  request.WeighsBySize = this->PointDataWeighingStrategy == SPATIAL_DENSITY;
  request.ProducesMap = this->ProduceMergeMap;
  request.RemovesPartialArrays = this->RemovePartialArrays;
  request.CountsEdges = this->CountEdges;
  request.CrossesPieces = this->GenerateGlobalIds;
  request.OutputType = this->OutputDataSetType;
  request.Precision = this->OutputPointsPrecision;
  return request;
}

void vtkWinnowMergePoints::Execute(Run& run, vtkDataObject* input, vtkDataObject* /*output*/)
{
  this->LastCounts = {};
  MergeRequest request = this->GetRequest();
  const Pieces pieces(run, this->PieceInvariant ? winnow::Ranks() : RanksToAsk(run, false));
  // Beyond that, a plain merge asks nothing of the other ranks, which need not be running it.
  const bool isJoint = this->GenerateGlobalIds ||
    (run.IsOnePiece && (request.CountsEdges || request.Options.Repairs()));
  const winnow::Ranks ranks = isJoint ? run.Ranks : winnow::Ranks();
  ranks.Together(
    [&]
    {
      RequireSensible(request);
      LeavesOf(input, Tables::Refused);
      if (request.MustMatch)
      {
        RequireArrays(run, { *request.MustMatch });
      }
    });
  request.JoinsBlocks = this->MergeBlocks && vtkCompositeDataSet::SafeDownCast(input);
  const MergeCounts counts = Merge(run, ranks, pieces, request);
  this->LastCounts = { counts.MergedPoints, counts.RemovedCells,
    this->CountEdges ? counts.Edges.Open : -1, this->CountEdges ? counts.Edges.NonManifold : -1 };
  run.Outcome = Describe(counts, request);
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
     << indent << "MergeBlocks: " << this->MergeBlocks << "\n"
     << indent << "RemovePartialArrays: " << this->RemovePartialArrays << "\n"
     << indent << "GenerateGlobalIds: " << this->GenerateGlobalIds << "\n"
     << indent << "RemoveDuplicateCells: " << this->RemoveDuplicateCells << "\n"
     << indent << "RemoveDegenerateCells: " << this->RemoveDegenerateCells << "\n"
     << indent << "CountEdges: " << this->CountEdges << "\n"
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
