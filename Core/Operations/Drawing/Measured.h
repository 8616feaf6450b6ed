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
    if (value == this->Scale.LowValue || value == this->Scale.HighValue)
    {
      return value == this->Scale.LowValue ? this->Scale.Low : this->Scale.High;
    }
    const double sign = this->Scale.LowValue < 0 ? -1 : 1;
    return sign * value > 0 ? sign * std::log10(sign * value) : this->Scale.OfOtherSign;
  }

  ArrayPortal Values;
  ColourScale Scale;
};

WINNOW_NAMESPACE_END
