/**
 * @class vtkWinnowGroupStatistics
 * @brief Statistics of an array's values for each label of another.
 *
 * Input array 0 holds the values, and input array 1, if set, labels: whole numbers or text. The
 * output is one table over all blocks and ranks, on rank 0, with a row for each label, ascending:
 * label, count, sum, mean, stddev, min, max, median, and a column such as p25 for each percentile.
 * Ghosts are skipped. Values that are not finite, or whose label is NaN or missing, are left out,
 * and counted in the field array NonFiniteCount.
 */
#ifndef vtkWinnowGroupStatistics_h
#define vtkWinnowGroupStatistics_h

#include "vtkWinnowFilter.h"

#include <string> // For members
#include <vector> // For members

class vtkTable;

class WINNOWFILTERS_EXPORT vtkWinnowGroupStatistics : public vtkWinnowFilter
{
public:
  static vtkWinnowGroupStatistics* New();
  vtkTypeMacro(vtkWinnowGroupStatistics, vtkWinnowFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  vtkTable* GetOutput(int port = 0);

  ///@{
  /**
   * The component of the values. The number of components means the magnitude.
   */
  vtkSetMacro(Component, int);
  vtkGetMacro(Component, int);
  ///@}

  ///@{
  /**
   * Percentiles from 0 to 100. They are exact, and interpolated as NumPy does by default.
   */
  void SetPercentiles(const std::vector<double>& percentiles);
  std::vector<double> GetPercentiles() { return this->Percentiles; }
  void AddPercentile(double percentile);
  void RemoveAllPercentiles() { this->SetPercentiles({}); }
  ///@}

  ///@{
  /**
   * Weigh each value by an array, by its cell's size, or by their product. That adds the columns
   * weight, weighted_sum, weighted_mean and weighted_stddev, and changes no other. By size they are
   * integrals over the cells of the highest dimension in the group, which the column dimension
   * gives.
   */
  vtkSetStringMacro(WeightArray);
  vtkGetStringMacro(WeightArray);
  vtkSetMacro(WeightByCellSize, bool);
  vtkGetMacro(WeightByCellSize, bool);
  vtkBooleanMacro(WeightByCellSize, bool);
  ///@}

  ///@{
  /**
   * Add the columns size, centroid, bounds and dimension. The values are then optional. Off by
   * default.
   */
  vtkSetMacro(ComputeGeometry, bool);
  vtkGetMacro(ComputeGeometry, bool);
  vtkBooleanMacro(ComputeGeometry, bool);
  ///@}

  ///@{
  /**
   * Add the columns equivalent_diameter, surface_area, sphericity, axes and touches_border. The
   * values are then optional. Off by default.
   */
  vtkSetMacro(ComputeShape, bool);
  vtkGetMacro(ComputeShape, bool);
  vtkBooleanMacro(ComputeShape, bool);
  ///@}

  ///@{
  /**
   * Give only these columns, such as mean, beside label, count and the percentiles. Weights,
   * geometry and shapes add all of theirs unless some are named. With none, all columns come.
   */
  void AddStatistic(const char* name);
  void RemoveAllStatistics();
  ///@}

  ///@{
  /**
   * The label is the block's flat index, and label_name its name. Off by default.
   */
  vtkSetMacro(GroupByBlock, bool);
  vtkGetMacro(GroupByBlock, bool);
  vtkBooleanMacro(GroupByBlock, bool);
  ///@}

  ///@{
  /**
   * The deviation divides by n - 1. Off by default.
   */
  vtkSetMacro(SampleDeviation, bool);
  vtkGetMacro(SampleDeviation, bool);
  vtkBooleanMacro(SampleDeviation, bool);
  ///@}

  ///@{
  /**
   * Further arrays, whose columns are NAME_mean and so on, with all of their components.
   */
  void AddArray(const char* name);
  void RemoveAllArrays();
  ///@}

  ///@{
  /**
   * Give exactly these rows, even when empty. A name is a text label, or a block's. RemoveAllLabels
   * removes both kinds.
   */
  void AddLabel(vtkIdType label);
  void AddLabel(const std::string& name) { this->AddLabelName(name.c_str()); }
  void AddLabelName(const char* name);
  void RemoveAllLabels();
  void RemoveAllLabelNumbers();
  void RemoveAllLabelNames();
  ///@}

protected:
  vtkWinnowGroupStatistics() = default;
  ~vtkWinnowGroupStatistics() override;

  vtkSmartPointer<vtkDataObject> NewOutput(vtkDataObject* input) override;
  void Execute(vtkwinnow::Run& run, vtkDataObject* input, vtkDataObject* output) override;

private:
  vtkWinnowGroupStatistics(const vtkWinnowGroupStatistics&) = delete;
  void operator=(const vtkWinnowGroupStatistics&) = delete;

  int Component = 0;
  std::vector<double> Percentiles;
  char* WeightArray = nullptr;
  bool WeightByCellSize = false;
  bool ComputeGeometry = false;
  bool ComputeShape = false;
  bool GroupByBlock = false;
  bool SampleDeviation = false;
  std::vector<std::string> Statistics;
  std::vector<std::string> Arrays;
  std::vector<vtkIdType> Labels;
  std::vector<std::string> LabelNames;
};

#endif
