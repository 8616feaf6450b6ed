#include "vtkWinnowCleanPolyData.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkWinnowCleanPolyData);

vtkWinnowCleanPolyData::vtkWinnowCleanPolyData()
{
  this->SetOutputDataSetType(VTK_POLY_DATA);
  this->SetAbsoluteTolerance(1);
  this->SetPieceInvariant(true);
  this->FollowsCleanPolyData = true;
}
