"""Rows for group_statistics."""

from functools import partial
from typing import Any

import numpy as np
import vtkwinnow
from model import view
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter

from .. import fields
from ..arrays import Array
from . import inputs
from .rows import Call, Case, add, package, update

_ALL = ["count", "sum", "mean", "min", "max", "median"]


def _ours(columns: list[str], *arguments: Any, **options: Any) -> Call:
    if columns[0].endswith("mean"):
        options["statistics"] = [columns[0].removeprefix("t_")]
    run = partial(vtkwinnow.group_statistics, *arguments, **options)
    return Call(run, lambda table: [table[column] for column in columns])


def _means(labels: Array, values: Array) -> Array:
    counts = np.bincount(labels)
    present = counts > 0
    return np.asarray(np.bincount(labels, values)[present] / counts[present])


def _by_pandas(values: Any, labels: Any, columns: list[str]) -> dict[str, Call]:
    def run() -> Any:
        groups = package("pandas").Series(values, copy=False).groupby(labels, observed=True)
        return [groups.agg(column) for column in columns]

    return {"pandas": Call(run, list)}


def _mean(size: int, count: int | None) -> Case:
    values, labels = inputs.uniform(size), inputs.integers(size, count or size // 4, "int64")
    peers = {"NumPy": Call(partial(_means, labels, values))} | _by_pandas(values, labels, ["mean"])
    return Case(_ours(["mean"], values, label_array=labels), peers)


def _everything(size: int, dtype: str) -> Case:
    values, labels = inputs.integers(size, 250, dtype)[::-1].copy(), inputs.integers(size, 100)
    return Case(_ours(_ALL, values, label_array=labels), _by_pandas(values, labels, _ALL), 1e-5)


def _percentiles(size: int) -> Case:
    values = inputs.uniform(size)
    ours = _ours(["p5", "median", "p95"], values, percentiles=[5, 95])
    return Case(ours, {"NumPy": Call(lambda: np.percentile(values, [[5], [50], [95]]), list)})


def _text(size: int, dtype: str) -> Case:
    values, codes = inputs.uniform(size), inputs.integers(size, 100)
    names = np.array([f"sample {number:03}" for number in range(100)])
    if dtype == "category":
        labels = package("pandas").Series(package("pandas").Categorical.from_codes(codes, names))
    else:
        labels = names.astype(dtype)[codes]
    return Case(_ours(["mean"], values, label_array=labels), _by_pandas(values, labels, ["mean"]))


def _masked(size: int) -> Case:
    values, labels = inputs.uniform(size), inputs.integers(size, 10, "int64")
    masked = np.ma.masked_array(values, inputs.uniform(size, 3) < 0.1)
    peer = Call(lambda: _means(labels[~masked.mask], masked.compressed()))
    return Case(_ours(["mean"], masked, label_array=labels), {"NumPy": peer})


def _weighted(size: int) -> Case:
    values, weights = inputs.uniform(size), inputs.uniform(size, 3)
    labels = inputs.integers(size, 10, "int64")
    peer = Call(lambda: np.bincount(labels, values * weights) / np.bincount(labels, weights))
    ours = _ours(["weighted_mean"], values, label_array=labels, weight_array=weights)
    return Case(ours, {"NumPy": peer})


@inputs.kept
def _boxes(size: int) -> Array:
    return np.asarray(view(fields.labels(inputs.side(size)))).reshape([inputs.side(size)] * 3)


def _scan(size: int) -> Case:
    labels, values = _boxes(size), inputs.f_of(inputs.image(size))
    ours = _ours(["mean"], inputs.cell_image(labels, f=values), "f", label_array="voxels")
    return Case(ours, {"NumPy": Call(partial(_means, labels.ravel(), values))})


def _tensor(size: int) -> Case:
    labels = inputs.integers(inputs.side(size) ** 3, 10, "int64")
    tensors = inputs.uniform(labels.size, 0, "float32", 9)
    scan = inputs.cell_image(labels.reshape([inputs.side(size)] * 3), t=tensors)
    peer = Call(lambda: np.column_stack([_means(labels, column) for column in tensors.T]))
    ours = _ours(["t_mean"], scan, "voxels", label_array="voxels", arrays=["t"])
    return Case(ours, {"NumPy": peer})


def _by_volume(size: int, kind: str) -> Case:
    mesh = inputs.KINDS[kind](size)
    values, labels = (
        inputs.uniform(mesh.GetNumberOfCells()),
        inputs.integers(mesh.GetNumberOfCells(), 10),
    )
    mesh = inputs.with_arrays(mesh, "cell", g=values, label=labels)

    def by_stock() -> Any:
        off = dict.fromkeys(["ComputeVertexCount", "ComputeLength", "ComputeArea"], False)
        sizes = abs(view(update(vtkCellSizeFilter, mesh, **off).GetCellData().GetArray("Volume")))
        return np.bincount(labels, values * sizes) / np.bincount(labels, sizes)

    ours = _ours(["weighted_mean"], mesh, "g", label_array="label", weight_by_cell_size=True)
    return Case(ours, {"vtkCellSizeFilter, NumPy": Call(by_stock)}, 1e-5)


def _geometry(size: int) -> Case:
    labels = _boxes(size)
    ours = _ours(["size"], inputs.cell_image(labels), label_array="voxels", compute_geometry=True)

    def by_scipy() -> Any:
        return np.bincount(labels.ravel()), package("scipy.ndimage").find_objects(labels + 1)

    peers = {
        "cc3d": Call(lambda: package("cc3d").statistics(labels), lambda r: [r["voxel_counts"]]),
        "SciPy": Call(by_scipy, lambda found: found[:1]),
    }
    return Case(ours, peers)


def _shapes(size: int) -> Case:
    labels = _boxes(size) + 1
    ours = _ours(
        ["equivalent_diameter"], inputs.cell_image(labels), label_array="voxels", compute_shape=True
    )

    def by_skimage() -> Any:
        # It has no surface area in three dimensions.
        wanted = ["equivalent_diameter_area", "inertia_tensor_eigvals", "bbox"]
        return package("skimage.measure").regionprops_table(labels, properties=wanted)

    peer = Call(by_skimage, lambda table: [table["equivalent_diameter_area"]])
    return Case(ours, {"scikit-image": peer})


add("statistics/mean/10-labels", _mean, 10)
add("statistics/mean/1000-labels", _mean, 1000)
add("statistics/mean/many-labels", _mean, None)
for dtype in "uint8", "float32":
    add(f"statistics/all/{dtype}", _everything, dtype)
add("statistics/percentiles", _percentiles)
add("statistics/categorical", _text, "category")
add("statistics/text/objects", _text, "object")
add("statistics/text/fixed-width", _text, "U")
add("statistics/masked", _masked)
add("statistics/weights", _weighted)
add("statistics/scan", _scan)
add("statistics/tensor", _tensor)
for kind in "tetrahedra", "hexahedra":
    add(f"statistics/by-volume/{kind}", _by_volume, kind)
add("statistics/geometry", _geometry)
add("statistics/shapes", _shapes)
