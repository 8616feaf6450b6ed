// Statistics by label: find the labels that occur, then reduce by key into a row for each.
#pragma once

#include <winnow/Bits.h>
#include <winnow/GatherMap.h>
#include <winnow/SampleSet.h>
#include <winnow/Sums.h>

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

/// The labels that occur. They number the rows of every result, and stay where they were found.
struct Groups
{
  Id Count() const { return this->Labels.Tuples; }

  /// Ascending Words that order as the labels do: the label itself if Unsigned, else with its
  /// SignBit flipped.
  Array Labels;
  /// Labels run from 0 to 2^64 - 1, rather than from -2^63 to 2^63 - 1.
  bool Unsigned = false;
  /// As one of Labels. Those below it, such as an image's background, are in no row.
  Word Floor = 0;
  /// The tuples that are not skipped. Those whose label is NaN are among them, but in no row.
  Id Samples = 0;

  /// The way from a label to its row. Its slot is its distance from Least or, if there is a Table
  /// of Words, its place there. The slots that are Taken are the rows, in the Table's case through
  /// the Words of Order.
  Word Least = 0;
  GatherMap Taken;
  Array Table;
  Array Order;
};

/// This and the next two stream what does not fit, and their scratch grows with the labels. Each
/// reads the pieces anew, so upload them first, or give their arrays a cache entry.
WINNOW_CORE_EXPORT Groups FindGroups(Context& context, const SamplePieces& pieces,
  bool unsignedLabels = false, bool positiveOnly = false);

/// For each column, a Total of the finite values of each group. The first column is the Values, and
/// the components of Summed follow. It takes no weights.
WINNOW_CORE_EXPORT Array SumValues(
  Context& context, const Groups& groups, const SamplePieces& pieces, Id columns = 1);
/// The same with Moments, which are weighted if the samples are.
WINNOW_CORE_EXPORT Array GroupStatistics(
  Context& context, const Groups& groups, const SamplePieces& pieces, Id columns = 1);

// The next two throw OutOfMemory if what they sort does not fit. A `kind` other than Double needs
// integers that fit it, and no magnitudes.

/// For each group, a double for each fraction from 0 to 1; NaN if it has no finite value. It takes
/// the unweighted `moments` of the Values, and sorts only the values near a quantile.
WINNOW_CORE_EXPORT Array FindQuantiles(Context& context, const Groups& groups,
  const SamplePieces& pieces, const Array& moments, const std::vector<double>& fractions,
  KeyKind kind = KeyKind::Double);
/// The key of every finite value, by group and then ascending.
WINNOW_CORE_EXPORT Array SortValues(
  Context& context, const Groups& groups, const SamplePieces& pieces, KeyKind kind);

}
