// The types of cells, and how polydata sorts them.
#pragma once

#include <winnow/Types.h>

namespace winnow
{

/// Those that Core treats apart. The numbers are VTK's, and any other of VTK's is carried along.
enum class CellType : std::uint8_t
{
  Empty = 0,
  Vertex = 1,
  PolyVertex = 2,
  Line = 3,
  PolyLine = 4,
  Triangle = 5,
  TriangleStrip = 6,
  Polygon = 7,
  Pixel = 8,
  Quad = 9,
  Tetrahedron = 10,
  Voxel = 11,
  Hexahedron = 12,
  Wedge = 13,
  Pyramid = 14,
  QuadraticPolygon = 36,
  ConvexPointSet = 41,
  Polyhedron = 42
};

/// Whether a cell has more points than its corners.
WINNOW_HD constexpr bool IsCurved(CellType type)
{
  constexpr int firstQuadratic = 21;
  return static_cast<int>(type) >= firstQuadratic && type != CellType::ConvexPointSet &&
    type != CellType::Polyhedron;
}

/// The four cell arrays of polydata, in their order.
enum class PolyKind : std::uint8_t
{
  Vertex,
  Line,
  Polygon,
  Strip,
  Deleted
};
constexpr int PolyKindCount = 4;

/// The type of a polydata cell with `size` points. Size 0 gives the most general of its kind.
WINNOW_HD inline CellType TypeOf(PolyKind kind, Id size = 0)
{
  switch (kind)
  {
    case PolyKind::Vertex:
      return size == 1 ? CellType::Vertex : CellType::PolyVertex;
    case PolyKind::Line:
      return size == 2 ? CellType::Line : CellType::PolyLine;
    case PolyKind::Polygon:
      return size == 3 ? CellType::Triangle : (size == 4 ? CellType::Quad : CellType::Polygon);
    default:
      return CellType::TriangleStrip;
  }
}

WINNOW_HD inline PolyKind KindOf(CellType type)
{
  if (type > CellType::PolyLine)
  {
    return type == CellType::TriangleStrip ? PolyKind::Strip : PolyKind::Polygon;
  }
  return type == CellType::Empty ? PolyKind::Deleted
                                 : (type < CellType::Line ? PolyKind::Vertex : PolyKind::Line);
}

}
