"""What the repair of cells and the count of edges must give, by brute force on snapshots."""

from collections import Counter

import numpy as np
from model import DUPLICATE, GROUP_OF_TYPE, HIDDEN_CELL, REFINED_CELL, ghost_flags, leaves
from vtkmodules import vtkCommonDataModel as dm


def _vtk_cell(cell_type):
    cell = dm.vtkGenericCell()
    cell.SetCellType(cell_type)
    return cell


def _dimension(cell_type):
    return -1 if cell_type == dm.VTK_EMPTY_CELL else _vtk_cell(cell_type).GetCellDimension()


def _shown(cells, cell_data):
    """(id, type, point ids, whether it is a ghost) of each cell that is not hidden."""
    flags = ghost_flags(cell_data, len(cells.types)).astype(int).tolist()
    for cell, (kind, ids) in enumerate(zip(cells.types.tolist(), cells.lists(), strict=True)):
        if not flags[cell] & (HIDDEN_CELL | REFINED_CELL):
            yield cell, kind, ids, bool(flags[cell] & DUPLICATE)


def staying_cells(cells, cell_data, is_poly, options):
    """The ids of the cells that stay, given that their points are merged."""
    gone, twins = set(), {}
    dimensions = {kind: _dimension(kind) for kind in set(cells.types.tolist())}
    for cell, kind, ids, is_ghost in _shown(cells, cell_data):
        if options.get("RemoveDegenerateCells") and len(set(ids)) <= dimensions[kind]:
            gone.add(cell)
        key = GROUP_OF_TYPE.get(kind) if is_poly else kind, frozenset(ids)
        twins.setdefault(key, []).append((is_ghost, cell))
    for first, *others in map(sorted, twins.values()):
        for is_ghost, cell in others:
            yields = options.get("MergeBlocks") and is_ghost and not first[0]
            if yields or options.get("RemoveDuplicateCells"):
                gone.add(cell)
    return np.array([cell for cell in range(len(cells.types)) if cell not in gone], np.int64)


def _loops(kind, ids):
    if kind == dm.VTK_TRIANGLE_STRIP:
        return [ids[first : first + 3] for first in range(len(ids) - 2)]
    if kind == dm.VTK_PIXEL:
        return [[ids[corner] for corner in (0, 1, 3, 2)]]
    return [ids if _vtk_cell(kind).IsLinear() else ids[: _vtk_cell(kind).GetNumberOfEdges()]]


def count_edges(data):
    """The numbers of open and of non-manifold edges, over all blocks."""
    open_edges = non_manifold = 0
    for mesh in leaves(data):
        owned, all_uses = Counter(), Counter()
        flat = {kind for kind in set(mesh.cells.types.tolist()) if _dimension(kind) == 2}
        for _, kind, ids, is_ghost in _shown(mesh.cells, mesh.cell_data):
            for loop in _loops(kind, ids) if kind in flat else ():
                pairs = zip(loop, loop[1:] + loop[:1], strict=True) if len(set(loop)) > 2 else ()
                edges = [frozenset(pair) for pair in pairs if pair[0] != pair[1]]
                all_uses.update(edges)
                owned.update(() if is_ghost else edges)
        open_edges += sum(all_uses[edge] == 1 for edge in owned)
        non_manifold += sum(count > 2 for count in owned.values())
    return open_edges, non_manifold
