#include "Backends.h"
#include "CellIntegrator.h"
#include "CellPoints.h"

#include <winnow/CompensatedSum.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

struct PointValues
{
  WINNOW_OUTLINED double Get(Id point, int component = 0) const
  {
    return this->Magnitude ? this->Values.Magnitude(point)
                           : this->Values.AsDouble(point, component);
  }

  /// Rounding never takes it beyond the points' values.
  WINNOW_HD double MeanOver(Id cell, int component = 0) const
  {
    double sum = 0;
    Interval range;
    const auto add = [&](double value)
    {
      sum += value;
      range.Add(value);
    };
    const auto count = static_cast<double>(IsFloatingPoint(this->Values.Type) && !this->Magnitude
        ? this->Cells.ForEachReal(cell, this->Values, component, add)
        : this->Cells.ForEach(cell, [&](Id point) { add(this->Get(point, component)); }));
    const double largest = Maximum{}(-range.Lower, range.Upper);
    if (!std::isfinite(largest))
    {
      // Finite values may have overflowed the other way.
      return std::isnan(sum) && count > 0 ? this->SumOver(cell, component, 0x1p-64).Sum
                                          : sum / count;
    }
    if (std::isfinite(sum) && std::fabs(sum) >= largest / 256)
    {
      return range.Clamp(sum / count);
    }
    // The values cancel, or their sum overflows.
    const double scale = largest > 0x1p+900 ? 0x1p-64 : 1;
    return range.Clamp(this->SumOver(cell, component, scale).Over({ count, 0 }) / scale);
  }

  WINNOW_OUTLINED CompensatedSum SumOver(Id cell, int component, double scale) const
  {
    CompensatedSum sum{};
    this->Cells.ForEach(cell, [&](Id point) { sum.Add(scale * this->Get(point, component)); });
    return sum;
  }

  CellPoints Cells;
  ArrayPortal Values;
  bool Magnitude;
};

Id BytesOfResult(const CellSet& cells, int components = 1)
{
  const Id bytes = cells.Count() * components * Id{ sizeof(double) };
  RequireHostBytes(bytes, "measuring cells");
  return bytes;
}

WINNOW_HD bool WeighsCornersAlike(CellType type)
{
  return type == CellType::Tetrahedron || type == CellType::Voxel || type == CellType::Pixel;
}

}

Array Compiled::MeasureCells(Context& context, const CellGeometry& geometry)
{
  const CellGeometry listed = Listed(context, geometry, BytesOfResult(geometry.Cells));
  const CellIntegrator cells(context, listed);
  Buffer<double> sizes(context, listed.Cells.Count());
  const auto output = sizes.Writer();
  Schedule(
    context, sizes.size(), [=] WINNOW_HD(Id cell) { output.Set(cell, cells.Measure(cell).Size); });
  return ArrayOf(context, sizes);
}

Array Compiled::MeanOverCorners(
  Context& context, const CellSet& cells, const Array& values, bool magnitude)
{
  RequireShape(values, cells.PointCount(), values.Components, "the point array");
  const int components = magnitude ? 1 : values.Components;
  const CellGeometry there = Upload(context, CellGeometry{ cells.Bare(), {}, {} },
    values.Bytes() + BytesOfResult(cells, components));
  const Array field = Upload(context, values);
  const PointValues input{ { context, there.Cells }, { context, field }, magnitude };
  Buffer<double> means(context, cells.Count() * components);
  const auto output = means.Writer();
  Schedule(context, cells.Count(),
    [=] WINNOW_HD(Id cell)
    {
      for (int component = 0; component < components; ++component)
      {
        output.Set(cell * components + component, input.MeanOver(cell, component));
      }
    });
  return ArrayOf(context, means, components);
}

Array Compiled::MeanOverCells(
  Context& context, const CellGeometry& geometry, const Array& values, bool magnitude)
{
  RequireShape(
    values, geometry.Cells.PointCount(), magnitude ? values.Components : 1, "the point array");
  if (geometry.Lattice)
  {
    return MeanOverCorners(context, geometry.Cells, values, magnitude);
  }
  const CellGeometry listed =
    Listed(context, geometry, values.Bytes() + BytesOfResult(geometry.Cells));
  const Array field = Upload(context, values);
  const CellIntegrator cells(context, listed);
  const PointValues input{ { context, listed.Cells }, { context, field }, magnitude };
  Buffer<double> means(context, listed.Cells.Count());
  const auto output = means.Writer();
  Schedule(context, means.size(),
    [=] WINNOW_HD(Id cell)
    {
      const Id first = WeighsCornersAlike(cells.TypeOf(cell)) ? -1 : cells.FirstPointOf(cell);
      double mean = NAN;
      if (first >= 0)
      {
        const double base = input.Get(first);
        double total = 0;
        double sum = 0;
        Interval range;
        cells.Integrate<4>(
          cell, 1,
          [&](Id point, Node<4>& node)
          {
            const double value = input.Get(point);
            range.Add(value);
            node.Part[3] = value - base;
          },
          [&](double size, const Node<4>& node)
          {
            total += size;
            sum += size * node.Part[3];
          });
        mean = base + sum / total;
        mean = std::isfinite(mean) && cells.IsStraight(cell) ? range.Clamp(mean) : mean;
      }
      // A cell without a size still has a value.
      output.Set(cell, std::isfinite(mean) ? mean : input.MeanOver(cell));
    });
  return ArrayOf(context, means);
}

WINNOW_NAMESPACE_END
