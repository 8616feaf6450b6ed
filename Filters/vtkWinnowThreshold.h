/**
 * @class vtkWinnowThreshold
 * @brief Extracts the cells whose values pass a test; stands in for vtkThreshold.
 *
 * The output is an unstructured grid with the kept cells and their points, each in id order, and
 * with every array of the input. Hidden and empty cells never pass.
 */
#ifndef vtkWinnowThreshold_h
#define vtkWinnowThreshold_h

#include "vtkWinnowThresholdBase.h"

// As vtkThreshold.h has them, so that the two headers can be included together.
#ifndef VTK_COMPONENT_MODE_USE_SELECTED
#define VTK_COMPONENT_MODE_USE_SELECTED 0
#define VTK_COMPONENT_MODE_USE_ALL 1
#define VTK_COMPONENT_MODE_USE_ANY 2
#endif

class vtkUnstructuredGrid;

class WINNOWFILTERS_EXPORT vtkWinnowThreshold : public vtkWinnowThresholdBase
{
public:
  static vtkWinnowThreshold* New();
  vtkTypeMacro(vtkWinnowThreshold, vtkWinnowThresholdBase);
  void PrintSelf(ostream& os, vtkIndent indent) override;

#ifndef __VTK_WRAP__
  /**
   * Typed as vtkThreshold's is. For a composite, a mask or a surface, use GetOutputDataObject(0).
   */
  vtkUnstructuredGrid* GetOutput(int port = 0);
#endif
  vtkUnstructuredGrid* GetUnstructuredGridInput(int port);

  ///@{
  /**
   * A third OutputMode: polydata with the external faces of what would be extracted, for which no
   * grid is built.
   */
  void SetOutputModeToSurface() { this->SetOutputMode(OUTPUT_SURFACE); }
  int GetOutputModeMaxValue() override { return OUTPUT_SURFACE; }
  ///@}

  ///@{
  /**
   * Which components must pass: the selected one (the default), all, or any.
   */
  vtkSetClampMacro(ComponentMode, int, VTK_COMPONENT_MODE_USE_SELECTED, VTK_COMPONENT_MODE_USE_ANY);
  vtkGetMacro(ComponentMode, int);
  void SetComponentModeToUseSelected() { this->SetComponentMode(VTK_COMPONENT_MODE_USE_SELECTED); }
  void SetComponentModeToUseAll() { this->SetComponentMode(VTK_COMPONENT_MODE_USE_ALL); }
  void SetComponentModeToUseAny() { this->SetComponentMode(VTK_COMPONENT_MODE_USE_ANY); }
  const char* GetComponentModeAsString();
  ///@}

  ///@{
  /**
   * The component to test. The number of components, if above 1, means the magnitude.
   */
  vtkSetMacro(SelectedComponent, int);
  vtkGetMacro(SelectedComponent, int);
  static int GetSelectedComponentMinValue() { return 0; }
  static int GetSelectedComponentMaxValue() { return VTK_INT_MAX; }
  ///@}

  ///@{
  /**
   * For point arrays: every corner of a cell must pass (the default), rather than one.
   */
  vtkSetMacro(AllScalars, vtkTypeBool);
  vtkGetMacro(AllScalars, vtkTypeBool);
  vtkBooleanMacro(AllScalars, vtkTypeBool);
  ///@}

  ///@{
  /**
   * For point arrays, with AllScalars off: a cell passes if the range of its corners' values meets
   * the bounds. It has no effect on a list. Off by default.
   */
  vtkSetMacro(UseContinuousCellRange, vtkTypeBool);
  vtkGetMacro(UseContinuousCellRange, vtkTypeBool);
  vtkBooleanMacro(UseContinuousCellRange, vtkTypeBool);
  ///@}

  ///@{
  /**
   * Keep the cells that fail instead. Off by default.
   */
  vtkSetMacro(Invert, bool);
  vtkGetMacro(Invert, bool);
  vtkBooleanMacro(Invert, bool);
  ///@}

  ///@{
  /**
   * Cut the cells where a point array crosses a bound, as Iso Volume does. It needs bounds, and
   * Extract or Surface mode. Cells with a corner where the value is NaN go. Off by default.
   */
  vtkSetMacro(CutCells, bool);
  vtkGetMacro(CutCells, bool);
  vtkBooleanMacro(CutCells, bool);
  ///@}

  ///@{
  /**
   * Drop every cell at which a tested value is NaN, also with Invert. Off by default.
   */
  vtkSetMacro(DropNaN, bool);
  vtkGetMacro(DropNaN, bool);
  vtkBooleanMacro(DropNaN, bool);
  ///@}

  ///@{
  /**
   * On an image tested by a point array, each sample is a voxel centred on it. Point arrays become
   * cell arrays, and the image's own cell arrays go. Off by default.
   */
  vtkSetMacro(SamplesAsVoxels, bool);
  vtkGetMacro(SamplesAsVoxels, bool);
  vtkBooleanMacro(SamplesAsVoxels, bool);
  ///@}

  ///@{
  /**
   * ParaView's hint for hyper tree grids. It has no effect.
   */
  vtkSetMacro(MemoryStrategy, int);
  vtkGetMacro(MemoryStrategy, int);
  ///@}

  ///@{
  /**
   * Whether a value passes THRESHOLD_LOWER, THRESHOLD_UPPER or THRESHOLD_BETWEEN.
   */
  int Lower(double value) const { return value <= this->LowerThreshold ? 1 : 0; }
  int Upper(double value) const { return value >= this->UpperThreshold ? 1 : 0; }
  int Between(double value) const
  {
    return value >= this->LowerThreshold && value <= this->UpperThreshold ? 1 : 0;
  }
  ///@}

protected:
  vtkWinnowThreshold() = default;
  ~vtkWinnowThreshold() override = default;

  int RequestInformation(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestUpdateExtent(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  vtkSmartPointer<vtkDataObject> NewOutput(vtkDataObject* input) override;
  void Execute(vtkwinnow::Run& run, vtkDataObject* input, vtkDataObject* output) override;

private:
  vtkWinnowThreshold(const vtkWinnowThreshold&) = delete;
  void operator=(const vtkWinnowThreshold&) = delete;

  /// Whether the output is an image with one more point along each axis.
  bool WillGrowImage(vtkInformation* inputInfo);
  bool GrowsImage = false;

  int ComponentMode = VTK_COMPONENT_MODE_USE_SELECTED;
  int SelectedComponent = 0;
  vtkTypeBool AllScalars = 1;
  vtkTypeBool UseContinuousCellRange = 0;
  bool Invert = false;
  bool CutCells = false;
  bool DropNaN = false;
  bool SamplesAsVoxels = false;
  int MemoryStrategy = 0;
};

#endif
