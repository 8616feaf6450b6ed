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
    if (!this->IsLattice)
    {
      for (Id entry = entries.Begin; entry < entries.End; ++entry)
      {
        visit(this->Corners.Ids.Get(entry));
      }
      return entries.Size();
    }
    const Id first = this->Grid.Points.IndexOf(this->Grid.Cells.PlaceOf(cell));
    for (Id corner = 0; corner < entries.Size(); ++corner)
    {
      visit(first + this->Grid.CornerOffset(static_cast<int>(corner)));
    }
    return entries.Size();
  }

  /// Calls visit(value) for a component at each point, which must be of floats or doubles.
  template <typename Visit>
  WINNOW_HD Id ForEachReal(
    Id cell, const ArrayPortal& reals, int component, const Visit& visit) const
  {
    return reals.Type == ValueType::Float32
      ? this->ForEach(cell, [&](Id point) { visit(reals.Get<float>(point, component)); })
      : this->ForEach(cell, [&](Id point) { visit(reals.Get<double>(point, component)); });
  }

private:
  bool IsLattice;
  Lattice Grid;
  IdListPortal Corners;
};

WINNOW_NAMESPACE_END
