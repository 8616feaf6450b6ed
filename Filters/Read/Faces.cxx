#include "Faces.h"

#include "../Bridge/CellArrays.h"
#include "../Bridge/DataSetCache.h"
#include "../Bridge/ListBuilder.h"

#include <vtkGenericCell.h>

using winnow::CellSet, winnow::CellType, winnow::Id;

namespace vtkwinnow
{
namespace
{

/// A convex point set stores no faces, so VTK has to find its hull.
winnow::Polyhedra AddHulls(vtkUnstructuredGrid* grid, const CellSet& cells)
{
  winnow::CheckIds(winnow::CheckOffsets(cells.Corners));
  ListBuilder facesOfCells;
  ListBuilder pointsOfFaces;
  const vtkNew<vtkGenericCell> hull;
  for (Id cell = 0; cell < cells.Count(); ++cell)
  {
    const Id first = pointsOfFaces.Count();
    if (grid->GetCellType(cell) == VTK_CONVEX_POINT_SET)
    {
      grid->GetCell(cell, hull);
      for (int face = 0, count = hull->GetNumberOfFaces(); face < count; ++face)
      {
        pointsOfFaces.Add(hull->GetFace(face)->GetPointIds());
      }
    }
    else if (cells.Faces)
    {
      const auto& [faces, points] = *cells.Faces;
      for (Id entry = faces.OffsetOf(cell); entry < faces.OffsetOf(cell + 1); ++entry)
      {
        pointsOfFaces.Add(points, faces.Ids.IdAt(entry));
      }
    }
    facesOfCells.Add(pointsOfFaces.Count() - first, [first](Id face) { return first + face; });
  }
  return { facesOfCells.Finish(pointsOfFaces.Count()), pointsOfFaces.Finish(cells.PointCount()) };
}

}

CellSet WithFaces(Block& block, CellSet cells, const std::vector<CellType>& types)
{
  const auto has = [&types](CellType type)
  { return std::binary_search(types.begin(), types.end(), type); };
  auto* grid = vtkUnstructuredGrid::SafeDownCast(block.Input);
  if (types.size() == 1)
  {
    cells.Types = {};
    cells.OnlyType = types.front();
  }
  else if (grid && cells.Types && GetCellTypes(grid)->GetDataType() == VTK_UNSIGNED_CHAR)
  {
    // As an array, those of a threshold's output can be gathered on the device.
    cells.Types = block.Read(GetCellTypes(grid), cells.Count());
  }
  if (grid && has(CellType::Polyhedron))
  {
    cells.Faces = ViewFaces(grid, {});
  }
  if (grid && has(CellType::ConvexPointSet))
  {
    cells.Faces = AddHulls(grid, cells);
  }
  if (cells.Faces)
  {
    cells.Faces->FacesOfCells.Ids.Entry = block.Cache->EntryOf(nullptr, MeshFacesOfCells);
    cells.Faces->PointsOfFaces.Ids.Entry = block.Cache->EntryOf(nullptr, MeshPointsOfFaces);
  }
  return cells;
}

}
