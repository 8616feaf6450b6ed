"""The laws' inputs: any data at all, and sound meshes, whose cells fit together in space."""

import create
import numpy as np
import solids
from model import explicit, look, view
from vtkmodules import vtkCommonDataModel as dm

from laws.cases import copy_of

CURVED = [dm.VTK_QUADRATIC_TETRA, dm.VTK_QUADRATIC_HEXAHEDRON, dm.VTK_LAGRANGE_HEXAHEDRON]


def any_leaf(draw, row):
    if row.polydata_only:
        return draw.dress(draw.polydata())
    if draw.chance(0.15):
        return draw.dress(solids.random_grid(draw, solids.FILLINGS | solids.COLLAPSED_FILLINGS))
    return draw.dress(sound_shape(draw)) if draw.chance(0.15) else draw.leaf()


def any_data(draw, row):
    if row.gives == "table" and draw.chance(0.1):
        return draw.table()
    if draw.chance(0.8):
        return any_leaf(draw, row)
    if not row.polydata_only and draw.chance(0.25):
        return draw.amr()
    return draw.tree(lambda: any_leaf(draw, row))


def dress_plainly(draw, data):
    """The arrays that random options name, in the same types for every block, with no ties."""
    for key, attributes, count in (
        ("point", data.GetPointData(), data.GetNumberOfPoints()),
        ("cell", data.GetCellData(), data.GetNumberOfCells()),
    ):
        attributes.Initialize()
        arrays = {name: draw.bulk.rand(count, n) * 8 - 2 for name, n in draw.schema(key)[0][:2]}
        arrays["w"] = draw.bulk.rand(count) * 4
        arrays["label"] = draw.bulk.randint(1, 4, count).astype(np.int32)
        for name, values in arrays.items():
            attributes.AddArray(create.array(values, name))
    return data


def lattice(draw, kind=None):
    dims = [draw.randint(3, 6) for _ in range(3)]
    if draw.chance(0.2):
        dims[draw.randrange(3)] = 1
    image = create.image(dims, draw.choices([0, -0.3, 2], k=3), draw.choices([0, 0, -2, 5], k=3))
    image.SetSpacing(draw.choices([1, 0.1, 0.25], k=3))
    kind = kind or draw.choice(["image", "image", "rectilinear", "structured"])
    if kind == "image":
        return image
    if kind == "rectilinear":
        data = create.rectilinear(*(np.cumsum(draw.bulk.uniform(0.1, 1, n)) for n in dims))
    else:
        xyz = explicit(look(image)).points.values
        data = dm.vtkStructuredGrid()
        data.SetPoints(create.points(xyz + draw.bulk.uniform(-0.01, 0.01, xyz.shape)))
    data.SetExtent(image.GetExtent())
    return data


def sheet(draw):
    flat = explicit(look(create.image((draw.randint(3, 7), draw.randint(3, 7), 1))))
    polygons = []
    for a, b, d, c in flat.cells.lists():
        polygons += draw.choice([[[a, b, c, d]], [[a, b, c], [a, c, d]]])
    return create.poly(flat.points.values * 0.1, polys=polygons)


def solid(draw):
    sides = [draw.randint(2, 3) for _ in range(3)]
    if draw.chance(0.2):
        grid = solids.curved_box(draw.choice(CURVED), 2, (sides[0], 2, 1))
        grid.SetPoints(create.points(look(grid).points.values.astype(float)))
        return grid
    names = draw.sample(["hexahedron", "tetrahedra", "wedges", "pyramids", "polyhedron"], 2)
    fillings = [solids.FILLINGS[name] for name in names[: draw.randint(1, 2)]]
    return create.grid(*solids.box(sides, lambda: draw.choice(fillings), draw.bulk.permutation))


def sound_shape(draw):
    return draw.choice([lattice, lattice, lattice, solid, solid, sheet])(draw)


def elsewhere(draw, data):
    """A copy somewhere else, and what was done to it."""
    signs = np.array(draw.choices([1, -1], k=3))
    turn = np.linalg.qr(draw.bulk.randn(3, 3))[0] if draw.chance(0.4) else np.eye(3)
    shift = np.array(draw.choice([(0, 0, 0), (684_000, 5_613_000, 100)]))
    moved = copy_of(data)
    if data.IsA("vtkImageData"):
        moved.SetSpacing(signs * data.GetSpacing())
        moved.SetDirectionMatrix(turn.ravel())
        moved.SetOrigin(shift + data.GetOrigin())
    elif data.IsA("vtkRectilinearGrid"):
        for axis, sign, step in zip("XYZ", signs, shift, strict=True):
            values = view(getattr(data, f"Get{axis}Coordinates")())
            getattr(moved, f"Set{axis}Coordinates")(create.array(values * sign + step))
    else:
        moved.SetPoints(create.points(look(data).points.values * signs @ turn + shift))
    return moved, f"{data.GetClassName()} times {signs}, turn {np.linalg.det(turn):.0f}, at {shift}"


def sound_mesh(draw, row):
    data = sheet(draw) if row.polydata_only else sound_shape(draw)
    return dress_plainly(draw, elsewhere(draw, data)[0] if draw.chance(0.25) else data)


def nested_boxes(draw):
    """Overlapping AMR of two levels with no flags, and which of the coarse cells are covered."""
    sides = draw.choices([3, 4], k=3)
    low = np.array([draw.randrange(side) for side in sides])
    high = np.minimum(low + draw.choices([1, 2], k=3), sides)
    data = create.amr([[None], [None]], dm.vtkOverlappingAMR)
    data.SetOrigin([0, 0, 0])
    for level, (first, last) in enumerate([(low * 0, np.array(sides)), (2 * low, 2 * high)]):
        step = 0.5**level
        grid = create.image(last - first + 1, (first * step).tolist(), cls=dm.vtkUniformGrid)
        grid.SetSpacing([step] * 3)
        data.SetSpacing(level, [step] * 3)
        data.SetAMRBox(level, 0, dm.vtkAMRBox(first.tolist(), (last - 1).tolist()))
        data.SetDataSet(level, 0, dress_plainly(draw, grid))
    covered = np.zeros(sides[::-1], bool)
    covered[tuple(map(slice, low, high))[::-1]] = True
    return data, covered.ravel()
