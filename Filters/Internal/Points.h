// Point coordinates, whether a data set stores them or they follow from its structure.
#pragma once

#include "Attributes.h"

#include <winnow/ArrayView.h>

class vtkPoints;

namespace vtkwinnow
{

class BlockReader;

/// All the points. Those of images and rectilinear grids are computed, in double.
winnow::ArrayView ViewPoints(BlockReader& reader);

/// `precision` is a vtkAlgorithm::DesiredOutputPrecision. `gathered` is as for CarryArray.
vtkSmartPointer<vtkPoints> PickPoints(
  BlockRun& block, const Picks& picks, int precision, winnow::HostBuffer<char> gathered = {});

}
