// Cutting cells where a field on their points passes a level: classify the points, compact the
// crossed cells, sort and unique their crossed edges, and expand the cells into new ones.
#pragma once

#include <winnow/LatticePoints.h>
#include <winnow/operations/Threshold.h>

namespace winnow
{

/// A field that is the signed distance from a surface, and negative within or behind it.
struct Shape
{
  enum class Kind
  {
    Plane,
    Sphere,
    Cylinder,
    Box
  };

  Kind Is = Kind::Plane;
  Position Centre{};
  /// A plane's unit normal, a cylinder's unit axis, or half of a box's sides.
  Position Axis{};
  /// For a plane, how far it is from the centre.
  double Radius = 0;
  /// If so, positions first go through this 3 x 4 matrix, given by rows.
  bool IsTurned = false;
  double Turn[12] = {};
};

/// A value for each point: of one component, the magnitude of several, or else the distance.
struct Field
{
  Array Values;
  bool Magnitude = false;
  Shape Distance{};
};

/// Its cells must not be curved, and the faces of each polyhedron must wind alike: see OrientFaces.
struct CutMesh
{
  CellSet Cells;
  /// Or, for an image or a rectilinear grid, its axes.
  Array Points;
  std::optional<LatticePoints> Lattice;
  /// The cells that count. Those with a corner where a field is NaN never do.
  Rule Present{};
  /// A wedge's first triangle winds away from its second, as it does in older VTKs.
  bool MirroredWedges = false;
  /// Of the result's points: Float32 or Float64.
  ValueType PointType = ValueType::Float32;
  /// Without it, the result does not say which cell a new one came from.
  bool WantCells = true;
};

/// A map with weights. Its result has the kept points, then those on edges, then the means.
struct BlendMap
{
  Id Count() const { return this->Kept.Count + this->Weights.Tuples + this->Means.Count; }

  GatherMap Kept;
  /// Two input ids for each edge, and a double: how far its point is from the first to the second.
  Array Ends{};
  Array Weights{};
  /// What each is the mean of: input ids, and from Kept.SourceCount on, the numbers of edges.
  IdLists Means{};
};

struct Cut
{
  CellSet NewCells;
  GatherMap Cells;
  Array Points;
  /// From the input's points to these: each map takes the result of the one before.
  std::vector<BlendMap> Blends;
  /// Optional: Float32, and of length 1 at the points of triangles.
  Array Normals{};
};

/// Some faces, edges or ends of a mesh's cells, on its points, and for each the id of its cell.
struct Facets
{
  CellSet Cells;
  Array Sources;
};

struct ContourJob
{
  CutMesh Mesh;
  Field Of;
  std::vector<double> Levels;
  /// Triangles face the higher values, and not the lower.
  bool FacesUp = false;
  bool WantNormals = false;
  /// Facets to join the result. By default, those that FindRims says are missed.
  std::optional<Facets> Rims{};
};

/// Triangles from solids, lines from polygons and vertices from lines, in any order of these kinds.
/// A value that equals a level counts as above it.
WINNOW_CORE_EXPORT Cut Contour(Context& context, const ContourJob& job);

/// The facets on the mesh's boundary that lie wholly at a level.
struct Rims
{
  /// Their cells have nothing below the level, so Contour does not give them by itself.
  Facets Missed;
  /// The centres of those, and of the others, by which pieces can tell that they meet there.
  std::vector<Position> MissedCentres;
  std::vector<Position> GivenCentres;
};

/// The result is on the host.
WINNOW_CORE_EXPORT Rims FindRims(Context& context, const ContourJob& job);

/// Where a field is within inclusive bounds, which may be infinite.
struct Band
{
  Field Of;
  Between Bounds;
};

struct ClipJob
{
  CutMesh Mesh;
  std::vector<Band> Bands;
  /// Optional: a further test, which whole cells pass or fail.
  std::optional<Rule> Others{};
  /// Otherwise one is enough.
  bool NeedsAll = true;
  bool Invert = false;
};

/// What passes the tests. Cells that no bound crosses stay as they are. The others become cells of
/// their dimension: tetrahedra, pyramids, wedges and hexahedra, or polyhedra if they were.
WINNOW_CORE_EXPORT Cut Clip(Context& context, const ClipJob& job);

/// The rule on cells that they are present, and that no field is NaN at their corners.
WINNOW_CORE_EXPORT Rule CanBeCut(const ClipJob& job);

/// Where values equal a bound, a band can have an area in a cell and no volume. Whether that is a
/// wall depends on the cell beyond.
struct FlatParts
{
  /// The flags of such cells; no array if there are none.
  Array Cells;
  /// The surface of those or, without Invert, of the others that CanBeCut.
  Facets Outside;
};

/// These two take one band and no other test. This gives FlatParts::Cells.
WINNOW_CORE_EXPORT Array FindFlatCells(Context& context, const ClipJob& job);
/// The surface of what Clip gives, made without its cells. `outside` is the surface of the cells
/// that CanBeCut. It needs the `flats` if any piece of the mesh has some.
WINNOW_CORE_EXPORT Cut ClipSurface(Context& context, const ClipJob& job, const Facets& outside,
  const std::optional<FlatParts>& flats);

/// On the host: the faces of a cut's surface, but for those on facets that the mesh has only as a
/// piece of a whole.
WINNOW_CORE_EXPORT GatherMap FacesOffWalls(
  const Cut& surface, const Facets& ofPiece, const Facets& ofWhole);

WINNOW_CORE_EXPORT Cut Download(Context& context, Cut cut);

/// A new packed array of the blended tuples, for an array and maps that are where the context
/// works. Integers are rounded to the nearest.
WINNOW_CORE_EXPORT Array Blend(Context& context, Array array, const std::vector<BlendMap>& maps);
/// For host maps, and values that cannot be blended: the input point that each is nearest to.
WINNOW_CORE_EXPORT GatherMap NearestOf(const std::vector<BlendMap>& maps);

}
