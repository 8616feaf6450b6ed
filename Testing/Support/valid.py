"""L1: what makes an output valid. The harness applies it to every run."""

from functools import cache

import numpy as np
from model import GHOSTS, GROUP_OF_TYPE, Table, is_empty, leaves, look
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline

ROLES = dm.vtkDataSetAttributes
COMPONENTS = {
    ROLES.VECTORS: [3],
    ROLES.NORMALS: [3],
    ROLES.TANGENTS: [3],
    ROLES.TCOORDS: [1, 2, 3],
    ROLES.TENSORS: [6, 9],
    ROLES.GLOBALIDS: [1],
    ROLES.PEDIGREEIDS: [1],
    ROLES.RATIONALWEIGHTS: [1],
    ROLES.HIGHERORDERDEGREES: [3],
}
# The cell types with no fixed size, and the fewest points of each.
LEAST = {
    dm.VTK_POLY_VERTEX: 1,
    dm.VTK_POLY_LINE: 2,
    dm.VTK_TRIANGLE_STRIP: 3,
    dm.VTK_POLYGON: 3,
    dm.VTK_QUADRATIC_POLYGON: 6,
    dm.VTK_CONVEX_POINT_SET: 4,
    dm.VTK_POLYHEDRON: 1,
} | {
    getattr(dm, f"VTK_{family}_{shape}"): corners
    for family in ("LAGRANGE", "BEZIER")
    for shape, corners in (
        ("CURVE", 2),
        ("TRIANGLE", 3),
        ("QUADRILATERAL", 4),
        ("TETRAHEDRON", 4),
        ("WEDGE", 6),
        ("HEXAHEDRON", 8),
    )
}


@cache
def _sizes():
    """The least and the most points of each cell type. An unknown type can have no number."""
    least, most = np.ones(256, np.int64), np.zeros(256, np.int64)
    for kind in [*range(1, 17), *range(21, 38)]:
        cell = dm.vtkGenericCell()
        cell.SetCellType(kind)
        least[kind] = most[kind] = cell.GetNumberOfPoints()
    for kind, count in (LEAST | {dm.VTK_EMPTY_CELL: 0}).items():
        least[kind], most[kind] = count, 2**62
    return least, most


def _cell_faults(mesh, point_count):
    cells = mesh.cells
    sizes = cells.sizes
    if len(sizes) != len(cells.types):
        yield "types", f"{len(cells.types)} for {len(sizes)} cells"
    elif cells.offsets[0] != 0 or cells.offsets[-1] != len(cells.ids) or (sizes < 0).any():
        yield "offsets", f"{cells.offsets} into {len(cells.ids)} ids"
    elif len(sizes):
        least, most = _sizes()
        wrong = np.flatnonzero((sizes < least[cells.types]) | (sizes > most[cells.types]))
        if len(wrong):
            yield "sizes", f"a cell of type {cells.types[wrong[0]]} has {sizes[wrong[0]]} points"
        if mesh.kind == "vtkPolyData" and cells.types.max() > max(GROUP_OF_TYPE):
            yield "types", f"{cells.types.max()} in polydata"
    if len(cells.ids) and not 0 <= cells.ids.min() <= cells.ids.max() < point_count:
        yield "ids", f"{cells.ids.min()} to {cells.ids.max()}, of {point_count} points"
    for cell, faces in cells.faces.items():
        corners = set(cells.ids[cells.offsets[cell] : cells.offsets[cell + 1]].tolist())
        if not faces or {point for face in faces for point in face} != corners:
            yield "faces", f"{faces} on the points {corners}"


def _array_faults(arrays, count):
    names = [array.name for array in arrays if array.name is not None]
    if len(set(names)) < len(names):
        yield "names", f"{names}"
    for array in arrays:
        tuples, components = array.values.shape
        if tuples != count:
            yield "lengths", f"{array.name!r} has {tuples} tuples, not {count}"
        if array.name == GHOSTS and (array.values.dtype, components) != (np.uint8, 1):
            yield "ghost flags", f"{components} of {array.values.dtype}"
        for role in array.roles:
            if components not in COMPONENTS.get(role, [components]):
                yield "roles", f"{array.name!r} has the role {role} and {components} components"


def _leaf_faults(leaf):
    if isinstance(leaf, Table):
        yield from _array_faults(leaf.columns, len(leaf.columns[0].values) if leaf.columns else 0)
        return
    point_count = 0 if leaf.points is None else len(leaf.points.values)
    cell_count = 0 if leaf.cells is None else len(leaf.cells.types)
    if leaf.cells is not None:
        yield from _cell_faults(leaf, point_count)
    elif leaf.layout:
        sides = np.maximum(np.diff(leaf.layout["extent"])[::2] + 1, 0)
        axes = [len(axis) for axis in leaf.layout.get("axes", ())]
        if leaf.points is not None and point_count != sides.prod():
            yield "extent", f"{point_count} points for the dimensions {sides}"
        if axes and sides.all() and axes != sides.tolist():
            yield "extent", f"axes of {axes} for the dimensions {sides}"
        point_count, cell_count = sides.prod(), np.maximum(sides - 1, 1).prod() * sides.all()
    yield from _array_faults(leaf.point_data, point_count)
    yield from _array_faults(leaf.cell_data, cell_count)


def faults(snapshot):
    """{kind of fault: an example}"""
    return dict(fault for leaf in leaves(snapshot) for fault in _leaf_faults(leaf))


def _announces_another_extent(information, data):
    keys = vtkStreamingDemandDrivenPipeline
    announced = information.Get(keys.WHOLE_EXTENT())
    if not announced or data.GetExtentType() != dm.VTK_3D_EXTENT or not data.GetNumberOfPoints():
        return False
    asked = information.Get(keys.UPDATE_EXTENT()) or announced
    if information.Get(keys.UPDATE_NUMBER_OF_PIECES()) > 1 or asked != announced:
        return (np.subtract(data.GetExtent(), announced) * ([1, -1] * 3) < 0).any()
    return data.GetExtent() != announced


def faults_of_run(algorithm):
    """The faults of a filter's output, but for the kinds that it was given in its input."""
    output, given = algorithm.GetOutputDataObject(0), algorithm.GetInputDataObject(0, 0)
    snapshot = look(output)
    found = faults(snapshot)
    information = algorithm.GetOutputInformation(0)
    if (
        _announces_another_extent(information, output)
        and not _announces_another_extent(algorithm.GetInputInformation(), given)
        and not is_empty(snapshot)
    ):
        announced = information.Get(vtkStreamingDemandDrivenPipeline.WHOLE_EXTENT())
        found["announced extent"] = f"{announced}, for data of {output.GetExtent()}"
    inherited = faults(look(given)) if found else ()
    return [f"{kind}: {example}" for kind, example in found.items() if kind not in inherited]
