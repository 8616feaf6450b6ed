// Which bin a sample belongs to.
#pragma once

#include "Columns/SampleBatch.h"

#include <winnow/operations/Histogram.h>

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

#include <cfloat>
#include <numeric>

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

/// Cuts the range of uneven bins into many even cells, most of which hold no edge. The cells order
/// as the values do, so a value needs comparing only with the edges in its own.
struct EdgeCells
{
  WINNOW_HD double Measure(double value) const
  {
    // A double's upper bits are nearly its logarithm.
    return this->ByRatio ? static_cast<int>(BitCast<Id>(value) >> 32) : value;
  }
  WINNOW_HD int operator()(double value) const
  {
    const double place = (this->Measure(value) - this->Start) * this->PerUnit;
    const double last = this->Count - 1;
    const double above = place > 0 ? place : 0;
    return static_cast<int>(above < last ? above : last);
  }

  int Count = 0;
  bool ByRatio = false;
  double Start = 0;
  double PerUnit = 0;
};

/// Empty for most linear bins.
struct EdgeTable
{
  EdgeTable(Context& context, const Binning& binning, Id samples)
  {
    const std::vector<double>& edges = binning.Edges;
    if (edges.empty())
    {
      return;
    }
    EdgeCells& cells = this->Cells;
    cells.Count =
      static_cast<int>(std::min({ 128 * binning.Count, samples / 8 + 1, Id{ 1 } << 18 }));
    cells.ByRatio = edges.front() > 0 &&
      edges[edges.size() / 2] - edges.front() < (edges.back() - edges.front()) / 8;
    cells.Start = cells.Measure(edges.front());
    const double perUnit = cells.Count / (cells.Measure(edges.back()) - cells.Start);
    cells.PerUnit = std::isfinite(perUnit) ? perUnit : 0;
    std::vector<int> before(cells.Count + 1);
    std::for_each(edges.begin() + 1, edges.end() - 1, [&](double at) { ++before[cells(at) + 1]; });
    std::partial_sum(before.begin(), before.end(), before.begin());
    before.push_back(-1);
    this->Edges = ArrayOf(context, Buffer<double>(context, edges));
    this->Before = ArrayOf(context, Buffer<int>(context, before));
  }

  EdgeCells Cells;
  Array Edges;
  /// For each cell, the inner edges in earlier ones. One more cell, for what is outside, seems to
  /// hold some.
  Array Before;
};

/// Any bins, for any samples.
struct KeyOfSample
{
  KeyOfSample(const Context& context, const SampleSet& samples, const Binning& binning,
    const EdgeTable& table)
    : Samples(context, samples)
    , Weights(context, samples)
    , Linear(binning)
    , Edges(ReaderOf<double>(context, table.Edges))
    , Cells(table.Cells)
    , Before(ReaderOf<int>(context, table.Before))
    , PositiveOnly(binning.IsLogarithmic)
    , ForFloats(this->Linear)
    , ForDoubles(this->Linear)
  {
  }

  WINNOW_HD int operator()(Id tuple) const
  {
    if (this->Samples.IsSkipped(tuple))
    {
      return this->Linear.Count + AsGhost;
    }
    const bool hasBadWeight = this->Weights.Exists && !std::isfinite(this->Weights.Get(tuple));
    return hasBadWeight ? this->Linear.Count + AsNonFinite
                        : this->OfValue(this->Samples.Get(tuple));
  }

  /// On the CPU: the keys of at most BatchSize tuples.
  void operator()(Span tuples, int* keys) const
  {
    const Id count = tuples.Size();
    WithBatch(this->Samples, tuples,
      [&](const auto* values)
      {
        if (this->Edges.size() > 0)
        {
          this->AmongEdges(values, count, keys);
          return;
        }
        Vectorised([this, values, count, keys] { this->InEvenBins(values, count, keys); });
      });
    if (this->Weights.Exists)
    {
      double room[BatchSize];
      Vectorised(
        [count, keys, weights = ReadWeights(this->Weights, tuples, room),
          notFinite = this->Linear.Count + AsNonFinite]
        {
          std::transform(keys, keys + count, weights, keys,
            [=](int key, double weight) { return std::fabs(weight) <= DBL_MAX ? key : notFinite; });
        });
    }
    KeySkipped(this->Samples, tuples, this->Linear.Count + AsGhost, keys);
  }

  SamplePortal Samples;
  WeightPortal Weights;
  LinearBins Linear;
  ReadPortal<double> Edges;
  EdgeCells Cells;
  ReadPortal<int> Before;
  bool PositiveOnly;
  BinGuesser<float> ForFloats;
  BinGuesser<double> ForDoubles;

private:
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
    const int* before = this->Before.begin() + this->Cells(value);
    return static_cast<int>(
      thrust::upper_bound(thrust::seq, inner + before[0], inner + before[1], value) - inner);
  }

  const auto& GuesserFor(const float* /*values*/) const { return this->ForFloats; }
  const auto& GuesserFor(const double* /*values*/) const { return this->ForDoubles; }

  template <typename Real>
  void AmongEdges(const Real* values, Id count, int* keys) const
  {
    const Interval outer{ *this->Edges.begin(), *(this->Edges.end() - 1) };
    Vectorised(
      [=, cells = this->Cells]
      {
        for (Id index = 0; index < count; ++index)
        {
          const double value = values[index];
          const int cell = cells(value);
          const int isInside =
            static_cast<int>(value >= outer.Lower) & static_cast<int>(value <= outer.Upper);
          keys[index] = isInside != 0 ? cell : cells.Count;
        }
      });
    const int* table = this->Before.begin();
    for (Id index = 0; index < count; ++index)
    {
      const int* before = table + keys[index];
      keys[index] = before[0] == before[1] ? before[0] : this->OfValue(values[index]);
    }
  }

  template <typename Real>
  void InEvenBins(const Real* values, Id count, int* keys) const
  {
    // Integers often lie on the edges, where a guess is in vain.
    const bool guesses = IsFloatingPoint(this->Samples.Values.Type) || this->Samples.Magnitude;
    // Short stretches, since one value near an edge has its whole stretch redone.
    constexpr Id stretch = 64;
    const auto& guesser = this->GuesserFor(values);
    for (Id first = 0; first < count; first += stretch)
    {
      const Id size = std::min(stretch, count - first);
      if (!guesses || !guesser.IsUseful || !guesser.Guess(values + first, size, keys + first))
      {
        std::transform(values + first, values + first + size, keys + first, this->Linear);
      }
    }
  }
};

WINNOW_NAMESPACE_END
