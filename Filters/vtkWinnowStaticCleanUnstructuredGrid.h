/**
 * @class vtkWinnowStaticCleanUnstructuredGrid
 * @brief vtkWinnowMergePoints with the types and defaults of vtkStaticCleanUnstructuredGrid.
 */
#ifndef vtkWinnowStaticCleanUnstructuredGrid_h
#define vtkWinnowStaticCleanUnstructuredGrid_h

#include "vtkWinnowMergePoints.h"

#include <vtkStaticPointLocator.h> // For GetLocator
#include <vtkUnstructuredGrid.h>   // For GetOutput

class WINNOWFILTERS_EXPORT vtkWinnowStaticCleanUnstructuredGrid : public vtkWinnowMergePoints
{
public:
  static vtkWinnowStaticCleanUnstructuredGrid* New();
  vtkTypeMacro(vtkWinnowStaticCleanUnstructuredGrid, vtkWinnowMergePoints);

#ifndef __VTK_WRAP__
  vtkUnstructuredGrid* GetOutput(int port = 0)
  {
    return vtkUnstructuredGrid::SafeDownCast(this->GetOutputDataObject(port));
  }
  vtkStaticPointLocator* GetLocator()
  {
    return vtkStaticPointLocator::SafeDownCast(this->Superclass::GetLocator());
  }
#endif

protected:
  vtkWinnowStaticCleanUnstructuredGrid();
};

#endif
