// A low and a high.
#pragma once

#include <winnow/Operators.h>

namespace winnow
{

/// It starts empty, with its ends reversed.
struct Interval
{
  double Lower = HUGE_VAL;
  double Upper = -HUGE_VAL;

  WINNOW_HD bool IsEmpty() const { return this->Lower > this->Upper; }
  /// A NaN is left out here, and stays in Clamp.
  WINNOW_HD void Add(double value) { *this = *this + Interval{ value, value }; }
  WINNOW_HD double Clamp(double value) const
  {
    return value < this->Lower ? this->Lower : (value > this->Upper ? this->Upper : value);
  }
  /// The least that holds both. A NaN in `more` is left out.
  WINNOW_HD Interval operator+(const Interval& more) const
  {
    return { Minimum{}(this->Lower, more.Lower), Maximum{}(this->Upper, more.Upper) };
  }
};

}
