/**
 * @class vtkWinnowThresholdPoints
 * @brief Extracts the points whose values pass a test; stands in for vtkThresholdPoints.
 *
 * The output is polydata with a vertex for each kept point, in id order, and with the point and
 * field data. A criterion on a cell array holds at a point if a cell that uses the point passes.
 */
#ifndef vtkWinnowThresholdPoints_h
#define vtkWinnowThresholdPoints_h

#include "vtkWinnowThresholdBase.h"

#include <vtkPolyData.h> // As the stock filter's header does

class WINNOWFILTERS_EXPORT vtkWinnowThresholdPoints : public vtkWinnowThresholdBase
{
public:
  static vtkWinnowThresholdPoints* New();
  vtkTypeMacro(vtkWinnowThresholdPoints, vtkWinnowThresholdBase);
  void PrintSelf(ostream& os, vtkIndent indent) override;

#ifndef __VTK_WRAP__
  /**
   * Typed as vtkThresholdPoints' is. For a composite or masked output, use GetOutputDataObject(0).
   */
  vtkPolyData* GetOutput(int port = 0);
#endif
  vtkPolyData* GetPolyDataInput(int port);

  ///@{
  /**
   * The component to test. The number of components, or more, means the magnitude.
   */
  vtkSetMacro(InputArrayComponent, int);
  vtkGetMacro(InputArrayComponent, int);
  ///@}

protected:
  vtkWinnowThresholdPoints();
  ~vtkWinnowThresholdPoints() override = default;

  vtkSmartPointer<vtkDataObject> NewOutput(vtkDataObject* input) override;
  int RequestUpdateExtent(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  void Execute(vtkwinnow::Run& run, vtkDataObject* input, vtkDataObject* output) override;

private:
  vtkWinnowThresholdPoints(const vtkWinnowThresholdPoints&) = delete;
  void operator=(const vtkWinnowThresholdPoints&) = delete;

  int InputArrayComponent = 0;
};

#endif
