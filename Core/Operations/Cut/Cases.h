// What the rule in Walks.h gives for each solid of a fixed shape, and each choice of corners above
// the level. The tables are worked out from the faces in Mesh/CellShapes.h when first needed.
#pragma once

#include <winnow/Array.h>
#include <winnow/CellTypes.h>

namespace winnow
{

constexpr int MostCorners = 12;
constexpr int MostEdges = 18;
constexpr int PartsOfCase = 5;
/// In place of the type of a piece that is cones about a hub.
constexpr CellType AboutHub = CellType::Polyhedron;

/// A case has a bit for each corner that is above, and then one more that is set.
struct CaseTables
{
  /// For each case, five Int32: where these begin in Bytes.
  ///  - The crossed edges, each as 16 times its corner below plus its corner above; then the
  ///    contour's triangles, each as the numbers of three of those edges.
  ///  - The pieces above the level, and those below. A piece has its vertices, which are corners or
  ///    MostCorners plus the number of an edge; the CellType that has them in this order, or Empty;
  ///    and its faces, each as four vertices, of which a triangle repeats the last.
  ///  - Those two again, for a level that may be bent. A long loop can then fold so far that no
  ///    point of a piece sees all its faces. So its cap is a fan about a hub, the mean of the loop,
  ///    and both sides are cones from there, which in a convex cell cannot be inside out. The
  ///    first piece then has the loop's vertices, AboutHub, and all faces but that cap. The cap of
  ///    a short loop belongs to a piece of its own.
  /// Each list begins with its length.
  Array Starts;
  Array Bytes;
};

/// On the host. The prisms of ten and twelve corners have most of the cases.
const CaseTables& GetCaseTables(bool withPrisms);

}
