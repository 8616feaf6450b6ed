#include "vtkWinnowStaticCleanUnstructuredGrid.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkWinnowStaticCleanUnstructuredGrid);

vtkWinnowStaticCleanUnstructuredGrid::vtkWinnowStaticCleanUnstructuredGrid()
{
  this->SetOutputDataSetType(VTK_UNSTRUCTURED_GRID);
  this->SetMergingArray("");
  this->SetPieceInvariant(true);
}
