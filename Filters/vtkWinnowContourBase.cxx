#include "vtkWinnowContourBase.h"

#include <algorithm>

void vtkWinnowContourBase::SetContourValues(const std::vector<double>& values)
{
  if (values != this->Values)
  {
    this->Values = values;
    this->Modified();
  }
}

void vtkWinnowContourBase::SetValue(int index, double value)
{
  if (index < 0)
  {
    vtkErrorMacro("the index of a value cannot be negative");
    return;
  }
  std::vector<double> values = this->Values;
  values.resize(std::max(values.size(), static_cast<std::size_t>(index) + 1));
  values[index] = value;
  this->SetContourValues(values);
}

double vtkWinnowContourBase::GetValue(int index)
{
  return index >= 0 && index < this->GetNumberOfContours() ? this->Values[index] : 0;
}

void vtkWinnowContourBase::SetNumberOfContours(int count)
{
  std::vector<double> values = this->Values;
  values.resize(std::max(count, 0));
  this->SetContourValues(values);
}

void vtkWinnowContourBase::GenerateValues(int count, double first, double last)
{
  std::vector<double> values(std::max(count, 0), first);
  for (int index = 1; index < count; ++index)
  {
    values[index] = index + 1 < count ? first + index * (last - first) / (count - 1) : last;
  }
  this->SetContourValues(values);
}

void vtkWinnowContourBase::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "ContourValues:";
  for (const double value : this->Values)
  {
    os << " " << value;
  }
  os << "\n" << indent << "OutputPointsPrecision: " << this->OutputPointsPrecision << "\n";
}
