// The points that subdivision adds on the seams between pieces. They have no ids, and no flags yet.
#pragma once

#include <winnow/Ranks.h>

class vtkDataSet;

namespace vtkwinnow
{

struct DividedPiece
{
  vtkDataSet* Faces;
  int Mesh;
  std::vector<winnow::Id> NewPoints;
};

/// Flags as duplicates those that an earlier piece of the mesh has added too. Collective.
void FlagSharedNewPoints(const winnow::Ranks& ranks, const std::vector<DividedPiece>& pieces);

}
