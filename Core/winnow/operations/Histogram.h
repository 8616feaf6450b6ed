// Histograms: key each value by its bin, then count and sum by key.
#pragma once

#include <winnow/SampleSet.h>
#include <winnow/Sums.h>
#include <winnow/Transfer.h>

#include <algorithm>
#include <cfloat>

namespace winnow
{

constexpr Id MaxBinCount = Id{ 1 } << 24;

/// NumPy's edges for floats are rounded to floats: once or, if their ends are floats, in each step.
enum class EdgeRounding : std::uint8_t
{
  None,
  Once,
  EachStep
};

WINNOW_HD inline double LinearEdge(double start, double step, double bin, EdgeRounding rounding)
{
  if (rounding == EdgeRounding::EachStep)
  {
    return static_cast<float>(start) + static_cast<float>(bin) * static_cast<float>(step);
  }
  return rounding == EdgeRounding::Once ? static_cast<float>(start + bin * step)
                                        : start + bin * step;
}

/// A bin holds its lower edge and not its upper, but the last holds both. The makers throw
/// InvalidInput for bins that make no sense.
struct WINNOW_CORE_EXPORT Binning
{
  /// Bins of equal width, with the edges of numpy.linspace. A range of one value is widened.
  static Binning Linear(Interval range, Id count, bool centerOnEnds);
  /// Bins of equal ratio, over a positive range.
  static Binning Logarithmic(Interval range, Id count, bool centerOnEnds);
  /// What lies beyond the edges is in no bin.
  static Binning FromEdges(std::vector<double> edges);

  /// For linear bins that are not centred. False, with no change, if floats cannot hold the edges.
  bool RoundToFloats(EdgeRounding rounding);

  double Center(Id bin) const
  {
    if (this->IsLinear)
    {
      const double start = this->Range.Lower * this->Scale + static_cast<double>(bin) * this->Width;
      const double center = start + (this->Shift != 0 ? 0 : this->Width / 2);
      return this->Scale == 1 ? center : std::min(center / this->Scale, DBL_MAX);
    }
    const double lower = this->Edges[bin];
    const double upper = this->Edges[bin + 1];
    return this->IsLogarithmic ? std::sqrt(lower) * std::sqrt(upper) : lower / 2 + upper / 2;
  }
  /// For the bin Count, the upper edge of the last.
  double LowerEdge(Id bin) const
  {
    if (!this->Edges.empty())
    {
      return this->Edges[bin];
    }
    return bin < this->Count
      ? LinearEdge(this->Start, this->Step, static_cast<double>(bin), this->Rounding)
      : this->Outer.Upper;
  }

  Id Count = 0;
  Interval Range;
  /// Values beyond the outer edges are left out, rather than counted in the end bins.
  bool DropOutside = false;
  bool IsLinear = false;
  bool IsLogarithmic = false;
  /// Count + 1 edges, to be searched. Empty for linear bins that a product can find, whose inner
  /// edges are each a LinearEdge from Start.
  std::vector<double> Edges;
  Interval Outer;
  double Start = 0;
  double Step = 0;
  EdgeRounding Rounding = EdgeRounding::None;
  /// For the centres of linear bins. Width and Shift are times Scale, a power of two that keeps
  /// them finite and above zero.
  double Scale = 1;
  double Shift = 0;
  double Width = 0;
};

/// Why a value is not counted. Each reason has a bin of its own, after the real ones.
enum LeftOut : std::uint8_t
{
  AsGhost,
  AsNonFinite,
  AsOutOfRange,
  AsNonPositive,
  LeftOutCount
};

struct BinTotals
{
  /// For totals on the host.
  const Total& SumOf(Id column, Id bin) const
  {
    return this->Sums.Data<Total>()[column * this->Counts.Tuples + bin];
  }

  /// The bin's count, or its weights' sum, which a long double always holds.
  long double HeightOf(Id bin, bool isWeighted) const
  {
    if (!isWeighted)
    {
      return this->Counts.Data<Id>()[bin];
    }
    const Total& weights = this->Sums.Data<Total>()[this->Sums.Tuples - this->Counts.Tuples + bin];
    const long double sum = static_cast<long double>(weights.Sum.Sum) + weights.Sum.Error;
    return weights.Shrinks == 0 ? sum : std::ldexp(sum, 600 * static_cast<int>(weights.Shrinks));
  }

  /// An Id for each bin, and for each LeftOut.
  Array Counts;
  /// Columns of as many Totals: one for each component of Summed, and then one for any weights.
  /// With WeighsSummed a component has three: its values, their products with the weights, and
  /// those weights. A NaN in Summed is in none of them.
  Array Sums;
};

/// `range`, widened to the least and the greatest finite value, or the positive ones alone.
WINNOW_CORE_EXPORT Interval FindRange(
  Context& context, const SamplePieces& pieces, bool positiveOnly, Interval range = {});

WINNOW_CORE_EXPORT BinTotals EmptyBins(Context& context, const Binning& binning, Id columns);
/// Like FindRange, it streams what does not fit.
WINNOW_CORE_EXPORT void AddToBins(
  Context& context, const SamplePieces& pieces, const Binning& binning, BinTotals& totals);

inline Id SumColumnsOf(const SampleSet& samples)
{
  Id columns = samples.IsWeighted() ? 1 : 0;
  for (const Array& array : samples.Summed)
  {
    columns += Id{ std::max(array.Components, 1) } * (samples.WeighsSummed ? 3 : 1);
  }
  return columns;
}

inline BinTotals Histogram(Context& context, const SamplePieces& pieces, const Binning& binning)
{
  BinTotals totals = EmptyBins(context, binning, pieces.empty() ? 0 : SumColumnsOf(pieces[0]));
  AddToBins(context, pieces, binning, totals);
  return totals;
}

inline BinTotals Download(Context& context, const BinTotals& totals)
{
  return { Download(context, totals.Counts), Download(context, totals.Sums) };
}

/// The first bin of the upper class, by Otsu's greatest variance between two classes. 0 unless two
/// bins have a height above 0.
WINNOW_CORE_EXPORT Id OtsuSplit(const Binning& binning, const BinTotals& totals, bool isWeighted);

}
