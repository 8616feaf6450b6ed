"""VTK arrays, filled through NumPy."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from model import view
from numpy.typing import ArrayLike, NDArray
from vtkmodules.vtkCommonCore import (
    vtkDataArray,
    vtkDoubleArray,
    vtkFloatArray,
    vtkIntArray,
    vtkTypeInt64Array,
    vtkUnsignedCharArray,
)

from .parallel import map_slices

Array: TypeAlias = NDArray[Any]

_CLASSES = {
    "float32": vtkFloatArray,
    "float64": vtkDoubleArray,
    "int32": vtkIntArray,
    "int64": vtkTypeInt64Array,
    "uint8": vtkUnsignedCharArray,
}


def generate(
    dtype: str, shape: tuple[int, ...], rows: Callable[[slice], ArrayLike], components: int = 1
) -> vtkDataArray:
    """An array whose values, seen in `shape`, are `rows(s)` for each slice s of the first axis.

    VTK owns the memory, as it does a reader's. NumPy's own would lie in huge pages.
    """
    array = _CLASSES[dtype]()
    array.SetNumberOfComponents(components)
    array.SetNumberOfTuples(math.prod(shape) // components)
    values = view(array).reshape(shape)

    def fill(part: slice) -> None:
        values[part] = rows(part)

    map_slices(fill, shape[0], math.prod(shape[1:]))
    return array


def indices(part: slice) -> Array:
    return np.arange(part.start, part.stop)
