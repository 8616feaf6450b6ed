// The shape of each group: what its cells are measured on, and the columns that follow.
#pragma once

#include "SampledLeaves.h"

#include <winnow/operations/GroupShapes.h>

namespace vtkwinnow
{

/// A piece for each leaf, whose cells these are. Collective.
std::vector<winnow::ShapePiece> ReadShapePieces(const winnow::Ranks& ranks, vtkDataObject* input,
  const SampledLeaves& leaves, const std::vector<winnow::CellSamples>& cells);

/// All are NaN for a group with no size.
struct GroupShape
{
  const winnow::GroupGeometry& Geometry;
  const winnow::PositionMoments& Positions;
  winnow::GroupSkin Skin;

  double EquivalentDiameter() const;
  double SurfaceArea() const { return this->Skin.Dimension > 0 ? this->Skin.Area : NAN; }
  double Sphericity() const;
  /// Of the ellipsoid with the same second moments, longest first.
  std::array<double, 3> Axes() const;
};

}
