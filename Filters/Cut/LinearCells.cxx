#include "LinearCells.h"

#include "../Bridge/ListBuilder.h"
#include "../Read/CurvedReader.h"
#include "../Read/Geometry.h"
#include "../Read/Visibility.h"
#include "../Write/BlockWriter.h"

#include <vtkPointData.h>

#include <numeric>
#include <set>

using winnow::CellType, winnow::Id;

namespace vtkwinnow
{
namespace
{

/// Linear cells of one type, by the numbers of a curved cell's nodes.
struct Division
{
  CellType Type;
  Id Size;
  std::vector<Id> Nodes;
};

/// If the nodes form a lattice: its cells, which meet those of the neighbours face to face.
std::optional<Division> DivideIntoBoxes(vtkCell* cell)
{
  const double* places = cell->GetParametricCoords();
  const Id nodes = cell->GetNumberOfPoints();
  std::array<std::set<long>, 3> steps;
  const auto stepOf = [&](Id node, Id axis) { return std::lround(1e6 * places[3 * node + axis]); };
  for (Id entry = 0; entry < 3 * nodes; ++entry)
  {
    steps[entry % 3].insert(stepOf(entry / 3, entry % 3));
  }
  const winnow::LatticeCells lattice{ { static_cast<Id>(steps[0].size()),
                                        static_cast<Id>(steps[1].size()),
                                        static_cast<Id>(steps[2].size()) },
    true };
  if (lattice.PointCount() != nodes)
  {
    return std::nullopt;
  }
  std::vector<Id> nodeAt(nodes);
  for (Id node = 0; node < nodes; ++node)
  {
    Id place = 0;
    for (Id axis = 2; axis >= 0; --axis)
    {
      place = place * lattice.Dimensions[axis] +
        std::distance(steps[axis].begin(), steps[axis].find(stepOf(node, axis)));
    }
    nodeAt[place] = node;
  }
  winnow::Context host(winnow::Location::Host);
  const winnow::CellSet boxes = winnow::CellSet::Of(lattice);
  const winnow::Array corners = CornersOf(host, boxes).Ids;
  Division division{ boxes.OnlyType, boxes.Corners.Size, {} };
  for (Id entry = 0; entry < corners.Tuples; ++entry)
  {
    division.Nodes.push_back(nodeAt[corners.IdAt(entry)]);
  }
  return division;
}

Division Divide(vtkCell* cell)
{
  const Id nodes = cell->GetNumberOfPoints();
  if (cell->GetCellType() == VTK_QUADRATIC_POLYGON)
  {
    Division division{ CellType::Polygon, nodes, {} };
    for (Id corner = 0; corner < nodes; ++corner)
    {
      division.Nodes.push_back(corner / 2 + corner % 2 * nodes / 2);
    }
    return division;
  }
  if (const std::optional<Division> boxes = DivideIntoBoxes(cell))
  {
    return *boxes;
  }
  // The cell's own place must not matter, since the division serves all of its kind.
  for (Id node = 0; node < nodes; ++node)
  {
    cell->GetPointIds()->SetId(node, node);
    cell->GetPoints()->SetPoint(node, cell->GetParametricCoords() + 3 * node);
  }
  const vtkNew<vtkIdList> ids;
  const vtkNew<vtkPoints> unused;
  cell->Triangulate(0, ids, unused);
  const Id size = cell->GetCellDimension() + 1;
  return { size == 4 ? CellType::Tetrahedron
                     : TypeOf(static_cast<winnow::PolyKind>(size - 1), size),
    size, { ids->begin(), ids->end() } };
}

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
    const auto [known, isNew] = this->Known.try_emplace(kind);
    if (isNew)
    {
      vtkCell* read = this->Reader.Read(cell);
      if (!read)
      {
        throw winnow::InvalidInput(
          "VTK has no cells of type " + std::to_string(static_cast<int>(type)) + " to cut");
      }
      known->second = Divide(read);
    }
    return known->second;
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
    CellType type = cells.Types ? cells.Types.Get<CellType>(cell) : cells.OnlyType;
    if (const Id first = given.OffsetOf(cell); winnow::IsCurved(type))
    {
      const Division& division = divider.Of(cell, type, given.OffsetOf(cell + 1) - first);
      type = division.Type;
      for (auto node = division.Nodes.begin(); node != division.Nodes.end(); node += division.Size)
      {
        corners.Add(division.Size, [&](Id corner) { return given.Ids.IdAt(first + node[corner]); });
      }
    }
    else
    {
      corners.Add(given, cell);
    }
    types.resize(corners.Count(), static_cast<std::uint8_t>(type));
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
