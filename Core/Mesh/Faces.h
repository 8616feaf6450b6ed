// The faces and edges of cells, for functors. A cell of fewer than three dimensions is its own one
// face.
#pragma once

#include "CellShapes.h"

#include <winnow/ArrayPortal.h>
#include <winnow/CellSet.h>

WINNOW_NAMESPACE_BEGIN

/// A CellShape, with its faces spelt so that they are quick to read.
struct FaceTable
{
  /// Four bits for each corner, from the lowest up, and their number in the top four. 0 stands for
  /// all of the cell's points, in order.
  std::uint32_t Orders[8];
  /// Of a solid that does not list its own.
  std::uint8_t Count;
  std::uint8_t LeastPoints;
  std::int8_t Dimension;
  bool IsCurved;
  /// But not a Lagrange or Bezier one, which wind alike in every VTK.
  bool IsWedge;

  WINNOW_HD static constexpr FaceTable For(CellType type)
  {
    const CellShape shape = ShapeOf(type);
    FaceTable table{ {}, 0, 0, static_cast<std::int8_t>(shape.Dimension), winnow::IsCurved(type),
      shape.Linear == CellType::Wedge && type < CellType::Polyhedron };
    const char* const linear[] = { "", "", "01 ", "012 ", "0123 " };
    const char* faces = shape.Dimension == 3 ? shape.Faces
      : type == CellType::Pixel              ? "0132 "
                                             : linear[table.IsCurved ? shape.Corners : 0];
    table.LeastPoints = *faces != 0 ? shape.Corners : 0;
    for (int face = 0; *faces != 0; ++face, ++faces)
    {
      for (int corner = 0; *faces != ' '; ++corner, ++faces)
      {
        table.Orders[face] += (1U << 28) + (CornerOf(*faces) << 4 * corner);
      }
      table.Count += shape.Dimension == 3 ? 1 : 0;
    }
    return table;
  }
};

struct FaceTables
{
  /// Not a constructor, of which nvcc would silently leave the GPU's table empty.
  WINNOW_HD static constexpr FaceTables Make()
  {
    FaceTables tables{};
    for (int type = 0; type <= UINT8_MAX; ++type)
    {
      tables.OfType[type] = FaceTable::For(static_cast<CellType>(type));
    }
    return tables;
  }
  FaceTable OfType[UINT8_MAX + 1];
};

WINNOW_HD inline const FaceTable& FacesOf(CellType type)
{
  static constexpr FaceTables tables = FaceTables::Make();
  return tables.OfType[static_cast<int>(type)];
}

/// The point ids of one face.
struct ListedFace
{
  WINNOW_HD Id operator[](Id corner) const
  {
    return this->Ids.Get(
      this->First + (this->Order != 0 ? this->Order >> 4 * corner & 15 : corner));
  }

  IdPortal Ids;
  Id First;
  Id Size;
  std::uint32_t Order;
};

/// For a cell that does not list its faces, and has all its corners at these entries.
WINNOW_HD inline ListedFace FaceOfCorners(IdPortal ids, Span entries, CellType type, Id number)
{
  const std::uint32_t order = FacesOf(type).Orders[number];
  return { ids, entries.Begin,
    order != 0 ? order >> 28 : entries.Size() >> (type == CellType::QuadraticPolygon ? 1 : 0),
    order };
}

/// Calls visit(polygon) for a face of a cell of this type or, for a strip, for each triangle.
template <typename Visit>
WINNOW_HD void ForEachPolygon(const ListedFace& face, CellType type, const Visit& visit)
{
  const bool isStrip = type == CellType::TriangleStrip;
  for (Id first = 0; first < (isStrip ? face.Size - 2 : 1); ++first)
  {
    visit(isStrip ? ListedFace{ face.Ids, face.First + first, 3, 0 } : face);
  }
}

/// Calls visit(point, next point) along a line or round a polygon, where the two differ.
template <typename Face, typename Visit>
WINNOW_HD void ForEachEdge(const Face& face, bool isClosed, const Visit& visit)
{
  for (Id corner = 1; corner < face.Size + (isClosed ? 1 : 0); ++corner)
  {
    const Id from = face[corner - 1];
    if (const Id to = face[corner < face.Size ? corner : 0]; from != to)
    {
      visit(from, to);
    }
  }
}

/// For cells that are not a lattice.
class ListedFaces
{
public:
  ListedFaces(const Context& context, const CellSet& cells)
    : Corners(context, cells.Corners)
    , Types(RequireOn(context, cells.Types).Data<CellType>())
    , OnlyType(cells.OnlyType)
    , HasPolyhedra(cells.Faces)
    , FacesOfCells(context, cells.Faces ? cells.Faces->FacesOfCells : IdLists{})
    , PointsOfFaces(context, cells.Faces ? cells.Faces->PointsOfFaces : IdLists{})
  {
  }

  WINNOW_HD CellType TypeOf(Id cell) const
  {
    return this->Types ? this->Types[cell] : this->OnlyType;
  }

  WINNOW_HD Id SizeOf(Id cell) const { return this->Corners.Entries(cell).Size(); }

  /// 0 unless the cell is a solid with all its corners.
  WINNOW_HD Id CountOf(Id cell) const
  {
    const FaceTable& table = FacesOf(this->TypeOf(cell));
    if (table.Dimension == 3 && table.Count == 0)
    {
      return this->HasPolyhedra ? this->FacesOfCells.Entries(cell).Size() : 0;
    }
    return this->Corners.Entries(cell).Size() < table.LeastPoints ? 0 : table.Count;
  }

  /// Why the cell's faces cannot be read, or null.
  WINNOW_HD const char* FaultOf(Id cell) const
  {
    const FaceTable& table = FacesOf(this->TypeOf(cell));
    if (table.Dimension < 0)
    {
      return "a cell is of a type whose shape is not known";
    }
    if (this->Corners.Entries(cell).Size() < table.LeastPoints)
    {
      return "a cell has fewer points than its type has corners";
    }
    return table.Dimension == 3 && this->CountOf(cell) == 0 ? "a polyhedron has no faces" : nullptr;
  }

  WINNOW_HD ListedFace Of(Id cell, Id number) const
  {
    const CellType type = this->TypeOf(cell);
    const FaceTable& table = FacesOf(type);
    if (table.Dimension == 3 && table.Count == 0)
    {
      const Span entries = this->PointsOfFaces.Entries(
        this->FacesOfCells.Ids.Get(this->FacesOfCells.Entries(cell).Begin + number));
      return { this->PointsOfFaces.Ids, entries.Begin, entries.Size(), 0 };
    }
    return FaceOfCorners(this->Corners.Ids, this->Corners.Entries(cell), type, number);
  }

  WINNOW_HD void Prefetch(Id cell) const
  {
    this->Corners.Ids.Prefetch(this->Corners.Entries(cell).Begin);
  }

private:
  IdListPortal Corners;
  const CellType* Types;
  CellType OnlyType;
  bool HasPolyhedra;
  IdListPortal FacesOfCells;
  IdListPortal PointsOfFaces;
};

/// The corners of a face that differ from the one before, going round from any of them.
template <typename Face>
class CornerWalk
{
public:
  WINNOW_HD CornerWalk(const Face& face, Id first, bool backwards = false)
    : Corners(face)
    , At(first)
    , Step(backwards ? face.Size - 1 : 1)
  {
  }

  /// The face must have two different points.
  WINNOW_HD Id Next()
  {
    const Id id = this->Corners[this->At];
    do
    {
      this->At += this->Step;
      this->At -= this->At >= this->Corners.Size ? this->Corners.Size : 0;
    } while (this->Corners[this->At] == id);
    return id;
  }

private:
  const Face& Corners;
  Id At;
  Id Step;
};

/// The edges of a face that join two different points: as many as its walk has corners.
template <typename Face>
WINNOW_HD Id CountEdges(const Face& face)
{
  Id count = 0;
  ForEachEdge(face, true, [&count](Id, Id) { ++count; });
  return count;
}

WINNOW_NAMESPACE_END
