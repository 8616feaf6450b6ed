// The data object that a filter's input gives, and filling a composite one.
#pragma once

#include "WinnowFiltersModule.h"

#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

#include <vector>

namespace vtkwinnow
{

/// A data set of the given type or, for a composite input, what can hold such data sets.
WINNOWFILTERS_EXPORT vtkSmartPointer<vtkDataObject> NewOutputLike(
  vtkDataObject* input, int dataSetType);
/// Of the input's own type.
WINNOWFILTERS_EXPORT vtkSmartPointer<vtkDataObject> NewMaskOutput(vtkDataObject* input);

/// Gives a composite output the input's structure and field data, and these blocks for its leaves.
void AssembleBlocks(vtkDataObject* input, const std::vector<vtkSmartPointer<vtkDataObject>>& blocks,
  vtkDataObject* output);

}
