/**
 * @class vtkMeshPeaks
 * @brief The local maxima of a point array in each block, as polydata with a vertex for each.
 */
#ifndef vtkMeshPeaks_h
#define vtkMeshPeaks_h

#include "MeshPeaksFiltersModule.h" // For export macro

#include <vtkWinnowFilter.h>

class MESHPEAKSFILTERS_EXPORT vtkMeshPeaks : public vtkWinnowFilter
{
public:
  static vtkMeshPeaks* New();
  vtkTypeMacro(vtkMeshPeaks, vtkWinnowFilter);

protected:
  vtkSmartPointer<vtkDataObject> NewOutput(vtkDataObject* input) override;
  void Execute(vtkwinnow::Run& run, vtkDataObject* input, vtkDataObject* output) override;
};

#endif
