"""NumPy's and scikit-image's functions for arrays of any library, on the host or on the GPU.

They take NumPy, CuPy, PyTorch and JAX arrays, or any others that speak DLPack, and give arrays of
the same library on the same device. An array on the GPU is never copied to the host. For arrays on
the host, `backend` is "auto", "cuda" or "cpu".
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import product
from numbers import Integral, Real
from operator import index
from typing import Any

from ._dlpack import HOST, call, device_of, with_dlpack
from ._keywords import Backend
from ._options import WinnowError

__all__ = ["histogram", "label", "marching_cubes", "merge_vertices", "regionprops_table"]

# What each has a column for: each axis, each axis twice, and each channel.
_PROPERTIES = {
    "label": "",
    "area": "",
    "bbox": "2",
    "centroid": "a",
    "centroid_weighted": "ac",
    "intensity_mean": "c",
    "intensity_min": "c",
    "intensity_max": "c",
    "intensity_std": "c",
    "equivalent_diameter_area": "",
    "inertia_tensor_eigvals": "a",
    "axis_major_length": "",
    "axis_minor_length": "",
}


def histogram(
    a: Any,
    bins: Any = 10,
    range: tuple[float, float] | None = None,
    density: Any = None,
    weights: Any = None,
    *,
    backend: Backend | None = None,
) -> tuple[Any, Any]:
    """As numpy.histogram: gives the counts and the edges. `bins` is a count, or the edges.

    >>> counts, edges = histogram(scan, 256, range=(0, 1))
    """
    if isinstance(bins, str):
        raise WinnowError(f"bins={bins!r} is not supported; give a count, or the edges")
    if type(weights) is bool or getattr(density, "ndim", 0) > 0 or isinstance(density, Sequence):
        # JAX takes them the other way round.
        density, weights = weights, density
    a, edges, numbers = with_dlpack(a), None, [float(bool(density))]
    if isinstance(bins, (int, Real)) or getattr(bins, "shape", None) == ():
        if index(bins) < 1:
            raise WinnowError(f"bins must be positive, not {bins}")
        if range is not None and len(range) != 2:
            raise WinnowError(f"range must be two numbers, not {range}")
        numbers += [bins] if range is None else [bins, *range]
    elif device_of(bins := with_dlpack(bins)) == HOST != device_of(a):
        numbers += [0, *bins.tolist()]
    else:
        edges = bins
        numbers.append(0)
    arrays = {"a": a, "weights": weights, "bins": edges}
    heights, edges = call(b"histogram", arrays, numbers, backend)
    return heights, edges


def label(
    image: Any,
    background: float | None = None,
    return_num: bool = False,
    connectivity: int | None = None,
    periodic: bool | Sequence[bool] = False,
    *,
    backend: Backend | None = None,
) -> Any:
    """As skimage.measure.label: numbers the regions of equal values from 1, in the order of a scan.

    Neighbours differ by a step along at most `connectivity` axes, by default along all. `periodic`
    joins the opposite sides of every axis, or of those whose flag is set.

    >>> labels, count = label(scan > 0.5, connectivity=1, return_num=True)
    """
    rounded = float(0 if background is None else background)
    rest = int(background) - int(rounded) if isinstance(background, Integral) else 0
    steps = float("nan") if connectivity is None else index(connectivity)
    flags = map(bool, periodic) if isinstance(periodic, Iterable) else [bool(periodic)]
    labels, count = call(b"label", {"image": image}, (rounded, rest, steps, *flags), backend)
    return (labels, count) if return_num else labels


def regionprops_table(
    labels: Any,
    intensity_image: Any = None,
    properties: Iterable[str] = ("label", "bbox"),
    spacing: float | Sequence[float] | None = None,
    *,
    separator: str = "-",
    backend: Backend | None = None,
) -> dict[str, Any]:
    """As skimage.measure.regionprops_table: a column for each property, a row for each label > 0.

    The properties are label, area, bbox, centroid, centroid_weighted, intensity_mean, _min, _max
    and _std, equivalent_diameter_area, inertia_tensor_eigvals, axis_major_length and
    axis_minor_length.

    >>> table = regionprops_table(labels, scan, ["area", "centroid", "intensity_mean"])
    """
    names = list(dict.fromkeys([properties] if isinstance(properties, str) else properties))
    for name in names:
        if name not in _PROPERTIES:
            raise WinnowError(f"the property {name!r} is none of {', '.join(_PROPERTIES)}")
        if intensity_image is None and "c" in _PROPERTIES[name]:
            raise WinnowError(f"the property {name!r} needs an intensity_image")
    steps = () if spacing is None else spacing if isinstance(spacing, Iterable) else [spacing]
    arrays = {"labels": labels, "intensity_image": intensity_image}
    axes, channels, *columns = call(b"regionprops_table", arrays, steps, backend, names)
    counts = {"a": axes, "2": 2 * axes, "c": channels}
    keys = [
        separator.join([name, *map(str, place)])
        for name in names
        for place in product(*(range(counts[kind]) for kind in _PROPERTIES[name] if counts[kind]))
    ]
    return dict(zip(keys, columns))  # noqa: B905  Python 3.9 has no strict.


def marching_cubes(
    volume: Any,
    level: float | None = None,
    spacing: Sequence[float] = (1, 1, 1),
    *,
    backend: Backend | None = None,
) -> tuple[Any, Any]:
    """Gives the vertices (N, 3), in the order of the axes, and the triangles (M, 3) at `level`.

    By default that is the middle of the finite values' range. The triangles wind as scikit-image's
    do. A cube with a NaN corner gives none.

    >>> vertices, faces = marching_cubes(scan, 0.5, spacing=(2, 1, 1))
    """
    if len(spacing) != 3:
        raise WinnowError("spacing must be three numbers")
    numbers = [*spacing] if level is None else [*spacing, level]
    vertices, faces = call(b"marching_cubes", {"volume": volume}, numbers, backend)
    return vertices, faces


def merge_vertices(
    vertices: Any, faces: Any = None, tolerance: float = 0, *, backend: Backend | None = None
) -> tuple[Any, Any, Any]:
    """Gives the distinct vertices, the faces on them, and each old vertex's new index.

    `vertices` has the shape (N, 3), and `faces` holds indices into it, in any shape, or is None.
    Going up the indices, each unclaimed vertex stays and claims those within `tolerance`. No face
    is dropped, and nor is a vertex that no face uses.

    >>> vertices, faces, new_index = merge_vertices(corners, np.arange(len(corners)).reshape(-1, 3))
    """
    arrays = {"vertices": vertices, "faces": faces}
    merged, new_index, *new_faces = call(b"merge_vertices", arrays, (tolerance,), backend)
    return merged, new_faces[0] if new_faces else None, new_index
