#include "StandIns.h"

#include <vtkWinnowCleanPolyData.h>
#include <vtkWinnowCleanUnstructuredGrid.h>
#include <vtkWinnowConnectivity.h>
#include <vtkWinnowHistogram.h>
#include <vtkWinnowSurface.h>
#include <vtkWinnowThreshold.h>

#include <vtkClientServerStreamInstantiator.h>
#include <vtkCompositeDataSet.h>
#include <vtkIntArray.h>
#include <vtkPointData.h>
#include <vtkTable.h>

#include <algorithm>

namespace
{

template <typename Filter>
vtkSmartPointer<vtkWinnowFilter> Make()
{
  return vtkSmartPointer<Filter>::New();
}

/// Stock counts in 32 bits, and has no field data. What does not fit that form is kept as it is.
void FinishHistogram(vtkDataObject* output)
{
  auto* table = vtkTable::SafeDownCast(output);
  vtkDataArray* counts = table->GetRowData()->GetArray("bin_values");
  if (counts && counts->GetDataType() != VTK_DOUBLE && counts->GetRange()[1] <= VTK_INT_MAX)
  {
    const vtkNew<vtkIntArray> narrow;
    narrow->DeepCopy(counts);
    narrow->SetName(counts->GetName());
    table->GetRowData()->AddArray(narrow);
  }
  vtkFieldData* leftOut = table->GetFieldData();
  for (int index = leftOut->GetNumberOfArrays() - 1; index >= 0; --index)
  {
    if (leftOut->GetArray(index)->GetTuple1(0) == 0)
    {
      leftOut->RemoveArray(index);
    }
  }
}

std::string PrepareMergeBlocks(vtkWinnowFilter* filter, vtkDataObject* input)
{
  auto* merge = vtkWinnowMergePoints::SafeDownCast(filter);
  merge->MergeBlocksOn();
  merge->RemovePartialArraysOn();
  merge->RemoveUnusedPointsOff();
  merge->SetAbsoluteTolerance(merge->GetTolerance());
  if (merge->GetOutputDataSetType() != VTK_UNSTRUCTURED_GRID)
  {
    return "it leaves out the blocks that are not polydata";
  }
  int filled = 0;
  for (vtkDataSet* block : vtkCompositeDataSet::GetDataSets(input))
  {
    if (block->GetPointData()->GetGlobalIds() || block->HasAnyGhostCells())
    {
      return "global ids and ghost cells change what it merges";
    }
    filled += block->GetNumberOfPoints() > 0 ? 1 : 0;
  }
  return filled == 1 ? "it does not merge a lone block" : "";
}

/// Stock's last step, which drops the arrays that some ranks lack.
void FinishMergeBlocks(vtkDataObject* output)
{
  const auto cleaner = vtk::TakeSmartPointer(vtkAlgorithm::SafeDownCast(
    vtkClientServerStreamInstantiator::CreateInstance("vtkCleanArrays")));
  const auto merged = vtk::TakeSmartPointer(output->NewInstance());
  merged->ShallowCopy(output);
  cleaner->SetInputDataObject(merged);
  cleaner->Update();
  output->ShallowCopy(cleaner->GetOutputDataObject(0));
}

const StandIn StandIns[] = {
  { "Threshold", "vtkThreshold", Make<vtkWinnowThreshold> },
  { "CleanPolyData", "vtkCleanPolyData", Make<vtkWinnowCleanPolyData> },
  { "CleanUnstructuredGrid", "vtkCleanUnstructuredGrid", Make<vtkWinnowCleanUnstructuredGrid> },
  { "DataSetSurfaceFilter", "vtkGeometryFilter", Make<vtkWinnowSurface> },
  { "PVConnectivityFilter", "vtkConnectivityFilter", Make<vtkWinnowConnectivity> },
  { "ExtractHistogram", "vtkExtractHistogram", Make<vtkWinnowHistogram>, nullptr, FinishHistogram },
  { "MergeBlocks", "vtkMergeBlocks", Make<vtkWinnowMergePoints>, PrepareMergeBlocks,
    FinishMergeBlocks, { { "SetMergePoints", "SetPointMerging" } } },
};

}

const StandIn* FindStandIn(vtkAlgorithm* stock)
{
  const StandIn* found = std::find_if(std::begin(StandIns), std::end(StandIns),
    [stock](const StandIn& each) { return stock->IsA(each.StockClass); });
  return found == std::end(StandIns) ? nullptr : found;
}
