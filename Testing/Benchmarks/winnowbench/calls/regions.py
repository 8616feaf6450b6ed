"""Rows for connectivity."""

from functools import partial
from typing import Any

import numpy as np
import vtkwinnow
from model import view
from vtkmodules.vtkFiltersCore import vtkConnectivityFilter

from ..arrays import Array
from . import inputs
from .rows import Call, Case, add, counts, package, stock

NEIGHBOURS = {(3, "point"): 26, (3, "face"): 6, (2, "point"): 8, (2, "edge"): 4}


def _region_count(mesh: Any) -> list[Any]:
    return [view(mesh.GetCellData().GetArray("RegionId")).max() + 1]


@inputs.kept
def mask_of(size: int, dimensions: int, is_noisy: bool) -> Array:
    f = inputs.f_of(inputs.image(size) if dimensions == 3 else inputs.picture(size))
    mask = f + inputs.uniform(f.size, 0, "float32") >= 1.7 if is_noisy else f >= 0.8
    return mask.view(np.uint8).reshape([inputs.side(size, dimensions)] * dimensions)


def _labels(size: int, dimensions: int, adjacency: Any, is_noisy: bool) -> Case:
    mask = mask_of(size, dimensions, is_noisy)
    scan = vtkwinnow.threshold(
        inputs.cell_image(mask), "voxels", lower_threshold=1, output_mode="mask"
    )
    ours = partial(vtkwinnow.connectivity, scan, output_mode="label", adjacency=adjacency)
    neighbours = NEIGHBOURS[dimensions, adjacency]
    structure = np.ones([3] * dimensions) if adjacency == "point" else None
    peers = {
        "cc3d": Call(
            lambda: package("cc3d").connected_components(
                mask, connectivity=neighbours, binary_image=True
            ),
            lambda labels: [labels.max()],
        ),
        "SciPy": Call(lambda: package("scipy.ndimage").label(mask, structure), lambda r: r[1:]),
    }
    return Case(Call(ours, _region_count), peers)


def _tissues(size: int, periodic: bool) -> Case:
    """Bands of f, which touch."""
    f = inputs.f_of(inputs.image(size)).reshape([inputs.side(size)] * 3)
    bands = (2 * f).clip(0).astype(np.uint8)
    scan = vtkwinnow.threshold(
        inputs.cell_image(bands), "voxels", lower_threshold=1, output_mode="mask"
    )
    options: dict[str, Any] = {"label_array": "voxels", "periodic": [periodic] * 3}
    ours = partial(vtkwinnow.connectivity, scan, output_mode="label", adjacency="face", **options)
    peer = Call(
        lambda: package("cc3d").connected_components(
            bands, connectivity=6, periodic_boundary=periodic
        ),
        lambda labels: [labels.max()],
    )
    return Case(Call(ours, _region_count), {"cc3d": peer})


def _sizes(size: int) -> Case:
    mask = mask_of(size, 3, True)
    scan = vtkwinnow.threshold(
        inputs.cell_image(mask), "voxels", lower_threshold=1, output_mode="mask"
    )
    ours = partial(vtkwinnow.connectivity, scan, output_mode="label", pass_region_sizes=True)

    def theirs() -> Array:
        labels = package("cc3d").connected_components(mask, binary_image=True)
        sizes = np.bincount(labels.ravel()).astype(float)
        sizes[0] = 0
        return np.asarray(sizes[labels])

    return Case(
        Call(ours, lambda mesh: [view(mesh.GetCellData().GetArray("RegionSize")).sum()]),
        {"cc3d": Call(theirs, lambda sizes: [sizes.sum()])},
    )


@inputs.kept
def parts(size: int, kind: str) -> Any:
    """About half of the mesh."""
    return vtkwinnow.threshold(
        inputs.KINDS[kind](size), "f", lower_threshold=0.5, all_scalars=False
    )


def _regions(size: int, kind: str, mode: Any) -> Case:
    mesh = parts(size, kind)
    is_all = mode == "all"
    ours = partial(vtkwinnow.connectivity, mesh, extraction_mode=mode, color_regions=is_all)

    def figures(regions: Any) -> list[Any]:
        return counts(regions)[1:] + (_region_count(regions) if is_all else [])

    number = 5 if is_all else 4
    peers = stock(vtkConnectivityFilter, mesh, figures, ExtractionMode=number, ColorRegions=is_all)
    return Case(Call(ours, figures), peers)


for (dimensions, adjacency), neighbours in NEIGHBOURS.items():
    add(f"connectivity/smooth-mask/{neighbours}", _labels, dimensions, adjacency, False)
    add(f"connectivity/noisy-mask/{neighbours}", _labels, dimensions, adjacency, True)
add("connectivity/tissues", _tissues, False)
add("connectivity/tissues/periodic", _tissues, True)
add("connectivity/noisy-mask/sizes", _sizes)
for kind in "hexahedra", "tetrahedra", "triangles":
    add(f"connectivity/{kind}/all", _regions, kind, "all")
    add(f"connectivity/{kind}/largest", _regions, kind, "largest")
