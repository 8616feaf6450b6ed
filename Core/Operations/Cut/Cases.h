// What the rule in Walks.h gives for each solid of a fixed shape, and each choice of corners above
// the level. The tables are worked out from the faces in Mesh/CellShapes.h when first needed.
#pragma once

#include <winnow/Array.h>
#include <winnow/CellTypes.h>
#include <winnow/Compilation.h>

namespace winnow
{

constexpr int MostCorners = 12;
constexpr int MostEdges = 18;
/// A case's vertices are numbered: its corners, from MostCorners on its crossed edges, and its hub.
constexpr int HubVertex = MostCorners + MostEdges;
constexpr int CaseVertices = HubVertex + 1;
/// In place of the type of a piece that is cones about a hub.
constexpr CellType AboutHub = CellType::Polyhedron;

/// Each list in a part begins with its length. A face is four vertices, of which a triangle repeats
/// the last.
enum CasePart : std::uint8_t
{
  /// The crossed edges, each as 16 times its corner below plus its corner above; then the contour's
  /// triangles, each as the numbers of three of those edges.
  ContourPart,
  /// The pieces on each side. A piece has its vertices; the CellType that has them in this order,
  /// or Empty; and its faces.
  BelowPart,
  AbovePart,
  /// The faces where the two sides meet, which face the one below.
  CapsPart
};
constexpr int PartsOfCase = 2 * CapsPart + 1;

WINNOW_HD inline CasePart PartOf(int stage)
{
  return stage == 0 ? BelowPart : AbovePart;
}

/// A case has a bit for each corner that is above, and then one more that is set.
///
/// The last three parts come again for a level that may be bent. A long loop can then fold so far
/// that no point of a piece sees all its faces. So its cap is a fan about a hub, the mean of the
/// loop, and both sides are cones from there, which in a convex cell cannot be inside out. The
/// first piece then has the loop's vertices, AboutHub, and all faces but that cap. The cap of a
/// short loop belongs to a piece of its own.
struct CaseTables
{
  /// For each case, in Int32, where its parts begin in Bytes.
  Array Starts;
  Array Bytes;
};

/// On the host. The prisms of ten and twelve corners have most of the cases.
const CaseTables& GetCaseTables(bool withPrisms);

}
