"""Rows for histogram."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import vtkwinnow

from . import inputs
from .rows import Call, Case, add, package

_FIXED: dict[str, Any] = {"bin_count": 256, "custom_bin_ranges": (0, 1)}


def _case(ours: Callable[[], Any], **peers: Callable[[], Any]) -> Case:
    """Running sums are compared, since a peer may put a value on an edge in the other bin."""
    return Case(
        Call(ours, lambda table: [np.cumsum(table["bin_values"]) + 1e4]),
        {name: Call(run, lambda bins: [np.cumsum(bins) + 1e4]) for name, run in peers.items()},
        3e-4,
    )


def _fast(*arguments: Any, **options: Any) -> Any:
    return package("fast_histogram").histogram1d(*arguments, **options)


def _fixed(size: int, dtype: str, is_weighted: bool = False) -> Case:
    values = inputs.uniform(size, 0, dtype)
    weights = inputs.uniform(size, 1, dtype) if is_weighted else None
    return _case(
        partial(vtkwinnow.histogram, values, weight_array=weights, **_FIXED),
        NumPy=lambda: np.histogram(values, 256, (0, 1), weights=weights)[0],
        fast_histogram=partial(_fast, values, 256, (0, 1), weights=weights),
    )


def _automatic(size: int, on_image: bool) -> Case:
    values = inputs.f_of(inputs.image(size)) if on_image else inputs.uniform(size)
    data = (inputs.image(size), "f") if on_image else (values,)

    def ends() -> tuple[float, float]:
        return float(values.min()), np.nextafter(float(values.max()) + 1e-12, np.inf)

    return _case(
        partial(vtkwinnow.histogram, *data, bin_count=255),
        fast_histogram=lambda: _fast(values, 255, ends()),
        **({} if on_image else {"NumPy": lambda: np.histogram(values, 255)[0]}),
    )


def _integers(size: int, dtype: str, count: int | None) -> Case:
    bins = count or min(size, 2**24)
    values = inputs.integers(size, bins, dtype)
    return _case(
        partial(vtkwinnow.histogram, values, bin_count=bins, custom_bin_ranges=(0, bins)),
        NumPy=partial(np.bincount, values, minlength=bins),
    )


def _log(size: int) -> Case:
    values = inputs.uniform(size) * 999 + 1
    return _case(
        partial(
            vtkwinnow.histogram, values, bin_count=100, custom_bin_ranges=(1, 1000), log_scale=True
        ),
        NumPy=lambda: np.histogram(values, np.geomspace(1, 1000, 101))[0],
        fast_histogram=lambda: _fast(np.log10(values), 100, (0, 3)),
    )


def _edges(size: int) -> Case:
    values, edges = inputs.uniform(size), np.linspace(0, 1, 100) ** 2
    return _case(
        partial(vtkwinnow.histogram, values, bin_edges=edges),
        NumPy=lambda: np.histogram(values, edges)[0],
    )


def _masked(size: int) -> Case:
    values = np.ma.masked_array(inputs.uniform(size), inputs.uniform(size, 1) < 0.1)
    return _case(
        partial(vtkwinnow.histogram, values, **_FIXED),
        NumPy=lambda: np.histogram(values.compressed(), 256, (0, 1))[0],
        fast_histogram=lambda: _fast(values.compressed(), 256, (0, 1)),
    )


def _strided(size: int) -> Case:
    values = inputs.uniform(size, 2, "float32", 3)[:, 1]
    return _case(
        partial(vtkwinnow.histogram, values, **_FIXED),
        NumPy=lambda: np.histogram(values, 256, (0, 1))[0],
        fast_histogram=partial(_fast, values, 256, (0, 1)),
    )


def _magnitude(size: int) -> Case:
    vectors = inputs.uniform(inputs.side(size) ** 3, 2, "float32", 3)
    mesh = inputs.with_arrays(inputs.image(size), "point", v=vectors)

    def lengths() -> Any:
        return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))

    return _case(
        partial(vtkwinnow.histogram, mesh, "v", component=3, custom_bin_ranges=(0, 2)),
        NumPy=lambda: np.histogram(lengths(), 10, (0, 2))[0],
        fast_histogram=lambda: _fast(lengths(), 10, (0, 2)),
    )


def _averages(size: int) -> Case:
    a, b = (inputs.uniform(inputs.side(size) ** 3, seed) for seed in (0, 1))
    mesh = inputs.cell_image(a.reshape([inputs.side(size)] * 3), b=b)
    ours = partial(vtkwinnow.histogram, mesh, "voxels", calculate_averages=True, **_FIXED)

    def by_numpy() -> Any:
        bins = (a * 256).astype(np.intp)
        return np.bincount(bins, minlength=256), np.bincount(bins, b, 256)

    return Case(
        Call(ours, lambda table: [table["bin_values"], table["b_total"]]),
        {"NumPy": Call(by_numpy, list)},
    )


for dtype in "float32", "float64":
    add(f"histogram/{dtype}", _fixed, dtype)
add("histogram/weights", _fixed, "float64", is_weighted=True)
add("histogram/automatic-range", _automatic, False)
add("histogram/image", _automatic, True)
add("histogram/bytes", _integers, "uint8", 256)
add("histogram/many-bins", _integers, "int64", None)
add("histogram/log", _log)
add("histogram/edges", _edges)
add("histogram/masked", _masked)
add("histogram/strided", _strided)
add("histogram/magnitude", _magnitude)
add("histogram/averages", _averages)
