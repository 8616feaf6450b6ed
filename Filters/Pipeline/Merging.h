// The three reaches of a merge: each block alone, all blocks as one, and on across the pieces.
#pragma once

#include "../Read/ArrayChoice.h"

#include <winnow/operations/Merge.h>

#include <map>

class vtkDataSet;

namespace vtkwinnow
{

class Run;

struct MergeRequest
{
  /// Those that depend on the mesh are settled here.
  winnow::MergeOptions OptionsFor(winnow::Id cellCount, bool hasGlobalIds) const;

  winnow::MergeOptions Options;
  std::optional<ArrayChoice> MustMatch;
  bool RemovesPointsWithoutCells = false;
  /// The first point that a cell uses survives, and global ids, if any, replace positions.
  bool FollowsCleanPolyData = false;
  bool AveragesData = false;
  bool AveragesPositions = false;
  bool WeighsBySize = false;
  bool ProducesMap = false;
  bool RemovesPartialArrays = false;
  bool CountsEdges = false;
  bool CrossesPieces = false;
  /// A VTK type id, or -1; a vtkAlgorithm::DesiredOutputPrecision.
  int OutputType = -1;
  int Precision = 0;
};

struct MergeCounts
{
  void Add(const MergeCounts& more);
  MergeCounts OverRanks(const winnow::Ranks& ranks) const;

  winnow::Id Points = 0;
  winnow::Id MergedPoints = 0;
  winnow::Id RemovedCells = 0;
  winnow::EdgeCounts Edges;
};

struct MergedPiece
{
  MergeCounts Counts;
  /// If means are to cross the pieces: what each point weighs.
  winnow::Array Weights;
};
/// By output.
using MergedPieces = std::map<vtkDataSet*, MergedPiece>;

/// All are collective over `ranks`. The second may replace the run's output by one of another type.
MergedPieces MergeEachBlock(Run& run, const winnow::Ranks& ranks, const MergeRequest& request);
MergedPieces MergeAllBlocks(Run& run, const winnow::Ranks& ranks, const MergeRequest& request);
/// Returns what this adds to the counts. The tolerance must be absolute.
MergeCounts MergeAcrossPieces(
  Run& run, const winnow::Ranks& ranks, const MergeRequest& request, const MergedPieces& merged);

/// The type of the one output of all blocks. Collective.
int JoinedType(const winnow::Ranks& ranks, vtkDataObject* input, int wanted);

}
