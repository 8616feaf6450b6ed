#include "vtkWinnowThresholdBase.h"

#include "Internal/Criteria.h"

struct vtkWinnowThresholdBase::Lists
{
  std::vector<long double> Values;
  std::vector<vtkwinnow::Criterion> Criteria;
};

vtkWinnowThresholdBase::vtkWinnowThresholdBase()
  : Added(std::make_unique<Lists>())
{
}

vtkWinnowThresholdBase::~vtkWinnowThresholdBase() = default;

void vtkWinnowThresholdBase::AddValue(long long value)
{
  this->Added->Values.push_back(value);
  this->Modified();
}

void vtkWinnowThresholdBase::AddValue(unsigned long long value)
{
  this->Added->Values.push_back(value);
  this->Modified();
}

void vtkWinnowThresholdBase::AddValue(double value)
{
  this->Added->Values.push_back(value);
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
    winnow::Between{ lower, upper }, component });
  this->Modified();
}

void vtkWinnowThresholdBase::RemoveAllCriteria()
{
  this->Added->Criteria.clear();
  this->Modified();
}

int vtkWinnowThresholdBase::GetNumberOfCriteria()
{
  return static_cast<int>(this->Added->Criteria.size());
}

vtkwinnow::Criteria vtkWinnowThresholdBase::GetCriteria()
{
  constexpr double infinity = std::numeric_limits<double>::infinity();
  vtkwinnow::Criterion main{ vtkwinnow::ArrayChoice::Of(*this, 0), {} };
  switch (this->ThresholdFunction)
  {
    case THRESHOLD_BETWEEN:
      main.Test = winnow::Between{ this->LowerThreshold, this->UpperThreshold };
      break;
    case THRESHOLD_LOWER:
      main.Test = winnow::Between{ -infinity, this->LowerThreshold };
      break;
    case THRESHOLD_UPPER:
      main.Test = winnow::Between{ this->UpperThreshold, infinity };
      break;
    case THRESHOLD_IN_LIST:
      main.Test = std::make_shared<const std::vector<long double>>(this->Added->Values);
      break;
    default:
      throw winnow::InvalidInput(
        "there is no threshold function " + std::to_string(this->ThresholdFunction));
  }
  vtkwinnow::Criteria criteria{ this->Added->Criteria, this->CriteriaMode == CRITERIA_ALL };
  criteria.Tests.insert(criteria.Tests.begin(), main);
  return criteria;
}

void vtkWinnowThresholdBase::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "ThresholdFunction: " << this->ThresholdFunction << "\n"
     << indent << "LowerThreshold: " << this->LowerThreshold << "\n"
     << indent << "UpperThreshold: " << this->UpperThreshold << "\n"
     << indent << "NumberOfValues: " << this->GetNumberOfValues() << "\n"
     << indent << "NumberOfCriteria: " << this->GetNumberOfCriteria() << "\n"
     << indent << "CriteriaMode: " << this->CriteriaMode << "\n"
     << indent << "OutputMode: " << this->OutputMode << "\n"
     << indent << "PassOriginalIds: " << this->PassOriginalIds << "\n"
     << indent << "OutputPointsPrecision: " << this->OutputPointsPrecision << "\n";
}
