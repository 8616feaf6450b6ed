// Histograms: key each value by its bin, then count and sum by key.
#pragma once

#include <winnow/Context.h>
#include <winnow/HostBuffer.h>
#include <winnow/Samples.h>

#include <limits>
#include <optional>
#include <vector>

namespace winnow
{

struct Interval
{
  double Lower = std::numeric_limits<double>::infinity();
  double Upper = -std::numeric_limits<double>::infinity();

  bool IsEmpty() const { return this->Lower > this->Upper; }
};

constexpr Id MaxBinCount = Id{ 1 } << 24;

/// Which bin a value belongs to. The makers throw InvalidInput for bins that make no sense.
struct WINNOW_CORE_EXPORT Binning
{
  /// Bins of equal width. A range of one value is widened.
  static Binning Linear(Interval range, Id count, bool centerOnEnds);
  /// Bins of equal ratio, over a positive range.
  static Binning Logarithmic(Interval range, Id count, bool centerOnEnds);
  static Binning FromEdges(std::vector<double> edges);

  double Center(Id bin) const;

  Id Count = 0;
  Interval Range;
  /// Values outside the range are left out, rather than counted in the end bins.
  bool DropOutside = false;
  /// Count + 1 edges, if the bins are not linear.
  std::vector<double> Edges;
  bool IsLogarithmic = false;
  /// Linear: bin = (value * Scale - Range.Lower * Scale + Shift) / Width. Scale is a power of two
  /// that keeps the width finite and above zero.
  double Scale = 1;
  double Shift = 0;
  double Width = 0;
};

struct HistogramPiece : Samples
{
  /// One component. A value whose weight is not finite is not counted.
  std::optional<ArrayView> Weights;
  /// One component each, to be summed in each bin; absent where this piece lacks the array.
  std::vector<std::optional<ArrayView>> Summed;
};

struct HistogramRequest
{
  std::vector<HistogramPiece> Pieces;
  /// Whether the pieces have Weights, and how many entries each has in Summed.
  bool Weighted = false;
  Id SummedCount = 0;
};

struct BinSum
{
  double Total;
  /// How many values it holds.
  Id Terms;
};

struct HistogramResult
{
  std::vector<Id> Counts;
  /// For each bin, if the pieces have weights.
  std::vector<BinSum> Weights;
  /// For each entry of Summed, for each bin.
  std::vector<std::vector<BinSum>> Sums;
  Id NonFinite = 0;
  Id OutOfRange = 0;
  Id NonPositive = 0;
};

/// The least and the greatest finite value, or the positive ones alone.
WINNOW_CORE_EXPORT Interval FindRange(
  Context& context, const std::vector<HistogramPiece>& pieces, bool positiveOnly);

WINNOW_CORE_EXPORT HistogramResult Histogram(
  Context& context, const HistogramRequest& request, const Binning& binning);

}
