"""A drag in ParaView with no option changed, until the view has all that it needs for a frame."""

import os
import time
from collections.abc import Mapping

from paraview import simple as pv
from vtkmodules.vtkCommonDataModel import vtkDataObject

from . import timing
from .checks import RunFailed
from .job import Operation
from .results import Timing


def drag(
    operation: Operation, data: vtkDataObject, backend: str, repeat: int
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
        threshold = pv.WinnowThreshold(Backend=backend.upper(), **options)
    view = pv.CreateRenderView()
    display = pv.Show(threshold, view)
    display.ColorArrayName = array
    if backend == "stock":
        # It would show a large grid as an outline.
        display.Representation = "Surface"
    view.Update()

    def move(settings: Mapping[str, float | str]) -> Timing:
        start = time.perf_counter()
        for name, value in settings.items():
            setattr(threshold, name, value)
        threshold.UpdatePipeline()
        # The panels ask for it after every Apply.
        threshold.GetDataInformation().GetNumberOfCells()
        view.Update()
        return Timing(1e3 * (time.perf_counter() - start))

    found = timing.to_and_fro(operation, repeat, move)
    faces = display.GetRepresentedDataInformation().GetNumberOfCells()
    for proxy in view, threshold, source:
        pv.Delete(proxy)
    return found, faces
