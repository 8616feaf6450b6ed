"""Contours, slices and clips beside stock's fastest filter for each, and drags of two of them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np
import vtkwinnow
from model import view
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkFiltersCore import vtkContourFilter, vtkFlyingEdges3D, vtkPlaneCutter
from vtkmodules.vtkFiltersGeneral import vtkTableBasedClipDataSet

from .. import datasets, fields, workloads
from ..arrays import generate
from ..bench import Bench
from ..job import Job, Operation, threshold_to_surface
from ..results import Record

_PLANE, _MOVED_PLANE = (vtkwinnow.plane((1, 2, 3), (x, 0.5, 0.5)) for x in (0.5, 0.501))


def _tetrahedra(side: int) -> vtkDataObject:
    """With f on the points."""
    grid = datasets.shuffled_tetrahedra(side)
    x, y, z = np.rint(view(grid.GetPoints().GetData()).reshape(-1, 3) * (side - 1)).astype(int).T
    values = view(fields.gyroid(side)).ravel()[x + side * (y + side * z)]
    f = generate("float64", values.shape, lambda part: values[part])
    f.SetName("f")
    grid.GetCellData().Initialize()
    grid.GetPointData().AddArray(f)
    return grid


def _operations(value: float, is_image: bool) -> dict[str, Operation]:
    return {
        "contour": Operation(
            vtkwinnow.vtkWinnowContour,
            vtkFlyingEdges3D if is_image else vtkContourFilter,
            arrays=("f",),
            settings={"ComputeNormals": False, "ContourValues": [value]},
            stock_settings={"ComputeNormals": False, "Value": (0, value)},
            nudged={"ContourValues": [value + 1e-3]},
        ),
        "slice": Operation(
            vtkwinnow.vtkWinnowSlice,
            vtkPlaneCutter,
            settings={"CutFunction": _PLANE},
            stock_settings={"Plane": _PLANE, "BuildTree": False},
            nudged={"CutFunction": _MOVED_PLANE},
        ),
        "clip": Operation(
            vtkwinnow.vtkWinnowClip,
            vtkTableBasedClipDataSet,
            arrays=("f",),
            settings={"Value": value},
            own_settings={"Invert": False},
            nudged={"Value": value + 1e-3},
        ),
        "clip-plane": Operation(
            vtkwinnow.vtkWinnowClip,
            vtkTableBasedClipDataSet,
            settings={"ClipFunction": _PLANE},
            own_settings={"Invert": False},
            nudged={"ClipFunction": _MOVED_PLANE},
        ),
    }


def jobs(divisor: int) -> Iterator[Job]:
    # On fewer, the field has faces that stock cuts in another way.
    side = max(workloads.divided(80, divisor), 27)
    inputs: dict[str, Callable[[], vtkDataObject]] = {
        "image": workloads.STANDARD["threshold-image"].job(divisor).make_input,
        "hex": workloads.STANDARD["threshold-hex"].job(divisor).make_input,
        "tets": lambda: _tetrahedra(workloads.divided(140, divisor)),
        "polyhedra": lambda: datasets.as_polyhedra(datasets.hexahedra(side, f=fields.gyroid(side))),
    }
    for kind, make in inputs.items():
        once = cache(make)
        for name, operation in _operations(
            1.2 if kind == "image" else 0.1, kind == "image"
        ).items():
            if name != "clip-plane" or kind in ("hex", "tets"):
                yield Job(f"{name}-{kind}", once, operation, any_cells=True)
        if kind == "image":
            skin = threshold_to_surface(1.2, 2)
            skin = replace(skin, stock=None, own_settings={**skin.own_settings, "CutCells": True})
            yield Job("cut-surface-image", once, skin, any_cells=True)


def run(bench: Bench) -> Iterator[Record]:
    for job in jobs(bench.options.divisor):
        if not bench.options.selects(job.name):
            continue
        case = bench.compare(job)
        case.time_cold("auto")
        for backend in bench.backends:
            case.time_warm(backend)
        if bench.options.frames and job.name in ("contour-image", "cut-surface-image"):
            # Only this needs OpenGL.
            from ..frame_drag import drag

            for backend in bench.backends:
                case.time_drag(f"{backend}-frame", drag, backend)
        yield case.record
