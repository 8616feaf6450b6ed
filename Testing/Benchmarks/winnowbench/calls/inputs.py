"""Inputs of about so many items, each built once for a size. Meshes have the point array f."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import numpy as np
from model import view
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import (
    VTK_TETRA,
    VTK_TRIANGLE,
    vtkImageData,
    vtkPolyData,
    vtkRectilinearGrid,
    vtkStructuredGrid,
)

from .. import datasets, fields
from ..arrays import Array, generate, indices

Maker = TypeVar("Maker", bound=Callable[..., Any])
_caches: list[Any] = []


def kept(make: Maker) -> Maker:
    _caches.append(cache(make))
    return _caches[-1]  # type: ignore[no-any-return]


def forget() -> None:
    for cached in _caches:
        cached.cache_clear()


def side(size: float, dimensions: int = 3) -> int:
    """With 3, 5 or 9 points along an axis, f would be 0 at all of them."""
    count = max(6, round(math.pow(size, 1 / dimensions)))
    return count + (count == 9)


@kept
def uniform(size: int, seed: int = 0, dtype: str = "float64", components: int = 1) -> Array:
    """From 0 to 1."""

    def rows(part: slice) -> Array:
        random = np.random.default_rng([seed, part.start])
        return np.asarray(random.random((part.stop - part.start, components), np.dtype(dtype)))

    values: Array = view(generate(dtype, (size, components), rows, components))
    return values.reshape(size, components) if components > 1 else values


@kept
def integers(size: int, count: int, dtype: str = "int32") -> Array:
    values = uniform(size, 1)
    return np.asarray(view(generate(dtype, (size,), lambda part: values[part] * count)))


def with_arrays(mesh: Any, association: str, **arrays: Array) -> Any:
    """A shallow copy that has these too, on its "point"s or "cell"s."""
    copy = mesh.NewInstance()
    copy.ShallowCopy(mesh)
    for name, values in arrays.items():
        array = numpy_to_vtk(values)
        array.SetName(name)
        (copy.GetPointData() if association == "point" else copy.GetCellData()).AddArray(array)
    return copy


def f_of(mesh: Any) -> Array:
    return np.asarray(view(mesh.GetPointData().GetArray("f")))


@kept
def image(size: int) -> Any:
    return datasets.image(side(size), f=fields.gyroid(side(size)))


def _plane_values(count: int) -> Array:
    t = fields.axis(count)
    return fields.gyroid_values(t, t, np.array([0.1])).ravel()


@kept
def picture(size: int) -> Any:
    flat = vtkImageData()
    flat.SetDimensions(side(size, 2), side(size, 2), 1)
    return with_arrays(flat, "point", f=_plane_values(side(size, 2)))


@kept
def rectilinear(size: int) -> Any:
    grid, axis = vtkRectilinearGrid(), numpy_to_vtk(fields.axis(side(size)) ** 2)
    grid.SetDimensions([side(size)] * 3)
    grid.SetXCoordinates(axis)
    grid.SetYCoordinates(axis)
    grid.SetZCoordinates(axis)
    return with_arrays(grid, "point", f=f_of(image(size)))


@kept
def structured(size: int) -> Any:
    grid = vtkStructuredGrid()
    grid.SetDimensions([side(size)] * 3)
    grid.SetPoints(hexahedra(size).GetPoints())
    return with_arrays(grid, "point", f=f_of(image(size)))


@kept
def hexahedra(size: int) -> Any:
    return with_arrays(datasets.hexahedra(side(size)), "point", f=f_of(image(size)))


@kept
def tetrahedra(size: int) -> Any:
    cubes = hexahedra(size // 6)
    corners = view(cubes.GetCells().GetConnectivityArray()).reshape(-1, 8)
    ids = generate(
        "int64", (len(corners), 6, 4), lambda s: corners[s][:, datasets.TETRAHEDRA_OF_A_HEXAHEDRON]
    )
    grid = datasets.grid_of(cubes.GetPoints().GetData(), datasets.cells_of(ids, 4), VTK_TETRA)
    return with_arrays(grid, "point", f=f_of(cubes))


@kept
def triangles(size: int) -> Any:
    """Polydata."""
    count = side(size / 2, 2)
    f, t = _plane_values(count), fields.axis(count)
    xyz = np.stack(np.broadcast_arrays(t, t[:, None], f.reshape(count, count) / 20), -1, dtype="f")
    row = np.ravel(np.arange(count - 1)[:, None] + [0, 1, count + 1, 0, count + 1, count])
    ids = generate("int64", (count - 1, row.size), lambda y: row + count * indices(y)[:, None])
    sheet = vtkPolyData()
    sheet.SetPoints(datasets.points_of(numpy_to_vtk(xyz.reshape(-1, 3))))
    sheet.SetPolys(datasets.cells_of(ids, 3))
    return with_arrays(sheet, "point", f=f)


@kept
def triangle_grid(size: int) -> Any:
    sheet = triangles(size)
    grid = datasets.grid_of(sheet.GetPoints().GetData(), sheet.GetPolys(), VTK_TRIANGLE)
    return with_arrays(grid, "point", f=f_of(sheet))


@kept
def mixed(size: int) -> Any:
    """A quarter as many cells, since NumPy builds them on one thread."""
    return datasets.mixed_cells(side(size / 4))


@kept
def polyhedra(size: int) -> Any:
    """The items are the corners of their faces."""
    return datasets.as_polyhedra(hexahedra(size // 24))


@kept
def blocks(size: int) -> Any:
    return datasets.touching_blocks(max(4, side(size)), (4, 4, 4) if size > 10_000 else (2, 2, 2))


@kept
def small_blocks(size: int) -> Any:
    """Of 5,000 cells each, and at most 2,000."""
    return datasets.blocks(min(2000, math.ceil(size / 5000)))


@kept
def cloud(size: int) -> Any:
    """Points at random, with a vertex each."""
    points = datasets.vertices(numpy_to_vtk(uniform(size, 2, "float32", 3)))
    return with_arrays(points, "point", f=4 * uniform(size, 0, "float32") - 2)


@kept
def soup(size: int, jitter: float = 0) -> Any:
    """The items are points."""
    return datasets.triangle_soup(side(size / 6, 2), jitter)


@kept
def loose_hexahedra(size: int) -> Any:
    """The items are points."""
    return datasets.loose_hexahedra(side(size / 8) + 1)


def cell_image(voxels: Array, **arrays: Array) -> Any:
    """An image whose cell array `voxels` has these values, indexed [z, y, x] or [y, x]."""
    scan = vtkImageData()
    scan.SetDimensions([count + 1 for count in voxels.shape[::-1]] + [1] * (3 - voxels.ndim))
    return with_arrays(scan, "cell", voxels=voxels.ravel(), **arrays)


KINDS: dict[str, Callable[[int], Any]] = {
    make.__name__.replace("_", "-"): make
    for make in (
        image,
        picture,
        rectilinear,
        structured,
        hexahedra,
        tetrahedra,
        mixed,
        polyhedra,
        triangles,
        triangle_grid,
        blocks,
        small_blocks,
    )
}
