// The number by which a tuple is coloured.
#pragma once

#include <winnow/ArrayPortal.h>
#include <winnow/operations/Drawing.h>

WINNOW_NAMESPACE_BEGIN

struct Measured
{
  /// A magnitude is the plain root of the squares, so that it overflows where a colour map's does.
  WINNOW_HD double ValueOf(Id tuple) const
  {
    if (this->Scale.Component >= 0)
    {
      return this->Values.AsDouble(tuple, this->Scale.Component);
    }
    double squares = 0;
    for (int component = 0; component < this->Values.Components; ++component)
    {
      const double value = this->Values.AsDouble(tuple, component);
      squares += value * value;
    }
    return std::sqrt(squares);
  }

  /// In the units of the scale's Low and High.
  WINNOW_HD double OnScale(Id tuple) const
  {
    const double value = this->ValueOf(tuple);
    if (!this->Scale.IsLogarithmic || std::isnan(value))
    {
      return value;
    }
    // A GPU's logarithm may differ in its last bit, which must not take an end off the scale.
    const double sign = this->Scale.LowValue < 0 ? -1 : 1;
    if (value == this->Scale.LowValue || (sign > 0 && value <= 0))
    {
      return this->Scale.Low;
    }
    if (value == this->Scale.HighValue || (sign < 0 && value >= 0))
    {
      return this->Scale.High;
    }
    return sign * std::log10(sign * value);
  }

  ArrayPortal Values;
  ColourScale Scale;
};

WINNOW_NAMESPACE_END
