#include "vtkWinnowConnectivity.h"

#include "Bridge/MissingArray.h"
#include "Connectivity/Regions.h"
#include "Pipeline/Outcome.h"
#include "Pipeline/Run.h"
#include "Write/Outputs.h"

#include <vtkDataSetAttributes.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>

using namespace vtkwinnow;
using Keeping = winnow::RegionChoice::Keeping;

namespace
{

void Remove(std::vector<vtkIdType>& ids, vtkIdType id)
{
  ids.erase(std::remove(ids.begin(), ids.end(), id), ids.end());
}

Keeping KeepingOf(int extractionMode)
{
  switch (extractionMode)
  {
    case VTK_EXTRACT_ALL_REGIONS:
      return Keeping::All;
    case VTK_EXTRACT_LARGEST_REGION:
      return Keeping::Largest;
    case VTK_EXTRACT_SPECIFIED_REGIONS:
      return Keeping::Specified;
    default:
      return Keeping::Seeded;
  }
}

}

vtkStandardNewMacro(vtkWinnowConnectivity);

vtkWinnowConnectivity::vtkWinnowConnectivity()
{
  this->SetInputArrayToProcess(
    0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, vtkDataSetAttributes::SCALARS);
}

vtkWinnowConnectivity::~vtkWinnowConnectivity()
{
  delete[] this->LabelArray;
}

vtkPointSet* vtkWinnowConnectivity::GetOutput(int port)
{
  return vtkPointSet::SafeDownCast(this->GetOutputDataObject(port));
}

vtkPolyData* vtkWinnowConnectivity::GetPolyDataOutput()
{
  return vtkPolyData::SafeDownCast(this->GetOutput());
}

vtkUnstructuredGrid* vtkWinnowConnectivity::GetUnstructuredGridOutput()
{
  return vtkUnstructuredGrid::SafeDownCast(this->GetOutput());
}

int vtkWinnowConnectivity::GetExtractionMode()
{
  const int usual =
    this->OutputMode == OUTPUT_LABEL ? VTK_EXTRACT_ALL_REGIONS : VTK_EXTRACT_LARGEST_REGION;
  return this->ExtractionMode != 0 ? this->ExtractionMode : usual;
}

const char* vtkWinnowConnectivity::GetExtractionModeAsString()
{
  constexpr const char* names[] = { "ExtractPointSeededRegions", "ExtractCellSeededRegions",
    "ExtractSpecifiedRegions", "ExtractLargestRegion", "ExtractAllRegions",
    "ExtractClosestPointRegion" };
  return names[this->GetExtractionMode() - VTK_EXTRACT_POINT_SEEDED_REGIONS];
}

void vtkWinnowConnectivity::InitializeSeedList()
{
  this->Seeds.clear();
  this->Modified();
}

void vtkWinnowConnectivity::AddSeed(vtkIdType id)
{
  this->Seeds.push_back(id);
  this->Modified();
}

void vtkWinnowConnectivity::DeleteSeed(vtkIdType id)
{
  Remove(this->Seeds, id);
  this->Modified();
}

void vtkWinnowConnectivity::InitializeSpecifiedRegionList()
{
  this->SpecifiedRegions.clear();
  this->Modified();
}

void vtkWinnowConnectivity::AddSpecifiedRegion(int id)
{
  this->SpecifiedRegions.push_back(id);
  this->Modified();
}

void vtkWinnowConnectivity::DeleteSpecifiedRegion(int id)
{
  Remove(this->SpecifiedRegions, id);
  this->Modified();
}

vtkSmartPointer<vtkDataObject> vtkWinnowConnectivity::NewOutput(vtkDataObject* input)
{
  return this->OutputMode == OUTPUT_LABEL
    ? NewMaskOutput(input)
    : NewOutputLike(
        input, vtkPolyData::SafeDownCast(input) ? VTK_POLY_DATA : VTK_UNSTRUCTURED_GRID);
}

void vtkWinnowConnectivity::Execute(Run& run, vtkDataObject* input, vtkDataObject* /*output*/)
{
  this->NumberOfExtractedRegions = 0;
  RegionRequest request;
  request.Adjacency = static_cast<winnow::Adjacency>(this->Adjacency);
  request.Choice = { KeepingOf(this->GetExtractionMode()),
    { this->SpecifiedRegions.begin(), this->SpecifiedRegions.end() },
    static_cast<winnow::RegionChoice::Order>(this->RegionIdAssignmentMode),
    this->MinimumRegionSize };
  request.Seeds.assign(this->Seeds.begin(), this->Seeds.end());
  request.SeedsArePoints = this->ExtractionMode != VTK_EXTRACT_CELL_SEEDED_REGIONS;
  if (this->ExtractionMode == VTK_EXTRACT_CLOSEST_POINT_REGION)
  {
    request.Closest = { this->ClosestPoint[0], this->ClosestPoint[1], this->ClosestPoint[2] };
  }
  std::vector<ArrayChoice> needed;
  if (this->ScalarConnectivity)
  {
    const Bounds range{ this->ScalarRange[0],
      std::max(this->ScalarRange[0], this->ScalarRange[1]) };
    request.Joining = { { { ArrayChoice::Of(*this, 0), range } } };
    needed = TestedArrays(input, *request.Joining);
  }
  request.LabelArray = ArrayChoice::Optional(OnCells, this->LabelArray);
  if (request.LabelArray)
  {
    needed.push_back(*request.LabelArray);
  }
  if (!needed.empty())
  {
    std::vector<Leaf> leaves;
    run.Ranks.Together([&] { leaves = LeavesOf(input, Tables::Refused); });
    if (const auto missing = FirstMissing(run.Ranks, leaves, needed))
    {
      throw vtkwinnow::MissingArray(*missing);
    }
  }
  request.Periodic = { this->Periodic[0] != 0, this->Periodic[1] != 0, this->Periodic[2] != 0 };
  request.AcrossBlocks = this->AcrossBlocks;
  request.Labels = this->OutputMode == OUTPUT_LABEL;
  request.Colors = this->ColorRegions != 0;
  request.Sizes = this->PassRegionSizes;
  request.Precision = this->OutputPointsPrecision;

  const winnow::Id count = WriteRegions(run, request);
  this->NumberOfExtractedRegions = static_cast<int>(std::min<winnow::Id>(count, VTK_INT_MAX));
  run.Outcome = "found " + Counted(count, "region");
}

void vtkWinnowConnectivity::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "ExtractionMode: " << this->GetExtractionModeAsString() << "\n"
     << indent << "Seeds: " << this->Seeds.size() << "\n"
     << indent << "SpecifiedRegions: " << this->SpecifiedRegions.size() << "\n"
     << indent << "ClosestPoint: " << this->ClosestPoint[0] << " " << this->ClosestPoint[1] << " "
     << this->ClosestPoint[2] << "\n"
     << indent << "ScalarConnectivity: " << this->ScalarConnectivity << "\n"
     << indent << "ScalarRange: " << this->ScalarRange[0] << " " << this->ScalarRange[1] << "\n"
     << indent << "ColorRegions: " << this->ColorRegions << "\n"
     << indent << "RegionIdAssignmentMode: " << this->RegionIdAssignmentMode << "\n"
     << indent << "OutputPointsPrecision: " << this->OutputPointsPrecision << "\n"
     << indent << "Adjacency: " << this->Adjacency << "\n"
     << indent << "MinimumRegionSize: " << this->MinimumRegionSize << "\n"
     << indent << "OutputMode: " << this->OutputMode << "\n"
     << indent << "AcrossBlocks: " << this->AcrossBlocks << "\n"
     << indent << "LabelArray: " << (this->LabelArray ? this->LabelArray : "(none)") << "\n"
     << indent << "Periodic: " << this->Periodic[0] << " " << this->Periodic[1] << " "
     << this->Periodic[2] << "\n"
     << indent << "PassRegionSizes: " << this->PassRegionSizes << "\n";
}
