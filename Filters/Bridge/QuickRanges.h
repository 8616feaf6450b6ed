// Arrays that find their ranges, and so a mesh's bounds, on all of Winnow's threads. As any array
// does, they wait until they are asked, so a write in place before that is seen.
#pragma once

#include "WinnowFiltersModule.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

class vtkPolyData;

namespace vtkwinnow
{

/// An empty array that passes for one of the same class as `like`.
vtkSmartPointer<vtkDataArray> NewWithQuickRanges(vtkDataArray* like);

/// For polydata whose cells use every point, and which is about to be drawn: spares VTK the search
/// for the points in use.
WINNOWFILTERS_EXPORT void CacheCellBounds(vtkPolyData* poly);

}
