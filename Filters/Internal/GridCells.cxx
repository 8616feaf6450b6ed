#include "GridCells.h"

#include "Compatibility.h"
#include "PolyCells.h"
#include "Run.h"

#include <winnow/HostParallel.h>

#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include <cstring>
#include <numeric>

using winnow::HostBuffer;
using winnow::Id;
using winnow::Span;

namespace vtkwinnow
{
namespace
{

vtkSmartPointer<vtkDataArray> PickTypes(
  const Geometry& geometry, const Picks& picks, vtkCellArray* cells)
{
  if (geometry.Types && !picks.IsEverything())
  {
    auto types = vtkSmartPointer<vtkUnsignedCharArray>::New();
    AdoptValues(types, picks.Gather(*geometry.Types).Release(), picks.Count, 1);
    return types;
  }
  if (!geometry.Types && geometry.Poly)
  {
    return Adopt(TypesOfSizes(geometry.Poly->Kind, cells));
  }
  HostBuffer<std::uint8_t> types(picks.Count);
  winnow::ForEachSpan(picks.Count, 8 * winnow::LightGrain,
    [&](Span span)
    {
      if (geometry.Types)
      {
        const auto* from = static_cast<const std::uint8_t*>(geometry.Types->Columns[0]);
        std::memcpy(&types[span.Begin], from + span.Begin, span.Size());
      }
      else
      {
        std::memset(&types[span.Begin], geometry.OnlyType.value_or(VTK_EMPTY_CELL), span.Size());
      }
    });
  return Adopt(std::move(types));
}

FaceList RenumberFaces(
  vtkUnstructuredGrid* input, const Picks& picks, const HostBuffer<Id>& newPointIds)
{
  const FaceReader readFaces = ReadFaces(input);
  const HostBuffer<Id> cells = picks.Ids();
  FaceList list{ HostBuffer<Id>(picks.Count + 1), {} };
  HostBuffer<Id> firstIds(picks.Count + 1);
  list.FirstFaces[0] = firstIds[0] = 0;
  winnow::ForEachIndex(picks.Count,
    [&](Id cell)
    {
      Id& faces = list.FirstFaces[cell + 1] = 0;
      Id& ids = firstIds[cell + 1] = 0;
      readFaces(cells[cell],
        [&](const winnow::IdsView& /*ids*/, Span entries)
        {
          ++faces;
          ids += entries.Size();
        });
    });
  std::partial_sum(list.FirstFaces.begin(), list.FirstFaces.end(), list.FirstFaces.begin());
  std::partial_sum(firstIds.begin(), firstIds.end(), firstIds.begin());

  winnow::CellList& faces = list.Faces;
  faces = { HostBuffer<Id>(list.FirstFaces[picks.Count] + 1),
    HostBuffer<Id>(firstIds[picks.Count]) };
  faces.Offsets[0] = 0;
  const auto renumber = [&newPointIds](Id id)
  {
    if (id < 0 || id >= newPointIds.size() || newPointIds[id] < 0)
    {
      throw winnow::InvalidInput("point id " + std::to_string(id) +
        " in a face is out of range, or is not one of its polyhedron's points");
    }
    return newPointIds[id];
  };
  winnow::ForEachIndex(picks.Count,
    [&](Id cell)
    {
      Id face = list.FirstFaces[cell];
      Id next = firstIds[cell];
      readFaces(cells[cell],
        [&](const winnow::IdsView& ids, Span entries)
        {
          for (Id entry = entries.Begin; entry < entries.End; ++entry)
          {
            faces.Connectivity[next++] = renumber(ids.Get(entry));
          }
          faces.Offsets[++face] = next;
        });
    });
  return list;
}

}

void ShareCells(BlockRun& block, const Geometry& geometry)
{
  auto* output = vtkUnstructuredGrid::SafeDownCast(block.Output);
  if (auto* input = vtkUnstructuredGrid::SafeDownCast(block.Input))
  {
    SetSameCells(output, input);
  }
  else
  {
    SetCells(output, PickTypes(geometry, Picks::All(geometry.Mesh.CellCount()), geometry.Cells),
      geometry.Cells);
  }
  block.Reader.NoteDerived(CellsKey(output), CellsKey(block.Input));
}

void SetNewCells(BlockRun& block, const Geometry& geometry, winnow::CellList cells,
  const Picks& picks, const HostBuffer<Id>& newPointIds)
{
  auto* output = vtkUnstructuredGrid::SafeDownCast(block.Output);
  const vtkSmartPointer<vtkCellArray> array = AdoptCells(std::move(cells));
  const vtkSmartPointer<vtkDataArray> types = PickTypes(geometry, picks, array);
  FaceList faces;
  if (HasPolyhedra(block.Input))
  {
    faces = RenumberFaces(vtkUnstructuredGrid::SafeDownCast(block.Input), picks, newPointIds);
  }
  if (faces.Faces.Offsets.size() > 1)
  {
    SetCells(output, types, array, std::move(faces));
  }
  else
  {
    SetCells(output, types, array);
  }
}

}
