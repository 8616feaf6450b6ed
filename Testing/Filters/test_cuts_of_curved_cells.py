"""Curved cells are cut as the linear cells on their nodes, which must meet face to face."""

from functools import cache
from itertools import permutations

import create
import numpy as np
import pytest
import solids
from harness import between, stock
from model import POINTS, explicit, look
from pytest import approx
from random_data import Draw
from reference_cuts import box_below, on_a_side, size, sizes, unpaired_edges, unpaired_faces
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkFiltersCore import vtkStaticCleanUnstructuredGrid

V = {"Array": (POINTS, "v"), "OutputPointsPrecision": 1}
SURFACE = 2
HEXAHEDRON, WEDGE, PYRAMID = dm.VTK_HEXAHEDRON, dm.VTK_WEDGE, dm.VTK_PYRAMID
# For each linear type, a curved one and its number of nodes. These meet each other.
FAMILIES = {
    "edge nodes": {
        HEXAHEDRON: (dm.VTK_QUADRATIC_HEXAHEDRON, 20),
        WEDGE: (dm.VTK_QUADRATIC_WEDGE, 15),
        PYRAMID: (dm.VTK_QUADRATIC_PYRAMID, 13),
    },
    "face nodes": {
        HEXAHEDRON: (dm.VTK_TRIQUADRATIC_HEXAHEDRON, 27),
        WEDGE: (dm.VTK_BIQUADRATIC_QUADRATIC_WEDGE, 18),
        PYRAMID: (dm.VTK_TRIQUADRATIC_PYRAMID, 19),
    },
    "linear sides": {WEDGE: (dm.VTK_QUADRATIC_LINEAR_WEDGE, 12)},
    "side nodes": {HEXAHEDRON: (dm.VTK_BIQUADRATIC_QUADRATIC_HEXAHEDRON, 24)},
    "tetrahedra": {dm.VTK_TETRA: (dm.VTK_QUADRATIC_TETRA, 10)},
}


def nodes_of(part):
    return [part.GetPointId(node) for node in range(part.GetNumberOfPoints())]


@cache
def layout(kind, count):
    """For each node, the corners that it is the mean of; and the corners of each face."""
    grid = create.grid(np.zeros((count, 3)), [(kind, range(count))])
    cell = grid.GetCell(0)
    edges = [nodes_of(cell.GetEdge(edge)) for edge in range(cell.GetNumberOfEdges())]
    corners = sorted({end for edge in edges for end in edge[:2]})
    means = [[node] for node in corners] + [corners] * (count - len(corners))
    for edge in filter(lambda edge: len(edge) > 2, edges):
        means[edge[2]] = edge[:2]
    faces = []
    for face in range(cell.GetNumberOfFaces()):
        nodes = nodes_of(cell.GetFace(face))
        faces.append([node for node in nodes if node in corners])
        if len(nodes) in (7, 9):
            means[nodes[-1]] = faces[-1]
    return means, faces


@cache
def turns(kind, count):
    """The orders of a cell's corners that give the same cell."""
    means, faces = layout(kind, count)
    corners = sum(len(mean) == 1 for mean in means)

    def shape(order):
        return {
            (order[f[n - 2]], order[f[n - 1]], order[f[n]]) for f in faces for n in range(len(f))
        }

    def nodes(order):
        return {frozenset(order[corner] for corner in mean) for mean in means}

    plain = shape(range(corners))
    return [
        list(order)
        for order in permutations(range(corners))
        if shape(order) == plain and nodes(order) == nodes(range(corners))
    ]


def turned_box(draw, family, sides):
    """Columns of cells of the family, each numbered from a corner of its own."""
    fillings = {
        HEXAHEDRON: [range(8)],
        WEDGE: [own for _, own in solids.FILLINGS["wedges"]],
        PYRAMID: [[*face[::-1], 8] for face in solids.CUBE_FACES],
        dm.VTK_TETRA: [own for _, own in solids.FILLINGS["tetrahedra"]],
    }
    ids, cells = {}, []
    for x, y in np.ndindex(*sides[:2]):
        linear = draw.choice(list(family))
        kind, count = family[linear]
        means, faces = layout(kind, count)
        for z, own in ((z, own) for z in range(sides[2]) for own in fillings[linear]):
            at = np.add([x, y, z], [*solids.CUBE, [0.5] * 3])[list(own)]
            a, b, c = at[faces[0][:3]]
            # VTK 9.7 has mirrored the wedges.
            if np.cross(b - a, c - a) @ (at.mean(axis=0) - a) > 0:
                at = at[[0, 2, 1, 3, 5, 4]]
            at = at[draw.choice(turns(kind, count))]
            places = [tuple(at[mean].mean(axis=0).round(12)) for mean in means]
            cells.append((kind, [ids.setdefault(place, len(ids)) for place in places]))
    return create.grid(np.array(list(ids)), cells)


def check_cuts(winnow, data, sides, margin):
    xyz = explicit(look(data)).points.values.astype(float)
    create.attach(data, {"v": xyz @ [1, 2, 4]})
    volume, area = box_below(sides, [1, 2, 4], 4.2)
    clipped = winnow.run("Clip", data, Value=4.2, **V)
    assert abs(sizes(clipped)[3]).sum() == approx(volume, abs=margin)
    assert size(clipped, 3) == approx(volume, abs=margin), "a cell is inside out"
    contour = winnow.run("Contour", data, ContourValues=[4.2], **V)
    assert size(contour, 2) == approx(area, abs=margin)
    faces = winnow.run("Threshold", data, OutputMode=SURFACE, CutCells=True, **V | between(0, 4.2))
    assert sizes(faces, enclosed=True).sum() == approx(volume, abs=margin)

    whole = winnow.run("Clip", data, Value=1000, **V)
    assert all(on_a_side(whole, face, sides) for face in unpaired_faces(whole))
    create.attach(data, {"v": np.random.default_rng(0).random(len(xyz))})
    contour = winnow.run("Contour", data, ContourValues=[0.5], **V)
    rim = unpaired_edges(contour)
    assert rim and all(on_a_side(contour, edge, sides) for edge in rim)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("family", FAMILIES)
def test_cells_of_degree_two_in_any_orientation(winnow, family, seed):
    sides = [3, 2, 2]
    check_cuts(winnow, turned_box(Draw(seed), FAMILIES[family], sides), sides, 1e-9)


@pytest.mark.parametrize("degree", [1, 2, 3])
@pytest.mark.parametrize("shape", ["TETRAHEDRON", "HEXAHEDRON", "WEDGE"])
@pytest.mark.parametrize("basis", ["LAGRANGE", "BEZIER"])
def test_cells_of_any_degree(winnow, basis, shape, degree):
    data = solids.curved_box(getattr(dm, f"VTK_{basis}_{shape}"), degree)
    # The source's points are floats, which hold no thirds, so it makes some of them twice.
    merge = stock(vtkStaticCleanUnstructuredGrid, data, Tolerance=1e-5)
    merge.Update()
    data = merge.GetOutput()
    check_cuts(winnow, data, [2, 2, 1], 1e-5 if degree == 3 else 1e-9)
