// Images whose samples become voxels, each centred on its point.
#pragma once

#include "ArrayChoice.h"

#include <vtkImageData.h>
#include <vtkSmartPointer.h>

#include <map>

namespace vtkwinnow
{

struct Voxels
{
  /// Its cell arrays are the original's point arrays themselves.
  vtkSmartPointer<vtkImageData> Image;
  /// But for the ghost flags, if it has any.
  bool HasGhosts;
};

/// For each image that has `tested` on its points. A sample that pieces share is a duplicate in all
/// but one. Collective.
std::map<vtkDataObject*, Voxels> VoxelsOf(
  const winnow::Ranks& ranks, vtkDataObject* input, const ArrayChoice& tested, bool hasAllPieces);

/// Moves an image's origin back by half a sample. `direction` is null for none.
void ShiftToCorner(double origin[3], const double spacing[3], const double* direction);

}
