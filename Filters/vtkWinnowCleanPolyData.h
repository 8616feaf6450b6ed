/**
 * @class vtkWinnowCleanPolyData
 * @brief vtkWinnowMergePoints with the types and defaults of vtkCleanPolyData.
 *
 * As there, the first point that a cell uses survives, and points with global ids merge by those
 * alone. The survivors stay in id order.
 */
#ifndef vtkWinnowCleanPolyData_h
#define vtkWinnowCleanPolyData_h

#include "vtkWinnowMergePoints.h"

#include <vtkIncrementalPointLocator.h> // For GetLocator
#include <vtkPolyData.h>                // For GetOutput

class WINNOWFILTERS_EXPORT vtkWinnowCleanPolyData : public vtkWinnowMergePoints
{
public:
  static vtkWinnowCleanPolyData* New();
  vtkTypeMacro(vtkWinnowCleanPolyData, vtkWinnowMergePoints);

#ifndef __VTK_WRAP__
  vtkPolyData* GetOutput(int port = 0)
  {
    return vtkPolyData::SafeDownCast(this->GetOutputDataObject(port));
  }
  vtkIncrementalPointLocator* GetLocator()
  {
    return vtkIncrementalPointLocator::SafeDownCast(this->Superclass::GetLocator());
  }
#endif

protected:
  vtkWinnowCleanPolyData();
};

#endif
