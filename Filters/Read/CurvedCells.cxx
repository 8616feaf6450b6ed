#include "CurvedCells.h"

#include "ShapeTables.h"

#include <winnow/Cache.h>
#include <winnow/HostParallel.h>

#include <vtkCellData.h>
#include <vtkCellType.h>
#include <vtkDataSet.h>
#include <vtkPointData.h>

#include <mutex>

using winnow::Array, winnow::CellType, winnow::Id;

namespace vtkwinnow
{
namespace
{

/// Core knows the quadratic polygon, and VTK has no classes for some of the types that it names.
bool NeedsTable(CellType type)
{
  return winnow::IsCurved(type) && type != CellType::QuadraticPolygon &&
    (static_cast<int>(type) <= VTK_TRIQUADRATIC_PYRAMID || HasAnyDegree(static_cast<int>(type)));
}

Array ReadDegrees(Block& block, Id cells)
{
  vtkDataArray* degrees = block.Input->GetCellData()->GetHigherOrderDegrees();
  if (degrees && degrees->GetNumberOfComponents() != 3)
  {
    throw winnow::InvalidInput(Describe(degrees) + " must have three components to hold degrees");
  }
  return degrees ? winnow::Convert<double>(block.View(degrees, cells)) : Array{};
}

/// Fills in the number of each cell's kind.
std::map<CurvedKind, int> SortIntoKinds(
  const winnow::CellSet& cells, const Array& degrees, bool hasWeights, std::int32_t* numbers)
{
  const winnow::IdLists corners = winnow::CheckOffsets(cells.Corners);
  const auto kindOf = [&](Id cell, int type)
  {
    CurvedKind kind{ type, corners.OffsetOf(cell + 1) - corners.OffsetOf(cell), {},
      hasWeights && type >= VTK_BEZIER_CURVE };
    if (HasAnyDegree(type))
    {
      const double* given = degrees ? degrees.Data<double>() + 3 * cell : nullptr;
      kind.Order = DegreesOf(type, kind.Nodes, given).value_or(Degrees{});
    }
    return kind;
  };
  std::map<CurvedKind, int> kinds;
  std::mutex mutex;
  winnow::ForEachSpan(cells.Count(), winnow::LightGrain / 4,
    [&](winnow::Span span)
    {
      std::map<CurvedKind, int> met;
      for (Id cell = span.Begin; cell < span.End; ++cell)
      {
        const CellType type = cells.Types ? cells.Types.Get<CellType>(cell) : cells.OnlyType;
        numbers[cell] = -1;
        if (!NeedsTable(type))
        {
          continue;
        }
        const auto [own, isNew] = met.try_emplace(kindOf(cell, static_cast<int>(type)));
        if (isNew)
        {
          const std::lock_guard lock(mutex);
          own->second = kinds.try_emplace(own->first, static_cast<int>(kinds.size())).first->second;
        }
        numbers[cell] = own->second;
      }
    });
  return kinds;
}

}

winnow::CurvedCells ReadCurvedCells(
  Block& block, const winnow::CellSet& cells, const std::vector<CellType>& types)
{
  winnow::CurvedCells curved;
  if (std::none_of(types.begin(), types.end(), NeedsTable))
  {
    return curved;
  }
  const auto last = static_cast<int>(types.back());
  if (vtkDataArray* weights = block.Input->GetPointData()->GetRationalWeights();
    weights && last >= VTK_BEZIER_CURVE)
  {
    curved.Weights = block.Read(weights, cells.PointCount(), 0);
  }
  curved.ShapeOfCell = Array::Allocate(winnow::ValueType::Int32, cells.Count());
  const auto kinds =
    SortIntoKinds(cells, last >= VTK_LAGRANGE_CURVE ? ReadDegrees(block, cells.Count()) : Array{},
      static_cast<bool>(curved.Weights), curved.ShapeOfCell.Data<std::int32_t>());

  curved.Shapes = Array::Allocate(winnow::ValueType::Int64, static_cast<Id>(kinds.size()),
    sizeof(winnow::ShapeTable) / sizeof(Id));
  std::shared_ptr<const std::vector<double>> tables;
  const auto joined = std::make_shared<std::vector<double>>();
  for (const auto& [kind, number] : kinds)
  {
    tables = TableOf(kind);
    curved.Shapes.Data<winnow::ShapeTable>()[number] = { static_cast<Id>(joined->size()),
      static_cast<Id>(tables->size()) / (1 + 4 * kind.Nodes), kind.Nodes, kind.IsRational };
    // Blocks of one kind share its table.
    if (kinds.size() > 1)
    {
      joined->insert(joined->end(), tables->begin(), tables->end());
      tables = joined;
    }
  }
  curved.Tables = Array::Of(tables->data(), static_cast<Id>(tables->size()));
  curved.Tables.Owner = tables;
  for (Array* array : { &curved.ShapeOfCell, &curved.Shapes, &curved.Tables })
  {
    array->Entry = std::make_shared<winnow::CacheEntry>(winnow::CacheEntry::OneRun);
  }
  return curved;
}

}
