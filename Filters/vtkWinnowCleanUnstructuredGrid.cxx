#include "vtkWinnowCleanUnstructuredGrid.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkWinnowCleanUnstructuredGrid);

vtkWinnowCleanUnstructuredGrid::vtkWinnowCleanUnstructuredGrid()
{
  this->SetOutputDataSetType(VTK_UNSTRUCTURED_GRID);
  this->SetAbsoluteTolerance(1);
  this->SetRemoveUnusedPoints(false);
}
