/**
 * @class vtkWinnowContour
 * @brief Makes the surfaces or lines on which a point array has given values.
 *
 * The array is chosen with SetInputArrayToProcess, and is the active point scalars by default.
 * A contour is closed wherever the mesh goes on, and its triangles face the lower values.
 */
#ifndef vtkWinnowContour_h
#define vtkWinnowContour_h

#include "vtkWinnowContourBase.h"

class WINNOWFILTERS_EXPORT vtkWinnowContour : public vtkWinnowContourBase
{
public:
  static vtkWinnowContour* New();
  vtkTypeMacro(vtkWinnowContour, vtkWinnowContourBase);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * The component to contour. The number of components, if above 1, means the magnitude.
   */
  vtkSetMacro(ArrayComponent, int);
  vtkGetMacro(ArrayComponent, int);
  ///@}

  ///@{
  /**
   * Add the point array Normals, with the mean direction of each point's triangles (the default).
   */
  vtkSetMacro(ComputeNormals, bool);
  vtkGetMacro(ComputeNormals, bool);
  vtkBooleanMacro(ComputeNormals, bool);
  ///@}

protected:
  vtkWinnowContour();
  ~vtkWinnowContour() override = default;

  vtkSmartPointer<vtkDataObject> NewOutput(vtkDataObject* input) override;
  void Execute(vtkwinnow::Run& run, vtkDataObject* input, vtkDataObject* output) override;

private:
  vtkWinnowContour(const vtkWinnowContour&) = delete;
  void operator=(const vtkWinnowContour&) = delete;

  int ArrayComponent = 0;
  bool ComputeNormals = true;
};

#endif
