"""Creates and runs the filters, Winnow's and stock's."""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from vtkmodules.util.misc import calldata_type
from vtkmodules.vtkCommonCore import VTK_STRING, vtkSMPTools
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm
from vtkwinnow import vtkWinnowFilter, vtkWinnowRuntime

from .checks import RunFailed
from .job import Operation

BACKENDS = {"auto": vtkWinnowFilter.AUTO, "cuda": vtkWinnowFilter.CUDA, "cpu": vtkWinnowFilter.CPU}


def use_threads(count: int) -> None:
    """Gives Winnow and stock `count` threads each, or all cores for 0."""
    if not vtkSMPTools.SetBackend("TBB"):
        vtkSMPTools.SetBackend("STDThread")
    vtkSMPTools.Initialize(count)
    vtkWinnowRuntime.SetNumberOfThreads(count)


def apply(algorithm: vtkAlgorithm, settings: Mapping[str, Any]) -> None:
    for name, value in settings.items():
        getattr(algorithm, "Set" + name)(*value if isinstance(value, tuple) else [value])


def _create(kind: type[vtkAlgorithm], operation: Operation, data: vtkDataObject) -> vtkAlgorithm:
    algorithm = kind()
    # An object factory may have put another class, such as vtkmThreshold, in its place.
    if algorithm.GetClassName() != kind.__name__:
        raise RunFailed(f"{kind.__name__}() gave a {algorithm.GetClassName()}")
    algorithm.SetInputDataObject(data)
    for index, name in enumerate(operation.arrays):
        algorithm.SetInputArrayToProcess(index, 0, 0, operation.association, name)
    apply(algorithm, operation.settings)
    for value in operation.values:
        algorithm.AddValue(value)
    return algorithm


def stock(operation: Operation, data: vtkDataObject) -> vtkAlgorithm:
    assert operation.stock is not None
    settings = operation.stock_settings or operation.settings
    algorithm = _create(operation.stock, replace(operation, settings=settings), data)
    # Flying Edges alone would not carry the arrays.
    if hasattr(algorithm, "InterpolateAttributesOn"):
        algorithm.InterpolateAttributesOn()
    for kind in operation.stock_after:
        before, algorithm = algorithm, kind()
        algorithm.SetInputConnection(before.GetOutputPort())
    return algorithm


def winnow(operation: Operation, data: vtkDataObject, backend: str) -> vtkAlgorithm:
    algorithm = _create(operation.winnow, operation, data)
    apply(algorithm, operation.own_settings)
    algorithm.SetBackend(BACKENDS[backend])
    algorithm.KeepOnDeviceOff()
    if operation.before:
        upstream = winnow(operation.before, data, backend)
        algorithm.SetInputConnection(upstream.GetOutputPort())
    return algorithm


def through(algorithm: vtkAlgorithm, data: vtkDataObject) -> vtkDataObject:
    algorithm.SetInputDataObject(data)
    algorithm.Update()
    return algorithm.GetOutputDataObject(0)


def update(algorithm: vtkAlgorithm) -> float:
    """Runs the filter, and returns the wall time in ms."""
    errors: list[str] = []

    def on_error(_caller: vtkAlgorithm, _event: str, message: str) -> None:
        errors.append(" ".join(message.split()))

    observer = algorithm.AddObserver("ErrorEvent", calldata_type(VTK_STRING)(on_error))
    start = time.perf_counter()
    algorithm.Update()
    elapsed = time.perf_counter() - start
    algorithm.RemoveObserver(observer)
    if errors:
        raise RunFailed(errors[0])
    return 1e3 * elapsed
