"""Seeded random data sets. Every leaf has point and cell arrays "a" and "b", weights "w" and
labels "label", beside random others."""

import math
import os
import random

import create
import numpy as np
from model import GHOSTS, Mesh, explicit, poly_type
from reference_tables import UnspecifiedError
from vtkmodules import vtkCommonCore as core
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.util.numpy_support import get_numpy_array_type

INTEGERS = [
    getattr(core, f"VTK_{name}")
    for base in ("CHAR", "SHORT", "INT", "LONG", "LONG_LONG")
    for name in (base, f"UNSIGNED_{base}")
] + [core.VTK_SIGNED_CHAR, core.VTK_ID_TYPE]
FLOATS = [core.VTK_FLOAT, core.VTK_DOUBLE]
NUMBERS = INTEGERS + FLOATS * 5 + [core.VTK_BIT]
ODD_NAMES = [None, None, "with space", "Mass, Nose", "température µ", "a/b%s{}", "A"]
ROLES = dm.vtkDataSetAttributes
CELL_SIZES = {
    dm.VTK_VERTEX: [1],
    dm.VTK_POLY_VERTEX: [2, 5],
    dm.VTK_LINE: [2],
    dm.VTK_POLY_LINE: [3, 6, 70],
    dm.VTK_TRIANGLE: [3],
    dm.VTK_TRIANGLE_STRIP: [4, 7],
    dm.VTK_POLYGON: [5, 9],
    dm.VTK_PIXEL: [4],
    dm.VTK_QUAD: [4],
    dm.VTK_TETRA: [4],
    dm.VTK_VOXEL: [8],
    dm.VTK_HEXAHEDRON: [8],
    dm.VTK_WEDGE: [6],
    dm.VTK_PYRAMID: [5],
    dm.VTK_QUADRATIC_TETRA: [10],
    dm.VTK_QUADRATIC_HEXAHEDRON: [20],
    dm.VTK_LAGRANGE_TRIANGLE: [6, 10],
    dm.VTK_LAGRANGE_HEXAHEDRON: [27, 64],
    dm.VTK_EMPTY_CELL: [0],
}
LEAF_KINDS = ["image", "rectilinear", "structured", "explicit"] + ["unstructured", "polydata"] * 2
FIRST_SEED = int(os.environ.get("WINNOW_TEST_SEED") or 0)
LONG = os.environ.get("WINNOW_LONG_TESTS") != "0"
CASES = int(os.environ.get("WINNOW_TEST_CASES") or (150 if LONG else 60))


def seeded(test):
    """Turns test(winnow, draw) into a loop over seeds that names the one that fails."""

    def loop(winnow):
        unspecified = 0
        for seed in range(FIRST_SEED, FIRST_SEED + CASES):
            try:
                test(winnow, Draw(seed))
            except UnspecifiedError:
                unspecified += 1
            except Exception as error:
                raise AssertionError(f"WINNOW_TEST_SEED={seed} fails: {error}") from error
        assert unspecified <= 3 + CASES // 5, "too few cases had an answer to compare with"

    return loop


class Draw(random.Random):
    """Python's generator for choices and NumPy's for bulk values.

    With `tame` set, it avoids what stock filters get wrong: non-finite and huge values, polydata
    in mixed order or with undersized cells, hidden points and refined cells.
    """

    def __init__(self, seed):
        super().__init__(seed)
        self.bulk = np.random.RandomState(seed)
        self.tame = False
        self.large_share = 0.015
        self.leaf_count = 0
        self.schemas = {}

    def chance(self, probability):
        return self.random() < probability

    def size(self):
        if self.chance(self.large_share):
            return self.randint(2000, 6000)
        word_edge = 64 * self.randint(1, 3) + self.randint(-1, 1)
        return self.choice([self.randint(1, 8), self.randint(1, 60), word_edge])

    def sprinkle(self, values, specials, share=0.15):
        where = self.bulk.rand(*values.shape) < share
        values[where] = self.bulk.choice(np.array(specials, values.dtype), where.sum())

    def values(self, vtk_type, shape):
        if vtk_type == core.VTK_STRING:
            return self.bulk.choice(["", "x", "two words", "é"], shape)
        if vtk_type == core.VTK_BIT:
            return self.bulk.rand(*shape) < 0.6
        dtype = np.dtype(get_numpy_array_type(vtk_type))
        top = self.choice([1, 3, 6, 6, 100, 100])
        values = self.bulk.randint(0 if dtype.kind == "u" else -top // 2, top, shape).astype(dtype)
        if dtype.kind == "f" and self.chance(0.6):
            values = self.choice([values * 0.1, self.bulk.randn(*shape) * top]).astype(dtype)
        if self.chance(0.2):  # long runs that pass or fail together, as smooth fields have
            values.sort(axis=0)
        if not self.tame and self.chance(0.3):
            if dtype.kind == "f":
                self.sprinkle(values, [np.nan, np.inf, -np.inf, -0.0, 1e30, -1e-30])
            else:
                low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
                edges = [low, high, high - 1, 2**24 + 1, 2**53, 2**53 + 1, -(2**53) - 1]
                self.sprinkle(values, [v for v in edges if low <= v <= high])
        return values

    def array(self, name, vtk_type, components, count):
        array = create.array(self.values(vtk_type, (count, components)), name, vtk_type)
        if vtk_type not in (core.VTK_STRING, core.VTK_BIT):
            if self.chance(0.15):
                array = create.per_component(array)
            elif self.chance(0.1):
                recipe = self.choice([("Constant", array, 3), ("Affine", array, 1, 2)])
                computed = create.implicit(*recipe)
                array = array if computed is None else computed
        if self.chance(0.15):
            for component in range(components):
                array.SetComponentName(component, f"part {component}")
        return array

    def schema(self, key):
        """Component counts by name, and the label type: what the leaves of a tree agree on."""
        if key not in self.schemas:
            names = ["a", "b", *self.sample(ODD_NAMES, self.randint(0, 2))]
            counts = [(name, self.choice([1, 1, 1, 2, 3, 3, 4, 6, 9])) for name in names]
            self.schemas[key] = counts, self.choice(INTEGERS)
        return self.schemas[key]

    def fill(self, attributes, key, count, ghost_choices=()):
        counts, label_type = self.schema(key)
        for name, components in counts:
            types = NUMBERS if name in ("a", "b") else NUMBERS + [core.VTK_STRING] * 6
            if name in ("a", "b") or self.chance(0.8):
                array = self.array(name, self.choice(types), components, count)
                index = attributes.AddArray(array)
                role = {1: ROLES.SCALARS, 3: ROLES.VECTORS, 9: ROLES.TENSORS}.get(components)
                if role is not None and array.IsNumeric() and self.chance(0.4):
                    attributes.SetActiveAttribute(index, role)
        weights = np.abs(self.values(self.choice([*FLOATS, core.VTK_UNSIGNED_SHORT]), (count,)))
        attributes.AddArray(create.array(weights, "w"))
        attributes.AddArray(self.array("label", label_type, 1, count))
        if not ghost_choices:
            return
        if self.chance(0.2):
            ids = self.bulk.permutation(count) + 10_000 * self.leaf_count
            attributes.SetGlobalIds(create.array(ids, "global", core.VTK_ID_TYPE))
        if self.chance(0.15):
            attributes.SetPedigreeIds(create.array(self.bulk.permutation(count), "pedigree"))
        # Stock skips a duplicate even where the ids show that it has no owner.
        if self.chance(0.35) and not (self.tame and attributes.GetGlobalIds()):
            ghosts = np.zeros(count, np.uint8)
            self.sprinkle(ghosts, ghost_choices, self.choice([0.03, 0.3]))
            attributes.AddArray(create.array(ghosts, GHOSTS))

    def coordinates(self, count, step=None):
        """Points on the scale of `step`, laid out to be hard on a neighbour search."""
        step = step or self.choice([0.1, 0.25, 1.0])
        layout = self.choice(["lattice", "chain", "clusters", "scatter"])
        if layout == "lattice":
            sides = [self.choice([1, 2, 1 + round(count ** (1 / 3))]) for _ in range(3)]
            xyz = self.bulk.randint(0, sides, (count, 3)).astype(float)
        elif layout == "chain":
            direction = self.choice([(1, 0, 0), (0, -0.5, 0), (0, 0, 0.9), (0.5, 0.5, 0.5)])
            xyz = np.outer(self.choice([np.arange, self.bulk.permutation])(count), direction) + 0.0
        elif layout == "clusters":
            centres = self.bulk.rand(self.randint(1, 5), 3) * 6
            xyz = centres[self.bulk.randint(len(centres), size=count)]
            xyz = xyz + self.bulk.randn(count, 3) * self.choice([1e-9, 0.05, 0.5])
        else:
            xyz = self.bulk.rand(count, 3) * count ** (1 / 3)
            xyz = xyz[self.bulk.randint(count, size=count)]
        xyz = xyz * step + self.choice([0, 0, 0, -1, 1e6])
        if not self.tame and self.chance(0.15):
            xyz[self.randrange(count), self.randrange(3)] = self.choice([1e7, -1e15, 1e30])
        if not self.tame and self.chance(0.15):
            self.sprinkle(xyz, [np.nan, np.inf, -np.inf, -0.0], 0.05)
        return xyz.astype(self.choice([np.float32, np.float64]))

    def place(self, data, count):
        points = create.points(self.coordinates(count))
        if self.chance(0.15):
            points.SetData(create.per_component(points.GetData()))
        data.SetPoints(points)
        return data

    def restore(self, cells):
        """Moves a cell array to another of the storage types that this VTK has."""
        storage = self.choice(["32Bit", "64Bit", "FixedSize32Bit", "FixedSize64Bit"])
        possible = getattr(cells, f"CanConvertTo{storage}Storage", None)
        if possible and cells.GetNumberOfConnectivityIds() and possible():
            getattr(cells, f"ConvertTo{storage}Storage")()

    def dimensions(self, least=1):
        count, rank = self.size(), 3 if least > 1 else self.choice([1, 2, 3, 3])
        dims = [1, 1, 1]
        for left, axis in enumerate(self.sample(range(3), rank), 1 - rank):
            cells = count if left == 0 else self.randint(1, math.ceil(count ** (1 / (1 - left))))
            dims[axis], count = max(cells + self.randint(0, 1), least), max(count // cells, 1)
        return dims

    def shift_extent(self, data, dims):
        # Far apart for each leaf, so that no two partitions share a point.
        first = [self.choice([0, 0, -3, 5]) + 7000 * self.leaf_count for _ in dims]
        data.SetExtent([i for f, n in zip(first, dims, strict=True) for i in (f, f + n - 1)])
        return data

    def image(self, cls=None, least=1):
        # Powers of two keep the positions exact, however the products are ordered.
        data = (cls or self.choice([dm.vtkImageData, dm.vtkUniformGrid]))()
        data.SetOrigin(self.choices([0, -1.5, 100.25], k=3))
        data.SetSpacing(self.choices([1, 0.25, 2], k=3))
        if self.chance(0.3):
            data.SetDirectionMatrix(
                self.choice([(0, -1, 0, 1, 0, 0, 0, 0, 1), (1, 0.5, 0, 0, 0, 1, 0, -1, 0.25)])
            )
        return self.shift_extent(data, self.dimensions(least))

    def rectilinear(self):
        dims, dtype = self.dimensions(), self.choice([np.float32, np.float64])
        axes = [np.cumsum(self.bulk.choice([0, 0.1, 0.25, 1], n)).astype(dtype) for n in dims]
        return self.shift_extent(create.rectilinear(*axes), dims)

    def structured(self):
        dims = self.dimensions()
        return self.place(self.shift_extent(dm.vtkStructuredGrid(), dims), math.prod(dims))

    def explicit(self):
        dims = self.dimensions(least=2)
        data = self.shift_extent(dm.vtkExplicitStructuredGrid(), dims)
        layout = {"extent": data.GetExtent()}
        cells = explicit(Mesh("vtkStructuredGrid", None, None, [], [], [], layout)).cells
        # Either neighbours share their corners, or each cell has its own, as at a fault.
        ids = self.choice([cells.ids, np.arange(len(cells.ids))])
        data.SetCells(create.cell_array(cells.offsets, ids))
        self.restore(data.GetCells())
        return self.place(data, int(ids.max()) + 1)

    def corners(self, point_count, size):
        # Nearby ids, so that whole cells pass a threshold and merged corners meet in a cell.
        start = self.randrange(point_count)
        return [(start + i) % point_count for i in self.choices(range(size + 2), k=size)]

    def polyhedron(self, point_count):
        ids = self.sample(range(point_count), min(point_count, self.randint(4, 9)))
        return [
            self.sample(ids, self.randint(3, min(len(ids), 5))) for _ in range(self.randint(4, 7))
        ]

    def unstructured(self, polyhedra=True):
        point_count, count = self.size(), self.size()
        data = self.place(dm.vtkUnstructuredGrid(), point_count)
        types = self.sample(list(CELL_SIZES), self.choice([1, 1, 2, 6]))
        if types == [dm.VTK_EMPTY_CELL]:
            types.append(dm.VTK_TETRA)
        types = self.choices(types, k=count)
        lists = [self.corners(point_count, self.choice(CELL_SIZES[t])) for t in types]
        if polyhedra and point_count >= 4 and self.chance(0.25):
            cells = list(zip(types, lists, strict=True))
            for i in self.choices(range(count), k=min(count, 12)):
                cells[i] = dm.VTK_POLYHEDRON, self.polyhedron(point_count)
            create.insert(data, cells)
        elif len(set(types)) == 1 and self.chance(0.5):
            data.SetCells(types[0], create.cell_lists(lists))
        else:
            data.SetCells(create.array(np.array(types, np.uint8)), create.cell_lists(lists))
        self.restore(data.GetCells())
        return data

    def polydata(self):
        point_count = self.size()
        data = self.place(dm.vtkPolyData(), point_count)
        groups = self.choices(self.sample(range(4), self.choice([1, 2, 4])), k=self.size())
        mixed = not self.tame and self.chance(0.4)
        least = [0] * 4 if not (self.tame or mixed) and self.chance(0.3) else [1, 2, 3, 3]
        spread = self.choice([0, 1, 4])
        cells = [
            (g, self.corners(point_count, least[g] + self.randint(0, spread + (not least[g]))))
            for g in groups
        ]
        if mixed:
            create.insert(data, [(poly_type(g, len(ids)), ids) for g, ids in cells])
        for group, name in enumerate(["Verts", "Lines", "Polys", "Strips"]):
            if group in groups:
                if not mixed:
                    getattr(data, f"Set{name}")(
                        create.cell_lists([i for g, i in cells if g == group])
                    )
                self.restore(getattr(data, f"Get{name}")())
        return data

    def dress(self, data):
        self.leaf_count += 1
        point_ghosts, cell_ghosts = (
            ([1], [1, 32, 33]) if self.tame else ([1, 2, 3], [1, 8, 16, 32, 33])
        )
        self.fill(data.GetPointData(), "point", data.GetNumberOfPoints(), point_ghosts)
        self.fill(data.GetCellData(), "cell", data.GetNumberOfCells(), cell_ghosts)
        if self.chance(0.3):
            data.GetFieldData().AddArray(
                self.array("note", self.choice([*FLOATS, core.VTK_STRING]), 1, 2)
            )
        return data

    def leaf(self):
        return self.dress(getattr(self, self.choice(LEAF_KINDS))())

    def table(self):
        data = dm.vtkTable()
        self.fill(data.GetRowData(), "row", self.size())
        return data

    def amr(self):
        cls = self.choice([dm.vtkNonOverlappingAMR, dm.vtkOverlappingAMR])
        levels = [
            [self.dress(self.image(dm.vtkUniformGrid, least=2)) for _ in range(count)]
            for count in (1, self.randint(1, 2))
        ]
        return create.amr(levels, cls)

    def tree(self, leaf):
        def pieces(cls=dm.vtkPartitionedDataSet):
            return create.partitions(*(leaf() for _ in range(self.randint(1, 2))), cls=cls)

        shape = self.choice(["blocks", "partitions", "collection"])
        if shape == "partitions":
            return pieces()
        if shape == "collection":
            data, count = dm.vtkPartitionedDataSetCollection(), 2
            for i in range(count):
                data.SetPartitionedDataSet(i, pieces())
        else:
            inner = (
                pieces(dm.vtkMultiPieceDataSet) if self.chance(0.5) else create.blocks(None, leaf())
            )
            data, count = create.blocks(*self.sample([leaf(), None, inner], 3)), 3
        for i in range(count):
            if self.chance(0.7):
                data.GetMetaData(i).Set(data.NAME(), f"block {i}")
        return data

    def data(self, gaps=True):
        """Any input. With `gaps`, leaves after the first may lack the arrays "a"."""

        def leaf():
            data = self.leaf()
            if gaps and self.leaf_count > 1 and self.chance(0.25):
                data.GetPointData().RemoveArray("a")
                data.GetCellData().RemoveArray("a")
            return data

        if self.chance(0.88):
            return self.leaf()
        return self.amr() if self.chance(0.25) else self.tree(leaf)
