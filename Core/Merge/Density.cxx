// How much of the mesh each point stands for.
#include <winnow/Transfer.h>
#include <winnow/operations/Measure.h>
#include <winnow/operations/Merge.h>

namespace winnow
{

Array ShareCellSizes(const Array& points, const CellSet& cells)
{
  RequireShape(points, cells.PointCount(), 3, "the point array");
  Context host(Location::Host);
  CellSet listed = Upload(host, cells);
  listed.Corners = CornersOf(host, listed);
  listed.Lattice.reset();
  const Array sizeArray =
    MeasureCells(host, { OrientFaces(listed), points, {}, HighestDimension(listed), false });
  const double* sizes = sizeArray.Data<double>();

  // In cell order, so that the rounding does not depend on the threads.
  Array shares = Array::Allocate(ValueType::Float64, points.Tuples);
  std::fill_n(shares.Data<double>(), shares.Tuples, 0);
  const IdLists& corners = listed.Corners;
  for (Id cell = 0; cell < listed.Count(); ++cell)
  {
    const Span entries{ corners.OffsetOf(cell), corners.OffsetOf(cell + 1) };
    for (Id entry = entries.Begin; std::isfinite(sizes[cell]) && entry < entries.End; ++entry)
    {
      shares.Data<double>()[corners.Ids.IdAt(entry)] +=
        sizes[cell] / static_cast<double>(entries.Size());
    }
  }
  return shares;
}

}
