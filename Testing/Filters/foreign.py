"""Arrays of libraries that Winnow knows only through DLPack."""

import ctypes
import importlib
import os
from types import SimpleNamespace

import numpy as np
import pytest
from harness import runtime

STAGED = os.environ.get("WINNOW_STAGE_ON_CPU") == "1"


class Foreign:
    """NumPy is behind it. Under WINNOW_STAGE_ON_CPU=1 it says that it is on the mock GPU."""

    def __init__(self, values, device=None):
        values = np.asarray(values)
        self.values = values.view(np.uint8) if values.dtype == bool else values
        self.ndim = values.ndim
        self.device = device or (12 if STAGED else 1, 0)

    def __dlpack_device__(self):
        return self.device

    def __dlpack__(self, **options):
        return self.values.__dlpack__(**options)

    def __array_namespace__(self):
        return SimpleNamespace(from_dlpack=lambda result: Foreign(np.from_dlpack(result)))


def gpu_library(name):
    if STAGED or not runtime.IsCUDAAvailable():
        pytest.skip("it needs the GPU")
    # JAX would take most of the card.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    try:
        return importlib.import_module(name)
    except ImportError:
        pytest.skip(f"{name} is not installed")


def in_cupy(values):
    """With the same strides and alignment."""
    cupy = gpu_library("cupy")
    if values.size == 0:
        return cupy.empty(values.shape, values.dtype)
    steps = [(size - 1) * stride for size, stride in zip(values.shape, values.strides, strict=True)]
    before = -sum(min(step, 0) for step in steps)
    start = values.ctypes.data - before
    held = bytes(start % 8) + ctypes.string_at(start, sum(map(abs, steps)) + values.itemsize)
    memory = cupy.asarray(np.frombuffer(held, np.uint8).copy()).data
    return cupy.ndarray(values.shape, values.dtype, memory + (start % 8 + before), values.strides)


def through(wrap, function, *arguments, **options):
    """Calls it on wrapped arrays, and gives NumPy's in place of the wrapped ones that it gives."""

    def inward(value):
        return wrap(value) if isinstance(value, np.ndarray) else value

    def outward(value):
        if isinstance(value, dict):
            return {key: outward(each) for key, each in value.items()}
        if isinstance(value, tuple):
            return tuple(map(outward, value))
        if value is None or isinstance(value, int):
            return value
        assert type(value) is type(wrap(np.zeros(1))), "a result is of another library"
        return value.get() if wrap is in_cupy else getattr(value, "values", value)

    options = {name: inward(value) for name, value in options.items()}
    return outward(function(*map(inward, arguments), **options))


def layouts(values):
    """The same values in memory of every kind."""
    yield values
    yield np.asfortranarray(values)
    yield np.ascontiguousarray(np.moveaxis(values, 0, -1)).transpose(np.roll(range(values.ndim), 1))
    yield np.flip(np.flip(values).copy())
    yield np.stack([values, values], -1)[..., 1]
    yield np.pad(values, 1)[(slice(1, -1),) * values.ndim]
    unaligned = np.zeros(values.nbytes + 1, np.uint8)[1:].view(values.dtype).reshape(values.shape)
    unaligned[...] = values
    yield unaligned
