// The shape of each of VTK's cell types: its dimension, and the faces of a solid. A cell of higher
// order lists its corners first, so it has the shape of the linear one.
#pragma once

#include <winnow/CellTypes.h>

namespace winnow
{

struct CellShape
{
  /// The linear type with these corners.
  CellType Linear;
  int Dimension;
  /// 0 if all the cell's points are corners, however many.
  int Corners;
  /// For a solid: each face's corners as hexadecimal digits, anticlockwise from outside, and a
  /// space after each face. In VTK's order.
  const char* Faces;
};

WINNOW_HD constexpr unsigned CornerOf(char digit)
{
  return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

WINNOW_HD constexpr CellShape ShapeOf(CellType type)
{
  switch (static_cast<int>(type))
  {
      // clang-format off
    case 1: case 2:
      return { type, 0, 0, "" };
    case 3: case 4:
      return { type, 1, 0, "" };
    case 21: case 35: case 60: case 68: case 75:
      return { CellType::Line, 1, 2, "" };
    case 6: case 7: case 36:
      return { type, 2, 0, "" };
    case 5: case 22: case 34: case 61: case 69: case 76:
      return { CellType::Triangle, 2, 3, "" };
    case 8:
      return { type, 2, 4, "" };
    case 9: case 23: case 28: case 30: case 62: case 70: case 77:
      return { CellType::Quad, 2, 4, "" };
    case 10: case 24: case 64: case 71: case 78:
      return { CellType::Tetrahedron, 3, 4, "013 123 203 021 " };
    case 11:
      return { type, 3, 8, "0462 1375 0154 2673 0231 4576 " };
    case 12: case 25: case 29: case 33: case 67: case 72: case 79:
      return { CellType::Hexahedron, 3, 8, "0473 1265 0154 3762 0321 4567 " };
    case 13: case 26: case 31: case 32: case 65: case 73: case 80:
      return { CellType::Wedge, 3, 6, "021 345 0143 1254 2035 " };
    case 14: case 27: case 37: case 66: case 74: case 81:
      return { CellType::Pyramid, 3, 5, "0321 014 124 234 304 " };
    case 15:
      return { type, 3, 10, "04321 56789 0165 1276 2387 3498 4059 " };
    case 16:
      return { type, 3, 12, "054321 6789ab 0176 1287 2398 34a9 45ba 506b " };
    case 41: case 42:
      return { type, 3, 0, "" };
    default:
      return { CellType::Empty, -1, 0, "" };
      // clang-format on
  }
}

/// With the nodes of a quadratic or cubic cell.
WINNOW_HD constexpr int FewestPoints(CellType type)
{
  constexpr int first = 21;
  constexpr int nodes[] = { 3, 6, 8, 10, 20, 15, 13, 9, 27, 6, 12, 18, 24, 7, 4, 6, 19 };
  if (type >= static_cast<CellType>(first) && type < static_cast<CellType>(first + 17))
  {
    return nodes[static_cast<int>(type) - first];
  }
  const CellShape shape = ShapeOf(type);
  return shape.Corners > 0 || shape.Dimension == 3 ? shape.Corners : shape.Dimension + 1;
}

}
