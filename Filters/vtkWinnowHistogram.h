/**
 * @class vtkWinnowHistogram
 * @brief Counts an array's values in bins; stands in for vtkExtractHistogram.
 *
 * Input array 0 is a point, cell, row or field array. The output is one table over all blocks and
 * ranks, on rank 0. Ghosts are skipped. The field data says how many other values were left out:
 * NonFiniteCount, OutOfRangeCount and NonPositiveCount.
 */
#ifndef vtkWinnowHistogram_h
#define vtkWinnowHistogram_h

#include "vtkWinnowFilter.h"

#include <limits> // For a member
#include <vector> // For member

class vtkTable;

class WINNOWFILTERS_EXPORT vtkWinnowHistogram : public vtkWinnowFilter
{
public:
  static vtkWinnowHistogram* New();
  vtkTypeMacro(vtkWinnowHistogram, vtkWinnowFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  vtkTable* GetOutput(int port = 0);

  ///@{
  /**
   * The component to count. The number of components means the magnitude.
   */
  vtkSetMacro(Component, int);
  vtkGetMacro(Component, int);
  static int GetComponentMinValue() { return 0; }
  static int GetComponentMaxValue() { return VTK_INT_MAX; }
  ///@}

  ///@{
  /**
   * The number of bins: 10 by default, and at most 2^24.
   */
  vtkSetClampMacro(BinCount, int, 1, VTK_INT_MAX);
  vtkGetMacro(BinCount, int);
  ///@}

  ///@{
  /**
   * A fixed range, in place of that of the finite values. Off by default.
   */
  vtkSetMacro(UseCustomBinRanges, bool);
  vtkGetMacro(UseCustomBinRanges, bool);
  vtkBooleanMacro(UseCustomBinRanges, bool);
  vtkSetVector2Macro(CustomBinRanges, double);
  vtkGetVector2Macro(CustomBinRanges, double);
  ///@}

  /**
   * The range that the last run used.
   */
  vtkGetVector2Macro(BinRange, double);

  ///@{
  /**
   * Leave out the values outside the range, rather than count them in the end bins. Off by default.
   */
  vtkSetMacro(DropOutOfRange, bool);
  vtkGetMacro(DropOutOfRange, bool);
  vtkBooleanMacro(DropOutOfRange, bool);
  ///@}

  ///@{
  /**
   * Centre the end bins on the ends of the range. Off by default.
   */
  vtkSetMacro(CenterBinsAroundMinAndMax, bool);
  vtkGetMacro(CenterBinsAroundMinAndMax, bool);
  vtkBooleanMacro(CenterBinsAroundMinAndMax, bool);
  ///@}

  ///@{
  /**
   * Bins of equal ratio. Values that are not positive are left out. Off by default.
   */
  vtkSetMacro(LogScale, bool);
  vtkGetMacro(LogScale, bool);
  vtkBooleanMacro(LogScale, bool);
  ///@}

  ///@{
  /**
   * Increasing bin edges. If there are any, they replace the count, range, centring and log scale.
   * Values beyond them are in no bin.
   */
  void SetBinEdges(const std::vector<double>& edges);
  std::vector<double> GetBinEdges() { return this->BinEdges; }
  void AddBinEdge(double edge);
  void RemoveAllBinEdges() { this->SetBinEdges({}); }
  ///@}

  ///@{
  /**
   * The name of a one-component array to sum in place of counting.
   */
  vtkSetStringMacro(WeightArray);
  vtkGetStringMacro(WeightArray);
  ///@}

  ///@{
  /**
   * Add the columns NAME_total and NAME_average for each other numeric array. Off by default.
   */
  vtkSetMacro(CalculateAverages, bool);
  vtkGetMacro(CalculateAverages, bool);
  vtkBooleanMacro(CalculateAverages, bool);
  ///@}

  ///@{
  /**
   * Divide the bins' values by their sum. Off by default.
   */
  vtkSetMacro(Normalize, bool);
  vtkGetMacro(Normalize, bool);
  vtkBooleanMacro(Normalize, bool);
  ///@}

  ///@{
  /**
   * Add a column with the running sum of the bins' values. Off by default.
   */
  vtkSetMacro(Accumulation, bool);
  vtkGetMacro(Accumulation, bool);
  vtkBooleanMacro(Accumulation, bool);
  ///@}

  ///@{
  /**
   * Column names: bin_extents, bin_values and bin_accumulation by default.
   */
  vtkSetStringMacro(BinExtentsArrayName);
  vtkGetStringMacro(BinExtentsArrayName);
  vtkSetStringMacro(BinValuesArrayName);
  vtkGetStringMacro(BinValuesArrayName);
  vtkSetStringMacro(BinAccumulationArrayName);
  vtkGetStringMacro(BinAccumulationArrayName);
  ///@}

  ///@{
  /**
   * Sum the cells' sizes, times any weights; and weigh the averages as the bins are. With sizes,
   * point arrays count by their mean over each cell. Both are off by default.
   */
  vtkSetMacro(WeightByCellSize, bool);
  vtkGetMacro(WeightByCellSize, bool);
  vtkBooleanMacro(WeightByCellSize, bool);
  vtkSetMacro(WeightAverages, bool);
  vtkGetMacro(WeightAverages, bool);
  vtkBooleanMacro(WeightAverages, bool);
  ///@}

  ///@{
  /**
   * Give linear bins the columns bin_lower_edges and bin_upper_edges too. Off by default.
   */
  vtkSetMacro(PassBinEdges, bool);
  vtkGetMacro(PassBinEdges, bool);
  vtkBooleanMacro(PassBinEdges, bool);
  ///@}

  /**
   * The inclusive upper bound of the lower of the two classes into which Otsu's method splits the
   * last histogram; NaN if there are not two.
   */
  double GetOtsuThreshold() { return this->OtsuThreshold; }

protected:
  vtkWinnowHistogram();
  ~vtkWinnowHistogram() override;

  vtkSmartPointer<vtkDataObject> NewOutput(vtkDataObject* input) override;
  void Execute(vtkwinnow::Run& run, vtkDataObject* input, vtkDataObject* output) override;

private:
  vtkWinnowHistogram(const vtkWinnowHistogram&) = delete;
  void operator=(const vtkWinnowHistogram&) = delete;

  int Component = 0;
  int BinCount = 10;
  bool UseCustomBinRanges = false;
  double CustomBinRanges[2] = { 0, 100 };
  double BinRange[2] = { VTK_DOUBLE_MAX, -VTK_DOUBLE_MAX };
  bool DropOutOfRange = false;
  bool CenterBinsAroundMinAndMax = false;
  bool LogScale = false;
  std::vector<double> BinEdges;
  char* WeightArray = nullptr;
  bool WeightByCellSize = false;
  bool WeightAverages = false;
  double OtsuThreshold = std::numeric_limits<double>::quiet_NaN();
  bool CalculateAverages = false;
  bool PassBinEdges = false;
  bool Normalize = false;
  bool Accumulation = false;
  char* BinExtentsArrayName = nullptr;
  char* BinValuesArrayName = nullptr;
  char* BinAccumulationArrayName = nullptr;
};

#endif
