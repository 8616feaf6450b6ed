// Histograms: key each value by its bin, then count and sum by key.
#pragma once

#include <winnow/Context.h>
#include <winnow/HostBuffer.h>
#include <winnow/Samples.h>
#include <winnow/operations/Histogram.h>

#include <limits>
#include <optional>
#include <vector>

namespace winnow
{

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
