// A merge's options and input, turned into Core's job: for one block, or for several as one.
#pragma once

#include "../Bridge/Block.h"
#include "../Read/ArrayChoice.h"
#include "JoinedFields.h"

#include <winnow/operations/Merge.h>

namespace vtkwinnow
{

struct MergeRequest
{
  /// ReadJob settles those that depend on the mesh.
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
  bool JoinsBlocks = false;
  bool CrossesPieces = false;
  /// A VTK type id, or -1; a vtkAlgorithm::DesiredOutputPrecision.
  int OutputType = -1;
  int Precision = 0;
};

/// Blocks that become one data set.
struct JoinedInput
{
  /// Collective.
  JoinedInput(const winnow::Ranks& ranks, std::vector<vtkDataSet*> blocks, Gaps gaps);

  std::vector<vtkDataSet*> Blocks;
  winnow::ValueType PointType;
  JoinedFields PointData;
  JoinedFields CellData;
};

/// The job for the block's output: of `joined` or, if that is null, of the block's own input. The
/// points of a cloud count as used.
winnow::MergeJob ReadJob(
  Block& block, const JoinedInput* joined, bool isCloud, const MergeRequest& request);

/// No array if the request names none. Throws InvalidInput unless all parts have it.
winnow::Array ReadMustMatch(const JoinedFields& pointData, const MergeRequest& request);

}
