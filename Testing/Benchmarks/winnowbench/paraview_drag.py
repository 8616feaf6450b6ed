"""A drag in ParaView, through to a frame of 1920 x 1080 pixels."""

import os
import time
from collections.abc import Mapping
from dataclasses import replace

from paraview import simple as pv
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkwinnow import rendering

from . import timing
from .checks import RunFailed
from .job import Operation
from .results import Timing


def drag(
    operation: Operation, data: vtkDataObject, backend: str, repeat: int, mode: str = "Extract"
) -> tuple[Timing, int]:
    if not hasattr(pv, "WinnowThreshold"):
        raise RunFailed(f"PV_PLUGIN_PATH is {os.environ.get('PV_PLUGIN_PATH')}, without Winnow")
    source = pv.TrivialProducer()
    source.GetClientSideObject().SetOutput(data)
    source.UpdatePipeline()
    array = ("POINTS", "CELLS")[operation.association], operation.arrays[0]
    options = {"Input": source, "Scalars": array, **operation.settings}
    if backend == "stock":
        threshold = pv.Threshold(**options)
    else:
        threshold = pv.WinnowThreshold(Backend=backend.upper(), OutputMode=mode, **options)
    view = pv.CreateRenderView(ViewSize=[1920, 1080], CameraPosition=[3, 2, 4])
    display = pv.Show(threshold, view)
    display.ColorArrayName = array
    display.LookupTable = pv.GetColorTransferFunction(array[1])
    display.LookupTable.RescaleTransferFunction(0, 2)
    if backend == "stock":
        # It would show a large grid as an outline.
        display.Representation = "Surface"
    view.Update()
    view.SMProxy.ResetCamera()

    def draw(is_moving: bool = False) -> float:
        start = time.perf_counter()
        (view.SMProxy.InteractiveRender if is_moving else view.SMProxy.StillRender)()
        view.GetRenderWindow().WaitForCompletion()
        return 1e3 * (time.perf_counter() - start)

    def move(settings: Mapping[str, float | str]) -> Timing:
        start = time.perf_counter()
        for name, value in settings.items():
            setattr(threshold, name, value)
        threshold.UpdatePipeline()
        # The panels ask for it after every Apply.
        threshold.GetDataInformation().GetNumberOfCells()
        view.Update()
        draw_ms = draw()
        return Timing(1e3 * (time.perf_counter() - start), draw_ms=draw_ms)

    first_ms = draw()
    draw(is_moving=True)
    found = timing.to_and_fro(operation, repeat, move)
    path = "VTK" if backend == "stock" else rendering.last_build().path
    found = replace(found, first_draw_ms=first_ms, path=path, turn_ms=draw(is_moving=True))
    faces = display.GetRepresentedDataInformation().GetNumberOfCells()
    for proxy in view, threshold, source:
        pv.Delete(proxy)
    return found, faces
