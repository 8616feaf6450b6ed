#include "Fillers.h"

#include "../Bridge/Arrays.h"

#include <winnow/HostParallel.h>

#include <vtkFieldData.h>
#include <vtkInformation.h>
#include <vtkInformationVariantKey.h>
#include <vtkVariant.h>

#include <cmath>

using winnow::Array, winnow::Id;

namespace vtkwinnow
{
namespace
{

/// Writers skip this kind of key, which a reader without Winnow would warn of. VTK deletes it.
vtkInformationVariantKey* FilledKey()
{
  static auto* const key = vtkInformationVariantKey::MakeKey("FILLED", "vtkWinnowMergePoints");
  return key;
}

}

void MarkAsFilled(vtkAbstractArray* array)
{
  array->GetInformation()->Set(FilledKey(), vtkVariant(1));
}

bool IsFilled(vtkAbstractArray* array)
{
  return array && array->HasInformation() && array->GetInformation()->Has(FilledKey());
}

bool HasFilledArrays(vtkFieldData* fields)
{
  bool has = false;
  for (int index = 0; index < fields->GetNumberOfArrays(); ++index)
  {
    has = has || IsFilled(fields->GetAbstractArray(index));
  }
  return has;
}

Array FindValues(vtkAbstractArray* array, Id tuples, bool areIds)
{
  auto* numbers = vtkDataArray::SafeDownCast(array);
  const Array view =
    numbers ? Cast(ViewArray(numbers, tuples), winnow::ValueType::Float64) : Array{};
  const int width = array->GetNumberOfComponents();
  const auto isFiller = [&](Id tuple, int component)
  {
    if (!numbers)
    {
      return array->GetVariantValue(tuple * width + component).ToString().empty();
    }
    const auto value = view.Get<double>(tuple, component);
    return std::isnan(value) || (areIds && value == -1);
  };
  Array held = Array::Allocate(winnow::ValueType::UInt8, tuples);
  winnow::ForEachIndex(tuples,
    [&](Id tuple)
    {
      int fillers = 0;
      while (fillers < width && isFiller(tuple, fillers))
      {
        ++fillers;
      }
      held.Data<std::uint8_t>()[tuple] = fillers < width ? 1 : 0;
    });
  return held;
}

}
