// Images whose samples become voxels, each centred on its point.
#pragma once

#include "ArrayChoice.h"

#include <vtkImageData.h>
#include <vtkSmartPointer.h>

namespace vtkwinnow
{

struct Voxels
{
  /// Null if there are none. Its cell arrays are the original's point arrays themselves.
  vtkSmartPointer<vtkImageData> Image;
  /// But for the ghost flags, if it has any.
  bool HasGhosts = false;
};

/// Whether it is an image that is not tested by a cell array.
bool BecomesVoxels(vtkDataObject* leaf, const ArrayChoice& tested);

/// For each leaf of the input. A sample that pieces share is a duplicate in all but one.
/// Collective.
std::vector<Voxels> VoxelsOf(
  const winnow::Ranks& ranks, vtkDataObject* input, const ArrayChoice& tested, bool hasAllPieces);

/// Moves an image's origin back by half a sample. `direction` is null for none.
void ShiftToCorner(double origin[3], const double spacing[3], const double* direction);

}
