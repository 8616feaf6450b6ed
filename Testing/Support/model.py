"""Plain NumPy snapshots of VTK data objects: what the references take and what tests compare."""

from copy import deepcopy
from dataclasses import dataclass, field, replace

import numpy as np
from vtkmodules import vtkCommonCore as core
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.util.numpy_support import get_numpy_array_type

VTK_VERSION = core.vtkVersion.GetVTKMajorVersion(), core.vtkVersion.GetVTKMinorVersion()
POINTS, CELLS, FIELD, ROWS = 0, 1, 2, 6
GHOSTS = "vtkGhostType"
DUPLICATE, HIDDEN_POINT, REFINED_CELL, HIDDEN_CELL = 1, 2, 8, 32


@dataclass
class Array:
    name: str | None
    values: np.ndarray  # tuples x components
    type: int | None = None  # VTK's type code; None accepts any type with this dtype
    component_names: tuple = ()
    roles: tuple = ()
    slack: np.ndarray | None = None  # rounding allowed in a reference's sums

    def take(self, ids):
        return replace(self, values=self.values[ids])


@dataclass
class Cells:
    types: np.ndarray
    offsets: np.ndarray
    ids: np.ndarray
    faces: dict = field(default_factory=dict)  # cell id -> point ids of each face

    @staticmethod
    def from_lists(types, lists):
        offsets = np.cumsum([0] + [len(ids) for ids in lists])
        ids = np.array([i for ids in lists for i in ids], np.int64)
        return Cells(np.array(types, np.uint8), offsets, ids)

    @property
    def sizes(self):
        return np.diff(self.offsets)

    def lists(self):
        ids, offsets = self.ids.tolist(), self.offsets.tolist()
        return [ids[offsets[i] : offsets[i + 1]] for i in range(len(self.types))]

    def count(self, point_flags):
        """How many corners of each cell have the flag."""
        return np.diff(np.append(0, np.cumsum(point_flags[self.ids]))[self.offsets])

    def take(self, cells):
        sizes = self.sizes[cells]
        offsets = np.append(0, np.cumsum(sizes))
        source = np.repeat(self.offsets[cells] - offsets[:-1], sizes) + np.arange(offsets[-1])
        kept = enumerate(cells.tolist()) if self.faces else ()
        faces = {new: self.faces[old] for new, old in kept if old in self.faces}
        return Cells(self.types[cells], offsets, self.ids[source], faces)

    def renumber(self, new_ids):
        faces = {c: [new_ids[f].tolist() for f in faces] for c, faces in self.faces.items()}
        return Cells(self.types, self.offsets, new_ids[self.ids], faces)


@dataclass
class Mesh:
    kind: str
    points: Array | None  # None where the layout implies them
    cells: Cells | None
    point_data: list
    cell_data: list
    field_data: list
    layout: dict = field(default_factory=dict)  # extent, and matrix or axes

    def arrays(self, association):
        by_association = {POINTS: self.point_data, CELLS: self.cell_data, FIELD: self.field_data}
        return by_association.get(association, [])

    def point(self, name):
        return flat(find(self.point_data, name))

    def cell(self, name):
        return flat(find(self.cell_data, name))

    @property
    def x(self):
        return self.points.values[:, 0].tolist()


@dataclass
class Table:
    columns: list
    field_data: list

    def arrays(self, association):
        return {ROWS: self.columns, FIELD: self.field_data}.get(association, [])

    @property
    def names(self):
        return [column.name for column in self.columns]

    def __getitem__(self, name):
        return flat(find(self.columns + self.field_data, name))


@dataclass
class Tree:
    kind: str
    names: list
    children: list
    assembly: str | None = None


def find(arrays, name):
    return next((array for array in arrays if array.name == name), None)


def flat(array):
    return array.values.ravel().tolist()


def ghost_flags(arrays, count):
    ghosts = find(arrays, GHOSTS)
    return np.zeros(count, np.uint8) if ghosts is None else ghosts.values[:, 0]


def leaves(data):
    if isinstance(data, Tree):
        return [leaf for child in data.children for leaf in leaves(child)]
    return [] if data is None else [data]


def is_empty(data):
    """True if there is no point, cell or row anywhere in a snapshot."""

    def size(leaf):
        if isinstance(leaf, Table):
            return sum(len(column.values) for column in leaf.columns)
        leaf = explicit(leaf)
        return len(leaf.points.values) + len(leaf.cells.types)

    return not any(size(leaf) for leaf in leaves(data))


def explicit(mesh):
    """The mesh with the points and cells that its layout implies written out."""
    if mesh.points is not None and mesh.cells is not None:
        return mesh
    extent = mesh.layout["extent"]
    ranges = [np.arange(extent[2 * a], extent[2 * a + 1] + 1) for a in range(3)]
    points = mesh.points
    if points is None:
        z, y, x = np.meshgrid(*mesh.layout.get("axes", ranges)[::-1], indexing="ij")
        xyz = [np.asarray(axis, float).ravel() for axis in (x, y, z)]
        if "matrix" in mesh.layout:
            xyz = [
                m[0] * xyz[0] + m[1] * xyz[1] + m[2] * xyz[2] + m[3] for m in mesh.layout["matrix"]
            ]
        points = Array(None, np.stack(xyz, axis=1))
    dims = [len(r) for r in ranges]
    wound = mesh.layout.get("turned", False) or mesh.kind == "vtkStructuredGrid"
    mirrored = min(dims) > 1 and _is_left_handed(mesh, points.values.reshape(*dims[::-1], 3))
    return replace(mesh, points=points, cells=grid_cells(dims, wound, mirrored))


def _is_left_handed(mesh, xyz):
    """A structured grid is if most of 27 cells, spread through it, are inverted."""
    if "matrix" in mesh.layout:
        return np.linalg.det(np.array(mesh.layout["matrix"])[:, :3]) < 0
    if mesh.points is None:
        return (xyz[-1, -1, -1] < xyz[0, 0, 0]).sum() % 2 == 1
    votes = 0
    signs = 2 * np.array(list(np.ndindex(2, 2, 2)))[:, ::-1] - 1
    with np.errstate(all="ignore"):
        for sample in np.ndindex(3, 3, 3):
            k, j, i = (np.array(xyz.shape[:3]) - 2) * sample // 2
            corners = xyz[k : k + 2, j : j + 2, i : i + 2].reshape(8, 3).astype(float)
            a, b, c = sum(map(np.outer, signs, corners))
            # In the order of vtkMath's sum, since a flat cell's sign is rounding's.
            volume = a[0] * b[1] * c[2] + b[0] * c[1] * a[2] + c[0] * a[1] * b[2]
            volume = volume - a[0] * c[1] * b[2] - b[0] * a[1] * c[2] - c[0] * b[1] * a[2]
            votes += int(volume < 0) - int(volume > 0)
    return votes > 0


def grid_cells(dims, wound, mirrored=False):
    if 0 in dims:
        return Cells.from_lists([], [])
    corners = np.array([0])
    for size, stride in zip(dims, (1, dims[0], dims[0] * dims[1]), strict=True):
        if size > 1:
            corners = np.append(corners, corners + stride)
    types = {1: dm.VTK_VERTEX, 2: dm.VTK_LINE, 4: dm.VTK_PIXEL, 8: dm.VTK_VOXEL}
    order = np.arange(len(corners))
    if wound and len(corners) > 2:
        types = {4: dm.VTK_QUAD, 8: dm.VTK_HEXAHEDRON}
        order = np.array([0, 1, 3, 2, 4, 5, 7, 6][: len(corners)])
    corners = corners[order ^ int(mirrored)]
    inner = tuple(slice(max(size - 1, 1)) for size in dims[::-1])
    first = np.arange(np.prod(dims)).reshape(dims[::-1])[inner].reshape(-1, 1)
    offsets = np.arange(len(first) + 1) * len(corners)
    return Cells(
        np.full(len(first), types[len(corners)], np.uint8), offsets, (first + corners).ravel()
    )


def view(array):
    """A writable NumPy view of an interleaved VTK array."""
    dtype = get_numpy_array_type(array.GetDataType())
    count = array.GetNumberOfValues()
    return np.frombuffer(array, dtype, count) if count else np.empty(0, dtype)


def _values(array):
    count = array.GetNumberOfValues()
    if array.IsA("vtkStringArray"):
        return np.array([array.GetValue(i) for i in range(count)], object)
    is_bit = array.GetDataType() == core.VTK_BIT
    if array.HasStandardMemoryLayout() and not is_bit:
        return view(array)
    copy = core.vtkDataArray.CreateDataArray(
        core.VTK_UNSIGNED_CHAR if is_bit else array.GetDataType()
    )
    copy.DeepCopy(array)
    values = view(copy)
    if values.dtype.kind != "f" and values.itemsize == 8:
        # DeepCopy between layouts goes through double.
        rounded = core.vtkDoubleArray()
        rounded.DeepCopy(array)
        for i in np.flatnonzero(np.abs(view(rounded)) >= 2.0**53).tolist():
            exact = array.GetVariantValue(i)
            values[i] = (
                exact.ToLongLong() if values.dtype.kind == "i" else exact.ToUnsignedLongLong()
            )
    return values


def read_array(array, roles=()):
    components = array.GetNumberOfComponents()
    names = ()
    if array.HasAComponentName():
        names = tuple(array.GetComponentName(c) for c in range(components))
    values = _values(array).reshape(-1, components)
    return Array(array.GetName(), values, array.GetDataType(), names, roles)


def _read_arrays(data):
    active = [-1] * dm.vtkDataSetAttributes.NUM_ATTRIBUTES
    if data.IsA("vtkDataSetAttributes"):
        data.GetAttributeIndices(active)
    return [
        read_array(data.GetAbstractArray(i), tuple(r for r, a in enumerate(active) if a == i))
        for i in range(data.GetNumberOfArrays())
    ]


def _read_cell_array(cells):
    if cells is None or cells.GetNumberOfCells() == 0:
        return np.zeros(1, np.int64), np.zeros(0, np.int64)
    arrays = cells.GetOffsetsArray(), cells.GetConnectivityArray()
    return [_values(array).astype(np.int64, copy=False) for array in arrays]


def _id_list(getter, cell):
    ids = core.vtkIdList()
    getter(cell, ids)
    return [ids.GetId(i) for i in range(ids.GetNumberOfIds())]


def cell_types(grid):
    return grid.GetCellTypes() if VTK_VERSION >= (9, 6) else grid.GetCellTypesArray()


def _read_grid_cells(grid):
    offsets, ids = _read_cell_array(grid.GetCells())
    if len(offsets) == 1 or grid.IsA("vtkExplicitStructuredGrid"):
        return Cells(np.full(len(offsets) - 1, dm.VTK_HEXAHEDRON, np.uint8), offsets, ids)
    cells = Cells(_values(cell_types(grid)), offsets, ids)
    for cell in np.flatnonzero(cells.types == dm.VTK_POLYHEDRON).tolist():
        stream = iter(_id_list(grid.GetFaceStream, cell))
        cells.faces[cell] = [
            [next(stream) for _ in range(next(stream))] for _ in range(next(stream))
        ]
    return cells


def poly_type(group, size):
    """The type of a cell of this size among the verts (0), lines, polys or strips (3)."""
    general = dm.VTK_POLY_VERTEX, dm.VTK_POLY_LINE, dm.VTK_POLYGON, dm.VTK_TRIANGLE_STRIP
    fixed = {
        (0, 1): dm.VTK_VERTEX,
        (1, 2): dm.VTK_LINE,
        (2, 3): dm.VTK_TRIANGLE,
        (2, 4): dm.VTK_QUAD,
    }
    return fixed.get((group, size), general[group])


GROUP_OF_TYPE = {poly_type(group, size): group for group in range(4) for size in range(6)}


def _read_poly_cells(poly):
    if not poly.NeedToBuildCells():
        # Only the cell map knows the order of insertion.
        cells = range(poly.GetNumberOfCells())
        lists = [_id_list(poly.GetCellPoints, cell) for cell in cells]
        return Cells.from_lists([poly.GetCellType(cell) for cell in cells], lists)
    arrays = poly.GetVerts(), poly.GetLines(), poly.GetPolys(), poly.GetStrips()
    offsets, ids = zip(*map(_read_cell_array, arrays), strict=True)
    by_size = np.array([[poly_type(g, n) for n in range(6)] for g in range(4)], np.uint8)
    types = np.concatenate([by_size[g].take(np.diff(offsets[g]), mode="clip") for g in range(4)])
    for group in range(4):
        if len(offsets[group]) > len(types):  # It has all the cells, so nothing need be copied.
            return Cells(types, offsets[group], ids[group])
    sizes = np.concatenate([np.diff(o) for o in offsets])
    return Cells(types, np.append(0, np.cumsum(sizes)), np.concatenate(ids))


def _read_mesh(data):
    points, cells, layout = None, None, {}
    if data.IsA("vtkPointSet"):
        points = Array(None, np.zeros((0, 3), np.float32))
        if data.GetPoints() is not None:
            points.values = read_array(data.GetPoints().GetData()).values
    if data.IsA("vtkPolyData"):
        cells = _read_poly_cells(data)
    elif data.IsA("vtkUnstructuredGrid") or data.IsA("vtkExplicitStructuredGrid"):
        cells = _read_grid_cells(data)
    if data.GetExtentType() == dm.VTK_3D_EXTENT:
        layout["extent"] = data.GetExtent()
    if data.IsA("vtkImageData"):
        matrix = data.GetIndexToPhysicalMatrix()
        layout["matrix"] = [[matrix.GetElement(r, c) for c in range(4)] for r in range(3)]
        layout["turned"] = not data.GetDirectionMatrix().IsIdentity()
    elif data.IsA("vtkRectilinearGrid"):
        axes = data.GetXCoordinates(), data.GetYCoordinates(), data.GetZCoordinates()
        layout["axes"] = [[] if axis is None else _values(axis).tolist() for axis in axes]
        if data.GetNumberOfPoints() == 0:
            layout["axes"] = [[], [], []]
    attributes = data.GetPointData(), data.GetCellData(), data.GetFieldData()
    return Mesh(data.GetClassName(), points, cells, *map(_read_arrays, attributes), layout)


def _read_amr(amr):
    levels = []
    for level in range(amr.GetNumberOfLevels()):
        count = (getattr(amr, "GetNumberOfBlocks", None) or amr.GetNumberOfDataSets)(level)
        get = getattr(amr, "GetDataSetAsImageData", amr.GetDataSet)
        blocks = [look(get(level, i)) for i in range(count)]
        levels.append(Tree("vtkMultiPieceDataSet", [None] * count, blocks))
    # The shape that filters give AMR data.
    return Tree("vtkMultiBlockDataSet", [None] * len(levels), levels)


def _read_tree(tree):
    assembly = None
    if tree.IsA("vtkMultiBlockDataSet"):
        count, child = tree.GetNumberOfBlocks(), tree.GetBlock
    elif tree.IsA("vtkPartitionedDataSet"):
        count, child = tree.GetNumberOfPartitions(), tree.GetPartitionAsDataObject
    else:
        count, child = tree.GetNumberOfPartitionedDataSets(), tree.GetPartitionedDataSet
        if tree.GetDataAssembly() is not None:
            assembly = tree.GetDataAssembly().SerializeToXML(core.vtkIndent())
    names = [
        tree.GetMetaData(i).Get(tree.NAME()) if tree.HasMetaData(i) else None for i in range(count)
    ]
    return Tree(tree.GetClassName(), names, [look(child(i)) for i in range(count)], assembly)


def blocks_of(data):
    """The data objects at the leaves of a data object."""
    if not data.IsA("vtkCompositeDataSet"):
        return [data]
    found, iterator = [], data.NewIterator()
    iterator.InitTraversal()
    while not iterator.IsDoneWithTraversal():
        found.append(iterator.GetCurrentDataObject())
        iterator.GoToNextItem()
    return found


def look(data):
    """A snapshot that shares the data object's memory where it can: good until that changes."""
    if data is None:
        return None
    if data.IsA("vtkTable"):
        return Table(_read_arrays(data.GetRowData()), _read_arrays(data.GetFieldData()))
    if data.IsA("vtkUniformGridAMR") or data.IsA("vtkAMRDataObject"):
        return _read_amr(data)
    if data.IsA("vtkCompositeDataSet"):
        return _read_tree(data)
    return _read_mesh(data)


def read(data):
    """A snapshot that shares no memory with the data object and leaves it as it was."""
    return deepcopy(look(data))
