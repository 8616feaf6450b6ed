// Cells going in and coming out.
#pragma once

#include <winnow/CellSet.h>
#include <winnow/HostBuffer.h>
#include <winnow/Residence.h>
#include <winnow/Types.h>

#include <algorithm>
#include <array>
#include <memory>
#include <variant>

namespace winnow
{

/// Contiguous 32-bit or 64-bit ids.
struct IdsView
{
  const void* Values = nullptr;
  Id Count = 0;
  bool Wide = true;

  WINNOW_HD Id Get(Id index) const
  {
    return this->Wide ? static_cast<const Id*>(this->Values)[index]
                      : static_cast<const std::int32_t*>(this->Values)[index];
  }
};

/// Cells that list their points. The algorithms check the ids and the offsets.
struct ListedCells
{
  Id Count = 0;
  IdsView Connectivity;
  /// Count + 1 offsets, or none if every cell has CellSize points.
  IdsView Offsets;
  Id CellSize = 0;
  /// Optional: where a device copy is looked for and left.
  std::shared_ptr<Residence> Home;
};

struct Mesh
{
  Id PointCount = 0;
  std::variant<ListedCells, LatticeCells> Cells;

  Id CellCount() const
  {
    const auto* listed = std::get_if<ListedCells>(&this->Cells);
    return listed ? listed->Count : std::get<LatticeCells>(this->Cells).CellCount();
  }
};

/// New cells, in the form that VTK adopts.
struct CellList
{
  HostBuffer<Id> Offsets;
  HostBuffer<Id> Connectivity;
};

/// 0, step, 2 step, ...
WINNOW_CORE_EXPORT HostBuffer<Id> Multiples(Id count, Id step);

/// Throws InvalidInput unless the offsets rise from 0 and stay inside the connectivity. Returns
/// the size that all cells have, or 0 if they differ or are empty.
WINNOW_CORE_EXPORT Id CheckOffsets(const ListedCells& cells);

/// Throws InvalidInput unless the ids in `span` are from 0 to pointCount - 1.
WINNOW_CORE_EXPORT void CheckPointIds(const IdsView& ids, Span span, Id pointCount);

}
