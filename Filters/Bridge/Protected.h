// What Winnow needs of VTK's classes, and only their protected members give.
#pragma once

#include "WinnowFiltersModule.h"

#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

namespace vtkwinnow
{

/// Before 9.7, a per-component array may in fact hold its values interleaved.
bool HoldsInterleaved(vtkDataArray* perComponent);

/// AddArray, for a name that `fields` does not have yet. Looking for it would take quadratic time.
void AppendArray(vtkFieldData* fields, vtkAbstractArray* array);

/// SetData would mark the array as modified, and name it, and this one may be an input's.
vtkSmartPointer<vtkPoints> NewPoints(vtkDataArray* coordinates);

/// Where each cell id is stored, if VTK has had to work that out. Cells that were inserted in mixed
/// order, or deleted, are known from this alone. The public calls would build it, which writes to
/// the input, and they cannot say whether it is out of date.
vtkSmartPointer<vtkPolyData_detail::CellMap>& CellMapOf(vtkPolyData* poly);

/// For polydata whose cells use every point, and which is about to be drawn: spares VTK the search
/// for the points in use.
WINNOWFILTERS_EXPORT void CacheCellBounds(vtkPolyData* poly);

}
