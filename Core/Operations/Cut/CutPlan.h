// Which batches a pass has, in the order of their new cells.
#pragma once

#include "Batch.h"

WINNOW_NAMESPACE_BEGIN

using CutTask = CutBatch::Task;

struct PlannedBatch
{
  CutTask Does;
  bool Reverses = false;
  /// Each is optional.
  const Crossings* Lower = nullptr;
  const Crossings* Upper = nullptr;
  int Stages = 0;
  int FirstStage = 0;
  Array Ids{};
  Array Cases{};
  Array UpperCases{};
  /// In place of the ids.
  const Facets* Extra = nullptr;
  CutBatch::Choice Takes = CutBatch::Choice::All;
  /// Likewise: whole cells of one size, which need no count.
  std::optional<GatherMap> Whole{};

  std::array<Array, Tally::KindCount> Counts{};
  Tally First{};
};

struct CutPlan
{
  std::vector<PlannedBatch> Batches;
  /// Of every new cell, or 0.
  Id Size = 0;
  /// The flags of the input points that stay. The count adds those of all but Whole cells.
  Array Used;
};

/// Of all the cells that the level crosses.
inline PlannedBatch BatchOf(
  const CutPass& pass, CutTask task, const Crossings& level, bool reverses = false)
{
  return { task, reverses, &level, nullptr, pass.Stages, 0, level.Cells, level.Cases };
}

/// It points into the pass and the levels.
CutPlan PlanPass(Context& context, const CutPass& pass, const std::vector<Crossings>& levels);

WINNOW_NAMESPACE_END
