"""Rows for threshold and threshold_points."""

from functools import partial
from typing import Any

import numpy as np
import vtkwinnow
from model import view
from vtkmodules.vtkFiltersCore import vtkThreshold, vtkThresholdPoints
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter

from . import inputs
from .rows import Call, Case, add, counts, shape, stock, update

_POINTS, _CELLS = 0, 1


def _stock(mesh: Any, name: str = "f", on: int = _POINTS, **settings: Any) -> dict[str, Call]:
    settings = {"LowerThreshold": 0.5, "UpperThreshold": 2} | settings
    return stock(vtkThreshold, mesh, InputArrayToProcess=(0, 0, 0, on, name), **settings)


def _ours(mesh: Any, name: str = "f", **options: Any) -> Any:
    options = {"lower_threshold": 0.5, "upper_threshold": 2} | options
    return partial(vtkwinnow.threshold, mesh, name, **options)


def _lower(mesh: Any) -> float:
    """A lower bound that many cells pass. On a coarse lattice, none would pass 0."""
    return 0.01 if counts(mesh)[0] > 10_000 else -1


def _plain(size: int, kind: str, options: dict[str, Any], settings: dict[str, Any]) -> Case:
    mesh = inputs.KINDS[kind](size)
    settings = {"LowerThreshold": _lower(mesh)} | settings
    options = {"lower_threshold": _lower(mesh)} | options
    return Case(
        Call(_ours(mesh, **options), shape),
        _stock(mesh, **settings),
    )


def _on_cells(size: int, kind: str, dtype: str, lower: float) -> Case:
    mesh = inputs.KINDS[kind](size)
    mesh = inputs.with_arrays(mesh, "cell", g=inputs.integers(mesh.GetNumberOfCells(), 100, dtype))
    return Case(
        Call(_ours(mesh, "g", lower_threshold=lower, upper_threshold=100), shape),
        _stock(mesh, "g", _CELLS, LowerThreshold=lower, UpperThreshold=100),
    )


def _by_mask(mesh: Any, passes: Any) -> dict[str, Call]:
    def run() -> Any:
        marked = inputs.with_arrays(mesh, "cell", passes=passes().view(np.uint8))
        return _stock(marked, "passes", _CELLS)["vtkThreshold"].run()

    return {"NumPy, vtkThreshold": Call(run, shape)}


def _vector(size: int, is_magnitude: bool) -> Case:
    mesh = inputs.hexahedra(size)
    v = inputs.uniform(mesh.GetNumberOfCells(), 0, "float32", 3)
    mesh = inputs.with_arrays(mesh, "cell", v=v)
    if is_magnitude:
        peers = _by_mask(mesh, lambda: np.einsum("ij,ij->i", v, v) >= 1)
        return Case(
            Call(_ours(mesh, "v", lower_threshold=1, selected_component=3), shape), peers, 1e-5
        )
    peers = _stock(mesh, "v", _CELLS, ComponentMode=1)
    return Case(Call(_ours(mesh, "v", component_mode="all"), shape), peers)


def _listed(size: int, share: float) -> Case:
    """Of labels that have ten cells each."""
    mesh = inputs.hexahedra(size)
    labels = inputs.integers(mesh.GetNumberOfCells(), size // 10)
    mesh = inputs.with_arrays(mesh, "cell", label=labels)
    values = np.random.default_rng(0).choice(size // 10, max(5, int(share * size / 10)), False)
    ours = partial(vtkwinnow.threshold, mesh, "label", values=values)
    return Case(Call(ours, shape), _by_mask(mesh, partial(np.isin, labels, values)))


def _criteria(size: int) -> Case:
    mesh = inputs.hexahedra(size)
    a, b = (inputs.uniform(mesh.GetNumberOfCells(), seed) for seed in (0, 1))
    mesh = inputs.with_arrays(mesh, "cell", a=a, b=b)
    ours = _ours(mesh, "a", criteria=[("b", 0, 0.2)])
    return Case(Call(ours, shape), _by_mask(mesh, lambda: (a >= 0.5) & (b <= 0.2)))


def _mask(size: int, dtype: str) -> Case:
    voxels = inputs.integers(inputs.side(size) ** 3, 100, dtype).reshape([inputs.side(size)] * 3)
    scan = inputs.cell_image(voxels)
    ours = _ours(scan, "voxels", lower_threshold=20, upper_threshold=60, output_mode="mask")

    def by_numpy() -> Any:
        hidden = ((voxels < 20) | (voxels > 60)).view(np.uint8).ravel() * np.uint8(32)
        return inputs.with_arrays(scan, "cell", vtkGhostType=hidden)

    def ghosts(mesh: Any) -> list[Any]:
        return [view(mesh.GetCellData().GetArray("vtkGhostType"))]

    return Case(Call(ours, ghosts), {"NumPy": Call(by_numpy, ghosts)})


def _surface(size: int, kind: str) -> Case:
    mesh = inputs.KINDS[kind](size)
    kept = _stock(mesh, LowerThreshold=_lower(mesh))["vtkThreshold"].run
    peer = Call(lambda: update(vtkGeometryFilter, kept()), shape)
    ours = _ours(mesh, lower_threshold=_lower(mesh), output_mode="surface")
    return Case(Call(ours, shape), {"vtkThreshold, vtkGeometryFilter": peer})


def _points(size: int, make: Any) -> Case:
    mesh = make(size)

    def between() -> vtkThresholdPoints:
        algorithm = vtkThresholdPoints()
        algorithm.ThresholdBetween(0.5, 2)
        return algorithm

    ours = partial(vtkwinnow.threshold_points, mesh, "f", lower_threshold=0.5, upper_threshold=2)
    peer = partial(update, between, mesh, InputArrayToProcess=(0, 0, 0, _POINTS, "f"))
    peers = {"vtkThresholdPoints": Call(peer, lambda kept: counts(kept)[:1])}
    if mesh.IsA("vtkPointSet"):
        xyz, f = view(mesh.GetPoints().GetData()).reshape(-1, 3), inputs.f_of(mesh)

        def by_numpy() -> Any:
            ids = np.flatnonzero((f >= 0.5) & (f <= 2))
            return xyz.take(ids, axis=0), f.take(ids), np.arange(len(ids) + 1)

        peers["NumPy"] = Call(by_numpy, lambda kept: [len(kept[0])])
    return Case(Call(ours, lambda kept: counts(kept)[:1]), peers)


for kind in inputs.KINDS:
    add(f"threshold/{kind}", _plain, kind, {}, {})
for kind in "image", "hexahedra":
    add(f"threshold/{kind}/any-corner", _plain, kind, {"all_scalars": False}, {"AllScalars": 0})
    add(f"threshold/{kind}/invert", _plain, kind, {"invert": True}, {"Invert": True})
    add(
        f"threshold/{kind}/cell-range",
        _plain,
        kind,
        {"all_scalars": False, "use_continuous_cell_range": True},
        {"AllScalars": 0, "UseContinuousCellRange": 1},
    )
    add(f"threshold/{kind}/all-pass", _on_cells, kind, "uint8", 0)
    add(f"threshold/{kind}/few-pass", _on_cells, kind, "float64", 98)
    add(f"threshold/{kind}/scattered", _on_cells, kind, "int32", 50)
for kind in "image", "hexahedra", "tetrahedra":
    add(f"threshold/{kind}/surface", _surface, kind)
add("threshold/magnitude", _vector, True)
add("threshold/all-components", _vector, False)
add("threshold/short-list", _listed, 0)
add("threshold/long-list", _listed, 0.3)
add("threshold/criteria", _criteria)
for dtype in "uint8", "int32", "float32", "float64":
    add(f"threshold/mask/{dtype}", _mask, dtype)
add("threshold_points/image", _points, inputs.image)
add("threshold_points/cloud", _points, inputs.cloud)
