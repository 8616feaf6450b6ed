// The last step of a merge with global ids: from pieces that were each merged alone to one mesh.
#pragma once

#include "Merging.h"

namespace vtkwinnow
{

struct MergedPiece
{
  vtkDataSet* Output = nullptr;
  MergeCounts Counts;
  /// If the merge goes on across pieces: each point's survivor and, if they were listed, its group,
  /// among the input points; and the weights of those, if they have any.
  winnow::Array Survivors;
  winnow::IdLists Groups;
  winnow::Array Weights;
};

/// `blocks` are the inputs of the pieces, and `given` is their point data. Returns what this adds
/// to the counts. The tolerance must be absolute. Collective.
MergeCounts MergeAcrossPieces(const winnow::Ranks& ranks, const MergeRequest& request,
  const std::vector<vtkDataSet*>& blocks, const JoinedFields& given,
  const std::vector<MergedPiece>& pieces);

}
