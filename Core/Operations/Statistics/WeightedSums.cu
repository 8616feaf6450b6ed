#include "Backends.h"
#include "GroupKeys.h"
#include "Mesh/CellIntegrator.h"
#include "Mesh/CellPoints.h"
#include "Mesh/SampleTerms.h"

WINNOW_NAMESPACE_BEGIN
namespace
{

/// A cell's value and weight, either of which may vary between its points.
class CellFields
{
public:
  CellFields(const Context& context, const SampleSet& samples, const SampleSet& onPoints)
    : HasPointValues(static_cast<bool>(onPoints.Values))
    , Values(context, onPoints.Values ? onPoints : samples)
    , PointWeights(context, onPoints.Weights)
    , CellWeights(context, samples)
  {
  }

  /// Of the weight times the square of the value.
  WINNOW_HD int Degree() const
  {
    return (this->HasPointValues ? 2 : 0) + (this->PointWeights.Exists() ? 1 : 0);
  }

  /// integrate(fill, add) must call add(size, parts) for the samples of the cell, which it
  /// interpolates from the two parts that fill(point, parts) gives.
  template <typename Integrate>
  WINNOW_HD Moments Sum(
    Id cell, int dimension, Id firstPoint, bool isStraight, const Integrate& integrate) const
  {
    const CompensatedSum first = ExactValue(this->Values, this->HasPointValues ? firstPoint : cell);
    // All is taken from the first value, whose scale mostly suits the others.
    double scale = ScaleFor(std::fabs(first.Sum));
    while (true)
    {
      CompensatedSum mean = first.Scaled(scale);
      double weight = 0;
      double sum = 0;
      double squares = 0;
      Interval range;
      integrate(
        [&](Id point, double* parts)
        {
          parts[0] =
            this->HasPointValues ? ExactValue(this->Values, point).Scaled(scale).Minus(mean) : 0;
          range.Add(parts[0]);
          parts[1] = this->PointWeights.Exists() ? this->WeightAt(point) : 1;
        },
        [&](double size, const double* parts)
        {
          const double share = size * parts[1];
          weight += share;
          sum += share * parts[0];
          squares += share * parts[0] * parts[0];
        });
      const double shift = weight != 0 ? sum / weight : 0;
      const double meanSquare = weight != 0 ? squares / weight : 0;
      if (std::fabs(meanSquare) < 0x1p+802 || scale < 1)
      {
        const double held = isStraight ? range.Clamp(shift) : shift;
        const double most = isStraight ? (range.Upper - held) * (held - range.Lower) : HUGE_VAL;
        mean.Add(held);
        return Moments::Of(mean, std::fabs(weight) * this->CellWeights.Get(cell), dimension,
          Minimum{}(meanSquare - shift * shift, most), scale);
      }
      scale *= 0x1p-600;
    }
  }

private:
  WINNOW_OUTLINED double WeightAt(Id point) const { return this->PointWeights.AsDouble(point); }

  bool HasPointValues;
  SamplePortal Values;
  ArrayPortal PointWeights;
  /// With the sizes, for a lattice.
  WeightPortal CellWeights;
};

struct IntegrateListedCell
{
  WINNOW_OUTLINED Moments operator()(Id cell) const
  {
    const int dimension = this->Cells.DimensionOf(cell);
    const Id first = this->Cells.FirstPointOf(cell);
    if (first < 0)
    {
      return Moments::Of({}, 0, dimension);
    }
    return this->Fields.Sum(cell, dimension, first, this->Cells.IsStraight(cell),
      [&](const auto& fill, const auto& add)
      {
        this->Cells.Integrate<5>(
          cell, this->Fields.Degree(), [&](Id point, Node<5>& node) { fill(point, node.Part + 3); },
          [&](double size, const Node<5>& node) { add(size, node.Part + 3); });
      });
  }

  CellIntegrator Cells;
  CellFields Fields;
};

struct IntegrateLatticeCell
{
  WINNOW_OUTLINED Moments operator()(Id cell) const
  {
    Id points[8]{};
    int count = 0;
    this->Cells.ForEach(cell, [&](Id point) { points[count++] = point; });
    return this->Fields.Sum(cell, this->Dimension, points[0], false,
      [&](const auto& fill, const auto& add)
      {
        // A flat cell is a box whose fields do not vary across it.
        Node<2> at[8];
        for (int corner = 0; corner < 8; ++corner)
        {
          fill(points[corner & (count - 1)], at[corner].Part);
        }
        // With no Jacobian, the least rule has degree 3.
        OnTrilinear(at, 1, [&](double weight, const Node<2>& node, const auto&... /*slopes*/)
          { add(weight, node.Part); });
      });
  }

  CellPoints Cells;
  int Dimension;
  CellFields Fields;
};

}

Array Compiled::SumBySize(
  Context& context, const Groups& groups, const std::vector<CellSamples>& pieces)
{
  const Array rows = EmptyRowsFor<Moments>(context, groups);
  for (const CellSamples& piece : pieces)
  {
    const CellGeometry& geometry = piece.Geometry;
    const bool integrates = piece.OnPoints.Values || piece.OnPoints.Weights;
    const bool needsSizes = !integrates || geometry.Lattice;
    SampleSet cells = piece.Cells;
    if (!needsSizes || !cells.Sizes)
    {
      cells.Sizes = needsSizes ? SizesOf(context, geometry) : CellSizes{};
    }
    cells = UploadCells(context, cells, piece);
    const SampleSet fields = UploadFields(context, piece);
    if (!integrates)
    {
      const Array types = Upload(context, geometry.Cells.Types);
      const MomentTerms terms{ { context, cells, cells }, types.Data<CellType>(),
        ShapeOf(geometry.Cells.OnlyType).Dimension };
      AddByLabel<Moments>(context, groups, cells, std::vector{ terms }, rows);
    }
    else if (geometry.Lattice)
    {
      const IntegrateLatticeCell rowOf{ { context, geometry.Cells },
        geometry.Cells.Lattice->Dimension(), { context, cells, fields } };
      AddByLabel<Moments>(context, groups, cells, OneColumn(rowOf), rows);
    }
    else
    {
      const CellGeometry listed = Listed(context, geometry, cells.Count() * KeyedRowsScratch);
      const IntegrateListedCell rowOf{ { context, listed }, { context, cells, fields } };
      AddByLabel<Moments>(context, groups, cells, OneColumn(rowOf), rows);
    }
  }
  return rows;
}

WINNOW_NAMESPACE_END
