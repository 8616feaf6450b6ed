/**
 * @class vtkWinnowMergePoints
 * @brief Merges coincident points; stands in for VTK's static cleaners, Clean and Clean to Grid.
 *
 * Polydata gives polydata, and any other data set an unstructured grid. Going up the point ids,
 * each unclaimed point survives and claims the unclaimed points within the tolerance. Survivors
 * keep their order, position and data. Nothing merges across blocks or ranks.
 */
#ifndef vtkWinnowMergePoints_h
#define vtkWinnowMergePoints_h

#include "vtkWinnowFilter.h"

class vtkPointSet;
class vtkPolyData;
class vtkUnstructuredGrid;

class WINNOWFILTERS_EXPORT vtkWinnowMergePoints : public vtkWinnowFilter
{
public:
  static vtkWinnowMergePoints* New();
  vtkTypeMacro(vtkWinnowMergePoints, vtkWinnowFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * The output, or nullptr if it is of another type.
   */
#ifndef __VTK_WRAP__
  vtkPointSet* GetOutput(int port = 0);
#endif
  vtkPolyData* GetPolyDataOutput();
  vtkUnstructuredGrid* GetUnstructuredGridOutput();
  ///@}

  ///@{
  /**
   * The distance within which points merge: Tolerance times the diagonal of the bounds or, if
   * ToleranceIsAbsolute is on, AbsoluteTolerance. Both are 0 by default.
   */
  vtkSetMacro(Tolerance, double);
  vtkGetMacro(Tolerance, double);
  vtkSetMacro(AbsoluteTolerance, double);
  vtkGetMacro(AbsoluteTolerance, double);
  vtkSetMacro(ToleranceIsAbsolute, bool);
  vtkGetMacro(ToleranceIsAbsolute, bool);
  vtkBooleanMacro(ToleranceIsAbsolute, bool);
  ///@}

  ///@{
  /**
   * The name of a point array that must be equal too. It makes the tolerance 0.
   */
  vtkSetStringMacro(MergingArray);
  vtkGetStringMacro(MergingArray);
  ///@}

  ///@{
  /**
   * Drop the groups of points that no cell uses. On by default.
   */
  vtkSetMacro(RemoveUnusedPoints, bool);
  vtkGetMacro(RemoveUnusedPoints, bool);
  vtkBooleanMacro(RemoveUnusedPoints, bool);
  ///@}

  ///@{
  /**
   * Give a survivor the mean data of its group and, with a tolerance, its mean position. Ids, ghost
   * flags, bits and strings are still copied. Off by default.
   */
  vtkSetMacro(AveragePointData, bool);
  vtkGetMacro(AveragePointData, bool);
  vtkBooleanMacro(AveragePointData, bool);
  ///@}

  ///@{
  /**
   * Add the field array PointMergeMap: each input point's output id, or -1. Off by default.
   */
  vtkSetMacro(ProduceMergeMap, bool);
  vtkGetMacro(ProduceMergeMap, bool);
  vtkBooleanMacro(ProduceMergeMap, bool);
  ///@}

  ///@{
  /**
   * Whether a polydata cell that collapses to one, two or three points becomes a vertex, a line or
   * a triangle (the default), or is deleted.
   */
  vtkSetMacro(ConvertLinesToPoints, bool);
  vtkGetMacro(ConvertLinesToPoints, bool);
  vtkBooleanMacro(ConvertLinesToPoints, bool);
  vtkSetMacro(ConvertPolysToLines, bool);
  vtkGetMacro(ConvertPolysToLines, bool);
  vtkBooleanMacro(ConvertPolysToLines, bool);
  vtkSetMacro(ConvertStripsToPolys, bool);
  vtkGetMacro(ConvertStripsToPolys, bool);
  vtkBooleanMacro(ConvertStripsToPolys, bool);
  ///@}

  ///@{
  /**
   * A vtkAlgorithm::DesiredOutputPrecision. By default points keep their type, and those of images
   * and rectilinear grids are float.
   */
  vtkSetClampMacro(OutputPointsPrecision, int, SINGLE_PRECISION, DEFAULT_PRECISION);
  vtkGetMacro(OutputPointsPrecision, int);
  ///@}

protected:
  vtkWinnowMergePoints() = default;
  ~vtkWinnowMergePoints() override;

  vtkSmartPointer<vtkDataObject> NewOutput(vtkDataObject* input) override;
  void Execute(vtkwinnow::Run& run, vtkDataObject* input, vtkDataObject* output) override;

private:
  vtkWinnowMergePoints(const vtkWinnowMergePoints&) = delete;
  void operator=(const vtkWinnowMergePoints&) = delete;

  double Tolerance = 0;
  double AbsoluteTolerance = 0;
  bool ToleranceIsAbsolute = false;
  char* MergingArray = nullptr;
  bool RemoveUnusedPoints = true;
  bool AveragePointData = false;
  bool ProduceMergeMap = false;
  bool ConvertLinesToPoints = true;
  bool ConvertPolysToLines = true;
  bool ConvertStripsToPolys = true;
  int OutputPointsPrecision = DEFAULT_PRECISION;
};

#endif
