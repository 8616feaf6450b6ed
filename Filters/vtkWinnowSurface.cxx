#include "vtkWinnowSurface.h"

#include "Bridge/DataSets.h"
#include "Pipeline/Outcome.h"
#include "Pipeline/Run.h"
#include "Read/Geometry.h"
#include "Read/Visibility.h"
#include "Surface/ExtractSurface.h"
#include "Write/Outputs.h"

#include <winnow/Bits.h>

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>
#include <vtkStreamingDemandDrivenPipeline.h>

using namespace vtkwinnow;
using winnow::Array, winnow::Id, winnow::Rule;

namespace
{

Rule IdsBetween(Id count, Id least, Id greatest)
{
  const Array flags = Array::Allocate(winnow::ValueType::UInt64, winnow::WordCount(count));
  const Id end = std::min(greatest, count - 1) + 1;
  for (Id word = 0; word < flags.Tuples; ++word)
  {
    const auto below = [word](Id id)
    { return winnow::LowBits(std::max<Id>(id - word * winnow::WordBits, 0)); };
    flags.Data<winnow::Word>()[word] = below(end) & ~below(least);
  }
  return Rule::Flagged(flags);
}

Rule ReadClipping(Block& block, vtkWinnowSurface& options)
{
  Rule onCells;
  Rule onPoints;
  if (options.GetCellClipping())
  {
    onCells.Parts.push_back(IdsBetween(
      block.Input->GetNumberOfCells(), options.GetCellMinimum(), options.GetCellMaximum()));
  }
  if (options.GetPointClipping())
  {
    onPoints.Parts.push_back(IdsBetween(
      block.Input->GetNumberOfPoints(), options.GetPointMinimum(), options.GetPointMaximum()));
  }
  if (options.GetExtentClipping())
  {
    const Array points = ReadPoints(block);
    const double* limits = options.GetExtent();
    for (int axis = 0; axis < 3; ++axis, limits += 2)
    {
      onPoints.Parts.push_back(
        Rule::On(points.Component(axis), winnow::Between{ limits[0], limits[1] }));
    }
  }
  if (!onPoints.Parts.empty())
  {
    onCells.Parts.push_back(Rule::Of(Rule::Kind::AllCorners, { onPoints }));
  }
  return onCells;
}

/// A piece of a lattice has no faces where the whole goes on, unless cells there may be hidden.
std::array<bool, 6> OpenSides(Block& block, const int* wholeExtent)
{
  std::array<bool, 6> open{};
  const int* extent = ExtentOf(block.Input);
  if (extent && wholeExtent && !block.ReadGhosts(vtkDataObject::CELL) &&
    !block.ReadGhosts(vtkDataObject::POINT))
  {
    for (int side = 0; side < 6; ++side)
    {
      open[side] =
        side % 2 == 0 ? extent[side] > wholeExtent[side] : extent[side] < wholeExtent[side];
    }
  }
  return open;
}

SurfaceRequest ReadRequest(
  Block& block, SurfaceRequest request, const int* wholeExtent, vtkWinnowSurface& options)
{
  const bool clips =
    options.GetCellClipping() || options.GetPointClipping() || options.GetExtentClipping();
  request.Clips = clips || request.Excluded;
  const bool keepsPoints = block.Input->IsA("vtkPolyData") &&
    !HasAnyBits(ReadShownGhosts(block, vtkDataObject::CELL), winnow::HiddenOrRefinedCell);
  request.PassesWhole = keepsPoints && !request.Clips;
  request.Keeps = ReadClipping(block, options);
  request.Options.RemoveUnused =
    !keepsPoints && (options.GetMerging() || !StoredPoints(block.Input));
  request.Options.OpenSides = OpenSides(block, clips ? nullptr : wholeExtent);
  return request;
}

}

vtkStandardNewMacro(vtkWinnowSurface);

vtkWinnowSurface::vtkWinnowSurface()
  : CellMaximum(VTK_ID_MAX)
  , PointMaximum(VTK_ID_MAX)
{
  this->SetNumberOfInputPorts(2);
  const double most = VTK_DOUBLE_MAX;
  this->SetExtent(-most, most, -most, most, -most, most);
}

vtkWinnowSurface::~vtkWinnowSurface()
{
  delete[] this->OriginalCellIdsName;
  delete[] this->OriginalPointIdsName;
}

vtkPolyData* vtkWinnowSurface::GetOutput(int port)
{
  return vtkPolyData::SafeDownCast(this->GetOutputDataObject(port));
}

vtkPolyData* vtkWinnowSurface::GetPolyDataInput(int port)
{
  return vtkPolyData::SafeDownCast(this->GetInput(port));
}

void vtkWinnowSurface::SetExtent(
  double xMin, double xMax, double yMin, double yMax, double zMin, double zMax)
{
  const double extent[] = { xMin, std::max(xMin, xMax), yMin, std::max(yMin, yMax), zMin,
    std::max(zMin, zMax) };
  if (!std::equal(extent, extent + 6, this->Extent))
  {
    std::copy_n(extent, 6, this->Extent);
    this->Modified();
  }
}

void vtkWinnowSurface::SetExtent(const double extent[6])
{
  this->SetExtent(extent[0], extent[1], extent[2], extent[3], extent[4], extent[5]);
}

const char* vtkWinnowSurface::GetOriginalCellIdsName()
{
  return this->OriginalCellIdsName ? this->OriginalCellIdsName : "vtkOriginalCellIds";
}

const char* vtkWinnowSurface::GetOriginalPointIdsName()
{
  return this->OriginalPointIdsName ? this->OriginalPointIdsName : "vtkOriginalPointIds";
}

void vtkWinnowSurface::SetExcludedFacesData(vtkPolyData* faces)
{
  this->SetInputDataObject(1, faces);
}

void vtkWinnowSurface::SetExcludedFacesConnection(vtkAlgorithmOutput* faces)
{
  this->SetInputConnection(1, faces);
}

vtkPolyData* vtkWinnowSurface::GetExcludedFaces()
{
  return this->GetNumberOfInputConnections(1) > 0 ? this->GetPolyDataInput(1) : nullptr;
}

int vtkWinnowSurface::FillInputPortInformation(int port, vtkInformation* info)
{
  if (port == 0)
  {
    return this->Superclass::FillInputPortInformation(port, info);
  }
  info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkPolyData");
  info->Set(vtkAlgorithm::INPUT_IS_OPTIONAL(), 1);
  return 1;
}

int vtkWinnowSurface::RequestUpdateExtent(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  vtkInformation* inputInfo = inputs[0]->GetInformationObject(0);
  vtkDataObject* input = vtkDataObject::GetData(inputInfo);
  const std::vector<vtkAlgorithm*> chain = Upstream(inputInfo);
  // A lattice knows from its extent where it goes on, unless it has been masked.
  if (ExtentOf(vtkDataSet::SafeDownCast(input))
      ? std::any_of(chain.begin(), chain.end(), vtkWinnowFilter::SafeDownCast)
      : this->PieceInvariant && !vtkPolyData::SafeDownCast(input))
  {
    RequestGhostLayer(inputInfo, outputs->GetInformationObject(0));
  }
  return this->Superclass::RequestUpdateExtent(request, inputs, outputs);
}

vtkSmartPointer<vtkDataObject> vtkWinnowSurface::NewOutput(vtkDataObject* input)
{
  return NewOutputLike(input, VTK_POLY_DATA);
}

void vtkWinnowSurface::Execute(Run& run, vtkDataObject* input, vtkDataObject* output)
{
  SurfaceRequest request;
  request.RemovesGhostInterfaces = this->RemoveGhostInterfaces;
  request.Options.TakesShortCells = this->TakesShortCells;
  request.SubdivisionLevel = this->NonlinearSubdivisionLevel;
  request.Precision = this->OutputPointsPrecision;
  request.PointIdsName = this->PassThroughPointIds ? this->GetOriginalPointIdsName() : nullptr;
  request.CellIdsName = this->PassThroughCellIds ? this->GetOriginalCellIdsName() : nullptr;
  request.Excluded = this->GetExcludedFaces();
  const Pieces pieces(run, RanksToAsk(run, true));
  const int* wholeExtent = vtkDataSet::SafeDownCast(input) && pieces.GetRanks().Count() == 1
    ? run.InputInfo->Get(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT())
    : nullptr;
  const bool curvedApart =
    this->NonlinearSubdivisionLevel > 0 && !this->MatchBoundariesIgnoringCellOrder;

  MapSurfaces(run, output, pieces, curvedApart,
    [&](Block& block) { return ReadRequest(block, request, wholeExtent, *this); });
  run.Outcome = FacesFrom(output->GetNumberOfElements(vtkDataObject::CELL),
    input->GetNumberOfElements(vtkDataObject::CELL));
}

void vtkWinnowSurface::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "CellClipping: " << this->CellClipping << ", from " << this->CellMinimum << " to "
     << this->CellMaximum << "\n"
     << indent << "PointClipping: " << this->PointClipping << ", from " << this->PointMinimum
     << " to " << this->PointMaximum << "\n"
     << indent << "ExtentClipping: " << this->ExtentClipping << "\n"
     << indent << "Merging: " << this->Merging << "\n"
     << indent << "OutputPointsPrecision: " << this->OutputPointsPrecision << "\n"
     << indent << "PieceInvariant: " << this->PieceInvariant << "\n"
     << indent << "RemoveGhostInterfaces: " << this->RemoveGhostInterfaces << "\n"
     << indent << "PassThroughCellIds: " << this->PassThroughCellIds << "\n"
     << indent << "PassThroughPointIds: " << this->PassThroughPointIds << "\n"
     << indent << "NonlinearSubdivisionLevel: " << this->NonlinearSubdivisionLevel << "\n"
     << indent << "MatchBoundariesIgnoringCellOrder: " << this->MatchBoundariesIgnoringCellOrder
     << "\n";
}
