// How much of the mesh each point stands for.
#include <winnow/Transfer.h>
#include <winnow/operations/Measure.h>
#include <winnow/operations/Merge.h>

namespace winnow
{

Array ShareCellSizes(const Array& points, const CellSet& cells)
{
  const CellGeometry geometry{ OrientFaces(cells, points), points, {}, {},
    HighestDimension(CountByDimension(cells, {}, 0)), false };
  Array shares = Array::Allocate(ValueType::Float64, points.Tuples);
  std::fill_n(shares.Data<double>(), shares.Tuples, 0);
  AddSharesOfSizes(geometry, {}, shares.Data<double>());
  return shares;
}

}
