"""Between NumPy arrays and a vtkTable. NumPy is imported late: the classes work without it."""

from __future__ import annotations

import os
from typing import Any

from vtkmodules.vtkCommonCore import vtkAbstractArray, vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkFieldData, vtkTable

from ._options import WinnowError


class Table(dict[str, Any]):
    """Columns by name, as NumPy arrays. pandas.DataFrame takes it, and so does a VTK filter.

    A column of several components has a key for each, such as centroid_0, since pandas takes only
    flat columns. table["centroid"] gives it whole.
    """

    #: Of a histogram: the inclusive upper bound of Otsu's lower class, or NaN if it has not two.
    otsu_threshold: float

    def __init__(self, table: vtkTable) -> None:
        self._table = table
        self._wide: dict[str, Any] = {}
        for name, column in _arrays_of(table.GetRowData()).items():
            if column.ndim == 1:
                self[name] = column
            else:
                self._add_wide(name, column)

    def _add_wide(self, name: str, column: Any) -> None:
        self._wide[name] = column
        self.update(zip(self._keys_of(name), column.T))  # noqa: B905  Python 3.9 has no strict.

    def _keys_of(self, name: str) -> list[str]:
        return [f"{name}_{number}" for number in range(self._wide[name].shape[1])]

    def _is_whole(self, name: str) -> bool:
        return name in self._wide and name not in self and self.keys() >= {*self._keys_of(name)}

    def _is_as_made(self, name: str) -> bool:
        parts = map(self.get, self._keys_of(name))
        return self._is_whole(name) and all(map(_is_same, parts, self._wide[name].T))

    def _by_column(self, wide: list[str]) -> dict[str, Any]:
        """The columns in order, with these in place of their components."""
        owners = {key: name for name in wide for key in self._keys_of(name)}
        return {name: self[name] for name in dict.fromkeys(owners.get(key, key) for key in self)}

    def __missing__(self, name: str) -> Any:
        import numpy as np

        if not self._is_whole(name):
            raise KeyError(f"{name!r} is none of the columns {list(self)}")
        if self._is_as_made(name):
            return self._wide[name]
        copy = np.column_stack([self[key] for key in self._keys_of(name)])
        # A write to it would be lost.
        copy.flags.writeable = False
        return copy

    def __vtk__(self) -> vtkTable:
        """The columns as they are now."""
        import numpy as np

        table = vtkTable()
        table.GetFieldData().ShallowCopy(self._table.GetFieldData())
        columns = self._by_column(list(filter(self._is_whole, self._wide)))
        shapes = {name: np.shape(column) for name, column in columns.items()}
        if len({shape[:1] for shape in shapes.values()}) > 1 or not all(shapes.values()):
            raise WinnowError(f"the columns differ in length: {shapes}")
        for name, values in columns.items():
            column = self._table.GetColumnByName(name)
            if column is not None and column.IsNumeric() and _is_same(values, _to_numpy(column)):
                column.Modified()
            else:
                column = to_vtk(name, values)
            table.AddColumn(column)
        # VTK takes no reference to what this returns before it drops Python's.
        self._table = table
        return table

    def __reduce__(self) -> tuple[Any, ...]:
        packed = list(filter(self._is_as_made, self._wide))
        fields = _arrays_of(self._table.GetFieldData())
        state = {name: value for name, value in vars(self).items() if name != "_table"}
        return _restore, (self._by_column(packed), packed, fields, state)

    def copy(self) -> Table:
        return _restore(*self.__reduce__()[1])


def _restore(
    columns: dict[str, Any], packed: list[str], fields: dict[str, Any], state: dict[str, Any]
) -> Table:
    table = Table(vtkTable())
    vars(table).update(state, _wide=dict(state["_wide"]))
    for name, values in fields.items():
        table._table.GetFieldData().AddArray(to_vtk(name, values))
    for name, column in columns.items():
        if name in packed:
            table._add_wide(name, column)
        else:
            table[name] = column
    return table


def _is_same(values: Any, own: Any) -> bool:
    return type(values) is type(own) and values.__array_interface__ == own.__array_interface__


def _arrays_of(data: vtkFieldData) -> dict[str, Any]:
    arrays = map(data.GetAbstractArray, range(data.GetNumberOfArrays()))
    return {array.GetName(): _to_numpy(array) for array in arrays}


def _to_numpy(column: vtkAbstractArray) -> Any:
    import numpy as np

    if column.IsNumeric():
        return np.asarray(memoryview(column))
    texts = map(column.GetValue, range(column.GetNumberOfValues()))
    return np.array(list(map(os.fsdecode, texts)), object)


def to_vtk(name: str, values: Any) -> vtkAbstractArray:
    """Shares the memory where it can. Masked numbers become NaN."""
    import numpy as np
    from vtkmodules.util.numpy_support import numpy_to_vtk

    if np.ma.is_masked(values):
        values = values.astype(float).filled(np.nan)
    values = np.asarray(values)
    if values.dtype == bool:
        values = values.view(np.uint8)
    if values.dtype.kind in "iuf" and values.dtype.itemsize <= 8:
        # VTK has no 16-bit floats, and a bare type code means the host's byte order.
        code = "f" if values.dtype.char == "e" else values.dtype.char
        column = numpy_to_vtk(np.require(values, code, "CA"))
    elif values.dtype.kind in "SUTO" and all(isinstance(text, (str, bytes)) for text in values):
        column = vtkStringArray()
        for text in values.tolist():
            column.InsertNextValue(os.fsencode(text))
    else:
        raise WinnowError(f"{name} must hold real numbers or text, not {values.dtype}")
    column.SetName(name)
    return column


def _paired(arrays: dict[str, Any]) -> dict[str, Any]:
    """pandas pairs its entries by their labels, and xarray its own by their coordinates."""
    framed = [key for key, array in arrays.items() if hasattr(array, "reindex_like")]
    paired = dict(arrays)
    for key in framed[1:]:
        first, array = arrays[framed[0]], arrays[key]
        if hasattr(first, "axes") and hasattr(array, "axes"):
            axes = list(zip(first.axes, array.axes))  # noqa: B905
            if all(ours.equals(theirs) for ours, theirs in axes):
                continue
            if all(a.is_unique and len(a) == len(b) and a.isin(b).all() for a, b in axes):
                paired[key] = array.reindex_like(first)
                continue
        elif _coordinates(first) == _coordinates(array):
            continue
        raise WinnowError(
            f"{framed[0]} and {key} have different indexes. Align them, or pair them by position"
            " with to_numpy()"
        )
    return paired


def _coordinates(array: Any) -> Any:
    indexes = getattr(array, "indexes", {})
    return getattr(array, "dims", None), {name: indexes[name].tolist() for name in indexes}


def table_of(given: dict[str, Any]) -> vtkTable:
    """A column for each of these arrays of one shape: flat, and without the masked entries."""
    import numpy as np

    arrays = {key: np.asanyarray(array) for key, array in _paired(given).items()}
    if len({array.shape for array in arrays.values()}) > 1:
        shapes = ", ".join(f"{key} {array.shape}" for key, array in arrays.items())
        raise WinnowError(f"the arrays differ in shape: {shapes}")
    masks = [array.mask for array in arrays.values() if np.ma.is_masked(array)]
    if masks:
        arrays = {key: array[~np.logical_or.reduce(masks)] for key, array in arrays.items()}
    table = vtkTable()
    order: Any = "F" if np.isfortran(next(iter(arrays.values()))) else "C"
    for key, array in arrays.items():
        table.AddColumn(to_vtk(key, np.asarray(array).ravel(order)))
    return table
