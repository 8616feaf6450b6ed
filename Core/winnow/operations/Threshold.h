// Thresholding: classify, compact the cells, mark and compact their points, renumber.
#pragma once

#include <winnow/CellSet.h>

#include <variant>

namespace winnow
{

/// Inclusive bounds. Values of every type are compared with them exactly; NaN fails.
struct Between
{
  double Lower;
  double Upper;
};

/// Values to look for, with the tables made to search them, so that many blocks pay for those once.
using ValueList = std::shared_ptr<const struct ListedValues>;
/// A long double holds any double and any 64-bit integer.
WINNOW_CORE_EXPORT ValueList MakeValueList(std::vector<long double> values);

/// For ghost flags: none of these bits is set.
struct WithoutBits
{
  std::uint8_t Bits;
};

using ValueTest = std::variant<Between, ValueList, WithoutBits>;

/// A yes or no for each cell, or for each point.
struct Rule
{
  enum class Kind
  {
    /// Test applied to Values, which has a tuple for each item.
    Value,
    /// Every part holds; true if there are none.
    AllOf,
    AnyOf,
    Not,
    /// On cells: the one part, a rule on points, holds at every corner, or at some.
    AllCorners,
    AnyCorner,
    /// On points: the one part, a rule on cells, holds for a cell that uses the point.
    AnyCell,
    /// Values are the verdicts themselves, as flags.
    Flags
  };

  /// `values` has one component, unless the test is on the magnitudes.
  static Rule On(Array values, ValueTest test, bool magnitude = false)
  {
    return { Kind::Value, {}, std::move(values), std::move(test), magnitude };
  }
  static Rule Of(Kind kind, std::vector<Rule> parts) { return { kind, std::move(parts), {}, {} }; }
  static Rule Flagged(Array flags) { return { Kind::Flags, {}, std::move(flags), {} }; }

  Kind Is = Kind::AllOf;
  std::vector<Rule> Parts;
  Array Values;
  ValueTest Test;
  bool Magnitude = false;
};

/// The rule on points that a flagged cell uses them.
inline Rule UsedBy(const Array& cellFlags)
{
  return Rule::Of(Rule::Kind::AnyCell, { Rule::Flagged(cellFlags) });
}

/// The rule on cells that all their points are `shown` or, for a poly-vertex, that some are.
WINNOW_CORE_EXPORT Rule ShowsWith(const CellSet& cells, const Rule& shown);

/// The flags of the tuples that pass.
WINNOW_CORE_EXPORT Array Classify(
  Context& context, const Array& array, const ValueTest& test, bool magnitude = false);
/// The flags of the cells, or the points, for which the rule holds. A cell with no points fails.
WINNOW_CORE_EXPORT Array SelectCells(Context& context, const CellSet& cells, const Rule& rule);
WINNOW_CORE_EXPORT Array SelectPoints(Context& context, const CellSet& cells, const Rule& rule);
/// The passing cells and their points, each in id order. If every listed cell passes and the result
/// `mayShare`, it is Unchanged. It streams what does not fit, and its corners are then on the host.
WINNOW_CORE_EXPORT Extraction Threshold(
  Context& context, const CellSet& cells, const Rule& rule, bool mayShare = true);

struct ThresholdJob
{
  CellSet Cells;
  Rule Keeps;
};

/// Thresholds blocks in as few launches as it can, to results on the host, as Download gives them.
/// Among several, one that cannot be joined with others gets none.
WINNOW_CORE_EXPORT std::vector<std::optional<Extraction>> Drive(
  Context& context, const std::vector<std::optional<ThresholdJob>>& jobs, bool keep);

/// On the host: whether any of the packed bytes, which are optional, has one of these bits.
WINNOW_CORE_EXPORT bool HasAnyBits(const Array& bytes, std::uint8_t bits);
/// A byte for each of `count` items, with its packed `ghosts`, if any, and the bit `hidden` unless
/// it is flagged.
WINNOW_CORE_EXPORT Array FlagsToGhosts(
  Context& context, const Array& flags, Id count, const Array& ghosts, std::uint8_t hidden);

}
