"""A drag in VTK, through to a frame of 1920 x 1080 pixels that is coloured by the tested array."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace

import vtkmodules.vtkRenderingOpenGL2  # noqa: F401
from vtkmodules.vtkCommonDataModel import vtkCompositeDataSet, vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D
from vtkmodules.vtkRenderingCore import (
    vtkActor,
    vtkCompositePolyDataMapper,
    vtkPolyDataMapper,
    vtkRenderer,
    vtkRenderWindow,
)
from vtkwinnow import vtkWinnowRuntime
from vtkwinnow.rendering import vtkWinnowCompositeMapper, vtkWinnowMapper

from . import filters, timing
from .checks import RunFailed
from .job import Operation
from .memory import HostPeak
from .results import Timing


def _mapper_for(last: vtkAlgorithm, operation: Operation, is_stock: bool) -> vtkPolyDataMapper:
    if isinstance(last.GetOutputDataObject(0), vtkCompositeDataSet):
        mapper = vtkCompositePolyDataMapper() if is_stock else vtkWinnowCompositeMapper()
    else:
        mapper = vtkPolyDataMapper() if is_stock else vtkWinnowMapper()
    mapper.SetInputConnection(last.GetOutputPort())
    if operation.association == vtkDataObject.FIELD_ASSOCIATION_CELLS:
        mapper.SetScalarModeToUseCellFieldData()
    else:
        mapper.SetScalarModeToUsePointFieldData()
    mapper.SelectColorArray(operation.arrays[0])
    mapper.SetScalarRange(0, 2)
    return mapper


def _window_with(mapper: vtkPolyDataMapper, edges: bool) -> vtkRenderWindow:
    actor, renderer, window = vtkActor(), vtkRenderer(), vtkRenderWindow()
    window.AddRenderer(renderer)
    window.SetSize(1920, 1080)
    window.OffScreenRenderingOn()
    # The start of OpenGL is no part of a mapper's first frame.
    window.Render()
    actor.SetMapper(mapper)
    actor.GetProperty().SetEdgeVisibility(edges)
    renderer.AddActor(actor)
    renderer.GetActiveCamera().SetPosition(3, 2, 4)
    renderer.ResetCamera()
    return window


def _time_frames(
    operation: Operation,
    repeat: int,
    change: Callable[[Mapping[str, float | str]], None],
    last: vtkAlgorithm,
    is_stock: bool,
    edges: bool = False,
) -> tuple[Timing, int]:
    timing.release_memory()
    host = HostPeak()
    filters.update(last)
    mapper = _mapper_for(last, operation, is_stock)
    window = _window_with(mapper, edges)

    def draw() -> float:
        start = time.perf_counter()
        window.Render()
        window.WaitForCompletion()
        return 1e3 * (time.perf_counter() - start)

    def move(settings: Mapping[str, float | str]) -> Timing:
        change(settings)
        update_ms, draw_ms = filters.update(last), draw()
        return Timing(update_ms + draw_ms, draw_ms=draw_ms)

    first_ms = draw()
    found = replace(
        timing.to_and_fro(operation, repeat, move),
        first_draw_ms=first_ms,
        redraw_ms=min(draw(), draw()),
        path="VTK" if is_stock else mapper.GetLastPath(),
        peak_host_bytes=host.rise(),
        peak_device_bytes=vtkWinnowRuntime.GetPeakDeviceBytes(),
    )
    reason = "" if is_stock else mapper.GetLastReason()
    window.Finalize()
    if found.path == "VTK" and not is_stock:
        raise RunFailed(f"the mapper left the surface to VTK: {reason}")
    return found, last.GetOutputDataObject(0).GetNumberOfElements(vtkDataObject.CELL)


def drag(
    operation: Operation, data: vtkDataObject, backend: str, repeat: int, edges: bool = False
) -> tuple[Timing, int]:
    if backend == "stock":
        last = filters.stock(operation, data)
        first = last.GetInputAlgorithm()
    else:
        first = last = filters.winnow(operation, data, backend)
        first.KeepOnDeviceOn()

    def change(settings: Mapping[str, float | str]) -> None:
        filters.apply(first, settings)

    return _time_frames(operation, repeat, change, last, backend == "stock", edges)


def contour(operation: Operation, data: vtkDataObject, is_stock: bool, repeat: int) -> Timing:
    """Stock's Flying Edges at the operation's lower bound, through either mapper."""
    algorithm = vtkFlyingEdges3D()
    algorithm.SetInputData(data)
    algorithm.SetInputArrayToProcess(0, 0, 0, operation.association, operation.arrays[0])

    def change(settings: Mapping[str, float | str]) -> None:
        algorithm.SetValue(0, settings["LowerThreshold"])

    change(operation.settings)
    found, cells = _time_frames(operation, repeat, change, algorithm, is_stock)
    if cells == 0:
        raise RunFailed("the contour is empty")
    return found
