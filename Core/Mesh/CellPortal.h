// Listed cells with their types and ghost flags, as the repair and the count of edges see them.
#pragma once

#include "CellShapes.h"

#include <winnow/ArrayPortal.h>
#include <winnow/CellSet.h>

WINNOW_NAMESPACE_BEGIN

class CellPortal
{
public:
  /// `ghosts` is optional.
  CellPortal(const Context& context, const CellSet& cells, const Array& ghosts)
    : Corners(context, cells.Corners)
    , Types(context, cells.Types)
    , Ghosts(context, ghosts)
    , OnlyType(cells.OnlyType)
    , IsPolyData(cells.IsPolyData)
  {
    if (ghosts)
    {
      RequireShape(ghosts, cells.Count(), 1, "the cells' ghost array");
    }
  }

  /// In polydata, the most general type of the cell's kind, which losing a point does not change.
  WINNOW_HD CellType TypeOf(Id cell) const
  {
    const CellType type = this->Types.Exists() ? this->Types.Get<CellType>(cell) : this->OnlyType;
    return this->IsPolyData && type != CellType::Empty ? winnow::TypeOf(KindOf(type)) : type;
  }
  WINNOW_HD bool IsGhost(Id cell) const { return this->Has(cell, DuplicateCell); }
  WINNOW_HD bool IsHidden(Id cell) const { return this->Has(cell, HiddenOrRefinedCell); }

  /// Calls visit(lower id, higher id) for each edge of a 2-D cell that is neither hidden nor
  /// degenerate. A strip counts as its triangles, and a curved cell as its corners.
  template <typename Visit>
  WINNOW_HD void ForEachEdge(Id cell, Visit&& visit) const
  {
    const CellType type = this->TypeOf(cell);
    const CellShape shape = ShapeOf(type);
    if (shape.Dimension != 2 || this->IsHidden(cell))
    {
      return;
    }
    const Span entries = this->Corners.Entries(cell);
    const bool isStrip = type == CellType::TriangleStrip;
    Id size = type == CellType::QuadraticPolygon ? entries.Size() / 2 : entries.Size();
    size = shape.Corners > 0 && shape.Corners < size ? shape.Corners : size;
    for (Id loop = 0; loop < (isStrip ? size - 2 : 1); ++loop)
    {
      this->GoRound(
        entries.Begin + loop, isStrip ? 3 : size, type == CellType::Pixel && size == 4, visit);
    }
  }

  IdListPortal Corners;

private:
  WINNOW_HD bool Has(Id cell, std::uint8_t bits) const
  {
    return this->Ghosts.Exists() && (this->Ghosts.Get<std::uint8_t>(cell) & bits) != 0;
  }

  WINNOW_HD bool HasThreePoints(Id first, Id size) const
  {
    const IdPortal& ids = this->Corners.Ids;
    Id second = first;
    for (Id entry = first + 1; entry < first + size; ++entry)
    {
      if (const Id id = ids.Get(entry); id != ids.Get(first) && id != ids.Get(second))
      {
        if (second != first)
        {
          return true;
        }
        second = entry;
      }
    }
    return false;
  }

  template <typename Visit>
  WINNOW_HD void GoRound(Id first, Id size, bool isPixel, Visit& visit) const
  {
    if (!this->HasThreePoints(first, size))
    {
      return;
    }
    Id before = this->Corners.Ids.Get(first);
    for (Id step = 1; step <= size; ++step)
    {
      const Id corner = step < size ? step : 0;
      const Id id = this->Corners.Ids.Get(first + (isPixel ? corner ^ corner / 2 : corner));
      if (id != before)
      {
        id < before ? visit(id, before) : visit(before, id);
      }
      before = id;
    }
  }

  ArrayPortal Types;
  ArrayPortal Ghosts;
  CellType OnlyType;
  bool IsPolyData;
};

WINNOW_NAMESPACE_END
