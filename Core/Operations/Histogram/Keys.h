// Which bin a sample belongs to.
#pragma once

#include "Columns/SampleBatch.h"

#include <winnow/operations/Histogram.h>

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

#include <cfloat>

WINNOW_NAMESPACE_BEGIN

struct LinearBins
{
  explicit LinearBins(const Binning& binning)
    : Count(static_cast<int>(binning.Count))
    , Accepted(binning.DropOutside ? binning.Outer : Interval{ -HUGE_VAL, HUGE_VAL })
    , Start(binning.Start)
    , Step(binning.Step)
    , PerUnit(binning.Edges.empty() ? 1 / binning.Step : 0)
    , Rounding(binning.Rounding)
  {
  }

  WINNOW_HD int operator()(double value) const
  {
    // A product finds the nearest edge, and that edge decides. This way to round vectorises.
    constexpr double rounder = 0x1.8p+52;
    const double edge = ((value - this->Start) * this->PerUnit + rounder) - rounder;
    const double bin =
      edge - (value < LinearEdge(this->Start, this->Step, edge, this->Rounding) ? 1.0 : 0.0);
    const double last = this->Count - 1;
    const double above = bin > 0 ? bin : 0;
    double key = above < last ? above : last;
    const double outside = this->Count + AsOutOfRange;
    const double notFinite = this->Count + AsNonFinite;
    const Interval accepted = this->Accepted;
    key = value < accepted.Lower ? outside : key;
    key = value > accepted.Upper ? outside : key;
    key = std::fabs(value) <= DBL_MAX ? key : notFinite;
    return static_cast<int>(key);
  }

  int Count;
  /// What is outside is dropped.
  Interval Accepted;
  double Start;
  double Step;
  /// 0 if the edges must be searched.
  double PerUnit;
  EdgeRounding Rounding;
};

/// For the CPU: the same keys from a product alone, in the values' own precision, which is several
/// times as fast. That decides only for values that are well inside their bin.
template <typename Real>
class BinGuesser
{
public:
  explicit BinGuesser(const LinearBins& bins)
  {
    using Limits = std::numeric_limits<Real>;
    const auto isModest = [](double value) { return std::fabs(value) < 0x1p+100; };
    if (bins.PerUnit == 0 || !isModest(bins.Start) || !isModest(bins.Step) ||
      !isModest(bins.PerUnit))
    {
      return;
    }
    this->Start = static_cast<Real>(bins.Start);
    this->PerUnit = static_cast<Real>(bins.PerUnit);
    this->Last = static_cast<Real>(bins.Count - 0.5);
    // In bins, more than all the roundings here and in the edges.
    const double epsilon = bins.Rounding == EdgeRounding::None ? Limits::epsilon() : FLT_EPSILON;
    const double error = 4 * epsilon * (bins.Count + 1 + std::fabs(bins.Start) / bins.Step);
    this->Sure = static_cast<Real>(0.5 - error);
    this->Least = static_cast<Real>(std::max(bins.Accepted.Lower, -0x1p+100));
    this->Most = static_cast<Real>(std::min(bins.Accepted.Upper, 0x1p+100));
    this->IsUseful =
      error < 0x1p-10 && bins.Accepted.Lower < 0x1p+100 && bins.Accepted.Upper > -0x1p+100;
  }

  /// False if some key may be wrong.
  bool Guess(const Real* values, Id count, int* keys) const
  {
    const BinGuesser self = *this;
    constexpr Real half = 0.5;
    int allSure = -1;
    for (Id index = 0; index < count; ++index)
    {
      const Real value = values[index];
      Real place = (value - self.Start) * self.PerUnit;
      place = place > half ? place : half;
      place = place < self.Last ? place : self.Last;
      keys[index] = static_cast<int>(place);
      allSure &=
        -static_cast<int>(std::fabs(place - static_cast<Real>(keys[index]) - half) < self.Sure) &
        -static_cast<int>(value > self.Least) & -static_cast<int>(value < self.Most);
    }
    return allSure != 0;
  }

  bool IsUseful = false;

private:
  Real Start = 0;
  Real PerUnit = 0;
  Real Last = 0;
  Real Sure = 0;
  Real Least = 0;
  Real Most = 0;
};

/// Any bins, for any samples.
struct KeyOfSample
{
  KeyOfSample(
    const Context& context, const SampleSet& samples, const Binning& binning, const Array& edges)
    : Samples(context, samples)
    , Weights(context, samples)
    , Linear(binning)
    , Edges(ReaderOf<double>(context, edges))
    , PositiveOnly(binning.IsLogarithmic)
    , ForFloats(this->Linear)
    , ForDoubles(this->Linear)
  {
  }

  WINNOW_HD int operator()(Id tuple) const
  {
    return this->UnlessLeftOut(tuple, this->OfValue(this->Samples.Get(tuple)));
  }

  /// On the CPU: the keys of at most BatchSize tuples.
  void operator()(Span tuples, int* keys) const
  {
    WithBatch(this->Samples, tuples,
      [&](const auto* values) { this->OfValues(values, tuples.Size(), keys); });
    if (this->Weights.Exists || this->Samples.Ghosts.Exists())
    {
      const KeyOfSample self = *this;
      for (Id index = 0; index < tuples.Size(); ++index)
      {
        keys[index] = self.UnlessLeftOut(tuples.Begin + index, keys[index]);
      }
    }
  }

  SamplePortal Samples;
  WeightPortal Weights;
  LinearBins Linear;
  /// Empty for most linear bins.
  ReadPortal<double> Edges;
  bool PositiveOnly;
  BinGuesser<float> ForFloats;
  BinGuesser<double> ForDoubles;

private:
  WINNOW_HD int UnlessLeftOut(Id tuple, int key) const
  {
    const bool hasBadWeight = this->Weights.Exists && !std::isfinite(this->Weights.Get(tuple));
    key = hasBadWeight ? this->Linear.Count + AsNonFinite : key;
    return this->Samples.IsSkipped(tuple) ? this->Linear.Count + AsGhost : key;
  }

  WINNOW_HD int OfValue(double value) const
  {
    const int count = this->Linear.Count;
    if (this->Edges.size() == 0 || !std::isfinite(value))
    {
      return this->Linear(value);
    }
    if (this->PositiveOnly && value <= 0)
    {
      return count + AsNonPositive;
    }
    if (value < this->Linear.Accepted.Lower || value > this->Linear.Accepted.Upper)
    {
      return count + AsOutOfRange;
    }
    const double* inner = this->Edges.begin() + 1;
    return static_cast<int>(
      thrust::upper_bound(thrust::seq, inner, inner + count - 1, value) - inner);
  }

  const auto& GuesserFor(const float* /*values*/) const { return this->ForFloats; }
  const auto& GuesserFor(const double* /*values*/) const { return this->ForDoubles; }

  template <typename Real>
  void OfValues(const Real* values, Id count, int* keys) const
  {
    if (this->Edges.size() > 0)
    {
      std::transform(values, values + count, keys, [this](double v) { return this->OfValue(v); });
      return;
    }
    // Short stretches, since one value near an edge has its whole stretch redone.
    constexpr Id stretch = 64;
    const auto& guesser = this->GuesserFor(values);
    for (Id first = 0; first < count; first += stretch)
    {
      const Id size = std::min(stretch, count - first);
      if (!guesser.IsUseful || !guesser.Guess(values + first, size, keys + first))
      {
        std::transform(values + first, values + first + size, keys + first, this->Linear);
      }
    }
  }
};

WINNOW_NAMESPACE_END
