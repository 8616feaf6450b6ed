"""Rows for vtkwinnow.arrays on NumPy's arrays."""

from functools import partial
from typing import Any

import numpy as np
from vtkwinnow import arrays

from . import inputs
from .regions import NEIGHBOURS, mask_of
from .rows import Call, Case, add, package


def _histogram(size: int, dtype: str, ends: tuple[float, float] | None, is_weighted: bool) -> Case:
    values = inputs.uniform(size, 0, dtype)
    weights = inputs.uniform(size, 1, dtype) if is_weighted else None

    def fast() -> Any:
        limits = ends or (float(values.min()), float(values.max()) + 1e-12)
        return [package("fast_histogram").histogram1d(values, 256, limits, weights=weights)]

    def figures(result: Any) -> list[Any]:
        """Running sums, since a peer may put a value on an edge in the other bin."""
        return [np.cumsum(result[0], dtype=float) + 1e4]

    ours, numpys = (
        Call(partial(library.histogram, values, 256, ends, weights=weights), figures)
        for library in (arrays, np)
    )
    return Case(ours, {"NumPy": numpys, "fast_histogram": Call(fast, figures)}, 3e-4)


def _labels(size: int, dimensions: int, adjacency: str, is_noisy: bool) -> Case:
    mask = mask_of(size, dimensions, is_noisy).view(bool)
    steps = dimensions if adjacency == "point" else 1
    near = NEIGHBOURS[dimensions, adjacency]
    peers = {
        "cc3d": lambda: package("cc3d").connected_components(mask, connectivity=near),
        "scikit-image": lambda: package("skimage.measure").label(mask, connectivity=steps),
    }

    def sizes(labels: Any) -> list[Any]:
        """cc3d numbers some pictures in another order."""
        return [np.sort(np.bincount(labels.ravel()))]

    ours = Call(partial(arrays.label, mask, connectivity=steps), sizes)
    return Case(ours, {name: Call(run, sizes) for name, run in peers.items()}, 0)


def _geometry(size: int, is_noisy: bool) -> Case:
    labels = arrays.label(mask_of(size, 3, is_noisy), connectivity=1).view(np.uint32)
    ours = partial(arrays.regionprops_table, labels, properties=["area", "centroid", "bbox"])
    cc3d = Call(
        lambda: package("cc3d").statistics(labels, no_slice_conversion=True),
        lambda table: [table["voxel_counts"][1:], table["centroids"][1:, 0]],
    )
    return Case(Call(ours, lambda table: [table["area"], table["centroid-0"]]), {"cc3d": cc3d})


def _means(size: int) -> Case:
    labels = arrays.label(mask_of(size, 3, True), connectivity=1)
    values = inputs.f_of(inputs.image(size)).reshape(labels.shape)
    ours = partial(arrays.regionprops_table, labels, values, ["intensity_mean"])
    flat = labels.ravel()
    numpys = Call(lambda: np.bincount(flat, values.ravel())[1:] / np.bincount(flat)[1:])
    return Case(Call(ours, lambda table: [table["intensity_mean"]]), {"NumPy": numpys})


for dtype in "float32", "float64":
    add(f"arrays/histogram/{dtype}", _histogram, dtype, (0, 1), False)
    add(f"arrays/histogram/{dtype}/automatic", _histogram, dtype, None, False)
add("arrays/histogram/weighted", _histogram, "float64", (0, 1), True)
for kind in "smooth", "noisy":
    for (dimensions, adjacency), neighbours in NEIGHBOURS.items():
        add(f"arrays/label/{kind}/{neighbours}", _labels, dimensions, adjacency, kind == "noisy")
    add(f"arrays/regionprops/{kind}", _geometry, kind == "noisy")
add("arrays/regionprops/means", _means)
