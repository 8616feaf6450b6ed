/**
 * @class vtkWinnowContourBase
 * @brief What vtkWinnowContour and vtkWinnowSlice share: the values to cut at.
 *
 * Solids give triangles, polygons give lines and lines give vertices, as polydata with every array
 * of the input. Hidden cells give nothing, and nor do those with a corner where the value is NaN.
 */
#ifndef vtkWinnowContourBase_h
#define vtkWinnowContourBase_h

#include "vtkWinnowFilter.h"

#include <vector> // For members

class WINNOWFILTERS_EXPORT vtkWinnowContourBase : public vtkWinnowFilter
{
public:
  vtkTypeMacro(vtkWinnowContourBase, vtkWinnowFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * The values, as vtkContourFilter takes them. Those that a longer list adds are 0.
   */
  void SetValue(int index, double value);
  double GetValue(int index);
  void SetNumberOfContours(int count);
  int GetNumberOfContours() { return static_cast<int>(this->Values.size()); }
  void GenerateValues(int count, double first, double last);
  ///@}

  ///@{
  /**
   * All the values at once.
   */
  void SetContourValues(const std::vector<double>& values);
  std::vector<double> GetContourValues() { return this->Values; }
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
  vtkWinnowContourBase() = default;
  ~vtkWinnowContourBase() override = default;

private:
  vtkWinnowContourBase(const vtkWinnowContourBase&) = delete;
  void operator=(const vtkWinnowContourBase&) = delete;

  std::vector<double> Values;
  int OutputPointsPrecision = DEFAULT_PRECISION;
};

#endif
