// A sum that keeps what rounding drops, so that 1 + 1e17 - 1e17 is 1 in any order.
#pragma once

#include <winnow/Types.h>

namespace winnow
{

/// Its value is Sum + Error. The terms must be finite, and must not overflow.
struct CompensatedSum
{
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

  double Sum;
  double Error;
};

}
