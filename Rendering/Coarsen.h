// A rough likeness of a surface, to draw while the camera moves.
#pragma once

#include "WinnowRenderingModule.h"

class vtkPolyData;

namespace vtkwinnow
{

/// Divides the bounds into bins, at most `divisions` along each axis. The first point in each
/// stands for the rest, and the triangles that join three bins stay, with their arrays. Returns
/// false, and leaves the output, unless the input has sound polygons and no other cells.
WINNOWRENDERING_EXPORT bool Coarsen(vtkPolyData* input, int divisions, vtkPolyData* output);

}
