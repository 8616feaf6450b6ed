#include "Backends.h"
#include "Labels.h"
#include "Mesh/CellIntegrator.h"
#include "Mesh/CellPoints.h"

WINNOW_NAMESPACE_BEGIN
namespace
{

/// 64-bit integers keep all their digits.
WINNOW_OUTLINED inline CompensatedSum ExactValue(const SamplePortal& samples, Id tuple)
{
  if (samples.Magnitude)
  {
    return { samples.Values.Magnitude(tuple), 0 };
  }
  return Dispatch(samples.Values.Type,
    [&](auto zero) { return CompensatedSum::Of(samples.Values.Get<decltype(zero)>(tuple)); });
}

/// The row of one sample. Its mean and its variance are at that scale already.
WINNOW_HD inline WeightedSums RowOf(
  int dimension, double weight, CompensatedSum mean, double variance, double scale)
{
  WeightedSums row{ {}, {}, {}, 0, scale, static_cast<double>(dimension), 1, 0 };
  if (std::isfinite(weight) && std::isfinite(mean.Value()) && std::isfinite(variance))
  {
    row.Used = 1;
    if (weight > 0)
    {
      row.Weight.Sum = weight;
      row.Sum = mean.Times(weight);
      row.Center = mean;
      row.Variance = Maximum{}(variance, 0.0);
    }
  }
  return row;
}

struct WeighValue
{
  WINNOW_HD WeightedSums operator()(Id tuple) const
  {
    const CompensatedSum value = ExactValue(this->Samples, tuple);
    const double scale = ScaleOfGroup(value.Sum, value.Sum);
    const CellType type = this->Types.size() > 0 ? this->Types.Get(tuple) : this->OnlyType;
    return RowOf(FacesOf(type).Dimension, this->Weights.Get(tuple), value.Scaled(scale), 0, scale);
  }

  SamplePortal Samples;
  WeightPortal Weights;
  ReadPortal<CellType> Types;
  CellType OnlyType;
};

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
  WINNOW_HD WeightedSums Sum(
    Id cell, int dimension, Id firstPoint, bool isStraight, const Integrate& integrate) const
  {
    const CompensatedSum first = ExactValue(this->Values, this->HasPointValues ? firstPoint : cell);
    // All is taken from the first value, whose scale mostly suits the others.
    double scale = first.Sum == 0 ? 0x1p+600 : ScaleOfGroup(first.Sum, first.Sum);
    while (true)
    {
      CompensatedSum mean = first.Scaled(scale);
      double weight = 0;
      double sum = 0;
      double squares = 0;
      ValueSpread range;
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
        const double most = isStraight ? (range.High - held) * (held - range.Low) : HUGE_VAL;
        mean.Add(held);
        return RowOf(dimension, std::fabs(weight) * this->CellWeights.Get(cell), mean,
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
  WINNOW_OUTLINED WeightedSums operator()(Id cell) const
  {
    const int dimension = this->Cells.DimensionOf(cell);
    const Id first = this->Cells.FirstPointOf(cell);
    if (first < 0)
    {
      return RowOf(dimension, 0, {}, 0, 1);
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
  WINNOW_OUTLINED WeightedSums operator()(Id cell) const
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

GroupRows Compiled::SumWeighted(Context& context, const SampleSet& samples, bool unsignedLabels)
{
  return SumByLabel<WeightedSums>(context, samples, unsignedLabels,
    WeighValue{ { context, samples }, { context, samples }, {}, CellType::Vertex });
}

GroupRows Compiled::SumBySize(Context& context, const SampleSet& samples,
  const CellGeometry& geometry, const SampleSet& onPoints, bool unsignedLabels)
{
  const CellSet& cells = geometry.Cells;
  detail::RequireSize(samples.Count(), cells.Count(), "the samples of the cells");
  if (!onPoints.Values && !onPoints.Weights)
  {
    return SumByLabel<WeightedSums>(context, samples, unsignedLabels,
      WeighValue{ { context, samples }, { context, samples },
        ReaderOf<CellType>(context, cells.Types), cells.OnlyType });
  }
  for (const Array& field : { onPoints.Values, onPoints.Weights })
  {
    detail::RequireSize(field ? field.Tuples : cells.PointCount(), cells.PointCount(), "a field");
  }
  if (geometry.Lattice)
  {
    return SumByLabel<WeightedSums>(context, samples, unsignedLabels,
      IntegrateLatticeCell{
        { context, cells }, cells.Lattice->Dimension(), { context, samples, onPoints } });
  }
  SampleSet unsized = samples;
  unsized.Sizes = {};
  const CellGeometry listed = Listed(context, geometry);
  return SumByLabel<WeightedSums>(context, samples, unsignedLabels,
    IntegrateListedCell{ { context, listed }, { context, unsized, onPoints } });
}

WINNOW_NAMESPACE_END
