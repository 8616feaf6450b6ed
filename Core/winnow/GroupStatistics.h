// Statistics by label: sort by value and by label, then reduce by key.
#pragma once

#include <winnow/Bits.h>
#include <winnow/Context.h>
#include <winnow/HostBuffer.h>
#include <winnow/Samples.h>

#include <optional>
#include <vector>

namespace winnow
{

constexpr Word SignBit = Word{ 1 } << 63;

/// An unsigned key that orders as the value does. It keeps the value's trailing zero bits, which a
/// radix sort can then skip.
WINNOW_HD inline Word OrderedKey(double value)
{
  const auto bits = BitCast<Word>(value);
  return (bits & SignBit) != 0 ? SignBit - (bits ^ SignBit) : SignBit + bits;
}

WINNOW_HD inline double FromOrderedKey(Word key)
{
  return BitCast<double>(key < SignBit ? (SignBit - key) | SignBit : key - SignBit);
}

/// Where a quantile of `count` sorted values lies, by NumPy's default rule.
struct QuantilePlace
{
  Id Below;
  Id Above;
  double Weight;

  WINNOW_HD QuantilePlace(Id count, double fraction)
    : Below(static_cast<Id>(static_cast<double>(count - 1) * fraction))
    , Above(this->Below + 1 < count ? this->Below + 1 : this->Below)
    , Weight(static_cast<double>(count - 1) * fraction - static_cast<double>(this->Below))
  {
  }

  WINNOW_HD double Interpolate(double below, double above) const
  {
    // Halving first keeps the gap finite, and changes no rounding.
    const double halfGap = above / 2 - below / 2;
    return this->Weight < 0.5 ? below + halfGap * (2 * this->Weight)
                              : above - halfGap * (2 * (1 - this->Weight));
  }
};

struct LabelledPiece : Samples
{
  /// One component of whole numbers. Without it, every label is 0.
  std::optional<ArrayView> Labels;
};

struct GroupStatisticsRequest
{
  std::vector<LabelledPiece> Pieces;
  /// Labels run from 0 to 2^64 - 1, rather than from -2^63 to 2^63 - 1.
  bool UnsignedLabels = false;
  /// From 0 to 1.
  std::vector<double> Fractions;
  bool WantSortedKeys = false;
};

/// A group's finite values. Deviations are taken from its median, so that they do not cancel.
struct GroupSummary
{
  /// Orders as the label does: the label itself if unsigned, else with its sign bit flipped.
  Word LabelKey;
  /// Where its values begin in SortedKeys.
  Id First;
  Id Count;
  double Sum;
  double Center;
  double Deviations;
  double SquaredDeviations;
};

struct GroupStatisticsResult
{
  /// By ascending label.
  HostBuffer<GroupSummary> Summaries;
  /// For each group, for each fraction; NaN for a group with no finite value.
  HostBuffer<double> Quantiles;
  /// The OrderedKey of every value, by label and then ascending.
  HostBuffer<Word> SortedKeys;
  Id NonFinite = 0;
};

/// Needs the whole job in device memory; otherwise throws OutOfMemory with the bytes needed.
WINNOW_CORE_EXPORT GroupStatisticsResult GroupStatistics(
  Context& context, const GroupStatisticsRequest& request);

}
