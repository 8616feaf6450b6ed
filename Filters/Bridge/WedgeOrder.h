// VTK 9.7 has changed the order of a wedge's corners.
#pragma once

#include <vtkQuadraticWedge.h>
#include <vtkWedge.h>

namespace vtkwinnow
{

/// Whether a wedge's first triangle winds away from its second, as it does in older VTKs.
inline bool HasMirroredWedges()
{
  return vtkWedge::GetFaceArray(0)[1] == 1;
}

inline bool HasMirroredQuadraticWedges()
{
  return vtkQuadraticWedge::GetFaceArray(0)[1] == 1;
}

}
