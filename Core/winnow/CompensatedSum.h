// A sum that keeps what rounding drops, so that 1 + 1e17 - 1e17 is 1 in any order.
#pragma once

#include <winnow/Types.h>

#include <type_traits>

namespace winnow
{

/// Its value is Sum + Error. The terms must be finite, and must not overflow.
struct CompensatedSum
{
  /// Exact, for 64-bit integers too.
  template <typename T>
  WINNOW_HD static CompensatedSum Of(T value)
  {
    if constexpr (std::is_integral_v<T> && sizeof(T) == sizeof(double))
    {
      const T low = value & 0x7ff;
      CompensatedSum sum{ static_cast<double>(value - low), 0 };
      sum.Add(static_cast<double>(low));
      return sum;
    }
    else
    {
      return { static_cast<double>(value), 0 };
    }
  }

  WINNOW_HD void Add(double term)
  {
    const double sum = this->Sum + term;
    const double taken = sum - this->Sum;
    this->Error += (this->Sum - (sum - taken)) + (term - taken);
    this->Sum = sum;
  }
  WINNOW_HD CompensatedSum operator+(CompensatedSum other) const
  {
    other.Add(this->Sum);
    other.Error += this->Error;
    return other;
  }
  WINNOW_HD CompensatedSum Times(double factor) const
  {
    const double product = this->Sum * factor;
    return { product, std::fma(this->Sum, factor, -product) + this->Error * factor };
  }
  /// Times, for a power of two.
  WINNOW_HD CompensatedSum Scaled(double scale) const
  {
    return { this->Sum * scale, this->Error * scale };
  }

  /// These round once.
  WINNOW_HD double Value() const { return this->Sum + this->Error; }
  WINNOW_HD double Minus(const CompensatedSum& other) const
  {
    return (this->Sum - other.Sum) + (this->Error - other.Error);
  }
  WINNOW_HD double Over(const CompensatedSum& divisor) const
  {
    const double guess = this->Value() / divisor.Value();
    // After terms have cancelled, Error may be the larger part, and would swallow the remainder.
    CompensatedSum own{ this->Sum, 0 };
    own.Add(this->Error);
    return guess + (own + divisor.Times(-guess)).Value() / divisor.Value();
  }

  double Sum;
  double Error;
};

}
