"""What a cut must give is known by its sizes and its edges. This measures those, without Winnow."""

from collections import Counter
from functools import cache
from itertools import combinations, product
from math import factorial

import create
import numpy as np
from model import explicit
from solids import CUBE, CUBE_FACES, FILLINGS
from vtkmodules import vtkCommonDataModel as dm


@cache
def _shape(kind):
    """A type's dimension, and a solid's faces as seen from outside."""
    cell = dm.vtkGenericCell()
    cell.SetCellType(kind)
    faces = []
    if cell.GetCellDimension() == 3 and kind != dm.VTK_POLYHEDRON:
        for corner in range(cell.GetNumberOfPoints()):
            cell.GetPointIds().SetId(corner, corner)
        for face in map(cell.GetFace, range(cell.GetNumberOfFaces())):
            ids = [face.GetPointId(corner) for corner in range(face.GetNumberOfPoints())]
            faces += _polygons(face.GetCellType(), ids)
    return cell.GetCellDimension(), faces


def _polygons(kind, ids):
    if kind == dm.VTK_TRIANGLE_STRIP:
        return [ids[n : n + 3][:: -1 if n % 2 else 1] for n in range(len(ids) - 2)]
    return [[ids[n] for n in (0, 1, 3, 2)] if kind == dm.VTK_PIXEL else ids]


def facets(mesh):
    """(dimension, cell, ids) of each face of a solid, polygon, line and vertex."""
    cells = mesh.cells
    for cell, (kind, ids) in enumerate(zip(cells.types.tolist(), cells.lists(), strict=True)):
        dimension, faces = _shape(kind)
        if dimension == 3:
            own = cells.faces.get(cell) or [[ids[corner] for corner in face] for face in faces]
        else:
            own = _polygons(kind, ids)
        yield from ((dimension, cell, each) for each in own)


def sizes(mesh, enclosed=False):
    """By dimension and cell: vertices, length, area and signed volume. A face is a fan about its
    middle, which for a warped quadrilateral gives the volume under the bilinear patch."""
    mesh = explicit(mesh)
    xyz, found = mesh.points.values.astype(float), np.zeros((4, len(mesh.cells.types)))
    xyz = xyz - xyz[:1]
    groups = {}
    for dimension, cell, ids in facets(mesh):
        groups.setdefault((dimension, len(ids)), []).append([cell, *ids])
    for (dimension, count), rows in groups.items():
        cells, at = np.array(rows)[:, 0], xyz[np.array(rows)[:, 1:]]
        middle = at.mean(axis=1, keepdims=True)
        normal = np.cross(at - middle, np.roll(at, -1, axis=1) - middle).sum(axis=1) / 2
        length = np.linalg.norm(np.diff(at, axis=1), axis=2).sum(axis=1)
        volume = (normal * middle[:, 0]).sum(axis=1) / 3
        dimension = 3 if enclosed else dimension
        by_dimension = count, length, np.linalg.norm(normal, axis=1), volume
        np.add.at(found[dimension], cells, by_dimension[dimension])
    return found


def size(mesh, dimension):
    return sizes(mesh)[dimension].sum()


def unpaired_edges(mesh):
    """The directed edges of a surface that no other face has in the opposite direction."""
    uses = Counter()
    for _, _, ids in facets(mesh):
        uses.update(zip(ids, ids[1:] + ids[:1], strict=True))
    return [edge for edge, count in uses.items() if count != uses[edge[::-1]]]


def unpaired_faces(mesh):
    uses = Counter(frozenset(ids) for _, _, ids in facets(mesh))
    return [list(face) for face, count in uses.items() if count % 2 and len(face) > 2]


def on_a_side(mesh, ids, sides):
    at = mesh.points.values[list(ids)]
    return (abs(at) < 1e-9).all(axis=0).any() or (abs(at - sides) < 1e-9).all(axis=0).any()


def box_below(sides, slope, level):
    """The size of the part of a box where slope . x < level, and of the plane within the box."""
    slope, n = np.asarray(slope, float), len(sides)
    terms = [
        ((-1) ** len(axes), max(level - sum(slope[a] * sides[a] for a in axes), 0))
        for count in range(n + 1)
        for axes in combinations(range(n), count)
    ]
    below, within = (
        sum(sign * gap**power for sign, gap in terms if gap) / factorial(power) / slope.prod()
        for power in (n, n - 1)
    )
    return below, within * np.linalg.norm(slope)


def mixed_box(draw, sides):
    """Solids of all kinds that meet face to face, none of them inside out."""
    places = [list(at) for at in product(*(range(side + 1) for side in sides))]
    ids = np.arange(len(places)).reshape(np.add(sides, 1))
    # VTK 9.7 has mirrored the wedge.
    wedge = [0, 2, 1, 3, 5, 4] if _shape(dm.VTK_WEDGE)[1][0][1] == 1 else range(6)
    wedges = [(kind, [own[n] for n in wedge]) for kind, own in FILLINGS["wedges"]]
    collapsed = [(dm.VTK_HEXAHEDRON, [0, 1, 2, 2, 4, 5, 6, 6]), wedges[1]]
    pyramids = [(dm.VTK_PYRAMID, [*face[::-1], 8]) for face in CUBE_FACES]
    whole = [pyramids, *(FILLINGS[name] for name in ("hexahedron", "voxel", "polyhedron"))]
    fillings = draw.choice([[FILLINGS["tetrahedra"]], draw.sample(whole, 1), None, None])
    cells = []
    for x, y in product(*map(range, sides[:2])):
        column = fillings or draw.choice([whole, whole, [wedges, collapsed]])
        for at in ((x, y, z) for z in range(sides[2])):
            corners = np.append(ids[tuple(np.add(at, CUBE).T)], len(places))
            filling = draw.choice(column)
            places += [np.add(at, 0.5).tolist()] * (filling is pyramids)
            cells += [(kind, corners[np.array(own)]) for kind, own in filling]
    order = draw.bulk.permutation(len(places))
    renumbered = [(kind, order[own].tolist()) for kind, own in cells]
    return create.grid(np.array(places, float)[np.argsort(order)], renumbered)
