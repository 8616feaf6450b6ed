// How a curved cell is divided into linear cells on its nodes. What becomes of a face depends on
// that face alone, so the cells on its two sides agree.
#pragma once

#include <winnow/CellTypes.h>

#include <vtkCell.h>

#include <functional>
#include <vector>

namespace vtkwinnow
{

/// Serves all cells of one type and degree.
class Division
{
public:
  /// Numbers of the curved cell's nodes.
  using Nodes = std::vector<winnow::Id>;

  /// Overwrites the cell's ids and points.
  explicit Division(vtkCell* cell);

  /// `isBefore` orders two nodes in a way that the cell's neighbours do too.
  void ForEachCell(const std::function<bool(winnow::Id, winnow::Id)>& isBefore,
    const std::function<void(winnow::CellType, const Nodes&)>& visit) const;

private:
  static std::vector<Nodes> PolygonsOf(vtkCell* face);

  bool AddBoxes(vtkCell* cell);
  void AddLayers(vtkCell* cell);
  void AddConesAboutCentre(vtkCell* cell);
  void AddCornersAndCore(vtkCell* cell);
  void AddSimplices(vtkCell* cell);

  std::vector<std::pair<winnow::CellType, Nodes>> Cells;
  /// These become tetrahedra from an apex. A quadrilateral is split at its first node in the order.
  /// The faces at the corners, with their apexes, which they wind towards.
  std::vector<std::pair<winnow::Id, Nodes>> Corners;
  /// The faces of what those leave, winding inwards. Its apex is its first node in the order.
  std::vector<Nodes> Core;
};

}
