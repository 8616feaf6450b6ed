/**
 * @class vtkWinnowSlice
 * @brief Cuts a data set with a plane, a sphere, a cylinder, a box or any implicit function.
 *
 * The values are distances from the shape, and by default there is one, 0. For any other function
 * they are its own values. Triangles face the way that the plane's normal points, or outward.
 */
#ifndef vtkWinnowSlice_h
#define vtkWinnowSlice_h

#include "vtkWinnowContourBase.h"

#include <vtkImplicitFunction.h> // For members

class WINNOWFILTERS_EXPORT vtkWinnowSlice : public vtkWinnowContourBase
{
public:
  static vtkWinnowSlice* New();
  vtkTypeMacro(vtkWinnowSlice, vtkWinnowContourBase);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  /**
   * With that of the function.
   */
  vtkMTimeType GetMTime() override;

  ///@{
  /**
   * What to cut with. There must be one.
   */
  vtkSetSmartPointerMacro(CutFunction, vtkImplicitFunction);
  vtkImplicitFunction* GetCutFunction() { return this->CutFunction; }
  ///@}

  ///@{
  /**
   * Crinkle: give the cells that are cut, whole, as an unstructured grid. Off by default.
   */
  vtkSetMacro(PreserveInputCells, bool);
  vtkGetMacro(PreserveInputCells, bool);
  vtkBooleanMacro(PreserveInputCells, bool);
  ///@}

protected:
  vtkWinnowSlice();
  ~vtkWinnowSlice() override = default;

  vtkSmartPointer<vtkDataObject> NewOutput(vtkDataObject* input) override;
  void Execute(vtkwinnow::Run& run, vtkDataObject* input, vtkDataObject* output) override;

private:
  vtkWinnowSlice(const vtkWinnowSlice&) = delete;
  void operator=(const vtkWinnowSlice&) = delete;

  vtkSmartPointer<vtkImplicitFunction> CutFunction;
  bool PreserveInputCells = false;
};

#endif
