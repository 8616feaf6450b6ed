// The four cell arrays of polydata, as one list in the order of the cell ids.
#pragma once

#include <winnow/Merge.h>

#include <vtkSmartPointer.h>

#include <optional>
#include <vector>

class vtkCellArray;
class vtkPolyData;

namespace vtkwinnow
{

struct PolyCells
{
  /// The input's own array if it has only one; else a copy. Null if there are no cells.
  vtkSmartPointer<vtkCellArray> Cells;
  /// Absent if TypesOfSizes gives them.
  std::optional<winnow::ArrayView> Types;
  /// Of the first array that is not empty.
  winnow::PolyKind Kind = winnow::PolyKind::Vertex;
  bool IsMixed = false;
};

PolyCells ReadPolyCells(vtkPolyData* data);

/// The cell types of one of the four arrays.
winnow::HostBuffer<std::uint8_t> TypesOfSizes(winnow::PolyKind kind, vtkCellArray* cells);
winnow::HostBuffer<std::uint8_t> KindsOfTypes(const winnow::ArrayView& types);

/// One list for each kind.
void SetPolyCells(std::vector<winnow::CellList> lists, vtkPolyData* output);

}
