#include "vtkWinnowStaticCleanPolyData.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkWinnowStaticCleanPolyData);

vtkWinnowStaticCleanPolyData::vtkWinnowStaticCleanPolyData()
{
  this->SetOutputDataSetType(VTK_POLY_DATA);
  this->SetMergingArray("");
  this->SetPieceInvariant(true);
  this->SetConvertLinesToPoints(false);
  this->SetConvertPolysToLines(false);
  this->SetConvertStripsToPolys(false);
}
