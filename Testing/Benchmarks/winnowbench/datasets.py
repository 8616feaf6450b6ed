"""The inputs: float32 points, 64-bit ids and offsets."""

import math
from itertools import pairwise, product

import numpy as np
from model import cell_types, view
from vtkmodules.vtkCommonCore import vtkDataArray, vtkPoints
from vtkmodules.vtkCommonDataModel import (
    VTK_HEXAHEDRON,
    VTK_PYRAMID,
    VTK_TETRA,
    VTK_VERTEX,
    VTK_WEDGE,
    vtkCellArray,
    vtkFieldData,
    vtkImageData,
    vtkMultiBlockDataSet,
    vtkPolyData,
    vtkUnstructuredGrid,
)
from vtkmodules.vtkFiltersCore import vtkConvertToPolyhedra

from . import fields
from .arrays import Array, generate, indices

_HEXAHEDRON_CORNERS = np.array(
    [(x, y, z) for z in (0, 1) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]
)
TETRAHEDRA_OF_A_HEXAHEDRON = [(0, a, b, 6) for a, b in pairwise([1, 2, 3, 7, 4, 5, 1])]
_TRIANGLE_PAIR_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)])


def _add(data: vtkFieldData, **arrays: vtkDataArray) -> None:
    for name, array in arrays.items():
        array.SetName(name)
        data.AddArray(array)


def points_of(coordinates: vtkDataArray) -> vtkPoints:
    points = vtkPoints()
    points.SetData(coordinates)
    return points


def _counting(count: int, step: int = 1) -> vtkDataArray:
    return generate("int64", (count,), lambda s: np.arange(s.start * step, s.stop * step, step))


def cells_of(connectivity: vtkDataArray, corners: int) -> vtkCellArray:
    cells = vtkCellArray()
    cells.SetData(_counting(connectivity.GetNumberOfValues() // corners + 1, corners), connectivity)
    return cells


def grid_of(coordinates: vtkDataArray, cells: vtkCellArray, cell_type: int) -> vtkUnstructuredGrid:
    grid = vtkUnstructuredGrid()
    grid.SetPoints(points_of(coordinates))
    grid.SetCells(generate("uint8", (cells.GetNumberOfCells(),), lambda _: cell_type), cells)
    return grid


def _first_layer(nx: int, ny: int) -> Array:
    """The point ids of the lowest hexahedra in a lattice of nx by ny points a plane."""
    origins = np.arange(nx - 1) + nx * np.arange(ny - 1)[:, None]
    return np.ravel(origins[..., None] + _HEXAHEDRON_CORNERS @ (1, nx, nx * ny))


def _lattice_cells(nx: int, ny: int, nz: int) -> vtkCellArray:
    layer = _first_layer(nx, ny)
    ids = generate("int64", (nz - 1, layer.size), lambda z: layer + nx * ny * indices(z)[:, None])
    return cells_of(ids, 8)


def image(side: int, **point_arrays: vtkDataArray) -> vtkImageData:
    result = vtkImageData()
    result.SetDimensions(side, side, side)
    result.SetSpacing([1 / (side - 1)] * 3)
    _add(result.GetPointData(), **point_arrays)
    return result


def hexahedra(side: int, **point_arrays: vtkDataArray) -> vtkUnstructuredGrid:
    grid = grid_of(fields.positions(side), _lattice_cells(side, side, side), VTK_HEXAHEDRON)
    _add(grid.GetPointData(), **point_arrays)
    return grid


def shuffled_tetrahedra(side: int) -> vtkUnstructuredGrid:
    """Six to a cube, in doubles, with points and cells numbered at random.

    The cell array f has the value at each cell's first corner.
    """
    random = np.random.default_rng(0)
    hexahedra = view(_lattice_cells(side, side, side).GetConnectivityArray()).reshape(-1, 8)
    corners = hexahedra[:, TETRAHEDRA_OF_A_HEXAHEDRON].reshape(-1, 4)
    cell_order, point_order = random.permutation(len(corners)), random.permutation(side**3)
    new_ids = np.argsort(point_order)
    xyz, f = view(fields.positions(side)).reshape(-1, 3), view(fields.gyroid(side)).ravel()
    points = generate("float64", xyz.shape, lambda s: xyz[point_order[s]], 3)
    ids = generate("int64", corners.shape, lambda s: new_ids[corners[cell_order[s]]])
    grid = grid_of(points, cells_of(ids, 4), VTK_TETRA)
    first = corners[:, 0]
    _add(grid.GetCellData(), f=generate("float64", first.shape, lambda s: f[first[cell_order[s]]]))
    return grid


def loose_hexahedra(side: int) -> vtkUnstructuredGrid:
    """Hexahedra with eight points of their own each, and the point array f."""
    layer = _first_layer(side, side)

    def spread(array: vtkDataArray) -> vtkDataArray:
        components = array.GetNumberOfComponents()
        values = view(array).reshape(-1, components)
        return generate(
            "float32",
            (side - 1, layer.size, components),
            lambda z: values.take(layer + side * side * indices(z)[:, None], axis=0),
            components,
        )

    cells = cells_of(_counting((side - 1) * layer.size), 8)
    grid = grid_of(spread(fields.positions(side)), cells, VTK_HEXAHEDRON)
    _add(grid.GetPointData(), f=spread(fields.gyroid(side)))
    return grid


def triangle_soup(side: int, jitter: float = 0) -> vtkPolyData:
    """Triangles with three points of their own each, on z = 0.1 sin(8 pi x) cos(8 pi y)."""
    t = fields.axis(side)
    sin = (0.1 * np.sin(8 * np.pi * t)).astype(np.float32)
    cos = np.cos(8 * np.pi * t).astype(np.float32)
    i = np.arange(side - 1)[:, None] + _TRIANGLE_PAIR_CORNERS[:, 0]

    def rows(part: slice) -> Array:
        j = indices(part)[:, None, None] + _TRIANGLE_PAIR_CORNERS[:, 1]
        values: Array = np.empty((len(j), side - 1, 6, 3), np.float32)
        values[..., 0] = t[i]
        values[..., 1] = t[j]
        values[..., 2] = sin[i] * cos[j]
        if jitter:
            noise = np.random.default_rng(part.start).random(values.shape, np.float32)
            values += (noise - 0.5) * (2 * jitter)
        return values

    soup = vtkPolyData()
    soup.SetPoints(points_of(generate("float32", (side - 1, side - 1, 6, 3), rows, 3)))
    soup.SetPolys(cells_of(_counting(soup.GetNumberOfPoints()), 3))
    return soup


def _soup_of(faces: Array) -> vtkPolyData:
    soup = vtkPolyData()
    soup.SetPoints(points_of(generate("float32", faces.shape, lambda s: faces[s], 3)))
    soup.SetPolys(cells_of(_counting(soup.GetNumberOfPoints()), 3))
    return soup


def shuffled_soup(side: int) -> vtkPolyData:
    """The soup's faces in random order."""
    xyz = view(triangle_soup(side).GetPoints().GetData()).reshape(-1, 3, 3)
    return _soup_of(xyz.take(np.random.default_rng(0).permutation(len(xyz)), axis=0))


def flawed_soup(side: int) -> vtkPolyData:
    """After the soup's own faces, 1% of them again, turned round, and 1% with a corner twice."""
    xyz = view(triangle_soup(side).GetPoints().GetData()).reshape(-1, 3, 3)
    return _soup_of(np.concatenate([xyz, xyz[::100, ::-1], xyz[50::100, (0, 0, 1)]]))


def _copied(dtype: str, values: Array) -> vtkDataArray:
    return generate(dtype, values.shape, lambda s: values[s], math.prod(values.shape[1:]))


def mixed_cells(side: int) -> vtkUnstructuredGrid:
    """A lattice whose cubes are hexahedra, wedges, pyramids and tetrahedra at random, with f."""
    grid = hexahedra(side, f=fields.gyroid(side))
    corners = view(grid.GetCells().GetConnectivityArray()).reshape(-1, 8)
    kinds = np.random.default_rng(0).integers(0, 4, len(corners))
    uses = np.array([[1] * 8, [1, 1, 0, 1] * 2, [1] * 5 + [0] * 3, [1, 1, 0, 1, 1, 0, 0, 0]], bool)
    types = np.array([VTK_HEXAHEDRON, VTK_WEDGE, VTK_PYRAMID, VTK_TETRA])[kinds]
    offsets = np.concatenate([[0], np.cumsum(uses.sum(axis=1)[kinds])])
    cells = vtkCellArray()
    cells.SetData(_copied("int64", offsets), _copied("int64", corners[uses[kinds]]))
    grid.SetCells(_copied("uint8", types), cells)
    return grid


def loose(grid: vtkUnstructuredGrid) -> vtkUnstructuredGrid:
    """Its cells, with points of their own and the point array f."""
    ids = view(grid.GetCells().GetConnectivityArray())
    xyz, f = view(grid.GetPoints().GetData()), view(grid.GetPointData().GetArray("f"))
    cells, result = vtkCellArray(), vtkUnstructuredGrid()
    cells.SetData(grid.GetCells().GetOffsetsArray(), _counting(len(ids)))
    result.SetPoints(points_of(_copied("float32", xyz.reshape(-1, 3)[ids])))
    result.SetCells(cell_types(grid), cells)
    _add(result.GetPointData(), f=_copied("float32", f[ids]))
    return result


def as_polyhedra(grid: vtkUnstructuredGrid) -> vtkUnstructuredGrid:
    converter = vtkConvertToPolyhedra()
    converter.SetInputData(grid)
    converter.Update()
    return converter.GetOutput()


def vertices(coordinates: vtkDataArray) -> vtkUnstructuredGrid:
    return grid_of(coordinates, cells_of(_counting(coordinates.GetNumberOfTuples()), 1), VTK_VERTEX)


def _tile(x: Array, y: Array, z: Array, *, has_vector: bool = False) -> vtkUnstructuredGrid:
    shape = (len(z), len(y), len(x))

    def positions(scale: int) -> vtkDataArray:
        return generate(
            "float32", (*shape, 3), lambda s: scale * fields.position_values(x, y, z[s]), 3
        )

    grid = grid_of(positions(1), _lattice_cells(len(x), len(y), len(z)), VTK_HEXAHEDRON)
    f = generate("float32", shape, lambda s: fields.gyroid_values(x, y, z[s]))
    _add(grid.GetPointData(), f=f, **({"v": positions(2)} if has_vector else {}))
    return grid


def _multiblock(tiles: list[vtkUnstructuredGrid]) -> vtkMultiBlockDataSet:
    result = vtkMultiBlockDataSet()
    result.SetNumberOfBlocks(len(tiles))
    for index, tile in enumerate(tiles):
        result.SetBlock(index, tile)
    return result


def blocks(count: int) -> vtkMultiBlockDataSet:
    """Some of 10 x 10 x 20 tiles of the unit cube, of 5,000 hexahedra. They share no array."""
    x, y, z = fields.axis(26), fields.axis(21), fields.axis(11)
    return _multiblock(
        [
            _tile((i % 10 + x) / 10, (i // 10 % 10 + y) / 10, (i // 100 + z) / 20)
            for i in range(count)
        ]
    )


def touching_blocks(cells: int, cuts: tuple[int, int, int]) -> vtkMultiBlockDataSet:
    """A cube of hexahedra, cut into so many blocks along x, y and z."""
    axis = fields.axis(cells + 1)
    xs, ys, zs = (
        [axis[cells * i // count : cells * (i + 1) // count + 1] for i in range(count)]
        for count in cuts
    )
    return _multiblock([_tile(x, y, z, has_vector=True) for z, y, x in product(zs, ys, xs)])


def many_arrays(side: int) -> vtkUnstructuredGrid:
    """Hexahedra with 20 arrays: f, 2 vectors and 7 scalars on points, 10 doubles on cells."""
    vectors = {f"vector{k}": fields.positions(side, k) for k in (2, 3)}
    scalars = {f"scalar{k}": fields.weights(side, k) for k in range(7)}
    grid = hexahedra(side, f=fields.gyroid(side), **vectors, **scalars)
    doubles = {f"double{k}": fields.weights(side - 1, k, "float64") for k in range(10)}
    _add(grid.GetCellData(), **doubles)
    return grid
