#include "JoinedGeometry.h"

#include "../Bridge/DataSets.h"
#include "Geometry.h"

#include <winnow/HostParallel.h>
#include <winnow/Transfer.h>
#include <winnow/operations/Distributed.h>

#include <vtkDataSet.h>

#include <numeric>

using winnow::Array, winnow::Id, winnow::ValueType;

namespace vtkwinnow
{
namespace
{

template <typename Read>
auto ReadEach(const std::vector<vtkDataSet*>& data, const Read& read)
{
  std::vector<decltype(read(nullptr))> parts(data.size());
  winnow::ForEachToTheEnd(
    static_cast<Id>(data.size()), [&](Id part) { parts[part] = read(data[part]); });
  return parts;
}

}

ValueType WidestPointType(const winnow::Ranks& ranks, const std::vector<vtkDataSet*>& data)
{
  std::vector<ValueType> types;
  ranks.Together(
    [&]
    {
      for (vtkDataSet* part : data)
      {
        if (part->GetNumberOfPoints() > 0)
        {
          const ValueType type = StoredPoints(part) ? ViewArray(StoredPoints(part), 0).Type
                                                    : LatticePointsOf(part).NarrowestType();
          types = { types.empty() ? type : Promote(type, types.front()) };
        }
      }
    });
  types = ranks.Gather(types);
  return types.empty()
    ? ValueType::Float32
    : std::accumulate(types.begin(), types.end(), types.front(), winnow::Promote);
}

Array JoinPoints(const std::vector<vtkDataSet*>& data, ValueType type)
{
  return Join(ReadEach(data, [&](vtkDataSet* part) { return ViewPoints(part, type); }), type, 3);
}

winnow::CellSet JoinCells(const std::vector<vtkDataSet*>& data, bool asPolyData)
{
  std::vector<winnow::CellSet> parts = ReadEach(data,
    [asPolyData](vtkDataSet* part)
    {
      winnow::Context host(winnow::Location::Host);
      Block block = Block::OnItsOwn(host, part);
      return (asPolyData ? AsPolyData : AsGrid)(ReadCellsAndFaces(block));
    });
  winnow::CellSet cells = Join(std::move(parts));
  cells.IsPolyData = asPolyData;
  return cells;
}

winnow::Bounds FindBounds(const winnow::Ranks& ranks, const std::vector<vtkDataSet*>& data)
{
  winnow::Bounds bounds;
  ranks.Together(
    [&]
    {
      winnow::Context host(winnow::Location::Host);
      for (vtkDataSet* part : data)
      {
        bounds.Add(host, Upload(host, ViewPoints(part, ValueType::Float64)));
      }
    });
  for (winnow::Interval& axis : bounds.Axes)
  {
    axis = EncloseOverRanks(ranks, axis);
  }
  return bounds;
}

}
