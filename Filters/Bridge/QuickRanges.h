// Arrays that find their ranges, and so a mesh's bounds, on all of Winnow's threads. As any array
// does, they wait until they are asked, so a write in place before that is seen.
#pragma once

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

namespace vtkwinnow
{

/// An empty array that passes for one of the same class as `like`.
vtkSmartPointer<vtkDataArray> NewWithQuickRanges(vtkDataArray* like);

}
