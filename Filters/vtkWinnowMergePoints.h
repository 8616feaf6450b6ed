/**
 * @class vtkWinnowMergePoints
 * @brief Merges coincident points; stands in for VTK's static cleaners, Clean and Clean to Grid.
 *
 * Polydata gives polydata, and any other data set an unstructured grid. Going up the point ids,
 * each unclaimed point survives and claims the unclaimed points within the tolerance. Survivors
 * keep their order, position and data. Blocks are merged separately unless MergeBlocks is on, and
 * ranks unless GenerateGlobalIds is. Hidden cells and points take no part, and do not come out.
 */
#ifndef vtkWinnowMergePoints_h
#define vtkWinnowMergePoints_h

#include "vtkWinnowFilter.h"

#include <vtkPolyData.h> // As the stock filter's header does

class vtkAbstractPointLocator;
class vtkUnstructuredGrid;
namespace vtkwinnow
{
struct MergeRequest;
}

class WINNOWFILTERS_EXPORT vtkWinnowMergePoints : public vtkWinnowFilter
{
public:
  static vtkWinnowMergePoints* New();
  vtkTypeMacro(vtkWinnowMergePoints, vtkWinnowFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * The output or the input, or nullptr if it is of another type.
   */
#ifndef __VTK_WRAP__
  vtkPointSet* GetOutput(int port = 0);
#endif
  vtkPolyData* GetPolyDataOutput();
  vtkUnstructuredGrid* GetUnstructuredGridOutput();
  vtkPolyData* GetPolyDataInput(int port);
  vtkUnstructuredGrid* GetUnstructuredGridInput(int port);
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
  static double GetToleranceMinValue() { return 0; }
  static double GetToleranceMaxValue() { return 1; }
  static double GetAbsoluteToleranceMinValue() { return 0; }
  static double GetAbsoluteToleranceMaxValue() { return VTK_DOUBLE_MAX; }
  ///@}

  ///@{
  /**
   * The name of a point array that must be equal too. It makes the tolerance 0, unless
   * MergingArrayKeepsTolerance is on. In a block that lacks it, no points merge.
   */
  vtkSetStringMacro(MergingArray);
  vtkGetStringMacro(MergingArray);
  vtkSetMacro(MergingArrayKeepsTolerance, bool);
  vtkGetMacro(MergingArrayKeepsTolerance, bool);
  vtkBooleanMacro(MergingArrayKeepsTolerance, bool);
  ///@}

  ///@{
  /**
   * With this off, no points merge, and the rest is done as ever. On by default.
   */
  vtkSetMacro(PointMerging, bool);
  vtkGetMacro(PointMerging, bool);
  vtkBooleanMacro(PointMerging, bool);
  ///@}

  ///@{
  /**
   * Drop the points that no cell uses before merging, so that none of them survives or counts in
   * a mean. Off by default.
   */
  vtkSetMacro(RemovePointsWithoutCells, bool);
  vtkGetMacro(RemovePointsWithoutCells, bool);
  vtkBooleanMacro(RemovePointsWithoutCells, bool);
  ///@}

  ///@{
  /**
   * Drop the groups of points that no cell uses, unless there are no cells at all. On by default.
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
   * and rectilinear grids are float, unless float cannot hold their spacing.
   */
  vtkSetClampMacro(OutputPointsPrecision, int, SINGLE_PRECISION, DEFAULT_PRECISION);
  vtkGetMacro(OutputPointsPrecision, int);
  ///@}

  enum DataWeighingType
  {
    FIRST_POINT = 0,
    AVERAGING,
    SPATIAL_DENSITY,
    NUMBER_OF_WEIGHING_TYPES
  };

  ///@{
  /**
   * A survivor's data: its own (the default), its group's mean, or the mean weighted by each
   * point's share of its cells' sizes. Unlike AveragePointData, it never moves a point.
   */
  vtkSetClampMacro(PointDataWeighingStrategy, int, FIRST_POINT, SPATIAL_DENSITY);
  vtkGetMacro(PointDataWeighingStrategy, int);
  ///@}

  ///@{
  /**
   * VTK_UNSTRUCTURED_GRID, or VTK_POLY_DATA, which fails if there are 3-D or curved cells. The
   * default, -1, follows the input: with MergeBlocks, it gives polydata if all blocks are.
   */
  vtkSetMacro(OutputDataSetType, int);
  vtkGetMacro(OutputDataSetType, int);
  ///@}

  ///@{
  /**
   * Piece 0 asks for all of the input, and the other pieces for none. Off by default.
   */
  vtkSetMacro(PieceInvariant, bool);
  vtkGetMacro(PieceInvariant, bool);
  vtkBooleanMacro(PieceInvariant, bool);
  ///@}

  ///@{
  /**
   * Make one data set of all blocks, in one merge. A duplicate ghost cell whose owned twin is there
   * goes. Off by default.
   */
  vtkSetMacro(MergeBlocks, bool);
  vtkGetMacro(MergeBlocks, bool);
  vtkBooleanMacro(MergeBlocks, bool);
  ///@}

  ///@{
  /**
   * With MergeBlocks, leave out the arrays that some blocks lack, as stock does, rather than fill
   * their gaps. Off by default.
   */
  vtkSetMacro(RemovePartialArrays, bool);
  vtkGetMacro(RemovePartialArrays, bool);
  vtkBooleanMacro(RemovePartialArrays, bool);
  ///@}

  ///@{
  /**
   * Merge on across ranks and blocks, which keep their points. The copies of a point get one id in
   * GlobalPointIds and its owner's position and data, and are flagged as duplicates. Every rank
   * must run the filter. Off by default.
   */
  vtkSetMacro(GenerateGlobalIds, bool);
  vtkGetMacro(GenerateGlobalIds, bool);
  vtkBooleanMacro(GenerateGlobalIds, bool);
  ///@}

  ///@{
  /**
   * After the merge, remove each cell that has the type and the set of points of another, or too
   * few distinct points for its dimension. Both are off by default.
   */
  vtkSetMacro(RemoveDuplicateCells, bool);
  vtkGetMacro(RemoveDuplicateCells, bool);
  vtkBooleanMacro(RemoveDuplicateCells, bool);
  vtkSetMacro(RemoveDegenerateCells, bool);
  vtkGetMacro(RemoveDegenerateCells, bool);
  vtkBooleanMacro(RemoveDegenerateCells, bool);
  ///@}

  ///@{
  /**
   * Count the edges of the output's 2-D cells that one cell uses, or more than two. Off by default.
   */
  vtkSetMacro(CountEdges, bool);
  vtkGetMacro(CountEdges, bool);
  vtkBooleanMacro(CountEdges, bool);
  ///@}

  ///@{
  /**
   * What the last run did and found. Edges that it did not count are -1.
   */
  vtkIdType GetNumberOfMergedPoints() { return this->LastCounts.MergedPoints; }
  vtkIdType GetNumberOfRemovedCells() { return this->LastCounts.RemovedCells; }
  vtkIdType GetNumberOfOpenEdges() { return this->LastCounts.OpenEdges; }
  vtkIdType GetNumberOfNonManifoldEdges() { return this->LastCounts.NonManifoldEdges; }
  ///@}

  ///@{
  /**
   * For programs that give a stock cleaner a locator, or tune its own. Winnow uses none, so that
   * has no effect, except that a vtkNonMergingPointLocator stops all merging.
   */
  void SetLocator(vtkAbstractPointLocator* locator);
  vtkAbstractPointLocator* GetLocator();
  void CreateDefaultLocator(vtkDataSet* input = nullptr);
  void ReleaseLocator() { this->SetLocator(nullptr); }
  ///@}

protected:
  vtkWinnowMergePoints();
  ~vtkWinnowMergePoints() override;

  vtkSmartPointer<vtkDataObject> NewOutput(vtkDataObject* input) override;
  void Execute(vtkwinnow::Run& run, vtkDataObject* input, vtkDataObject* output) override;
  bool JoinsRanks() override { return this->GenerateGlobalIds; }
  int RequestUpdateExtent(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;

  /**
   * The first point that a cell uses survives, and global ids, if there are any, replace positions.
   */
  bool FollowsCleanPolyData = false;

private:
  vtkWinnowMergePoints(const vtkWinnowMergePoints&) = delete;
  void operator=(const vtkWinnowMergePoints&) = delete;

  vtkwinnow::MergeRequest GetRequest();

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
  bool MergingArrayKeepsTolerance = false;
  bool PointMerging = true;
  bool RemovePointsWithoutCells = false;
  int PointDataWeighingStrategy = FIRST_POINT;
  int OutputDataSetType = -1;
  bool PieceInvariant = false;
  vtkSmartPointer<vtkAbstractPointLocator> Locator;
  bool MergeBlocks = false;
  bool RemovePartialArrays = false;
  bool GenerateGlobalIds = false;
  bool RemoveDuplicateCells = false;
  bool RemoveDegenerateCells = false;
  bool CountEdges = false;

  struct Counts
  {
    vtkIdType MergedPoints = 0;
    vtkIdType RemovedCells = 0;
    vtkIdType OpenEdges = -1;
    vtkIdType NonManifoldEdges = -1;
  } LastCounts;
};

#endif
