// Statistics by label: sort by value and by label, then reduce by key.
#pragma once

#include <winnow/Bits.h>
#include <winnow/CompensatedSum.h>
#include <winnow/SampleSet.h>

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

/// How values become keys. As integers, those beyond 2^53 stay exact.
enum class KeyKind : std::uint8_t
{
  Double,
  Signed,
  Unsigned
};

WINNOW_HD inline CompensatedSum ValueOfKey(Word key, KeyKind kind)
{
  if (kind == KeyKind::Double)
  {
    return { FromOrderedKey(key), 0 };
  }
  return kind == KeyKind::Unsigned ? CompensatedSum::Of(key)
                                   : CompensatedSum::Of(static_cast<Id>(key ^ SignBit));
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

  WINNOW_HD CompensatedSum Interpolate(Word belowKey, Word aboveKey, KeyKind kind) const
  {
    const CompensatedSum below = ValueOfKey(belowKey, kind);
    const CompensatedSum above = ValueOfKey(aboveKey, kind);
    // Halving first keeps the gap finite, and changes no rounding.
    const double halfGap = above.Scaled(0.5).Minus(below.Scaled(0.5));
    CompensatedSum between = this->Weight < 0.5 ? below : above;
    between.Add(halfGap * (2 * (this->Weight < 0.5 ? this->Weight : this->Weight - 1)));
    return kind == KeyKind::Double ? CompensatedSum{ between.Sum, 0 } : between;
  }
};

/// A power of two by which to multiply a group's values, so that their sums and squares neither
/// overflow nor vanish. It is 1 for all but extreme values.
WINNOW_HD inline double ScaleOfGroup(double least, double greatest)
{
  const double size = std::fmax(std::fabs(least), std::fabs(greatest));
  return size > 0x1p+400 ? 0x1p-600 : (size < 0x1p-400 ? 0x1p+600 : 1);
}

struct StatisticsOptions
{
  /// Labels run from 0 to 2^64 - 1, rather than from -2^63 to 2^63 - 1.
  bool UnsignedLabels = false;
  /// From 0 to 1.
  std::vector<double> Fractions;
  bool WantSortedKeys = false;
  /// Other than Double, all values must be integers that fit, and no magnitudes.
  KeyKind Keys = KeyKind::Double;
};

/// A row for each label, ascending, about its finite values.
struct WINNOW_CORE_EXPORT GroupTable
{
  Id Rows() const { return this->Counts.Tuples; }
  /// For a table on the host.
  double Sum(Id row) const;
  double Mean(Id row) const;
  double StandardDeviation(Id row) const;

  /// Words that order as the labels do: the label itself if unsigned, else with its sign bit
  /// flipped.
  Array LabelKeys;
  /// Ids: where a group's values begin in SortedKeys, and their number.
  Array Firsts;
  Array Counts;
  /// The median, as a CompensatedSum of two components; and the ScaleOfGroup.
  Array Centers;
  Array Scales;
  /// Of the scaled values: a CompensatedSum, and two doubles. Deviations are taken from the median,
  /// so they do not cancel.
  Array Sums;
  Array Deviations;
  Array SquaredDeviations;
  /// Doubles: for each row, for each fraction. NaN for a group with no finite value.
  Array Quantiles;
  /// If asked for: the key of every value, by label and then ascending.
  Array SortedKeys;
  KeyKind Keys = KeyKind::Double;
  /// The tuples left out because their value is not finite, or their label is NaN.
  Id NonFinite = 0;
};

/// Lets go of each piece once it is read, which leaves its memory for the sort.
WINNOW_CORE_EXPORT GroupTable GroupStatistics(
  Context& context, std::vector<SampleSet> pieces, const StatisticsOptions& options);

/// From host arrays to host arrays. Needs the whole job in device memory; otherwise throws
/// OutOfMemory with the bytes needed.
WINNOW_CORE_EXPORT GroupTable GroupStatisticsFromHost(
  Context& context, std::vector<SampleSet> pieces, const StatisticsOptions& options);

}
