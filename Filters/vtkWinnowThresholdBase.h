/**
 * @class vtkWinnowThresholdBase
 * @brief The options that vtkWinnowThreshold and vtkWinnowThresholdPoints share.
 *
 * Input array 0 is the array to test. Values are compared exactly, whatever their type, and NaN
 * fails every test.
 */
#ifndef vtkWinnowThresholdBase_h
#define vtkWinnowThresholdBase_h

#include "vtkWinnowFilter.h"

#include <limits> // For defaults
#include <memory> // For member

class vtkDataArray;

namespace vtkwinnow
{
struct Criteria;
}

class WINNOWFILTERS_EXPORT vtkWinnowThresholdBase : public vtkWinnowFilter
{
public:
  vtkTypeMacro(vtkWinnowThresholdBase, vtkWinnowFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum ThresholdType
  {
    THRESHOLD_BETWEEN = 0,
    THRESHOLD_LOWER = 1,
    THRESHOLD_UPPER = 2,
    THRESHOLD_IN_LIST = 3
  };

  ///@{
  /**
   * What passes: values between the two thresholds (the default), at most LowerThreshold, at least
   * UpperThreshold, or in the list that AddValue makes.
   */
  vtkSetMacro(ThresholdFunction, int);
  vtkGetMacro(ThresholdFunction, int);
  ///@}

  ///@{
  /**
   * The inclusive bounds. They are infinite by default.
   */
  vtkSetMacro(LowerThreshold, double);
  vtkGetMacro(LowerThreshold, double);
  vtkSetMacro(UpperThreshold, double);
  vtkGetMacro(UpperThreshold, double);
  ///@}

  ///@{
  /**
   * Set the function and its bounds at once, as VTK did before 9.6.
   */
  void ThresholdByLower(double lower);
  void ThresholdByUpper(double upper);
  void ThresholdBetween(double lower, double upper);
  ///@}

  ///@{
  /**
   * The list for THRESHOLD_IN_LIST. An integer stays exact, beyond 2^53 too.
   */
  void AddValue(double value); // First: ParaView converts to the first overload that it finds.
  void AddValue(long long value);
  void AddUnsignedValue(unsigned long long value);
  void AddValues(vtkDataArray* values);
  void RemoveAllValues();
  vtkIdType GetNumberOfValues();
  ///@}

#ifndef __VTK_WRAP__
  /**
   * For the other integer types, which would convert to long long and to double equally well.
   */
  template <typename T, typename = std::enable_if_t<std::is_integral<T>::value>>
  void AddValue(T value)
  {
    std::is_signed<T>::value ? this->AddValue(static_cast<long long>(value))
                             : this->AddUnsignedValue(static_cast<unsigned long long>(value));
  }
#endif

  ///@{
  /**
   * More values for the list, as text with commas or spaces between them. This is how ParaView,
   * whose lists hold doubles, gives 64-bit labels. RemoveAllValues leaves it alone.
   */
  vtkSetStringMacro(ExactValues);
  vtkGetStringMacro(ExactValues);
  ///@}

  ///@{
  /**
   * Further tests, each an inclusive range on one component of a point or cell array. A component
   * equal to the array's count means its magnitude.
   */
  void AddCriterion(int association, const char* name, int component, double lower, double upper);
  void RemoveAllCriteria();
  int GetNumberOfCriteria();
  ///@}

  /**
   * AddCriterion for a row of ParaView's property Criteria. The association is POINTS or CELLS.
   * Blanks mean either association, component 0 and an open bound; a row of blanks is ignored.
   * Whole bounds keep all their 64 bits. Bad text fails the next run.
   */
  void AddCriterionFromText(const char* association, const char* name, const char* component,
    const char* lower, const char* upper);

  ///@{
  /**
   * For ParaView's panel, which gives the index as text: a further criterion on the array that
   * SetInputArrayToProcess has at that index, from 1 on. It counts while that names an array.
   */
  void SetCriterionComponent(const char* index, int component);
  void SetCriterionLower(const char* index, double lower);
  void SetCriterionUpper(const char* index, double upper);
  ///@}

  enum CriteriaModeType
  {
    CRITERIA_ALL = 0,
    CRITERIA_ANY = 1
  };

  ///@{
  /**
   * Whether the main test and all criteria must hold (the default), or any one of them.
   */
  vtkSetClampMacro(CriteriaMode, int, CRITERIA_ALL, CRITERIA_ANY);
  vtkGetMacro(CriteriaMode, int);
  void SetCriteriaModeToAll() { this->SetCriteriaMode(CRITERIA_ALL); }
  void SetCriteriaModeToAny() { this->SetCriteriaMode(CRITERIA_ANY); }
  ///@}

  enum OutputModeType
  {
    OUTPUT_EXTRACT = 0,
    OUTPUT_MASK = 1,
    /// For vtkWinnowThreshold alone.
    OUTPUT_SURFACE = 2
  };

  ///@{
  /**
   * Extract what passes (the default), or return the input with the rest hidden by ghost flags,
   * which takes one byte an item.
   */
  virtual void SetOutputMode(int mode);
  virtual int GetOutputModeMinValue() { return OUTPUT_EXTRACT; }
  virtual int GetOutputModeMaxValue() { return OUTPUT_MASK; }
  vtkGetMacro(OutputMode, int);
  void SetOutputModeToExtract() { this->SetOutputMode(OUTPUT_EXTRACT); }
  void SetOutputModeToMask() { this->SetOutputMode(OUTPUT_MASK); }
  ///@}

  ///@{
  /**
   * Add vtkOriginalPointIds and, where cells are kept, vtkOriginalCellIds. Off by default.
   */
  vtkSetMacro(PassOriginalIds, bool);
  vtkGetMacro(PassOriginalIds, bool);
  vtkBooleanMacro(PassOriginalIds, bool);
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
  vtkWinnowThresholdBase();
  ~vtkWinnowThresholdBase() override;

  /**
   * The main test, with the criteria. Throws if the options make no sense.
   */
  vtkwinnow::Criteria GetCriteria();
  bool HasCriteria();

  double LowerThreshold = -std::numeric_limits<double>::infinity();
  double UpperThreshold = std::numeric_limits<double>::infinity();

private:
  vtkWinnowThresholdBase(const vtkWinnowThresholdBase&) = delete;
  void operator=(const vtkWinnowThresholdBase&) = delete;

  struct Lists;
  std::unique_ptr<Lists> Added;
  char* ExactValues = nullptr;
  int ThresholdFunction = THRESHOLD_BETWEEN;
  int CriteriaMode = CRITERIA_ALL;
  int OutputMode = OUTPUT_EXTRACT;
  bool PassOriginalIds = false;
  int OutputPointsPrecision = DEFAULT_PRECISION;
};

#endif
