#include "PolyCells.h"

#include "Arrays.h"

#include <winnow/HostParallel.h>

#include <vtkPolyData.h>

#include <array>
#include <numeric>

using winnow::HostBuffer;
using winnow::Id;
using winnow::PolyKind;

namespace vtkwinnow
{
namespace
{

using CellMap = vtkPolyData_detail::CellMap;

std::uint8_t TypeOf(PolyKind kind, Id size)
{
  switch (kind)
  {
    case PolyKind::Vertex:
      return size == 1 ? VTK_VERTEX : VTK_POLY_VERTEX;
    case PolyKind::Line:
      return size == 2 ? VTK_LINE : VTK_POLY_LINE;
    case PolyKind::Polygon:
      return size == 3 ? VTK_TRIANGLE : (size == 4 ? VTK_QUAD : VTK_POLYGON);
    default:
      return VTK_TRIANGLE_STRIP;
  }
}

PolyKind KindOf(int type)
{
  switch (type)
  {
    case VTK_EMPTY_CELL:
      return PolyKind::Deleted;
    case VTK_VERTEX:
    case VTK_POLY_VERTEX:
      return PolyKind::Vertex;
    case VTK_LINE:
    case VTK_POLY_LINE:
      return PolyKind::Line;
    case VTK_TRIANGLE_STRIP:
      return PolyKind::Strip;
    default:
      return PolyKind::Polygon;
  }
}

/// Where each cell id is stored, if VTK has had to work that out. Cells that were inserted in mixed
/// order, or deleted, are known from this alone. The public calls would build it, which writes to
/// the input, and they cannot say whether it is out of date.
const CellMap* MapOf(vtkPolyData* data)
{
  struct Access : vtkPolyData
  {
    static const CellMap* Map(vtkPolyData* of) { return of->*&Access::Cells; }
  };
  const CellMap* map = Access::Map(data);
  return map && map->GetNumberOfCells() == data->GetNumberOfCells() ? map : nullptr;
}

class CellFinder
{
public:
  CellFinder(const std::array<vtkCellArray*, winnow::PolyKindCount>& arrays, const CellMap* map)
    : Map(map)
  {
    for (int kind = 0; kind < winnow::PolyKindCount; ++kind)
    {
      this->Views[kind] = ViewCells(arrays[kind]);
      winnow::CheckOffsets(this->Views[kind].Cells);
    }
  }

  struct Cell
  {
    std::uint8_t Type;
    const winnow::IdsView* Ids;
    winnow::Span Entries;
  };

  Cell Find(Id id) const
  {
    int kind = 0;
    Id index = id;
    if (this->Map)
    {
      kind = static_cast<int>(KindOf(this->Map->GetTag(id).GetCellType()));
      index = this->Map->GetTag(id).GetCellId();
    }
    while (!this->Map && index >= this->Views[kind].Cells.Count)
    {
      index -= this->Views[kind++].Cells.Count;
    }
    if (kind == static_cast<int>(PolyKind::Deleted) || index >= this->Views[kind].Cells.Count)
    {
      return { VTK_EMPTY_CELL, nullptr, {} };
    }
    const winnow::Span entries = this->Views[kind].Entries(index);
    return { this->Map ? static_cast<std::uint8_t>(this->Map->GetTag(id).GetCellType())
                       : TypeOf(static_cast<PolyKind>(kind), entries.Size()),
      &this->Views[kind].Cells.Connectivity, entries };
  }

private:
  std::array<CellsView, winnow::PolyKindCount> Views;
  const CellMap* Map;
};

void Flatten(const CellFinder& finder, Id count, PolyCells& result)
{
  HostBuffer<std::uint8_t> types(count);
  winnow::CellList list{ HostBuffer<Id>(count + 1), {} };
  list.Offsets[0] = 0;
  winnow::ForEachIndex(count,
    [&](Id id)
    {
      const CellFinder::Cell cell = finder.Find(id);
      types[id] = cell.Type;
      list.Offsets[id + 1] = cell.Entries.Size();
    });
  std::partial_sum(list.Offsets.begin(), list.Offsets.end(), list.Offsets.begin());
  list.Connectivity = HostBuffer<Id>(list.Offsets[count]);
  winnow::ForEachIndex(count,
    [&](Id id)
    {
      const CellFinder::Cell cell = finder.Find(id);
      for (Id corner = 0; corner < cell.Entries.Size(); ++corner)
      {
        list.Connectivity[list.Offsets[id] + corner] = cell.Ids->Get(cell.Entries.Begin + corner);
      }
    });
  result.Cells = AdoptCells(std::move(list));
  result.Types = OwningView(std::move(types));
}

}

PolyCells ReadPolyCells(vtkPolyData* data)
{
  const std::array arrays{ data->GetVerts(), data->GetLines(), data->GetPolys(),
    data->GetStrips() };
  PolyCells result;
  for (int kind = winnow::PolyKindCount - 1; kind >= 0; --kind)
  {
    if (arrays[kind] && arrays[kind]->GetNumberOfCells() > 0)
    {
      result.IsMixed = result.Cells != nullptr;
      result.Cells = arrays[kind];
      result.Kind = static_cast<PolyKind>(kind);
    }
  }
  const CellMap* map = MapOf(data);
  if (result.IsMixed)
  {
    Flatten(CellFinder(arrays, map), data->GetNumberOfCells(), result);
  }
  else if (map)
  {
    HostBuffer<std::uint8_t> types(map->GetNumberOfCells());
    winnow::ForEachIndex(types.size(), [&](Id id) { types[id] = map->GetTag(id).GetCellType(); });
    result.Types = OwningView(std::move(types));
  }
  return result;
}

HostBuffer<std::uint8_t> TypesOfSizes(PolyKind kind, vtkCellArray* cells)
{
  const CellsView view = ViewCells(cells);
  HostBuffer<std::uint8_t> types(view.Cells.Count);
  winnow::ForEachIndex(
    types.size(), [&](Id cell) { types[cell] = TypeOf(kind, view.Entries(cell).Size()); });
  return types;
}

HostBuffer<std::uint8_t> KindsOfTypes(const winnow::ArrayView& types)
{
  HostBuffer<std::uint8_t> kinds(types.Tuples);
  winnow::ForEachIndex(kinds.size(), [&](Id cell)
    { kinds[cell] = static_cast<std::uint8_t>(KindOf(types.Get<std::uint8_t>(cell))); });
  return kinds;
}

void SetPolyCells(std::vector<winnow::CellList> lists, vtkPolyData* output)
{
  output->SetVerts(AdoptCells(std::move(lists[0])));
  output->SetLines(AdoptCells(std::move(lists[1])));
  output->SetPolys(AdoptCells(std::move(lists[2])));
  output->SetStrips(AdoptCells(std::move(lists[3])));
}

}
