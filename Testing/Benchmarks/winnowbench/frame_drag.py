"""A drag in VTK, through to a frame of 1920 x 1080 pixels that is coloured by the tested array."""

import time
from collections.abc import Mapping

import vtkmodules.vtkRenderingOpenGL2  # noqa: F401
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper, vtkRenderer, vtkRenderWindow

from . import filters, timing
from .job import Operation
from .results import Timing


def _window_with(mapper: vtkPolyDataMapper) -> vtkRenderWindow:
    actor, renderer, window = vtkActor(), vtkRenderer(), vtkRenderWindow()
    actor.SetMapper(mapper)
    renderer.AddActor(actor)
    renderer.GetActiveCamera().SetPosition(3, 2, 4)
    renderer.ResetCamera()
    window.AddRenderer(renderer)
    window.SetSize(1920, 1080)
    window.OffScreenRenderingOn()
    return window


def drag(
    operation: Operation, data: vtkDataObject, backend: str, repeat: int
) -> tuple[Timing, int]:
    if backend == "stock":
        last = filters.stock(operation, data)
        first = last.GetInputAlgorithm()
    else:
        first = last = filters.winnow(operation, data, backend)
        first.KeepOnDeviceOn()
    mapper = vtkPolyDataMapper()
    mapper.SetInputConnection(last.GetOutputPort())
    if operation.association == vtkDataObject.FIELD_ASSOCIATION_CELLS:
        mapper.SetScalarModeToUseCellFieldData()
    else:
        mapper.SetScalarModeToUsePointFieldData()
    mapper.SelectColorArray(operation.arrays[0])
    mapper.SetScalarRange(0, 2)
    window = _window_with(mapper)
    window.Render()

    def move(settings: Mapping[str, float | str]) -> Timing:
        filters.apply(first, settings)
        update_ms, start = filters.update(last), time.perf_counter()
        window.Render()
        window.WaitForCompletion()
        draw_ms = 1e3 * (time.perf_counter() - start)
        return Timing(update_ms + draw_ms, draw_ms=draw_ms)

    found = timing.to_and_fro(operation, repeat, move)
    window.Finalize()
    return found, mapper.GetInput().GetNumberOfCells()
