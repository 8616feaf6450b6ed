#include "vtkWinnowThresholdBase.h"

#include "Read/Criteria.h"
#include "Threshold/OptionText.h"

#include <vtkDataArray.h>
#include <vtkVariant.h>

#include <cstdlib>
#include <map>
#include <utility>

struct vtkWinnowThresholdBase::Lists
{
  std::vector<long double> Values;
  std::vector<vtkwinnow::Criterion> Criteria;
  std::vector<vtkwinnow::CriterionText> CriteriaAsText;

  struct Range
  {
    int Component = 0;
    vtkwinnow::Bounds Bounds{ 0, 0 };
  };
  /// By the index of their array.
  std::map<int, Range> Ranges;

  Range& RangeAt(const char* index)
  {
    return this->Ranges[std::max(index ? std::atoi(index) : 1, 1)];
  }
};

vtkWinnowThresholdBase::vtkWinnowThresholdBase()
  : Added(std::make_unique<Lists>())
{
}

vtkWinnowThresholdBase::~vtkWinnowThresholdBase()
{
  delete[] this->ExactValues;
}

void vtkWinnowThresholdBase::ThresholdByLower(double lower)
{
  this->SetLowerThreshold(lower);
  this->SetThresholdFunction(THRESHOLD_LOWER);
}

void vtkWinnowThresholdBase::ThresholdByUpper(double upper)
{
  this->SetUpperThreshold(upper);
  this->SetThresholdFunction(THRESHOLD_UPPER);
}

void vtkWinnowThresholdBase::ThresholdBetween(double lower, double upper)
{
  this->SetLowerThreshold(lower);
  this->SetUpperThreshold(upper);
  this->SetThresholdFunction(THRESHOLD_BETWEEN);
}

void vtkWinnowThresholdBase::AddValue(long long value)
{
  this->Added->Values.push_back(value);
  this->Modified();
}

void vtkWinnowThresholdBase::AddUnsignedValue(unsigned long long value)
{
  this->Added->Values.push_back(value);
  this->Modified();
}

void vtkWinnowThresholdBase::AddValue(double value)
{
  this->Added->Values.push_back(value);
  this->Modified();
}

void vtkWinnowThresholdBase::AddValues(vtkDataArray* values)
{
  if (!values)
  {
    return;
  }
  const int type = values->GetDataType();
  const bool areWhole = type != VTK_FLOAT && type != VTK_DOUBLE;
  const bool areSigned = values->GetDataTypeMin() < 0;
  std::vector<long double>& list = this->Added->Values;
  for (vtkIdType index = 0; index < values->GetNumberOfValues(); ++index)
  {
    const vtkVariant value = values->GetVariantValue(index);
    if (!areWhole)
    {
      list.push_back(value.ToDouble());
    }
    else if (areSigned)
    {
      list.push_back(value.ToLongLong());
    }
    else
    {
      list.push_back(value.ToUnsignedLongLong());
    }
  }
  this->Modified();
}

void vtkWinnowThresholdBase::RemoveAllValues()
{
  this->Added->Values.clear();
  this->Modified();
}

vtkIdType vtkWinnowThresholdBase::GetNumberOfValues()
{
  return static_cast<vtkIdType>(this->Added->Values.size());
}

void vtkWinnowThresholdBase::AddCriterion(
  int association, const char* name, int component, double lower, double upper)
{
  this->Added->Criteria.push_back({ vtkwinnow::ArrayChoice::Named(association, name ? name : ""),
    vtkwinnow::Bounds{ lower, upper }, component });
  this->Modified();
}

void vtkWinnowThresholdBase::AddCriterionFromText(const char* association, const char* name,
  const char* component, const char* lower, const char* upper)
{
  const auto text = [](const char* field) { return field ? field : ""; };
  this->Added->CriteriaAsText.push_back(
    { text(association), text(name), text(component), text(lower), text(upper) });
  this->Modified();
}

void vtkWinnowThresholdBase::SetCriterionComponent(const char* index, int component)
{
  this->Added->RangeAt(index).Component = component;
  this->Modified();
}

void vtkWinnowThresholdBase::SetCriterionLower(const char* index, double lower)
{
  this->Added->RangeAt(index).Bounds.Lower = lower;
  this->Modified();
}

void vtkWinnowThresholdBase::SetCriterionUpper(const char* index, double upper)
{
  this->Added->RangeAt(index).Bounds.Upper = upper;
  this->Modified();
}

void vtkWinnowThresholdBase::RemoveAllCriteria()
{
  this->Added->CriteriaAsText.clear();
  this->Added->Criteria.clear();
  this->Modified();
}

int vtkWinnowThresholdBase::GetNumberOfCriteria()
{
  return static_cast<int>(this->Added->Criteria.size() + this->Added->CriteriaAsText.size());
}

void vtkWinnowThresholdBase::SetOutputMode(int mode)
{
  mode = std::clamp(mode, this->GetOutputModeMinValue(), this->GetOutputModeMaxValue());
  if (std::exchange(this->OutputMode, mode) != mode)
  {
    this->Modified();
  }
}

bool vtkWinnowThresholdBase::HasCriteria()
{
  const Lists& added = *this->Added;
  return !added.Criteria.empty() || !added.CriteriaAsText.empty() ||
    std::any_of(added.Ranges.begin(), added.Ranges.end(), [this](const auto& range)
      { return vtkwinnow::ArrayChoice::Optional(*this, range.first).has_value(); });
}

vtkwinnow::Criteria vtkWinnowThresholdBase::GetCriteria()
{
  constexpr double infinity = std::numeric_limits<double>::infinity();
  vtkwinnow::Criterion main{ vtkwinnow::ArrayChoice::Of(*this, 0), {} };
  switch (this->ThresholdFunction)
  {
    case THRESHOLD_BETWEEN:
      main.Test = vtkwinnow::Bounds{ this->LowerThreshold, this->UpperThreshold };
      break;
    case THRESHOLD_LOWER:
      main.Test = vtkwinnow::Bounds{ -infinity, this->LowerThreshold };
      break;
    case THRESHOLD_UPPER:
      main.Test = vtkwinnow::Bounds{ this->UpperThreshold, infinity };
      break;
    case THRESHOLD_IN_LIST:
    {
      auto values = vtkwinnow::ParseValues(this->ExactValues ? this->ExactValues : "");
      values.insert(values.end(), this->Added->Values.begin(), this->Added->Values.end());
      main.Test = winnow::MakeValueList(std::move(values));
      break;
    }
    default:
      throw winnow::InvalidInput(
        "there is no threshold function " + std::to_string(this->ThresholdFunction));
  }
  vtkwinnow::Criteria criteria{ this->Added->Criteria, this->CriteriaMode == CRITERIA_ALL };
  criteria.Tests.insert(criteria.Tests.begin(), main);
  for (const auto& [index, range] : this->Added->Ranges)
  {
    if (const auto array = vtkwinnow::ArrayChoice::Optional(*this, index))
    {
      criteria.Tests.push_back({ *array, range.Bounds, range.Component });
    }
  }
  for (const vtkwinnow::CriterionText& text : this->Added->CriteriaAsText)
  {
    if (const auto criterion = vtkwinnow::ParseCriterion(text))
    {
      criteria.Tests.push_back(*criterion);
    }
  }
  return criteria;
}

void vtkWinnowThresholdBase::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "ThresholdFunction: " << this->ThresholdFunction << "\n"
     << indent << "LowerThreshold: " << this->LowerThreshold << "\n"
     << indent << "UpperThreshold: " << this->UpperThreshold << "\n"
     << indent << "NumberOfValues: " << this->GetNumberOfValues() << "\n"
     << indent << "ExactValues: " << (this->ExactValues ? this->ExactValues : "(none)") << "\n"
     << indent << "NumberOfCriteria: " << this->GetNumberOfCriteria() << "\n"
     << indent << "CriteriaMode: " << this->CriteriaMode << "\n"
     << indent << "OutputMode: " << this->OutputMode << "\n"
     << indent << "PassOriginalIds: " << this->PassOriginalIds << "\n"
     << indent << "OutputPointsPrecision: " << this->OutputPointsPrecision << "\n";
}
