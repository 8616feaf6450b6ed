"""Handing any library's arrays to the compiled functions, and the results back to that library."""

from __future__ import annotations

import ctypes
import os
import sys
from array import array as packed
from collections.abc import Callable, Iterable, Mapping
from types import SimpleNamespace
from typing import Any

from . import WinnowFilters
from ._keywords import Backend
from ._options import WinnowError, choose, words_of

Device = tuple[int, int]
HOST: Device = (1, 0)
_PINNED, _CUDA, _MANAGED = 3, 2, 13
_BACKENDS = words_of(Backend)
_LIBRARY = ctypes.PyDLL(WinnowFilters.__file__)


def _compiled(name: str, *parameters: Any) -> Any:
    function = _LIBRARY[name]
    function.restype, function.argtypes = ctypes.py_object, parameters
    return function


_INT, _BYTES, _OBJECT = ctypes.c_int, ctypes.c_char_p, ctypes.py_object
_STREAM_FOR = _compiled("WinnowStreamFor", _INT, _INT)
_CALL = _compiled("WinnowCall", _BYTES, _INT, _INT, _INT, _OBJECT, _BYTES, _INT, _BYTES)
_EXPORT = _compiled("WinnowExport", _OBJECT, _INT)
_WRAP = _compiled("WinnowWrap", ctypes.c_void_p, _INT, _INT, _OBJECT)


def _checked(answer: Any) -> Any:
    if type(answer) is bytes:
        raise WinnowError(os.fsdecode(answer))
    return answer


class _Result:
    """What a library's from_dlpack takes. Its values are complete, so no stream has to wait."""

    __slots__ = ("device", "held")

    def __init__(self, held: object, device: Device) -> None:
        self.held, self.device = held, device

    def __dlpack_device__(self) -> Device:
        return self.device

    def __dlpack__(self, *, max_version: tuple[int, int] | None = None, **_: Any) -> Any:
        return _checked(_EXPORT(self.held, max_version is not None and max_version[0] >= 1))


_Adopt = Callable[[object, Device], Any]
_ADOPTERS: dict[tuple[type, Device], _Adopt] = {}


def _adopter_for(array: Any) -> _Adopt:
    """What makes a result an array of this one's library."""
    if hasattr(array, "__array_namespace__"):
        libraries = [array.__array_namespace__()]
    else:
        libraries = [sys.modules.get(c.__module__.partition(".")[0]) for c in type(array).__mro__]
    library = next((each for each in libraries if hasattr(each, "from_dlpack")), None)
    if library is not None and getattr(library, "__name__", "") != "numpy":
        return lambda held, device: library.from_dlpack(_Result(held, device))
    if device_of(array) != HOST:
        return _Result
    from numpy import asarray

    return lambda held, _: asarray(SimpleNamespace(__array_struct__=held))


def with_dlpack(values: Any) -> Any:
    """Lists, and whatever else does not speak DLPack, go through NumPy."""
    if hasattr(values, "__dlpack__"):
        if hasattr(values, "filled") and values.mask.any():
            raise WinnowError("masked arrays are not supported; fill or compress them first")
        return values
    from numpy import asarray

    return asarray(values)


def device_of(array: Any) -> Device:
    kind, ordinal = array.__dlpack_device__()
    if kind in (HOST[0], _PINNED):
        return HOST
    return int(_CUDA if kind == _MANAGED else kind), ordinal


def _exportable(array: Any) -> Any:
    """NumPy refuses some of its arrays: other byte orders, odd strides and, in old releases,
    booleans and what is read-only."""
    import numpy as np

    if array.dtype.kind not in "biuf":
        raise WinnowError(f"values of the type {array.dtype} are not supported")
    array = array.view(np.uint8) if array.dtype.kind == "b" else array
    if not array.dtype.isnative or any(stride % array.itemsize for stride in array.strides):
        return array.astype(array.dtype.newbyteorder("="), order="C")
    interface = array.__array_interface__
    interface = {**interface, "data": (interface["data"][0], False)}
    return np.asarray(SimpleNamespace(__array_interface__=interface, owner=array))


def _is_numpy(array: Any) -> bool:
    return isinstance(array, getattr(sys.modules.get("numpy"), "ndarray", ()))


def capsule_of(array: Any, stream: int | None) -> Any:
    if _is_numpy(array):
        try:
            return array.__dlpack__()
        except (BufferError, TypeError):
            return _exportable(array).__dlpack__()
    if getattr(array, "requires_grad", False):
        array = array.detach()
    try:
        return array.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:
        return array.__dlpack__(stream=stream)


def stream_for(device: Device) -> int | None:
    return None if device == HOST else _checked(_STREAM_FOR(*device)) or None


def wrap(address: int, values: Any) -> None:
    """Gives the values to the vtkWinnowDeviceArray there."""
    array = with_dlpack(values)
    device = device_of(array)
    _checked(_WRAP(address, *device, capsule_of(array, stream_for(device))))


def call(
    function: bytes,
    arrays: Mapping[str, Any],
    numbers: Iterable[float],
    backend: Backend | None,
    words: Iterable[str] = (),
) -> list[Any]:
    """The first array decides the device and the library. A later one may be None."""
    first = device = stream = None
    capsules = []
    for name, values in arrays.items():
        if values is None and first is not None:
            capsules.append(None)
            continue
        array = with_dlpack(values)
        if first is None:
            first, device = array, device_of(array)
            stream = stream_for(device)
        elif device_of(array) != device:
            raise WinnowError(f"{name} is not on the same device as {next(iter(arrays))}")
        capsules.append(capsule_of(array, stream))
    assert device is not None
    doubles = packed("d", numbers)
    text = " ".join(words).encode()
    where = -1 if backend is None else choose("backend", backend, _BACKENDS)
    results = _CALL(
        function, *device, where, tuple(capsules), doubles.tobytes(), len(doubles), text
    )
    kind = type(first), device
    adopt = _ADOPTERS.get(kind) or _ADOPTERS.setdefault(kind, _adopter_for(first))
    return [each if type(each) is int else adopt(each, device) for each in _checked(results)]
