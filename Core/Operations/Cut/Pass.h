// The steps of a cut that have kernels. All their arrays are where the context works.
#pragma once

#include <winnow/operations/Cut.h>

namespace winnow
{

struct Level
{
  /// The least value that is above it.
  double Least() const
  {
    return this->IsStrict ? std::nextafter(this->Value + this->Slack, HUGE_VAL)
                          : this->Value - this->Slack;
  }

  double Value;
  /// Its own value is below it, as that of an upper bound is.
  bool IsStrict = false;
  /// Values as close as this count as its own.
  double Slack = 0;
};

struct CutPass
{
  enum class Result
  {
    /// The contours, and Extra as it is.
    Contours,
    /// These three take one level. With both, the cells above it come first.
    Above,
    Below,
    Both,
    /// These two take a lower and an upper level, and clip Extra to close their contours.
    SurfaceBetween,
    SurfaceBeyond
  };

  CutMesh Mesh;
  /// The flags of the present cells; no array if all are.
  Array Present;
  /// Those that may occur, ascending.
  std::vector<CellType> Types;
  Field Of{};
  std::vector<Level> Levels{};
  Result Gives = Result::Contours;
  bool FacesUp = false;
  Facets Extra{};
};

/// The result has one map and no points yet. `above` gets the number of its cells above the level.
Cut CutOnce(Context& context, const CutPass& pass, Id& above);
/// Turns solids that are not polyhedra inside out, in place.
void MirrorSolids(Context& context, const IdLists& corners);
/// The flags of the points at which the field is within the bounds.
Array FlagWithin(Context& context, const CutMesh& mesh, const Field& field, Between bounds);
/// The flags of the cells that have a corner without a flag and at least `least` with one. In a
/// lattice, one is always enough.
Array FlagMixedCells(Context& context, const CellSet& cells, const Array& pointFlags, Id least);

/// One of the two types is Float64, or they are the same.
Array BlendOnce(
  Context& context, const Array& array, const BlendMap& map, ValueType type, bool magnitude);
Array BlendPoints(Context& context, const CutMesh& mesh, const BlendMap& map, ValueType type);
Array NormalsOf(Context& context, const Cut& cut);

}
