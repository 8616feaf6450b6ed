/**
 * @class vtkWinnowGroupStatistics
 * @brief Statistics of an array's values for each label of another.
 *
 * Input array 0 holds the values, and input array 1, if set, whole-number labels. The output is
 * one table over all blocks and ranks, on rank 0, with a row for each label, ascending: label,
 * count, sum, mean, stddev, min, max, median, and a column such as p25 for each percentile. Ghosts
 * are skipped. Values that are not finite, or whose label is NaN, are left out, and counted in the
 * field array NonFiniteCount.
 */
#ifndef vtkWinnowGroupStatistics_h
#define vtkWinnowGroupStatistics_h

#include "vtkWinnowFilter.h"

#include <vector> // For member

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

protected:
  vtkWinnowGroupStatistics() = default;
  ~vtkWinnowGroupStatistics() override = default;

  vtkSmartPointer<vtkDataObject> NewOutput(vtkDataObject* input) override;
  void Execute(vtkwinnow::Run& run, vtkDataObject* input, vtkDataObject* output) override;

private:
  vtkWinnowGroupStatistics(const vtkWinnowGroupStatistics&) = delete;
  void operator=(const vtkWinnowGroupStatistics&) = delete;

  int Component = 0;
  std::vector<double> Percentiles;
};

#endif
