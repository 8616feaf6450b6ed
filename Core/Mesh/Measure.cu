#include "../Backends.h"
#include "CellMeasurer.h"
#include "Lattice.h"

WINNOW_NAMESPACE_BEGIN

Array Compiled::MeasureCells(Context& context, const CellGeometry& geometry)
{
  RequireShape(geometry.Points, geometry.Cells.PointCount(), 3, "the point array");
  CellGeometry listed = geometry;
  listed.Cells.Corners = CornersOf(context, geometry.Cells);
  const CellMeasurer measure(context, listed);
  Buffer<double> sizes(context, listed.Cells.Count());
  const auto output = sizes.Writer();
  Schedule(context, sizes.size(), [=] WINNOW_HD(Id cell) { output.Set(cell, measure(cell).Size); });
  return ArrayOf(context, sizes);
}

Array Compiled::MeanOverCorners(Context& context, const CellSet& cells, const Array& values)
{
  const int components = values.Components;
  RequireShape(values, cells.PointCount(), components, "the point array");
  const bool isLattice = cells.Lattice.has_value();
  const Lattice lattice(cells.Lattice.value_or(LatticeCells{}));
  const IdListPortal corners(context, cells.Corners);
  const ArrayPortal input(context, values);
  Buffer<double> means(context, cells.Count() * components);
  const auto output = means.Writer();
  Schedule(context, cells.Count(),
    [=] WINNOW_HD(Id cell)
    {
      const Span entries = corners.Entries(cell);
      const Id first = isLattice ? lattice.Points.IndexOf(lattice.Cells.PlaceOf(cell)) : 0;
      for (int component = 0; component < components; ++component)
      {
        double sum = 0;
        for (Id corner = 0; corner < entries.Size(); ++corner)
        {
          sum += input.AsDouble(isLattice ? first + lattice.CornerOffset(static_cast<int>(corner))
                                          : corners.Ids.Get(entries.Begin + corner),
            component);
        }
        output.Set(cell * components + component, sum / static_cast<double>(entries.Size()));
      }
    });
  return ArrayOf(context, means, components);
}

WINNOW_NAMESPACE_END
