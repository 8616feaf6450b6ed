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
from typing import Any

from vtkmodules.vtkCommonDataModel import vtkDataObject

from . import WinnowFilters
from ._idle import refuse_idle
from ._options import WinnowError, set_options
from .WinnowFilters import vtkWinnowFilter

LIBRARY = ctypes.CDLL(WinnowFilters.__file__)
LIBRARY.WinnowApply.restype = ctypes.c_void_p
LIBRARY.WinnowApply.argtypes = [*[ctypes.c_void_p] * 3, ctypes.c_bool, ctypes.c_void_p]
_LOG = logging.getLogger("vtkwinnow")


def is_pyvista(data: object) -> bool:
    return isinstance(data, getattr(sys.modules.get("pyvista"), "DataObject", ()))


def address_of(item: Any) -> int:
    return int(item.GetAddressAsString("vtkObjectBase").removeprefix("Addr="), 16)


def _apply(algorithm: vtkWinnowFilter, data: vtkDataObject, output: vtkDataObject | None) -> Any:
    """Without the GIL. Fills `output` if that is of the right type."""
    ctrl_c_raises_here = (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )
    messages = ctypes.c_char_p()
    address = LIBRARY.WinnowApply(
        address_of(algorithm),
        address_of(data),
        None if output is None else address_of(output),
        ctrl_c_raises_here,
        ctypes.addressof(messages),
    )
    if cause := algorithm.GetLastError():
        raise WinnowError(os.fsdecode(cause))
    if _LOG.isEnabledFor(logging.INFO):
        _LOG.info("%s: %s", algorithm.GetClassName(), algorithm.GetExecutionSummary())
    for message in (messages.value or b"").split(b"\f")[:-1]:
        # VTK puts the source line and the object's address first.
        text = os.fsdecode(message).partition("): ")[2].strip()
        warnings.warn(text, RuntimeWarning, stacklevel=4)
    # A call would run __init__ again, and the classes of PyVista and VTK 9.5 refuse the address.
    return vtkDataObject.__new__(vtkDataObject, f"_{address:016x}_p_vtkDataObject")


def _progress_bar(algorithm: vtkWinnowFilter) -> Any:
    from tqdm import tqdm  # type: ignore[import-untyped, unused-ignore]

    bar = tqdm(total=100, desc=algorithm.GetClassName().removeprefix("vtkWinnow"), unit="%")
    algorithm.AddObserver(
        "ProgressEvent", lambda caller, _: bar.update(round(100 * caller.GetProgress()) - bar.n)
    )
    return bar


def run(
    algorithm: vtkWinnowFilter,
    data: Any,
    options: Mapping[str, Any],
    keywords: type,
    scalars: Any = None,
) -> Any:
    """`keywords` is the options' class in _keywords. A PyVista input gives PyVista's types."""
    from_pyvista = is_pyvista(data)
    if from_pyvista and not isinstance(data, vtkDataObject):
        raise WinnowError(
            "this PyVista runs on another build of VTK, such as cvista. Set PYVISTA_VTK_BACKEND=vtk"
        )
    if not isinstance(data, vtkDataObject):
        raise TypeError(f"the data must be a VTK or PyVista object, not {type(data).__name__}")
    if "scalars" in options:
        raise TypeError("scalars: there is no such option")
    options = {"scalars": scalars, **options}
    has_bar = options.pop("progress_bar", False)
    # Under MPI, the other ranks need not be making this call.
    algorithm.SetController(None)
    output = None
    if from_pyvista:
        from . import _pyvista

        output = _pyvista.prepare(algorithm, data)
    refuse_idle(set_options(algorithm, options, keywords))
    if has_bar:
        with _progress_bar(algorithm):
            output = _apply(algorithm, data, output)
    else:
        output = _apply(algorithm, data, output)
    return _pyvista.wrap_output(algorithm, data, output) if from_pyvista else output
