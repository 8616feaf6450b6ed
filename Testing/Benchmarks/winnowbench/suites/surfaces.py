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
    blocks = partial(datasets.touching_blocks, workloads.divided(256, divisor), (4, 4, 4))
    by_cells = replace(
        threshold_to_surface(0, 2), association=vtkDataObject.FIELD_ASSOCIATION_CELLS
    )
    job = partial(Job, any_face_order=True)
    return [
        job("drag-image", image, threshold_to_surface(1.2, 2)),
        job("drag-hex", hexahedra, threshold_to_surface(0, 2)),
        job("drag-tets", tetrahedra, by_cells),
        job("drag-blocks", blocks, threshold_to_surface(0, 2)),
        job("surface-hex", hexahedra, surface()),
        job("surface-tets", tetrahedra, surface()),
    ]


def _time_pictures(bench: Bench, case: Case, name: str) -> None:
    """Only this needs OpenGL, so its modules are loaded here."""
    peers = ["stock"] * bench.options.peers
    if find_spec("paraview"):
        from ..paraview_drag import drag as in_paraview

        for backend in bench.backends + peers:
            case.time_drag(f"{backend}-view", in_paraview, backend)
        for backend in bench.backends:
            case.time_drag(f"{backend}-view-surface", partial(in_paraview, mode="Surface"), backend)
        return

    from ..frame_drag import contour, drag

    for backend in bench.backends + peers:
        case.time_drag(f"{backend}-frame", drag, backend)
    for backend in bench.backends:
        case.time_drag(f"{backend}-frame-edges", partial(drag, edges=True), backend)
    for mapper in ["winnow", *peers] if name == "drag-image" else []:
        measure = partial(contour, is_stock=mapper == "stock", repeat=bench.options.repeat)
        case.time_on_input(f"contour-{mapper}", measure)


def run(bench: Bench) -> Iterator[Record]:
    for job in _jobs(bench.options.divisor):
        if not bench.options.selects(job.name):
            continue
        case = bench.compare(job)
        if job.operation.nudged:
            for backend in bench.backends:
                case.time_warm(backend)
            if bench.options.frames:
                _time_pictures(bench, case, job.name)
        yield case.record
