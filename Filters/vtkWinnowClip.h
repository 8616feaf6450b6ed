/**
 * @class vtkWinnowClip
 * @brief Keeps the part of a data set on one side of a shape, or of a point array's value.
 *
 * The output is an unstructured grid with every array of the input. Cells that are not crossed
 * stay as they are. Hidden cells go, and so do those with a corner where the value is NaN.
 */
#ifndef vtkWinnowClip_h
#define vtkWinnowClip_h

#include "vtkWinnowFilter.h"

#include <vtkImplicitFunction.h> // For members

class WINNOWFILTERS_EXPORT vtkWinnowClip : public vtkWinnowFilter
{
public:
  static vtkWinnowClip* New();
  vtkTypeMacro(vtkWinnowClip, vtkWinnowFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  /**
   * With that of the function.
   */
  vtkMTimeType GetMTime() override;

  ///@{
  /**
   * A plane, a sphere, a cylinder, a box or any other implicit function. With none, the default,
   * it clips by the point array of SetInputArrayToProcess, or else by the active scalars.
   */
  vtkSetSmartPointerMacro(ClipFunction, vtkImplicitFunction);
  vtkImplicitFunction* GetClipFunction() { return this->ClipFunction; }
  ///@}

  ///@{
  /**
   * Without a function: the value of the array's first component at which to clip.
   */
  vtkSetMacro(Value, double);
  vtkGetMacro(Value, double);
  ///@}

  ///@{
  /**
   * Keep what is below the value, behind the plane or within the shape, as ParaView's Clip does by
   * default. When off, keep all the rest.
   */
  vtkSetMacro(Invert, bool);
  vtkGetMacro(Invert, bool);
  vtkBooleanMacro(Invert, bool);
  ///@}

  ///@{
  /**
   * Crinkle: give each cell of which a part would stay, whole. Off by default.
   */
  vtkSetMacro(PreserveInputCells, bool);
  vtkGetMacro(PreserveInputCells, bool);
  vtkBooleanMacro(PreserveInputCells, bool);
  ///@}

  ///@{
  /**
   * A vtkAlgorithm::DesiredOutputPrecision. By default points keep their type, and those of images
   * and rectilinear grids are float, unless float cannot hold their spacing.
   */
  vtkSetClampMacro(OutputPointsPrecision, int, SINGLE_PRECISION, DEFAULT_PRECISION);
  vtkGetMacro(OutputPointsPrecision, int);
  ///@}

protected:
  vtkWinnowClip();
  ~vtkWinnowClip() override = default;

  vtkSmartPointer<vtkDataObject> NewOutput(vtkDataObject* input) override;
  void Execute(vtkwinnow::Run& run, vtkDataObject* input, vtkDataObject* output) override;

private:
  vtkWinnowClip(const vtkWinnowClip&) = delete;
  void operator=(const vtkWinnowClip&) = delete;

  vtkSmartPointer<vtkImplicitFunction> ClipFunction;
  double Value = 0;
  bool Invert = true;
  bool PreserveInputCells = false;
  int OutputPointsPrecision = DEFAULT_PRECISION;
};

#endif
