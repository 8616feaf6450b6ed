// The points of each cell, of a lattice or listed, for functors.
#pragma once

#include "Lattice.h"

#include <winnow/ArrayPortal.h>

WINNOW_NAMESPACE_BEGIN

class CellPoints
{
public:
  CellPoints(const Context& context, const CellSet& cells)
    : IsLattice(cells.Lattice.has_value())
    , Grid(cells.Lattice.value_or(LatticeCells{}))
    , Corners(context, cells.Corners)
  {
  }

  /// Calls visit(point), and returns how often. A lattice's come in a voxel's order.
  template <typename Visit>
  WINNOW_HD Id ForEach(Id cell, const Visit& visit) const
  {
    const Span entries = this->Corners.Entries(cell);
    const Id first =
      this->IsLattice ? this->Grid.Points.IndexOf(this->Grid.Cells.PlaceOf(cell)) : 0;
    for (Id corner = 0; corner < entries.Size(); ++corner)
    {
      visit(this->IsLattice ? first + this->Grid.CornerOffset(static_cast<int>(corner))
                            : this->Corners.Ids.Get(entries.Begin + corner));
    }
    return entries.Size();
  }

private:
  bool IsLattice;
  Lattice Grid;
  IdListPortal Corners;
};

WINNOW_NAMESPACE_END
