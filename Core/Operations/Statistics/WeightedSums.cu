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

  /// Whether only the values vary in a cell, and are floats or doubles as they stand.
  WINNOW_HD bool ArePlain() const
  {
    return this->Degree() == 2 && !this->Values.Magnitude &&
      IsFloatingPoint(this->Values.Values.Type);
  }
  WINNOW_HD double PlainValueAt(Id point) const
  {
    const ArrayPortal& reals = this->Values.Values;
    return reals.Type == ValueType::Float32 ? reals.Get<float>(point) : reals.Get<double>(point);
  }
  WINNOW_HD double WeightOf(Id cell) const
  {
    return this->CellWeights.Exists ? this->CellWeights.Get(cell) : 1;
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

/// Adds a solid whose mean is in two parts.
WINNOW_HD inline void AddSolid(Moments& row, CompensatedSum mean, double weight, double variance)
{
  if (row.Scale == 1 && row.WeightScale == 1)
  {
    // TryAdd takes the first part, so the centre moves by the second for the while.
    const double error = row.Center.Error;
    row.Center.Error -= mean.Error;
    if (row.TryAdd(mean.Sum, weight, 3, variance))
    {
      row.Center.Error += mean.Error;
      row.Sum.Error += mean.Error * weight;
      return;
    }
    row.Center.Error = error;
  }
  row = detail::AddRows{}(row, Moments::Of(mean, weight, 3, variance));
}

struct ListedCellTerms
{
  static constexpr Id LongestRun = CostlyRun;

  WINNOW_HD void operator()(Moments& row, Span run) const
  {
    // With more lanes the nodes leave the registers, and it takes twice as long.
    constexpr int width = CompiledBackend == Backend::CPU ? 4 : 1;
    const bool arePlain = this->Fields.ArePlain();
    for (Span cells{ run.Begin, run.Begin }; cells.End < run.End; cells.Begin = cells.End)
    {
      while (arePlain && cells.End < run.End && cells.Size() < width &&
        this->Cells.IsPlainHexahedron(cells.End))
      {
        ++cells.End;
      }
      if (cells.Size() == 0)
      {
        row = detail::AddRows{}(row, this->OfAny(cells.End++));
        continue;
      }
      // Cells of extreme values are left over.
      unsigned left = 0;
      if constexpr (width > 1)
      {
        left =
          cells.Size() > 2 ? InOnePiece([&] { return this->AddHexahedra<width>(row, cells); }) : 0;
      }
      for (Id cell = cells.Begin; cell < cells.End; ++cell)
      {
        if (cells.Size() > 2
            ? (left >> (cell - cells.Begin) & 1) != 0
            : InOnePiece([&] { return this->AddHexahedra<1>(row, { cell, cell + 1 }); }) != 0)
        {
          row = detail::AddRows{}(row, this->OfAny(cell));
        }
      }
    }
  }

  /// Returns a bit for each cell that it did not add.
  template <int Width>
  WINNOW_HD unsigned AddHexahedra(Moments& row, Span cells) const
  {
    Interval ranges[Width];
    double sizes[Width]{};
    double sums[Width]{};
    double squares[Width]{};
    this->Cells.IntegrateHexahedra<4, Width>(
      cells,
      [&](int lane, Id point, Node<4>& node)
      {
        node.Part[3] = this->Fields.PlainValueAt(point);
        ranges[lane].Add(node.Part[3]);
      },
      [&](int lane, double size, const Node<4>& node)
      {
        sizes[lane] += size;
        sums[lane] += size * node.Part[3];
        squares[lane] += size * node.Part[3] * node.Part[3];
      });
    for (int lane = 0; lane < Width; ++lane)
    {
      sums[lane] /= sizes[lane];
      squares[lane] /= sizes[lane];
    }
    unsigned left = 0;
    for (int lane = 0; lane < Width && lane < cells.Size(); ++lane)
    {
      const double largest = Maximum{}(-ranges[lane].Lower, ranges[lane].Upper);
      if (!(std::fabs(squares[lane]) < 0x1p+802 && (largest == 0 || ScaleFor(largest) == 1)))
      {
        left |= 1U << lane;
        continue;
      }
      const IdListPortal& corners = this->Cells.Corners;
      const Id cell = cells.Begin + lane;
      CompensatedSum mean{ this->Fields.PlainValueAt(corners.Ids.Get(corners.Entries(cell).Begin)),
        0 };
      const Interval range{ ranges[lane].Lower - mean.Sum, ranges[lane].Upper - mean.Sum };
      const double held = range.Clamp(sums[lane]);
      const double variance = Minimum{}(
        squares[lane] - sums[lane] * sums[lane], (range.Upper - held) * (held - range.Lower));
      mean.Add(held);
      AddSolid(
        row, mean, std::fabs(sizes[lane]) * this->Fields.WeightOf(cell), Maximum{}(variance, 0.0));
    }
    return left;
  }

  WINNOW_OUTLINED Moments OfAny(Id cell) const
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
      const ListedCellTerms terms{ { context, listed }, { context, cells, fields } };
      AddByLabel<Moments>(context, groups, cells, std::vector{ terms }, rows);
    }
  }
  return rows;
}

WINNOW_NAMESPACE_END
