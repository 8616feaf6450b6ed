/**
 * @class vtkWinnowStaticCleanPolyData
 * @brief vtkWinnowMergePoints with the types and defaults of vtkStaticCleanPolyData.
 */
#ifndef vtkWinnowStaticCleanPolyData_h
#define vtkWinnowStaticCleanPolyData_h

#include "vtkWinnowMergePoints.h"

#include <vtkPolyData.h>           // For GetOutput
#include <vtkStaticPointLocator.h> // For GetLocator

class WINNOWFILTERS_EXPORT vtkWinnowStaticCleanPolyData : public vtkWinnowMergePoints
{
public:
  static vtkWinnowStaticCleanPolyData* New();
  vtkTypeMacro(vtkWinnowStaticCleanPolyData, vtkWinnowMergePoints);

#ifndef __VTK_WRAP__
  vtkPolyData* GetOutput(int port = 0)
  {
    return vtkPolyData::SafeDownCast(this->GetOutputDataObject(port));
  }
  vtkStaticPointLocator* GetLocator()
  {
    return vtkStaticPointLocator::SafeDownCast(this->Superclass::GetLocator());
  }
#endif

protected:
  vtkWinnowStaticCleanPolyData();
};

#endif
