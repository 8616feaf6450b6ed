#include "Division.h"

#include "../Bridge/WedgeOrder.h"

#include <winnow/CellSet.h>

#include <vtkTetra.h>

#include <map>
#include <set>

using winnow::CellType, winnow::Id;

namespace vtkwinnow
{
namespace
{

using Nodes = Division::Nodes;
using Steps = std::array<long, 3>;

/// A node's parametric place, fit to be compared.
Steps StepsOf(vtkCell* cell, Id node)
{
  const double* at = cell->GetParametricCoords() + 3 * node;
  return { std::lround(1e5 * at[0]), std::lround(1e5 * at[1]), std::lround(1e5 * at[2]) };
}

Nodes NodesOf(vtkCell* face)
{
  return { face->GetPointIds()->begin(), face->GetPointIds()->end() };
}

}

Division::Division(vtkCell* cell)
{
  const Id nodes = cell->GetNumberOfPoints();
  if (cell->GetCellType() == VTK_QUADRATIC_POLYGON)
  {
    Nodes& ring = this->Cells.emplace_back(CellType::Polygon, Nodes()).second;
    for (Id corner = 0; corner < nodes; ++corner)
    {
      ring.push_back(corner / 2 + corner % 2 * nodes / 2);
    }
    return;
  }
  // The cell's own place must not matter, since the division serves all of its kind.
  for (Id node = 0; node < nodes; ++node)
  {
    cell->GetPointIds()->SetId(node, node);
    cell->GetPoints()->SetPoint(node, cell->GetParametricCoords() + 3 * node);
  }
  switch (cell->GetCellType())
  {
    case VTK_QUADRATIC_QUAD:
      this->Cells = { { CellType::Quad, { 4, 5, 6, 7 } } };
      for (Id corner = 0; corner < 4; ++corner)
      {
        this->Cells.push_back({ CellType::Triangle, { corner, 4 + corner, 4 + (corner + 3) % 4 } });
      }
      break;
    case VTK_BIQUADRATIC_TRIANGLE:
      for (Id corner = 0; corner < 3; ++corner)
      {
        this->Cells.push_back({ CellType::Triangle, { corner, 3 + corner, 6 } });
        this->Cells.push_back({ CellType::Triangle, { 3 + corner, (corner + 1) % 3, 6 } });
      }
      break;
    case VTK_QUADRATIC_HEXAHEDRON:
    case VTK_QUADRATIC_WEDGE:
    case VTK_QUADRATIC_PYRAMID:
      this->AddCornersAndCore(cell);
      break;
    case VTK_QUADRATIC_LINEAR_WEDGE:
    case VTK_BIQUADRATIC_QUADRATIC_WEDGE:
    case VTK_BIQUADRATIC_QUADRATIC_HEXAHEDRON:
    case VTK_LAGRANGE_WEDGE:
    case VTK_BEZIER_WEDGE:
      this->AddLayers(cell);
      break;
    case VTK_TRIQUADRATIC_PYRAMID:
      this->AddConesAboutCentre(cell);
      break;
    default:
      if (!this->AddBoxes(cell))
      {
        this->AddSimplices(cell);
      }
  }
}

void Division::ForEachCell(const std::function<bool(Id, Id)>& isBefore,
  const std::function<void(CellType, const Nodes&)>& visit) const
{
  for (const auto& [type, nodes] : this->Cells)
  {
    visit(type, nodes);
  }
  const auto firstOf = [&](const Nodes& face)
  { return std::min_element(face.begin(), face.end(), std::cref(isBefore)); };
  Nodes corners;
  const auto addCones = [&](Id apex, const Nodes& face)
  {
    const std::size_t size = face.size();
    const std::size_t first = size > 3 ? firstOf(face) - face.begin() : 0;
    for (std::size_t last = first + 2; last < first + size; ++last)
    {
      corners = { face[first], face[(last - 1) % size], face[last % size], apex };
      visit(CellType::Tetrahedron, corners);
    }
  };
  for (const auto& [apex, face] : this->Corners)
  {
    addCones(apex, face);
  }
  Id apex = this->Core.empty() ? 0 : this->Core.front().front();
  for (const Nodes& face : this->Core)
  {
    apex = std::min(apex, *firstOf(face), std::cref(isBefore));
  }
  for (const Nodes& face : this->Core)
  {
    if (std::find(face.begin(), face.end(), apex) == face.end())
    {
      addCones(apex, face);
    }
  }
}

/// By the numbers of the solid's nodes, and winding inwards.
std::vector<Nodes> Division::PolygonsOf(vtkCell* face)
{
  const Nodes inSolid = NodesOf(face);
  std::vector<Nodes> polygons;
  for (const auto& part : Division(face).Cells)
  {
    Nodes& polygon = polygons.emplace_back();
    std::transform(part.second.rbegin(), part.second.rend(), std::back_inserter(polygon),
      [&](Id node) { return inSolid[node]; });
  }
  return polygons;
}

/// Returns false unless the nodes form a lattice.
bool Division::AddBoxes(vtkCell* cell)
{
  std::array<std::set<long>, 3> steps;
  std::map<Steps, Id> inLatticeOrder;
  for (Id node = 0; node < cell->GetNumberOfPoints(); ++node)
  {
    const auto [x, y, z] = StepsOf(cell, node);
    steps[0].insert(x);
    steps[1].insert(y);
    steps[2].insert(z);
    inLatticeOrder[{ z, y, x }] = node;
  }
  const winnow::LatticeCells lattice{ { static_cast<Id>(steps[0].size()),
                                        static_cast<Id>(steps[1].size()),
                                        static_cast<Id>(steps[2].size()) },
    true };
  if (lattice.PointCount() != cell->GetNumberOfPoints())
  {
    return false;
  }
  Nodes nodeAt;
  for (const auto& place : inLatticeOrder)
  {
    nodeAt.push_back(place.second);
  }
  winnow::Context host(winnow::Location::Host);
  const winnow::CellSet boxes = winnow::CellSet::Of(lattice);
  const winnow::Array corners = CornersOf(host, boxes).Ids;
  this->Cells.assign(boxes.Count(), { boxes.OnlyType, {} });
  for (Id entry = 0; entry < corners.Tuples; ++entry)
  {
    this->Cells[entry / boxes.Corners.Size].second.push_back(nodeAt[corners.IdAt(entry)]);
  }
  return true;
}

/// For a cell whose nodes are those of its base, repeated at several heights.
void Division::AddLayers(vtkCell* cell)
{
  std::map<std::pair<long, long>, std::map<long, Id>> columns;
  for (Id node = 0; node < cell->GetNumberOfPoints(); ++node)
  {
    const auto [x, y, z] = StepsOf(cell, node);
    columns[{ x, y }][z] = node;
  }
  std::map<Id, Nodes> overBase;
  for (const auto& column : columns)
  {
    for (const auto& height : column.second)
    {
      overBase[column.second.begin()->second].push_back(height.second);
    }
  }
  for (int face = 0; face < cell->GetNumberOfFaces(); ++face)
  {
    const Nodes nodes = NodesOf(cell->GetFace(face));
    if (!std::all_of(nodes.begin(), nodes.end(), [&](Id node) { return overBase.count(node); }))
    {
      continue;
    }
    for (Nodes base : PolygonsOf(cell->GetFace(face)))
    {
      const bool isWedge = base.size() == 3;
      if (isWedge && HasMirroredWedges())
      {
        std::swap(base[1], base[2]);
      }
      for (std::size_t layer = 1; layer < overBase[base[0]].size(); ++layer)
      {
        Nodes& solid =
          this->Cells.emplace_back(isWedge ? CellType::Wedge : CellType::Hexahedron, Nodes())
            .second;
        for (std::size_t corner = 0; corner < 2 * base.size(); ++corner)
        {
          solid.push_back(
            overBase[base[corner % base.size()]].at(layer - 1 + corner / base.size()));
        }
      }
    }
  }
}

/// For a cell whose last node is its centre.
void Division::AddConesAboutCentre(vtkCell* cell)
{
  for (int face = 0; face < cell->GetNumberOfFaces(); ++face)
  {
    for (Nodes cone : PolygonsOf(cell->GetFace(face)))
    {
      cone.push_back(cell->GetNumberOfPoints() - 1);
      this->Cells.emplace_back(cone.size() == 4 ? CellType::Tetrahedron : CellType::Pyramid, cone);
    }
  }
}

/// For a cell with nodes on its corners and edges alone. Each corner is cut off at the latter.
void Division::AddCornersAndCore(vtkCell* cell)
{
  // For each corner, the node on each of its edges, and the one that follows it anticlockwise.
  std::map<Id, std::map<Id, Id>> around;
  for (int face = 0; face < cell->GetNumberOfFaces(); ++face)
  {
    const Nodes nodes = NodesOf(cell->GetFace(face));
    const auto size = static_cast<Id>(nodes.size() / 2);
    this->Core.emplace_back(nodes.rbegin(), nodes.rbegin() + size);
    for (Id corner = 0; corner < size; ++corner)
    {
      around[nodes[corner]][nodes[size + corner]] = nodes[size + (corner + size - 1) % size];
    }
  }
  for (const auto& [corner, next] : around)
  {
    Nodes face{ next.begin()->first };
    while (face.size() < next.size())
    {
      face.push_back(next.at(face.back()));
    }
    this->Corners.emplace_back(corner, face);
    this->Core.emplace_back(face.rbegin(), face.rend());
  }
}

/// For the other triangles and the tetrahedra, which VTK divides alike from every corner.
void Division::AddSimplices(vtkCell* cell)
{
  const vtkNew<vtkIdList> ids;
  const vtkNew<vtkPoints> unused;
  cell->Triangulate(0, ids, unused);
  const Id size = cell->GetCellDimension() + 1;
  for (const vtkIdType* first = ids->begin(); first != ids->end(); first += size)
  {
    Nodes nodes(first, first + size);
    const auto at = [&](int corner) { return cell->GetParametricCoords() + 3 * nodes[corner]; };
    // Some of VTK's tetrahedra are inside out.
    if (size == 4 && vtkTetra::ComputeVolume(at(0), at(1), at(2), at(3)) < 0)
    {
      std::swap(nodes[1], nodes[2]);
    }
    this->Cells.emplace_back(
      size == 4 ? CellType::Tetrahedron : TypeOf(static_cast<winnow::PolyKind>(size - 1), size),
      nodes);
  }
}

}
