// The cells of any data set, as Core takes them.
#pragma once

#include "Arrays.h"
#include "BlockReader.h"

#include <winnow/Merge.h>
#include <winnow/Threshold.h>

class vtkDataSet;

namespace vtkwinnow
{

struct BlockRun;

struct Geometry
{
  winnow::Mesh Mesh;
  /// For listed cells: the array that they are in, and the view that Mesh refers to.
  vtkSmartPointer<vtkCellArray> Cells;
  CellsView Storage;
  /// The type of each cell, unless all are of OnlyType or, for polydata, it follows from the size.
  std::optional<winnow::ArrayView> Types;
  std::optional<int> OnlyType;

  struct PolyData
  {
    /// Of the first cell array that is not empty.
    winnow::PolyKind Kind;
    bool IsMixed;
  };
  std::optional<PolyData> Poly;
};

/// Null unless the data set is a lattice: an image, a rectilinear grid or a structured grid.
const int* ExtentOf(vtkDataSet* data);
bool IsLattice(vtkDataSet* data);
/// Only for a lattice.
winnow::LatticeCells LatticeOf(vtkDataSet* data);

Geometry ReadGeometry(BlockReader& reader);
/// The same, with the cells of a structured grid written out.
Geometry ReadListedGeometry(BlockRun& block);

/// What device copies of a data set's cells are filed under.
vtkObject* CellsKey(vtkDataSet* data);

/// False for hidden, blanked and empty cells.
winnow::Condition IsVisibleCell(BlockReader& reader, const Geometry& geometry);

/// A PolyKind for each cell of polydata, unless all are of one kind.
std::optional<winnow::ArrayView> ViewPolyKinds(BlockReader& reader, const Geometry& geometry);

}
