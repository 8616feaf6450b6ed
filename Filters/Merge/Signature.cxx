#include "Signature.h"

#include "../Bridge/Arrays.h"

#include <winnow/Joined.h>

#include <cmath>

using winnow::Array, winnow::ValueType;

namespace vtkwinnow
{
namespace
{

bool IsNumber(int type)
{
  return type != Signature::Clash && type != VTK_STRING && type != VTK_VARIANT;
}

bool IsReal(int type)
{
  return type == VTK_FLOAT || type == VTK_DOUBLE;
}

int Widest(int first, int second)
{
  if (first == second || !IsNumber(first) || !IsNumber(second))
  {
    return first == second ? first : Signature::Clash;
  }
  const auto valueTypeOf = [](int type)
  { return ViewArray(vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type)), 0).Type; };
  const ValueType widest = Promote(valueTypeOf(first), valueTypeOf(second));
  for (const int type : { first, second })
  {
    if (valueTypeOf(type) == widest && type != VTK_BIT)
    {
      return type;
    }
  }
  return DataTypeOf(widest);
}

}

Signature Signature::Of(int type, int components, Roles roles, bool wasFilled)
{
  const bool isLong = IsNumber(type) && !IsReal(type) &&
    vtkAbstractArray::GetDataTypeSize(type) == sizeof(std::int64_t);
  return { type, components, roles, 1, isLong, IsReal(type), wasFilled };
}

void Signature::Add(const Signature& other)
{
  if (this->Holders == 0)
  {
    *this = other;
    return;
  }
  this->Type = this->Components == other.Components ? Widest(this->Type, other.Type) : Clash;
  this->Has |= other.Has;
  this->Holders += other.Holders;
  this->HasLongIntegers = this->HasLongIntegers || other.HasLongIntegers;
  this->HasReals = this->HasReals || other.HasReals;
  this->WasFilled = this->WasFilled || other.WasFilled;
}

bool Signature::IsNumeric() const
{
  return IsNumber(this->Type);
}

std::optional<int> Signature::ExactType(
  const winnow::Ranks& ranks, double filler, const std::function<bool(ValueType)>& holdsOwn) const
{
  int widest = this->Type;
  if (this->IsNumeric() && !IsReal(widest) && !(filler >= 0))
  {
    widest = Widest(widest, std::isnan(filler) ? VTK_DOUBLE : VTK_SIGNED_CHAR);
  }
  if (widest != VTK_DOUBLE || !this->HasLongIntegers)
  {
    return widest;
  }
  std::array choices{ ValueType::Float64, ValueType::Int64, ValueType::UInt64 };
  std::rotate(choices.begin(), choices.begin() + (this->HasReals ? 0 : 1), choices.end());
  for (const ValueType type : choices)
  {
    bool holds = false;
    ranks.Together([&] { holds = Holds(type, Array::Of(&filler, 1)) && holdsOwn(type); });
    if (ranks.Total(holds ? 0 : 1) == 0)
    {
      return DataTypeOf(type);
    }
  }
  return std::nullopt;
}

}
