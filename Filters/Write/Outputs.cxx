#include "Outputs.h"

#include "../Bridge/Composites.h"

#include <vtkCompositeDataIterator.h>
#include <vtkDataObjectTypes.h>
#include <vtkFieldData.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkUnstructuredGrid.h>

namespace vtkwinnow
{

vtkSmartPointer<vtkDataObject> NewMaskOutput(vtkDataObject* input)
{
  return vtk::TakeSmartPointer(input ? input->NewInstance() : vtkUnstructuredGrid::New());
}

vtkSmartPointer<vtkDataObject> NewOutputLike(vtkDataObject* input, int dataSetType)
{
  if (!vtkCompositeDataSet::SafeDownCast(input))
  {
    return vtk::TakeSmartPointer(vtkDataObjectTypes::NewDataObject(dataSetType));
  }
  return vtk::TakeSmartPointer(IsAmr(input) ? vtkMultiBlockDataSet::New() : input->NewInstance());
}

void AssembleBlocks(vtkDataObject* input, const std::vector<vtkSmartPointer<vtkDataObject>>& blocks,
  vtkDataObject* output)
{
  auto* composite = vtkCompositeDataSet::SafeDownCast(input);
  if (!composite)
  {
    return;
  }
  auto* outputs = vtkCompositeDataSet::SafeDownCast(output);
  CopyStructure(composite, outputs);
  outputs->GetFieldData()->PassData(composite->GetFieldData());
  const auto iterator = vtk::TakeSmartPointer(composite->NewIterator());
  iterator->InitTraversal();
  for (vtkDataObject* block : blocks)
  {
    // AMR refuses a grid with no extent.
    if (!IsAmr(output) || block->GetNumberOfElements(vtkDataObject::POINT) > 0)
    {
      SetBlock(outputs, iterator, block);
    }
    iterator->GoToNextItem();
  }
}

}
