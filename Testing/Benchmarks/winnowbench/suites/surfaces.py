"""A threshold's drag through to its surface and its picture, and the surfaces of whole meshes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib.util import find_spec

from vtkmodules.vtkCommonDataModel import vtkDataObject

from .. import datasets, workloads
from ..bench import Bench
from ..case import Case
from ..job import Job, surface, threshold_to_surface
from ..results import Record


def _jobs(divisor: int) -> list[Job]:
    image, hexahedra = (
        workloads.STANDARD[name].job(divisor).make_input
        for name in ("threshold-image", "threshold-hex")
    )
    tetrahedra = partial(datasets.shuffled_tetrahedra, workloads.divided(140, divisor))
    by_cells = replace(
        threshold_to_surface(0, 2), association=vtkDataObject.FIELD_ASSOCIATION_CELLS
    )
    job = partial(Job, any_face_order=True)
    return [
        job("drag-image", image, threshold_to_surface(1.2, 2)),
        job("drag-hex", hexahedra, threshold_to_surface(0, 2)),
        job("drag-tets", tetrahedra, by_cells),
        job("surface-hex", hexahedra, surface()),
        job("surface-tets", tetrahedra, surface()),
    ]


def _time_pictures(bench: Bench, case: Case) -> None:
    """Only this needs OpenGL, so its modules are loaded here."""
    if find_spec("paraview"):
        from ..paraview_drag import drag

        end = "view"
    else:
        from ..frame_drag import drag

        end = "frame"
    for backend in bench.backends + ["stock"] * bench.options.peers:
        case.time_drag(f"{backend}-{end}", drag, backend)


def run(bench: Bench) -> Iterator[Record]:
    for job in _jobs(bench.options.divisor):
        if not bench.options.selects(job.name):
            continue
        case = bench.compare(job)
        if job.operation.nudged:
            for backend in bench.backends:
                case.time_warm(backend)
            if bench.options.frames:
                _time_pictures(bench, case)
        yield case.record
