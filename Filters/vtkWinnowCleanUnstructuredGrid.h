/**
 * @class vtkWinnowCleanUnstructuredGrid
 * @brief vtkWinnowMergePoints with the types and defaults of vtkCleanUnstructuredGrid.
 */
#ifndef vtkWinnowCleanUnstructuredGrid_h
#define vtkWinnowCleanUnstructuredGrid_h

#include "vtkWinnowMergePoints.h"

#include <vtkIncrementalPointLocator.h> // For GetLocator
#include <vtkUnstructuredGrid.h>        // For GetOutput

class WINNOWFILTERS_EXPORT vtkWinnowCleanUnstructuredGrid : public vtkWinnowMergePoints
{
public:
  static vtkWinnowCleanUnstructuredGrid* New();
  vtkTypeMacro(vtkWinnowCleanUnstructuredGrid, vtkWinnowMergePoints);

#ifndef __VTK_WRAP__
  vtkUnstructuredGrid* GetOutput(int port = 0)
  {
    return vtkUnstructuredGrid::SafeDownCast(this->GetOutputDataObject(port));
  }
  vtkIncrementalPointLocator* GetLocator()
  {
    return vtkIncrementalPointLocator::SafeDownCast(this->Superclass::GetLocator());
  }
#endif

protected:
  vtkWinnowCleanUnstructuredGrid();
};

#endif
