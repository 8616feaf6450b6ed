// Statistics by label: sort by value and by label, then reduce by key.
#pragma once

#include <winnow/Bits.h>
#include <winnow/Context.h>
#include <winnow/HostBuffer.h>
#include <winnow/Samples.h>
#include <winnow/operations/GroupStatistics.h>

#include <optional>
#include <vector>

namespace winnow
{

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
