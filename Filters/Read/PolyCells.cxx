#include "PolyCells.h"

#include "../Bridge/CellArrays.h"
#include "../Bridge/Protected.h"

#include <winnow/HostParallel.h>

#include <vtkPolyData.h>

#include <numeric>

using winnow::Array, winnow::CellType, winnow::Id, winnow::PolyKind;

namespace vtkwinnow
{
namespace
{

using CellMap = vtkPolyData_detail::CellMap;
using FourLists = std::array<winnow::IdLists, winnow::PolyKindCount>;

const CellMap* MapOf(vtkPolyData* data)
{
  const CellMap* map = CellMapOf(data);
  return map && map->GetNumberOfCells() == data->GetNumberOfCells() ? map : nullptr;
}

struct StoredCell
{
  CellType Type;
  const Array* Ids;
  winnow::Span Entries;
};

StoredCell FindCell(const FourLists& lists, const CellMap* map, Id id)
{
  const auto type = static_cast<CellType>(map ? map->GetTag(id).GetCellType() : int{ VTK_VERTEX });
  auto kind = static_cast<int>(winnow::KindOf(type));
  Id index = map ? map->GetTag(id).GetCellId() : id;
  while (!map && index >= lists[kind].Count)
  {
    index -= lists[kind++].Count;
  }
  if (type == CellType::Empty || index >= lists[kind].Count)
  {
    return { CellType::Empty, nullptr, {} };
  }
  const winnow::Span entries{ lists[kind].OffsetOf(index), lists[kind].OffsetOf(index + 1) };
  return { map ? type : winnow::TypeOf(static_cast<PolyKind>(kind), entries.Size()),
    &lists[kind].Ids, entries };
}

void Flatten(FourLists lists, const CellMap* map, Id count, winnow::CellSet& cells)
{
  std::transform(lists.begin(), lists.end(), lists.begin(), winnow::CheckOffsets);
  cells.Types = Array::Allocate(winnow::ValueType::UInt8, count);
  cells.Corners = { count, 0, cells.PointCount(), {},
    Array::Allocate(winnow::ValueType::Int64, count + 1) };
  Id* offsets = cells.Corners.Offsets.Data<Id>();
  offsets[0] = 0;
  winnow::ForEachIndex(count,
    [&](Id id)
    {
      const StoredCell cell = FindCell(lists, map, id);
      cells.Types.Data<CellType>()[id] = cell.Type;
      offsets[id + 1] = cell.Entries.Size();
    });
  std::partial_sum(offsets, offsets + count + 1, offsets);
  cells.Corners.Ids = Array::Allocate(winnow::ValueType::Int64, offsets[count]);
  winnow::ForEachIndex(count,
    [&, ids = cells.Corners.Ids.Data<Id>()](Id id)
    {
      const StoredCell cell = FindCell(lists, map, id);
      for (Id corner = 0; corner < cell.Entries.Size(); ++corner)
      {
        ids[offsets[id] + corner] = cell.Ids->IdAt(cell.Entries.Begin + corner);
      }
    });
}

}

winnow::CellSet ReadPolyCells(vtkPolyData* data)
{
  const Id points = data->GetNumberOfPoints();
  const FourLists lists{ ViewLists(data->GetVerts(), points), ViewLists(data->GetLines(), points),
    ViewLists(data->GetPolys(), points), ViewLists(data->GetStrips(), points) };
  const auto filled =
    std::find_if(lists.begin(), lists.end(), [](const auto& list) { return list.Count > 0; });
  const Id first = filled == lists.end() ? 0 : filled - lists.begin();
  auto cells = winnow::CellSet::Of(lists[first], winnow::TypeOf(static_cast<PolyKind>(first)));
  cells.IsPolyData = true;
  const CellMap* map = MapOf(data);
  if (cells.Count() < data->GetNumberOfCells())
  {
    Flatten(lists, map, data->GetNumberOfCells(), cells);
  }
  else if (map)
  {
    cells.Types = Array::Allocate(winnow::ValueType::UInt8, cells.Count());
    winnow::ForEachIndex(cells.Count(), [map, types = cells.Types.Data<std::uint8_t>()](Id id)
      { types[id] = map->GetTag(id).GetCellType(); });
  }
  return cells;
}

}
