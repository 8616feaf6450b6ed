"""One array between NumPy and VTK. This module and its users are imported at their first use."""

from __future__ import annotations

import os
from functools import cache
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkAbstractArray, vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkFieldData

from ._options import WinnowError


def to_numpy(column: vtkAbstractArray) -> Any:
    if column.IsNumeric():
        return np.asarray(memoryview(column))
    texts = map(column.GetValue, range(column.GetNumberOfValues()))
    return np.array(list(map(os.fsdecode, texts)), object)


def arrays_of(data: vtkFieldData) -> dict[str, Any]:
    arrays = map(data.GetAbstractArray, range(data.GetNumberOfArrays()))
    return {array.GetName(): to_numpy(array) for array in arrays}


def is_missing(item: object) -> bool:
    """None, NaN, and pandas' NA and NaT."""
    return item is None or type(item).__name__ == "NAType" or bool(item != item)


def as_array(values: Any) -> Any:
    """A plain or masked array. Where numbers are missing, they become NaN."""
    if type(values) is np.ndarray and values.dtype.kind != "O":
        return values
    plain = getattr(getattr(values, "dtype", None), "numpy_dtype", None)
    if plain is not None and plain.kind in "biuf":
        if values.isna().any():
            return values.to_numpy(float, na_value=np.nan)
        return values.to_numpy(plain)
    if hasattr(values, "__dlpack__") and not hasattr(values, "__array__"):
        return np.from_dlpack(values)
    array = np.asanyarray(values)
    if array.dtype.kind == "O" and not any(isinstance(item, (str, bytes)) for item in array.flat):
        numbers = np.array([np.nan if is_missing(item) else item for item in array.flat])
        if numbers.dtype.kind in "biuf" and numbers.size == array.size:
            numbers = numbers.reshape(array.shape)
            return np.ma.array(numbers, mask=array.mask) if np.ma.is_masked(array) else numbers
    return array


@cache
def _class_for(code: str) -> Any:
    return type(numpy_to_vtk(np.zeros(1, code)))


def to_vtk(name: str, values: Any) -> vtkAbstractArray:
    """Shares the memory where it can. Masked numbers become NaN."""
    if type(values) is not np.ndarray or values.dtype.kind == "O":
        values = as_array(values)
        if np.ma.is_masked(values) and values.dtype.kind not in "biuf":
            raise WinnowError(f"{name} cannot have missing text here")
        if np.ma.is_masked(values):
            values = values.astype(float).filled(np.nan)
        values = np.asarray(values)
    kind = values.dtype.kind
    if kind in "biuf" and values.dtype.itemsize <= 8 and values.ndim <= 2:
        # VTK has no 16-bit floats, and a bare type code means the host's byte order.
        code = {"e": "f", "?": "B"}.get(values.dtype.char, values.dtype.char)
        flat = np.asarray(values.view(code) if kind == "b" else values, code).ravel()
        flat = flat if flat.flags.aligned else flat.copy()
        column = _class_for(code)()
        if values.ndim == 2:
            column.SetNumberOfComponents(values.shape[1])
        column.SetVoidArray(flat, flat.size, 1)
        # Where VTK shares buffers between arrays, the buffer may outlive this one.
        owner = column.GetBuffer() if hasattr(column, "GetBuffer") else column
        owner._numpy_reference = flat
    elif kind in "SUTO" and all(isinstance(text, (str, bytes)) for text in values):
        column = vtkStringArray()
        for text in values.tolist():
            column.InsertNextValue(os.fsencode(text))
    elif kind in "biuf" and values.ndim > 2:
        raise WinnowError(f"{name} must have one or two axes, not the shape {values.shape}")
    else:
        raise WinnowError(f"{name} must hold real numbers or text, not {values.dtype}")
    column.SetName(name)
    return column
