#include "LinearCells.h"

#include "../Bridge/ListBuilder.h"
#include "../Read/CurvedReader.h"
#include "../Read/Geometry.h"
#include "../Read/Visibility.h"
#include "../Write/BlockWriter.h"
#include "Division.h"

#include <vtkPointData.h>

#include <map>

using winnow::CellType, winnow::Id;

namespace vtkwinnow
{
namespace
{

class Divider
{
public:
  explicit Divider(vtkUnstructuredGrid* grid)
    : Reader(grid)
    , Degrees(grid->GetCellData()->GetHigherOrderDegrees())
  {
  }

  const Division& Of(Id cell, CellType type, Id size)
  {
    std::array<double, 5> kind{ static_cast<double>(type), static_cast<double>(size) };
    for (int axis = 0; this->Degrees && axis < std::min(this->Degrees->GetNumberOfComponents(), 3);
      ++axis)
    {
      kind[2 + axis] = std::fmax(this->Degrees->GetComponent(cell, axis), 0);
    }
    if (const auto known = this->Known.find(kind); known != this->Known.end())
    {
      return known->second;
    }
    vtkCell* read = this->Reader.Read(cell);
    if (!read)
    {
      throw winnow::InvalidInput(
        "VTK has no cells of type " + std::to_string(static_cast<int>(type)) + " to cut");
    }
    return this->Known.emplace(kind, Divide(read)).first->second;
  }

private:
  CurvedReader Reader;
  vtkDataArray* Degrees;
  std::map<std::array<double, 5>, Division> Known;
};

}

LinearStandIn UseLinearCells(Block& block)
{
  auto* grid = vtkUnstructuredGrid::SafeDownCast(block.Input);
  const std::vector<CellType> distinct =
    grid ? DistinctTypes(ReadCells(block)) : std::vector<CellType>();
  if (std::none_of(distinct.begin(), distinct.end(), winnow::IsCurved))
  {
    return {};
  }
  const winnow::CellSet cells = ReadCellsAndFaces(block);
  const winnow::IdLists given = winnow::CheckOffsets(cells.Corners);
  winnow::CheckIds(given);
  // A hidden node hides its whole cell, and not just the parts that have it.
  winnow::Context host(winnow::Location::Host);
  const winnow::Array isAbsent = FlagsToGhosts(
    host, SelectCells(host, cells, IsPresentCell(block, cells)), cells.Count(), {}, 1);
  Divider divider(grid);
  ListBuilder corners;
  std::vector<std::uint8_t> types;
  std::vector<Id> sources;
  for (Id cell = 0; cell < cells.Count(); ++cell)
  {
    if (isAbsent.Get<std::uint8_t>(cell) != 0)
    {
      continue;
    }
    const CellType type = cells.Types ? cells.Types.Get<CellType>(cell) : cells.OnlyType;
    if (const Id first = given.OffsetOf(cell); winnow::IsCurved(type))
    {
      for (const LinearCell& part : divider.Of(cell, type, given.OffsetOf(cell + 1) - first))
      {
        corners.Add(static_cast<Id>(part.Nodes.size()),
          [&](Id corner) { return given.Ids.IdAt(first + part.Nodes[corner]); });
        types.push_back(static_cast<std::uint8_t>(part.Type));
      }
    }
    else
    {
      corners.Add(given, cell);
      types.push_back(static_cast<std::uint8_t>(type));
    }
    sources.resize(corners.Count(), cell);
  }

  LinearStandIn linear{ vtkSmartPointer<vtkUnstructuredGrid>::New(), CopyOf(sources) };
  const auto map = winnow::GatherMap::Of(linear.Sources, cells.Count());
  winnow::CellSet divided = winnow::CellSet::Of(corners.Finish(cells.PointCount()));
  divided.Types = CopyOf(types);
  if (cells.Faces)
  {
    divided.Faces = GatherFaces(host, *cells.Faces, map, winnow::Sequence(cells.PointCount(), 1));
  }
  Block whole{ block.Context, block.Data, block.Input, linear.Grid, block.Cache, nullptr, {} };
  BlockWriter output(whole);
  output.SetCells(divided);
  output.CarryArrays(vtkDataObject::CELL, map);
  vtkUnstructuredGrid::SafeDownCast(linear.Grid)->SetPoints(grid->GetPoints());
  linear.Grid->GetPointData()->ShallowCopy(grid->GetPointData());
  block.ReplaceInput(linear.Grid);
  return linear;
}

}
