#include "Shapes.h"

#include "../Bridge/Composites.h"
#include "../Read/Lattices.h"

#include <winnow/operations/Regions.h>

#include <vtkMath.h>

using winnow::LatticeShape, winnow::ShapePiece;

namespace vtkwinnow
{
namespace
{

bool HasEvenBoxes(const LatticeShape& shape)
{
  bool has = shape.Group >= 0;
  for (std::size_t a = 0; a < 3; ++a)
  {
    for (std::size_t b = 0; b < 3; ++b)
    {
      const double product = vtkMath::Dot(&shape.Direction[3 * a], &shape.Direction[3 * b]);
      has = has && std::fabs(product - (a == b ? 1 : 0)) < 1e-3;
    }
    has = has && std::isnormal(shape.Step[a]);
  }
  return has;
}

}

std::vector<ShapePiece> ReadShapePieces(const winnow::Ranks& ranks, vtkDataObject* input,
  const SampledLeaves& leaves, const std::vector<winnow::CellSamples>& cells)
{
  std::vector<LatticeShape> shapes = ShapesOfImages(input, { leaves.begin(), leaves.end() });
  std::vector<ShapePiece> pieces(cells.size());
  ranks.Together(
    [&]
    {
      if (IsAmr(input))
      {
        throw winnow::InvalidInput("shapes cannot be computed across the levels of AMR data");
      }
      for (std::size_t index = 0; index < pieces.size(); ++index)
      {
        ShapePiece& piece = pieces[index] = { cells[index], leaves[index].Mesh };
        LatticeShape& shape = shapes[index];
        const winnow::CellGeometry& geometry = piece.Samples.Geometry;
        if (geometry.Cells.Lattice)
        {
          piece.Lattice = *geometry.Cells.Lattice;
        }
        else if (const auto found = FindLattice(geometry.Cells, geometry.Points, shape))
        {
          piece.Lattice = found->Lattice;
          piece.Sites = found->Sites;
          shape.Group = piece.Whole;
        }
        shape.Group = HasEvenBoxes(shape) ? shape.Group : -1;
        std::transform(shape.Step.begin(), shape.Step.end(), piece.Sides.begin(),
          [](double step) { return std::fabs(step); });
      }
    });
  const std::vector<winnow::LatticePlace> places = PlaceInFrames(ranks, shapes);
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    pieces[index].Place = places[index];
  }
  pieces.erase(std::remove_if(pieces.begin(), pieces.end(),
                 [](const ShapePiece& piece) { return piece.Samples.Geometry.Cells.Count() == 0; }),
    pieces.end());
  ChooseVoxelRules(ranks, pieces);
  return pieces;
}

double GroupShape::EquivalentDiameter() const
{
  const double size =
    this->Skin.Dimension < this->Geometry.Dimension ? this->Skin.Size : this->Geometry.Size;
  switch (size > 0 ? this->Skin.Dimension : 0)
  {
    case 3:
      return std::cbrt(6 * size / vtkMath::Pi());
    case 2:
      return std::sqrt(4 * size / vtkMath::Pi());
    case 1:
      return size;
    default:
      return NAN;
  }
}

double GroupShape::Sphericity() const
{
  const double diameter = this->EquivalentDiameter();
  return this->Skin.Dimension > 1 && this->Skin.Area > 0
    ? vtkMath::Pi() * diameter * (this->Skin.Dimension == 3 ? diameter : 1) / this->Skin.Area
    : NAN;
}

std::array<double, 3> GroupShape::Axes() const
{
  const winnow::PositionMoments& mass = this->Positions;
  const double spread = mass.Covariance(0, 0) + mass.Covariance(1, 1) + mass.Covariance(2, 2);
  if (!std::isfinite(spread) || this->Skin.Dimension <= 0)
  {
    return { NAN, NAN, NAN };
  }
  double matrix[3][3];
  for (int entry = 0; entry < 9; ++entry)
  {
    matrix[entry / 3][entry % 3] = spread > 0 ? mass.Covariance(entry / 3, entry % 3) / spread : 0;
  }
  double vectors[3][3];
  double* rows[] = { matrix[0], matrix[1], matrix[2] };
  double* vectorRows[] = { vectors[0], vectors[1], vectors[2] };
  std::array<double, 3> axes{};
  vtkMath::Jacobi(rows, axes.data(), vectorRows);
  for (double& axis : axes)
  {
    // The root would make a length of what rounding leaves across a flat group.
    const auto factor = static_cast<double>(this->Skin.Dimension + 2);
    axis = axis > 1e-13 ? 2 * std::sqrt(factor * axis * spread) : 0;
  }
  return axes;
}

}
