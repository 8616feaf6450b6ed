// What ReduceByKey keeps for a bin or a label. The sum of two rows is the row of all their values,
// so those of threads, pieces and ranks combine alike. TryAdd is the short way for an ordinary
// value; where it declines, add the row Of that value.
#pragma once

#include <winnow/CompensatedSum.h>
#include <winnow/Interval.h>

namespace winnow
{

/// A sum that does not overflow on the way, and the number of its terms.
struct Total
{
  static constexpr double Huge = 0x1p+900;

  /// Of one term: the product.
  WINNOW_HD static Total Of(CompensatedSum value, double factor = 1)
  {
    Id shrinks = 0;
    while (
      std::fabs(value.Sum * factor) >= Huge && std::isfinite(value.Sum) && std::isfinite(factor))
    {
      (std::fabs(value.Sum) > std::fabs(factor) ? value.Sum : factor) *= 0x1p-600;
      ++shrinks;
    }
    return { value.Scaled(factor), 1, shrinks };
  }

  WINNOW_HD bool TryAdd(double term, double limit = Huge)
  {
    if (!(std::fabs(term) < limit) || this->Shrinks != 0)
    {
      return false;
    }
    this->Sum.Add(term);
    ++this->Count;
    return true;
  }

  WINNOW_HD Total operator+(const Total& more) const
  {
    const Id shrinks = Maximum{}(this->Shrinks, more.Shrinks);
    return { this->ShrunkTo(shrinks) + more.ShrunkTo(shrinks), this->Count + more.Count, shrinks };
  }

  WINNOW_HD double Value() const
  {
    return Grown(std::isfinite(this->Sum.Sum) ? this->Sum.Value() : this->Sum.Sum, this->Shrinks);
  }
  /// NaN without any term.
  WINNOW_HD double Mean() const { return this->Over({ { static_cast<double>(this->Count), 0 } }); }
  WINNOW_HD double Over(const Total& divisor) const
  {
    const double rough = this->Sum.Sum / divisor.Sum.Sum;
    const bool isPlain = (this->Sum.Error == 0 && divisor.Sum.Error == 0) ||
      !std::isfinite(this->Sum.Sum) || divisor.Sum.Value() == 0;
    return Grown(isPlain ? rough : this->Sum.Over(divisor.Sum), this->Shrinks - divisor.Shrinks);
  }

  CompensatedSum Sum{};
  Id Count = 0;
  /// How often Sum has been multiplied by 2^-600.
  Id Shrinks = 0;

private:
  WINNOW_HD static double Grown(double value, Id shrinks)
  {
    return shrinks == 0 ? value : std::ldexp(value, 600 * static_cast<int>(shrinks));
  }
  WINNOW_HD CompensatedSum ShrunkTo(Id shrinks) const
  {
    CompensatedSum sum = this->Sum;
    for (; shrinks > this->Shrinks; --shrinks)
    {
      sum = sum.Scaled(0x1p-600);
    }
    return sum;
  }
};

/// A power of two by which to multiply numbers of up to this size, so that their sums and products
/// neither overflow nor vanish. It is 1 for all but extreme ones.
WINNOW_HD inline double ScaleFor(double size)
{
  return size > 0x1p+400 ? 0x1p-600 : (size < 0x1p-400 ? 0x1p+600 : 1);
}

/// Of the values that are finite, and have a finite weight above 0. Those of a lower dimension give
/// way to those of a higher one.
struct Moments
{
  /// Of one sample, which may vary within itself. Its value and its variance are at that scale.
  WINNOW_HD static Moments Of(
    CompensatedSum value, double weight, int dimension, double variance = 0, double scale = 1)
  {
    Moments row;
    row.Dimension = dimension;
    row.Samples = 1;
    row.Used = std::isfinite(weight) && std::isfinite(value.Value()) && std::isfinite(variance);
    if (row.Used != 0 && weight > 0)
    {
      variance = Maximum{}(variance, 0.0);
      const double more =
        scale == 1 ? ScaleFor(Maximum{}(std::fabs(value.Sum), std::sqrt(variance))) : 1;
      row.Range = { value.Sum / scale, value.Sum / scale };
      row.Scale = scale * more;
      row.WeightScale = ScaleFor(weight);
      row.Weight.Sum = weight * row.WeightScale;
      row.Center = value.Scaled(more);
      row.Sum = row.Center.Times(row.Weight.Sum);
      row.Variance = variance * more * more;
    }
    return row;
  }

  /// With the weight 1.
  WINNOW_HD bool TryAdd(double value)
  {
    const double scaled = value * this->Scale;
    if (!(std::fabs(scaled) < Modest) || this->WeightScale != 1 || this->Weight.Sum < 1)
    {
      return false;
    }
    this->Weight.Sum += 1;
    this->Sum.Add(scaled);
    this->Shift(scaled, 1, 0);
    this->Range = this->Range + Interval{ value, value };
    return true;
  }

  WINNOW_HD bool TryAdd(double value, double weight, int dimension, double variance = 0)
  {
    const double scaled = value * this->Scale;
    weight *= this->WeightScale;
    variance = variance * this->Scale * this->Scale;
    if (!(std::fabs(scaled) < Modest && variance < Modest && weight >= 0 && weight < Modest &&
          weight <= this->Weight.Sum && this->Weight.Sum > 0 && dimension == this->Dimension))
    {
      return false;
    }
    const double term = scaled * weight;
    this->Weight.Add(weight);
    this->Sum.Add(term);
    this->Sum.Error += std::fma(scaled, weight, -term);
    this->Shift(scaled, weight, variance);
    this->Range = weight > 0 ? this->Range + Interval{ value, value } : this->Range;
    return true;
  }

  WINNOW_HD Moments operator+(Moments more) const
  {
    Moments sum = *this;
    sum.Samples = more.Samples = sum.Samples + more.Samples;
    if (sum.Dimension != more.Dimension)
    {
      return sum.Dimension > more.Dimension ? sum : more;
    }
    sum.Used = more.Used = sum.Used + more.Used;
    if (sum.Weight.Sum == 0 || more.Weight.Sum == 0)
    {
      return sum.Weight.Sum == 0 ? more : sum;
    }
    if (sum.Scale != more.Scale || sum.WeightScale != more.WeightScale)
    {
      sum.Rescale(more);
      more.Rescale(sum);
    }
    const double own = sum.Weight.Sum / (sum.Weight.Sum + more.Weight.Sum);
    const double other = more.Weight.Sum / (sum.Weight.Sum + more.Weight.Sum);
    const double gap = more.Center.Minus(sum.Center);
    // From the heavier side, so that a light outlier does not cancel.
    sum.Center = own < other ? CompensatedSum{ more.Center.Sum, more.Center.Error - gap * own }
                             : CompensatedSum{ sum.Center.Sum, sum.Center.Error + gap * other };
    sum.Variance = own * (sum.Variance + other * gap * gap) + other * more.Variance;
    sum.Weight = sum.Weight + more.Weight;
    sum.Sum = sum.Sum + more.Sum;
    sum.Range = sum.Range + more.Range;
    return sum;
  }

  WINNOW_HD double TotalWeight() const { return this->Weight.Value() / this->WeightScale; }
  WINNOW_HD double WeightedSum() const
  {
    const double sum = this->Sum.Value();
    return this->Scale == this->WeightScale ? sum / this->Scale / this->Scale
                                            : sum / (this->Scale * this->WeightScale);
  }
  /// These two are NaN without any weight.
  WINNOW_HD double Mean() const { return this->Sum.Over(this->Weight) / this->Scale; }
  WINNOW_HD double StandardDeviation() const
  {
    return this->Weight.Sum > 0 ? std::sqrt(this->Variance) / this->Scale : NAN;
  }

  /// The next four are of the values times Scale, and the weights times WeightScale.
  double Scale = 1;
  double WeightScale = 1;
  CompensatedSum Weight{};
  CompensatedSum Sum{};
  /// The running mean.
  CompensatedSum Center{};
  double Variance = 0;
  Interval Range;
  /// Of the cells, where their sizes are weights.
  Id Dimension = -1;
  /// How many there were, and how many were not left out.
  Id Samples = 0;
  Id Used = 0;

private:
  static constexpr double Modest = 0x1p+425;

  /// For a sample that is no heavier than the others, and in Weight already.
  WINNOW_HD void Shift(double scaled, double weight, double variance)
  {
    const double share = weight / this->Weight.Sum;
    const double gap = (scaled - this->Center.Sum) - this->Center.Error;
    const double step = gap * share;
    this->Center.Error += step;
    this->Variance += (1 - share) * step * gap + share * (variance - this->Variance);
    ++this->Samples;
    ++this->Used;
  }

  /// To the scales of the larger numbers.
  WINNOW_HD void Rescale(const Moments& other)
  {
    const double ratio = Minimum{}(other.Scale / this->Scale, 1.0);
    const double weightRatio = Minimum{}(other.WeightScale / this->WeightScale, 1.0);
    this->Weight = this->Weight.Scaled(weightRatio);
    this->Sum = this->Sum.Scaled(ratio).Scaled(weightRatio);
    this->Center = this->Center.Scaled(ratio);
    this->Variance = this->Variance * ratio * ratio;
    this->Scale = Minimum{}(this->Scale, other.Scale);
    this->WeightScale = Minimum{}(this->WeightScale, other.WeightScale);
  }
};

}
