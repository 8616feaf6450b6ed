"""Meshes whose solids share faces: boxes of cubes, each cut up or stored in one of many ways."""

from itertools import product

import create
import numpy as np
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkFiltersSources import vtkCellTypeSource

# A cube's corners are numbered as a hexahedron's.
CUBE = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]]
CUBE_FACES = [[0, 4, 7, 3], [1, 2, 6, 5], [0, 1, 5, 4], [3, 7, 6, 2], [0, 3, 2, 1], [4, 5, 6, 7]]
_AROUND_THE_DIAGONAL = [(1, 2), (2, 3), (3, 7), (7, 4), (4, 5), (5, 1)]
FILLINGS = {
    "hexahedron": [(dm.VTK_HEXAHEDRON, range(8))],
    "inverted": [(dm.VTK_HEXAHEDRON, [4, 5, 6, 7, 0, 1, 2, 3])],
    "voxel": [(dm.VTK_VOXEL, [0, 1, 3, 2, 4, 5, 7, 6])],
    "tetrahedra": [(dm.VTK_TETRA, [0, a, b, 6]) for a, b in _AROUND_THE_DIAGONAL],
    "wedges": [(dm.VTK_WEDGE, [0, 1, 2, 4, 5, 6]), (dm.VTK_WEDGE, [0, 2, 3, 4, 6, 7])],
    "pyramids": [(dm.VTK_PYRAMID, [*CUBE_FACES[side][::-1], 6]) for side in (0, 2, 4)],
    "polyhedron": [(dm.VTK_POLYHEDRON, CUBE_FACES)],
}
COLLAPSED_FILLINGS = {
    "collapsed tetrahedra": [
        (dm.VTK_HEXAHEDRON, [0, a, b, b, 6, 6, 6, 6]) for a, b in _AROUND_THE_DIAGONAL
    ],
    "collapsed wedges": [
        (dm.VTK_HEXAHEDRON, [0, 1, 2, 2, 4, 5, 6, 6]),
        (dm.VTK_HEXAHEDRON, [0, 2, 3, 0, 4, 6, 7, 4]),
    ],
    "flat": [(dm.VTK_HEXAHEDRON, [0, 1, 2, 3, 0, 1, 2, 3])],
}
OTHERS = [
    (dm.VTK_VERTEX, [6]),
    (dm.VTK_POLY_LINE, [0, 1, 2]),
    (dm.VTK_QUAD, [0, 1, 2, 3]),
    (dm.VTK_PIXEL, [0, 1, 3, 2]),
    (dm.VTK_TRIANGLE_STRIP, [0, 1, 4, 5]),
]


def _pick(corners, ids):
    return [_pick(corners, i) if isinstance(i, list) else int(corners[i]) for i in ids]


def box(sides, filling_of, numbering=None):
    """(coordinates, cells). filling_of() gives the cells of each cube in turn."""
    places = np.array(list(product(*(range(side + 1) for side in sides))))
    numbering = np.arange(len(places)) if numbering is None else numbering(len(places))
    ids = numbering.reshape(np.add(sides, 1))
    cells = []
    for at in product(*map(range, sides)):
        corners = ids[tuple(np.add(at, CUBE).T)]
        cells += [(kind, _pick(corners, own)) for kind, own in filling_of()]
    return places[np.argsort(numbering)].astype(float), cells


def random_grid(draw, fillings):
    """Unless the draw is tame, some cubes are filled several times."""
    kinds = draw.sample(list(fillings.values()), draw.choice([1, 1, 2, 4]))
    extras = draw.choice([0, 0, 0.2])

    def filling():
        copies = draw.choice([0] if draw.tame else [0, 2, 3, 5]) if draw.chance(extras) else 1
        cells = draw.choice(kinds) * copies
        return cells + [draw.choice(OTHERS)] * draw.chance(extras)

    sides = [draw.randint(1, 5) for _ in range(3)]
    points, cells = box(sides, filling, draw.choice([None, draw.bulk.permutation]))
    if draw.chance(0.5):
        draw.shuffle(cells)
    return create.grid(points, cells or [OTHERS[0]])


def curved_box(cell_type, order, sides=(2, 2, 1)):
    """Cells of any curved type, from VTK's source. Point array "v", cell array "c"."""
    source = vtkCellTypeSource()
    source.SetCellType(cell_type)
    source.SetCellOrder(order)
    source.SetBlocksDimensions(*sides)
    source.Update()
    grid = source.GetOutput()
    xyz = np.array([grid.GetPoint(point) for point in range(grid.GetNumberOfPoints())])
    cells = np.arange(grid.GetNumberOfCells(), dtype=float)
    return create.attach(grid, point={"v": xyz @ [1, 2, 4]}, cell={"c": cells})
