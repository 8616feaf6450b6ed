// The points that several pieces of a mesh have.
#pragma once

#include "Leaves.h"

#include <winnow/operations/Distributed.h>

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

namespace vtkwinnow
{

struct Piece
{
  vtkSmartPointer<vtkDataSet> Data;
  /// As a Leaf's, but the blocks of one level of AMR have one number.
  int Mesh;
  /// Images with one number have one origin, spacing and direction.
  int Frame = -1;
  bool IsPartition = false;
};

/// For these data sets of the input. An image whose origin is whole steps from that of an earlier
/// piece is replaced by a shallow copy with that origin, so equal indices give equal coordinates.
/// Collective.
std::vector<Piece> AlignPieces(
  const winnow::Ranks& ranks, vtkDataObject* input, const std::vector<Leaf>& leaves);

/// By its global ids if it has any, and else by its extent.
winnow::PointsOfPiece DescribePoints(const Piece& piece, winnow::Array ghosts);

/// Replaces the point flags of those pieces in which a shared point does not count, or a flagged
/// one must. Collective.
void FlagSharedPoints(const winnow::Ranks& ranks, const std::vector<Piece>& pieces,
  std::vector<winnow::Array>& ghosts, bool hasAllPieces);
}
