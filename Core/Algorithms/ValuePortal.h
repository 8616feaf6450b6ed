// A portal on an array whose type and layout are known only at run time. All threads take the same
// branch, so one kernel serves every type; the loops that matter most dispatch on the type instead.
#pragma once

#include "../Host/NearPoints.h"
#include "../Host/ValueSet.h"

#include <winnow/ArrayView.h>
#include <winnow/Portal.h>

#include <cmath>

WINNOW_NAMESPACE_BEGIN

struct ValuePortal
{
  const void* First = nullptr;
  /// For per-component storage on the host; null if the components follow each other.
  const void* const* Columns = nullptr;
  /// Tuples to skip.
  Id Skip = 0;
  Id Stride = 1;
  int Components = 0;
  ValueType Type = ValueType::Float64;

  /// The values of a view, for host code or for a backend that shares host memory.
  static ValuePortal InPlace(const ArrayView& view, Id skip = 0)
  {
    return { view.Columns[0], view.IsInterleaved() ? nullptr : view.Columns.data(), skip,
      view.Stride, view.Components(), view.Type };
  }

  /// False for an optional array that is not there.
  WINNOW_HD bool Exists() const { return this->Components > 0; }

  template <typename T>
  WINNOW_HD T Get(Id tuple, int component = 0) const
  {
    const T* column = this->Columns ? static_cast<const T*>(this->Columns[component])
                                    : static_cast<const T*>(this->First) + component;
    return detail::LoadReadOnly(column + (this->Skip + tuple) * this->Stride);
  }

  /// The first component, as its true type.
  template <typename T>
  StridedReadPortal<T> Typed(Id count) const
  {
    return { static_cast<const T*>(this->First) + this->Skip * this->Stride, count, this->Stride };
  }

  WINNOW_HD double AsDouble(Id tuple, int component = 0) const
  {
    return Dispatch(this->Type,
      [&](auto zero) { return static_cast<double>(this->Get<decltype(zero)>(tuple, component)); });
  }

  WINNOW_HD Word Key(Id tuple, int component = 0) const
  {
    return Dispatch(
      this->Type, [&](auto zero) { return KeyOf(this->Get<decltype(zero)>(tuple, component)); });
  }

  WINNOW_HD Point AsPoint(Id tuple) const
  {
    if (this->Type == ValueType::Float32 && !this->Columns)
    {
      return { this->Get<float>(tuple, 0), this->Get<float>(tuple, 1), this->Get<float>(tuple, 2) };
    }
    return { this->AsDouble(tuple, 0), this->AsDouble(tuple, 1), this->AsDouble(tuple, 2) };
  }

  WINNOW_HD double Magnitude(Id tuple) const
  {
    const double squares = this->SumOfSquares(tuple, 1);
    if (squares > 0x1p-900 && squares < 0x1p+900)
    {
      return std::sqrt(squares);
    }
    const double scale = squares < 1 ? 0x1p+600 : 0x1p-600;
    return std::sqrt(this->SumOfSquares(tuple, scale)) / scale;
  }

private:
  WINNOW_HD double SumOfSquares(Id tuple, double scale) const
  {
    double sum = 0;
    for (int component = 0; component < this->Components; ++component)
    {
      const double value = this->AsDouble(tuple, component) * scale;
      sum += value * value;
    }
    return sum;
  }
};

/// Scalars, and which of them are ghosts.
struct SamplePortal
{
  ValuePortal Values;
  bool Magnitude = false;
  ValuePortal Ghosts;
  std::uint8_t SkippedBits = 0;

  WINNOW_HD double Get(Id tuple) const
  {
    return this->Magnitude ? this->Values.Magnitude(tuple) : this->Values.AsDouble(tuple);
  }
  WINNOW_HD bool IsSkipped(Id tuple) const
  {
    return this->Ghosts.Exists() &&
      (this->Ghosts.Get<std::uint8_t>(tuple) & this->SkippedBits) != 0;
  }
};

WINNOW_NAMESPACE_END
