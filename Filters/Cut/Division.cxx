#include "Division.h"

#include "../Bridge/WedgeOrder.h"

#include <winnow/CellSet.h>

#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkTetra.h>

#include <algorithm>
#include <map>
#include <set>

using winnow::CellType, winnow::Id;

namespace vtkwinnow
{
namespace
{

using Nodes = std::vector<Id>;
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

/// A solid's face as polygons that wind inwards, by the numbers of the solid's nodes.
std::vector<Nodes> PolygonsOf(vtkCell* face)
{
  const Nodes inSolid = NodesOf(face);
  std::vector<Nodes> polygons;
  for (const LinearCell& part : Divide(face))
  {
    Nodes& polygon = polygons.emplace_back();
    std::transform(part.Nodes.rbegin(), part.Nodes.rend(), std::back_inserter(polygon),
      [&](Id node) { return inSolid[node]; });
  }
  return polygons;
}

Division AsPolygons(const std::vector<Nodes>& polygons)
{
  Division division;
  for (const Nodes& polygon : polygons)
  {
    division.push_back(
      { TypeOf(winnow::PolyKind::Polygon, static_cast<Id>(polygon.size())), polygon });
  }
  return division;
}

/// Each is a base and then its apex, which the base winds towards unless it `isMirrored`.
Division AsCones(const std::vector<Nodes>& cones, bool isMirrored = false)
{
  Division division;
  for (Nodes cone : cones)
  {
    if (isMirrored)
    {
      std::reverse(cone.begin(), cone.end() - 1);
    }
    division.push_back({ cone.size() == 4 ? CellType::Tetrahedron : CellType::Pyramid, cone });
  }
  return division;
}

/// Empty unless the nodes form a lattice.
Division DivideIntoBoxes(vtkCell* cell)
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
    return {};
  }
  Nodes nodeAt;
  for (const auto& place : inLatticeOrder)
  {
    nodeAt.push_back(place.second);
  }
  winnow::Context host(winnow::Location::Host);
  const winnow::CellSet boxes = winnow::CellSet::Of(lattice);
  const winnow::Array corners = CornersOf(host, boxes).Ids;
  Division division(boxes.Count(), { boxes.OnlyType, {} });
  for (Id entry = 0; entry < corners.Tuples; ++entry)
  {
    division[entry / boxes.Corners.Size].Nodes.push_back(nodeAt[corners.IdAt(entry)]);
  }
  return division;
}

/// For a cell whose nodes are those of its base, repeated at several heights.
Division DivideIntoLayers(vtkCell* cell)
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
  Division division;
  for (int face = 0; face < cell->GetNumberOfFaces(); ++face)
  {
    const Nodes nodes = NodesOf(cell->GetFace(face));
    if (!std::all_of(nodes.begin(), nodes.end(), [&](Id node) { return overBase.count(node); }))
    {
      continue;
    }
    for (Nodes base : PolygonsOf(cell->GetFace(face)))
    {
      const std::size_t size = base.size();
      if (size == 3 && HasMirroredWedges())
      {
        std::swap(base[1], base[2]);
      }
      for (std::size_t layer = 1; layer < overBase[base[0]].size(); ++layer)
      {
        division.push_back({ size == 3 ? CellType::Wedge : CellType::Hexahedron, {} });
        for (std::size_t corner = 0; corner < 2 * size; ++corner)
        {
          const Nodes& column = overBase[base[corner % size]];
          division.back().Nodes.push_back(column.at(layer - 1 + corner / size));
        }
      }
    }
  }
  return division;
}

/// For a cell whose last node is its centre.
Division DivideAboutCentre(vtkCell* cell)
{
  std::vector<Nodes> cones;
  for (int face = 0; face < cell->GetNumberOfFaces(); ++face)
  {
    for (const Nodes& base : PolygonsOf(cell->GetFace(face)))
    {
      cones.emplace_back(base).push_back(cell->GetNumberOfPoints() - 1);
    }
  }
  return AsCones(cones);
}

/// For tetrahedra and most triangles, whose faces VTK divides alike from every corner.
Division DivideIntoSimplices(vtkCell* cell)
{
  const vtkNew<vtkIdList> ids;
  const vtkNew<vtkPoints> unused;
  cell->Triangulate(0, ids, unused);
  const Id size = cell->GetCellDimension() + 1;
  Division division;
  for (const vtkIdType* first = ids->begin(); first != ids->end(); first += size)
  {
    Nodes nodes(first, first + size);
    const auto at = [&](int corner) { return cell->GetParametricCoords() + 3 * nodes[corner]; };
    // Some of VTK's tetrahedra are inside out.
    if (size == 4 && vtkTetra::ComputeVolume(at(0), at(1), at(2), at(3)) < 0)
    {
      std::swap(nodes[1], nodes[2]);
    }
    division.push_back(
      { size == 4 ? CellType::Tetrahedron : TypeOf(static_cast<winnow::PolyKind>(size - 1), size),
        nodes });
  }
  return division;
}

}

Division Divide(vtkCell* cell)
{
  const Id nodes = cell->GetNumberOfPoints();
  if (cell->GetCellType() == VTK_QUADRATIC_POLYGON)
  {
    Nodes ring;
    for (Id corner = 0; corner < nodes; ++corner)
    {
      ring.push_back(corner / 2 + corner % 2 * nodes / 2);
    }
    return AsPolygons({ ring });
  }
  // The cell's own place must not matter, since the division serves all of its kind.
  for (Id node = 0; node < nodes; ++node)
  {
    cell->GetPointIds()->SetId(node, node);
    cell->GetPoints()->SetPoint(node, cell->GetParametricCoords() + 3 * node);
  }
  switch (cell->GetCellType())
  {
    case VTK_BIQUADRATIC_TRIANGLE:
      return AsPolygons(
        { { 0, 3, 6 }, { 3, 1, 6 }, { 1, 4, 6 }, { 4, 2, 6 }, { 2, 5, 6 }, { 5, 0, 6 } });
    // These four lose their corners at the nodes on their edges. The quadrilateral that a face then
    // has left stays whole, as the base of a pyramid, and tetrahedra fill the rest.
    case VTK_QUADRATIC_QUAD:
      return AsPolygons({ { 0, 4, 7 }, { 1, 5, 4 }, { 2, 6, 5 }, { 3, 7, 6 }, { 4, 5, 6, 7 } });
    case VTK_QUADRATIC_HEXAHEDRON:
      return AsCones({ { 16, 11, 8, 0 }, { 8, 9, 17, 1 }, { 9, 10, 18, 2 }, { 10, 11, 19, 3 },
        { 12, 15, 16, 4 }, { 17, 13, 12, 5 }, { 18, 14, 13, 6 }, { 19, 15, 14, 7 },
        { 12, 15, 14, 13, 16 }, { 11, 19, 15, 16, 14 }, { 10, 18, 14, 19, 11 },
        { 9, 17, 13, 18, 8 }, { 8, 16, 12, 17, 13 }, { 8, 9, 10, 11, 18 }, { 13, 16, 14, 8 },
        { 13, 14, 18, 8 }, { 11, 18, 14, 8 }, { 11, 14, 16, 8 } });
    case VTK_QUADRATIC_WEDGE:
      return AsCones(
        { { 12, 8, 6, 0 }, { 6, 7, 13, 1 }, { 7, 8, 14, 2 }, { 9, 11, 12, 3 }, { 13, 10, 9, 4 },
          { 14, 11, 10, 5 }, { 8, 14, 11, 12, 6 }, { 7, 13, 10, 14, 6 }, { 6, 12, 9, 13, 10 },
          { 10, 11, 14, 6 }, { 9, 12, 11, 10 }, { 10, 12, 11, 6 }, { 7, 14, 8, 6 } },
        HasMirroredQuadraticWedges());
    case VTK_QUADRATIC_PYRAMID:
      return AsCones({ { 9, 8, 5, 0 }, { 5, 6, 10, 1 }, { 6, 7, 11, 2 }, { 7, 8, 12, 3 },
        { 5, 6, 7, 8, 9 }, { 10, 6, 5, 9 }, { 11, 7, 6, 9 }, { 12, 8, 7, 9 }, { 10, 11, 6, 9 },
        { 11, 12, 7, 9 }, { 9, 10, 11, 4 }, { 9, 11, 12, 4 } });
    case VTK_QUADRATIC_LINEAR_WEDGE:
    case VTK_BIQUADRATIC_QUADRATIC_WEDGE:
    case VTK_BIQUADRATIC_QUADRATIC_HEXAHEDRON:
    case VTK_LAGRANGE_WEDGE:
    case VTK_BEZIER_WEDGE:
      return DivideIntoLayers(cell);
    case VTK_TRIQUADRATIC_PYRAMID:
      return DivideAboutCentre(cell);
    default:
      const Division boxes = DivideIntoBoxes(cell);
      return boxes.empty() ? DivideIntoSimplices(cell) : boxes;
  }
}

}
