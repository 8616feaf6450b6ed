// How VTK would colour a block, as a job for Core.
#pragma once

#include "Mesh.h"

#include <winnow/operations/Drawing.h>

class vtkAbstractArray;
class vtkScalarsToColors;

namespace vtkwinnow
{

/// A mapper's settings while it maps one block.
struct ColourRequest
{
  vtkAbstractArray* Scalars;
  bool OnCells;
  vtkScalarsToColors* Table;
  int ColorMode;
  int ArrayComponent;
  double Alpha;
};

/// Into the table's texture. Throws for what only VTK can map.
winnow::Filling ColourCoordinates(Mesh& mesh, const ColourRequest& request);
/// For each point or triangle. The table itself maps what Core cannot, on one thread.
winnow::Filling PlainColours(Mesh& mesh, const ColourRequest& request);

}
