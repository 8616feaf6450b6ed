// Listed cells with their types and ghost flags, as the repair and the count of edges see them.
#pragma once

#include "Faces.h"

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
    if (FacesOf(type).Dimension != 2 || this->IsHidden(cell))
    {
      return;
    }
    Span entries = this->Corners.Entries(cell);
    const int corners = ShapeOf(type).Corners;
    entries.End = corners > 0 && corners < entries.Size() ? entries.Begin + corners : entries.End;
    // One that lacks corners counts as the polygon of those that it has.
    const CellType shape = entries.Size() < corners ? CellType::Polygon : type;
    ForEachPolygon(FaceOfCorners(this->Corners.Ids, entries, shape, 0), type,
      [&](const ListedFace& polygon)
      {
        if (HasThreePoints(polygon))
        {
          winnow::ForEachEdge(
            polygon, true, [&](Id a, Id b) { visit(a < b ? a : b, a < b ? b : a); });
        }
      });
  }

  IdListPortal Corners;

private:
  WINNOW_HD bool Has(Id cell, std::uint8_t bits) const
  {
    return this->Ghosts.Exists() && (this->Ghosts.Get<std::uint8_t>(cell) & bits) != 0;
  }

  WINNOW_HD static bool HasThreePoints(const ListedFace& face)
  {
    Id second = 0;
    for (Id corner = 1; corner < face.Size; ++corner)
    {
      if (const Id id = face[corner]; id != face[0] && id != face[second])
      {
        if (second != 0)
        {
          return true;
        }
        second = corner;
      }
    }
    return false;
  }

  ArrayPortal Types;
  ArrayPortal Ghosts;
  CellType OnlyType;
  bool IsPolyData;
};

WINNOW_NAMESPACE_END
