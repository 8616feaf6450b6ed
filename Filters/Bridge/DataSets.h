// The parts that the different kinds of data set have.
#pragma once

#include <winnow/CellSet.h>
#include <winnow/LatticePoints.h>

#include <vtkPoints.h>
#include <vtkSmartPointer.h>

class vtkCellArray;
class vtkDataObject;
class vtkDataSet;

namespace vtkwinnow
{

/// Null unless the data set is a lattice: an image, a rectilinear grid or a structured grid.
const int* ExtentOf(vtkDataSet* data);
/// Only for a lattice.
winnow::LatticeCells LatticeOf(vtkDataSet* data);

/// Null if the data set stores none.
vtkDataArray* StoredPoints(vtkDataObject* data);
/// Only for an image or a rectilinear grid.
winnow::LatticePoints LatticePointsOf(vtkDataSet* grid);

/// Those that are not empty.
std::vector<vtkCellArray*> CellArraysOf(vtkDataObject* data);

/// Changes when a part that Winnow reads is modified, replaced or refilled. Its MTime may not.
std::vector<vtkMTimeType> VersionOf(vtkDataObject* data);

}
