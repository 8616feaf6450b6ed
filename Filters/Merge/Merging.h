// The three reaches of a merge: each block alone, all blocks as one, and on across the pieces.
#pragma once

#include "MergeJob.h"

namespace vtkwinnow
{

class Pieces;
class Run;

struct MergeCounts
{
  void Add(const MergeCounts& more);

  winnow::Id Points = 0;
  winnow::Id MergedPoints = 0;
  winnow::Id RemovedCells = 0;
  winnow::EdgeCounts Edges;
  /// The outputs whose inputs had points.
  winnow::Id Blocks = 0;
};

/// Fills the run's output, which it may replace by one of another type. Returns the counts of all
/// `ranks`. Collective.
MergeCounts Merge(Run& run, const winnow::Ranks& ranks, const Pieces& shared, MergeRequest request);

/// The type of the one output of all blocks. Collective.
int JoinedType(const winnow::Ranks& ranks, vtkDataObject* input, int wanted);

}
