// The steps of a cut that have kernels. All their arrays are where the context works.
#pragma once

#include <winnow/Compilation.h>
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

/// A point's stage is the number of a clip's levels that it is above. A set has a bit for each.
WINNOW_HD inline bool HasStage(int stages, int stage)
{
  return (stages >> stage & 1) != 0;
}

struct CutPass
{
  enum class Result
  {
    /// The contours, and Extra as it is.
    Contours,
    /// The cells in the Stages of one level, or of a lower and an upper one.
    Cells,
    /// The same of Extra, with two levels, and closed by their contours.
    Surface
  };

  CutMesh Mesh;
  /// The flags of the present cells; no array if all are.
  Array Present;
  /// Those that may occur, ascending.
  std::vector<CellType> Types;
  Field Of{};
  std::vector<Level> Levels{};
  Result Gives = Result::Contours;
  int Stages = 0;
  bool FacesUp = false;
  Facets Extra{};
  std::optional<FlatParts> Flats{};
};

/// The result has one map and no points yet. `stages`, if given, gets a byte for each of its cells.
Cut CutOnce(Context& context, const CutPass& pass, Array* stages);
/// As FlatParts::Cells, for a pass with one level and one stage.
Array FlagFlatCells(Context& context, const CutPass& pass);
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
