// The cells of any mesh as a cut reads them, for functors.
#pragma once

#include "Cases.h"
#include "Mesh/Faces.h"
#include "Mesh/Lattice.h"

// In a unit as large as a unity build's, GCC stops inlining before it gets to these functors.
#ifdef __CUDACC__
#define WINNOW_FLAT WINNOW_HD
#else
#define WINNOW_FLAT __attribute__((flatten))
#endif

WINNOW_NAMESPACE_BEGIN

/// A voxel's or a pixel's corner in place of a hexahedron's or a quadrilateral's, and back.
WINNOW_HD inline int OtherWinding(int corner)
{
  return corner ^ (corner >> 1 & 1);
}

/// Likewise for the wedge of older VTKs.
WINNOW_HD inline int OtherWedge(int corner)
{
  return 0x453120 >> 4 * corner & 15;
}

class CutCells
{
public:
  /// A cell, with the corners of a fixed shape at hand and in the order of the tables.
  struct Cell
  {
    WINNOW_HD explicit Cell(const IdPortal& ids)
      : Ids(ids)
    {
    }
    WINNOW_HD Id operator[](Id corner) const
    {
      return this->IsAtHand ? this->Corners[corner] : this->Ids.Get(this->First + corner);
    }
    WINNOW_HD bool HasCases() const { return this->IsAtHand && this->Dimension == 3; }
    /// Of one that HasCases. A voxel's corners are in a hexahedron's order.
    WINNOW_HD const FaceTable& GetFaces() const
    {
      return FacesOf(this->Type == CellType::Voxel ? CellType::Hexahedron : this->Type);
    }

    CellType Type;
    int Dimension;
    Id Size;
    bool IsAtHand;
    Id Corners[MostCorners];
    /// Not a pointer into the functor, which a GPU would then have to copy for each thread.
    IdPortal Ids;
    Id First = 0;
  };

  /// A polyhedron, as a Solid of Walks.h.
  struct Solid
  {
    struct Corners
    {
      WINNOW_HD Id operator[](Id corner) const { return this->Ids.Get(this->First + corner); }

      IdPortal Ids;
      Id First;
      Id Size;
    };

    WINNOW_HD Id Count() const { return this->Entries.Size(); }
    WINNOW_HD Corners Face(Id number) const
    {
      const Span own = this->Points.Entries(this->Faces.Get(this->Entries.Begin + number));
      return { this->Points.Ids, own.Begin, own.Size() };
    }

    IdPortal Faces;
    Span Entries;
    IdListPortal Points;
  };

  CutCells(const Context& context, const CellSet& cells, bool mirroredWedges)
    : Faces(context, cells)
    , Corners(context, cells.Corners)
    , FacesOfCells(context, cells.Faces ? cells.Faces->FacesOfCells : IdLists{})
    , PointsOfFaces(context, cells.Faces ? cells.Faces->PointsOfFaces : IdLists{})
    , Grid(cells.Lattice.value_or(LatticeCells{}))
    , IsLattice(cells.Lattice)
    , IsMirrored(cells.Lattice && cells.Lattice->Mirrored)
    , MirroredWedges(mirroredWedges)
    , IsPolyData(cells.IsPolyData)
    , LatticeDimension(cells.Lattice.value_or(LatticeCells{}).Dimension())
  {
  }

  WINNOW_HD CellType TypeOf(Id cell) const
  {
    const CellType type = this->Faces.TypeOf(cell);
    return this->IsPolyData ? winnow::TypeOf(KindOf(type), this->Faces.SizeOf(cell)) : type;
  }

  /// Why it cannot be cut, or null.
  WINNOW_HD const char* FaultOf(Id cell) const
  {
    if (this->IsLattice || this->IsPolyData)
    {
      return nullptr;
    }
    return IsCurved(this->Faces.TypeOf(cell)) ? "a curved cell cannot be cut"
                                              : this->Faces.FaultOf(cell);
  }

  /// The cell must have no fault.
  WINNOW_HD Cell Read(Id id) const
  {
    Cell cell(this->Corners.Ids);
    if (this->IsLattice)
    {
      const Id first = this->Grid.Points.IndexOf(this->Grid.Cells.PlaceOf(id));
      for (int corner = 0; corner < 8; ++corner)
      {
        cell.Corners[corner] = first + this->Grid.CornerOffset(OtherWinding(corner));
      }
      cell.Type = CellType::Hexahedron;
      cell.Dimension = this->LatticeDimension;
      cell.Size = this->Grid.Corners;
      cell.IsAtHand = true;
      return cell;
    }
    cell.Type = this->TypeOf(id);
    const FaceTable& table = FacesOf(cell.Type);
    const Span entries = this->Corners.Entries(id);
    cell.Dimension = static_cast<std::uint8_t>(table.Dimension);
    cell.IsAtHand = table.LeastPoints > 0;
    cell.Size = cell.IsAtHand ? table.LeastPoints : entries.Size();
    cell.First = entries.Begin;
    const bool isBox = cell.Type == CellType::Voxel || cell.Type == CellType::Pixel;
    const bool mirrors = cell.Type == CellType::Wedge && this->MirroredWedges;
    // These spell out OtherWinding and OtherWedge.
    const std::uint64_t order = isBox ? 0x67542310 : (mirrors ? 0x453120 : 0xba9876543210);
    for (int corner = 0; corner < cell.Size && cell.IsAtHand; ++corner)
    {
      cell.Corners[corner] = this->Corners.Ids.Get(entries.Begin + (order >> 4 * corner & 15));
    }
    return cell;
  }

  /// For a loop over `count` ids: few cells are crossed, so a CPU would wait for each in turn.
  WINNOW_HD void PrefetchAfter(const IdPortal& ids, Id item, Id count) const
  {
    constexpr Id ahead = 12;
    if (!this->IsLattice && item + ahead < count)
    {
      const Span entries = this->Corners.Entries(ids.Get(item + ahead));
      this->Corners.Ids.Prefetch(entries.Begin);
      this->Corners.Ids.Prefetch(entries.End - (entries.Size() > 0 ? 1 : 0));
    }
  }

  /// Whether it is a polyhedron with faces.
  WINNOW_HD bool ListsFaces(Id cell) const
  {
    return FacesOf(this->Faces.TypeOf(cell)).Count == 0 && this->Faces.CountOf(cell) > 0;
  }
  /// For such a one.
  WINNOW_HD Solid SolidOf(Id cell) const
  {
    return { this->FacesOfCells.Ids, this->FacesOfCells.Entries(cell), this->PointsOfFaces };
  }

  ListedFaces Faces;
  IdListPortal Corners;
  IdListPortal FacesOfCells;
  IdListPortal PointsOfFaces;
  Lattice Grid;
  bool IsLattice;
  /// Its contours must be turned inside out.
  bool IsMirrored;
  bool MirroredWedges;

private:
  bool IsPolyData;
  int LatticeDimension;
};

/// Calls visit(corners) for a polygon, or for each triangle of a strip.
template <typename Visit>
WINNOW_HD void ForEachPolygon(const CutCells::Cell& cell, const Visit& visit)
{
  const bool isStrip = cell.Type == CellType::TriangleStrip;
  CutCells::Cell triangle(cell.Ids);
  triangle.Size = 3;
  triangle.IsAtHand = true;
  for (Id first = 0; first < (isStrip || cell.Size < 3 ? cell.Size - 2 : 1); ++first)
  {
    for (Id corner = 0; corner < 3 && isStrip; ++corner)
    {
      triangle.Corners[corner] = cell[first + (first % 2 != 0 && corner < 2 ? 1 - corner : corner)];
    }
    visit(isStrip ? triangle : cell);
  }
}

WINNOW_NAMESPACE_END
