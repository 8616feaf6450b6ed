"""Running one filter once, from Python."""

from __future__ import annotations

import ctypes
import logging
import os
import signal
import sys
import threading
import warnings
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

from vtkmodules.util.misc import calldata_type
from vtkmodules.vtkCommonCore import VTK_STRING
from vtkmodules.vtkCommonDataModel import vtkDataObject

from . import WinnowFilters
from ._idle import refuse_idle
from ._options import ARRAY_INDICES, WinnowError, Words, set_options
from .WinnowFilters import vtkWinnowFilter

_LIBRARY = ctypes.CDLL(WinnowFilters.__file__)
_LOG = logging.getLogger("vtkwinnow")


def is_pyvista(data: object) -> bool:
    return isinstance(data, getattr(sys.modules.get("pyvista"), "DataObject", ()))


def _update_without_gil(algorithm: vtkWinnowFilter) -> None:
    ctrl_c_raises_here = (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )
    update = _LIBRARY.WinnowUpdateUntilInterrupted if ctrl_c_raises_here else _LIBRARY.WinnowUpdate
    address = algorithm.GetAddressAsString("vtkAlgorithm").removeprefix("Addr=")
    update(ctypes.c_void_p(int(address, 16)))


def _update(algorithm: vtkWinnowFilter, progress_bar: bool) -> None:
    messages: list[str] = []

    @calldata_type(VTK_STRING)  # type: ignore[untyped-decorator]
    def note(_caller: object, _event: str, text: str | bytes) -> None:
        # VTK puts the source line and the object's address first.
        messages.append(os.fsdecode(text).partition("): ")[2].strip())

    algorithm.AddObserver("WarningEvent", note)
    # With an observer, VTK does not print the error as well.
    algorithm.AddObserver("ErrorEvent", lambda *_: None)
    with ExitStack() as stack:
        if progress_bar:
            from tqdm import tqdm  # type: ignore[import-untyped, unused-ignore]

            bar = tqdm(total=100, desc=algorithm.GetClassName().removeprefix("vtkWinnow"), unit="%")
            stack.enter_context(bar)
            algorithm.AddObserver(
                "ProgressEvent",
                lambda caller, _: bar.update(round(100 * caller.GetProgress()) - bar.n),
            )
        _update_without_gil(algorithm)
    if cause := algorithm.GetLastError():
        raise WinnowError(os.fsdecode(cause))
    _LOG.info("%s: %s", algorithm.GetClassName(), algorithm.GetExecutionSummary())
    for message in messages:
        warnings.warn(message, RuntimeWarning, stacklevel=4)


def run(algorithm: vtkWinnowFilter, arguments: Mapping[str, Any], words: Words) -> Any:
    """Takes a public function's locals(). Gives PyVista's type for a PyVista input's output."""
    options = {**arguments, **arguments["more"]}
    data, progress_bar, _ = (options.pop(name) for name in ("data", "progress_bar", "more"))
    from_pyvista = is_pyvista(data)
    if from_pyvista and not isinstance(data, vtkDataObject):
        raise WinnowError(
            "this PyVista runs on another build of VTK, such as cvista. Set PYVISTA_VTK_BACKEND=vtk"
        )
    if not isinstance(data, vtkDataObject):
        raise TypeError(f"the data must be a VTK or PyVista object, not {type(data).__name__}")
    for option in ARRAY_INDICES.keys() & arguments["more"].keys():
        raise TypeError(f"{option}: there is no such option")
    algorithm.SetInputDataObject(data)
    # Under MPI, the other ranks need not be making this call.
    algorithm.SetController(None)
    if from_pyvista:
        from . import _pyvista

        _pyvista.prepare(algorithm, data)
    refuse_idle(set_options(algorithm, options, words))
    _update(algorithm, progress_bar)
    if from_pyvista:
        return _pyvista.wrap_output(algorithm, data)
    return algorithm.GetOutputDataObject(0)
