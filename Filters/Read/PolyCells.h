// The four cell arrays of polydata, as one list in the order of the cell ids.
#pragma once

#include <winnow/CellSet.h>

class vtkPolyData;

namespace vtkwinnow
{

/// A view of the input's own array if it has only one; else a copy.
winnow::CellSet ReadPolyCells(vtkPolyData* data);

}
