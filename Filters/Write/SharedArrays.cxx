#include "SharedArrays.h"

#include "../Bridge/DataSets.h"
#include "../Bridge/Protected.h"
#include "../Bridge/QuickRanges.h"

#include <winnow/HostParallel.h>

#include <vtkDataSetAttributes.h>
#include <vtkPointSet.h>

namespace vtkwinnow
{
namespace
{

bool IsWorthATwin(vtkDataArray* array)
{
  return array && array->GetNumberOfValues() > winnow::LightGrain &&
    array->HasStandardMemoryLayout() && array->GetDataType() != VTK_BIT;
}

vtkSmartPointer<vtkDataArray> TwinOf(Block& block, vtkDataArray* array)
{
  vtkSmartPointer<vtkDataArray> twin = NewWithQuickRanges(array);
  twin->ShallowCopy(array);
  LabelAs(array, twin);
  block.Trace(twin, array);
  return twin;
}

}

void QuickenSharedArrays(Block& block)
{
  vtkDataArray* points = StoredPoints(block.Output);
  if (IsWorthATwin(points) && points == StoredPoints(block.Input))
  {
    vtkPointSet::SafeDownCast(block.Output)->SetPoints(NewPoints(TwinOf(block, points)));
  }
  for (const int association : { vtkDataObject::POINT, vtkDataObject::CELL })
  {
    vtkDataSetAttributes* output = block.Output->GetAttributes(association);
    for (int index = 0; index < output->GetNumberOfArrays(); ++index)
    {
      vtkDataArray* array = output->GetArray(index);
      if (IsWorthATwin(array) && array->GetName() &&
        array == block.Input->GetAttributes(association)->GetArray(array->GetName()))
      {
        output->AddArray(TwinOf(block, array));
      }
    }
  }
}

}
