// Histograms: key each value by its bin, then count and sum by key.
#pragma once

#include <winnow/SampleSet.h>

#include <algorithm>
#include <limits>

namespace winnow
{

struct Interval
{
  double Lower = std::numeric_limits<double>::infinity();
  double Upper = -std::numeric_limits<double>::infinity();

  bool IsEmpty() const { return this->Lower > this->Upper; }
};

constexpr Id MaxBinCount = Id{ 1 } << 24;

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

  double Center(Id bin) const;
  /// For the bin Count, the upper edge of the last.
  double LowerEdge(Id bin) const;

  Id Count = 0;
  Interval Range;
  /// Values beyond the outer edges are left out, rather than counted in the end bins.
  bool DropOutside = false;
  bool IsLinear = false;
  bool IsLogarithmic = false;
  /// Count + 1 edges, to be searched. Empty for linear bins that a product can find, whose inner
  /// edges are Outer.Lower + bin * Step.
  std::vector<double> Edges;
  Interval Outer;
  double Step = 0;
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
  /// Terms from this size on are summed apart, and each of their two factors is first divided by
  /// HugeFactor. So neither a product nor a sum overflows.
  static constexpr double Huge = 0x1p+900;
  static constexpr double HugeFactor = 0x1p+550;

  /// For totals on the host, by their index in Sums. The mean of nothing is 0.
  long double Total(Id index) const
  {
    const long double huge = this->HugeSums.Get<double>(index);
    return huge * HugeFactor * HugeFactor + this->Sums.Get<double>(index) +
      this->Errors.Get<double>(index);
  }
  long double Mean(Id index) const
  {
    return this->Total(index) / std::max<Id>(this->Terms.IdAt(index), 1);
  }

  /// An Id for each bin, and for each LeftOut.
  Array Counts;
  /// A column of bins for each component of Summed, or three with WeighsSummed, then one for any
  /// weights: two doubles, and as an Id the number of values in them.
  Array Sums;
  Array HugeSums;
  Array Terms;
  /// The binning's, on the backend.
  Array Edges;
  /// What rounding took from each of Sums.
  Array Errors{};
};

/// `range`, widened to the least and the greatest finite value, or the positive ones alone.
WINNOW_CORE_EXPORT Interval FindRange(
  Context& context, const SampleSet& samples, bool positiveOnly, Interval range = {});

WINNOW_CORE_EXPORT BinTotals EmptyBins(Context& context, const Binning& binning, Id columns);
WINNOW_CORE_EXPORT void AddToBins(
  Context& context, const SampleSet& samples, const Binning& binning, BinTotals& totals);

inline Id SumColumnsOf(const SampleSet& samples)
{
  Id columns = samples.IsWeighted() ? 1 : 0;
  for (const Array& array : samples.Summed)
  {
    columns += Id{ std::max(array.Components, 1) } * (samples.WeighsSummed ? 3 : 1);
  }
  return columns;
}

inline BinTotals Histogram(Context& context, const SampleSet& samples, const Binning& binning)
{
  BinTotals totals = EmptyBins(context, binning, SumColumnsOf(samples));
  AddToBins(context, samples, binning, totals);
  return totals;
}

/// The first bin of the upper class, by Otsu's greatest variance between two classes. 0 unless two
/// bins have a height above 0.
WINNOW_CORE_EXPORT Id OtsuSplit(const Binning& binning, const std::vector<long double>& heights);

/// The range and the bins of many pieces, from host arrays to host arrays, streaming what does not
/// fit.
WINNOW_CORE_EXPORT Interval FindRangeFromHost(
  Context& context, const std::vector<SampleSet>& pieces, bool positiveOnly);
WINNOW_CORE_EXPORT BinTotals HistogramFromHost(
  Context& context, const std::vector<SampleSet>& pieces, const Binning& binning, Id columns);

}
