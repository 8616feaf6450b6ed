"""Rows for mesh.winnow, each beside PyVista's method of the same name."""

from functools import partial
from typing import Any

from . import inputs, regions
from .rows import Call, Case, add, counts, package


def _method(size: int, make: Any, method: str, **options: Any) -> Case:
    if not hasattr(package("pyvista"), "register_dataset_accessor"):
        raise ImportError("needs PyVista 0.48")
    package("vtkwinnow.accessor")
    mesh = package("pyvista").wrap(make(size))
    return Case(
        Call(lambda: getattr(mesh.winnow, method)(**options), counts),
        {"PyVista": Call(partial(getattr(mesh, method), **options), counts)},
    )


for kind in "image", "structured", "hexahedra", "triangles":
    add(
        f"accessor/threshold/{kind}",
        _method,
        inputs.KINDS[kind],
        "threshold",
        value=0.5,
        scalars="f",
    )
for kind in "image", "structured", "hexahedra", "tetrahedra", "triangle-grid", "blocks":
    add(
        f"accessor/extract_surface/{kind}",
        _method,
        inputs.KINDS[kind],
        "extract_surface",
        algorithm="dataset_surface",
    )
for mode in "all", "largest":
    parts = partial(regions.parts, kind="hexahedra")
    add(f"accessor/connectivity/{mode}", _method, parts, "connectivity", extraction_mode=mode)
add("accessor/clean/soup", _method, inputs.soup, "clean")
add("accessor/clean/loose-hexahedra", _method, inputs.loose_hexahedra, "clean")
for kind in "blocks", "small-blocks":
    add(f"accessor/combine/{kind}", _method, inputs.KINDS[kind], "combine")
    add(f"accessor/combine/{kind}/merge", _method, inputs.KINDS[kind], "combine", merge_points=True)
