"""The functions that give a table. NumPy is imported late, since the classes work without it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import Any

from vtkmodules.vtkCommonCore import vtkAbstractArray, vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkTable

from ._options import ArrayName, Backend, WinnowError
from ._run import is_pyvista, run
from .WinnowFilters import vtkWinnowGroupStatistics, vtkWinnowHistogram


class Table(dict[str, Any]):
    """Columns by name, as NumPy arrays. pandas.DataFrame takes it, and so does a VTK filter.

    A column of several components has a key for each, such as centroid_0, since pandas takes only
    flat columns. table["centroid"] gives it whole.
    """

    #: Of a histogram: the bin edge that best splits it in two, or NaN if none does.
    otsu_threshold: float

    def __init__(self, table: vtkTable) -> None:
        self._table = table
        for index in range(table.GetNumberOfColumns()):
            name, column = table.GetColumnName(index), _to_numpy(table.GetColumn(index))
            if column.ndim == 1:
                self[name] = column
            else:
                self.update((f"{name}_{number}", part) for number, part in enumerate(column.T))

    def __missing__(self, name: str) -> Any:
        if not isinstance(name, str) or not self._table.GetRowData().HasArray(name):
            raise KeyError(f"{name!r} is none of the columns {list(self)}")
        return _to_numpy(self._table.GetColumnByName(name))

    def __vtk__(self) -> vtkTable:
        return self._table

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def _to_numpy(column: vtkAbstractArray) -> Any:
    import numpy as np

    if column.IsNumeric():
        return np.asarray(memoryview(column))
    texts = map(column.GetValue, range(column.GetNumberOfValues()))
    return np.array(list(map(os.fsdecode, texts)), object)


def _to_vtk(name: str, flat: Any) -> vtkAbstractArray:
    import numpy as np
    from vtkmodules.util.numpy_support import numpy_to_vtk

    if flat.dtype == bool:
        flat = flat.view(np.uint8)
    if flat.dtype.kind in "iuf" and flat.dtype.itemsize <= 8:
        # VTK has no 16-bit floats, and a bare type code means the host's byte order.
        code = "f" if flat.dtype.char == "e" else flat.dtype.char
        column = numpy_to_vtk(np.require(flat, code, "CA"))
    elif flat.dtype.kind in "SUTO" and all(isinstance(text, (str, bytes)) for text in flat):
        column = vtkStringArray()
        for text in flat.tolist():
            column.InsertNextValue(text)
    else:
        raise WinnowError(f"{name} must hold real numbers or text, not {flat.dtype}")
    column.SetName(name)
    return column


def _with_vtk_data(arguments: dict[str, Any]) -> dict[str, Any]:
    """NumPy arrays become the columns of a vtkTable, flat and without their masked entries."""
    data = arguments["data"]
    data = data.__vtk__() if isinstance(data, Table) else data
    if isinstance(data, vtkDataObject) or is_pyvista(data):
        return {**arguments, "data": data}

    import numpy as np

    if arguments["scalars"] is not None:
        raise WinnowError("scalars names an array of a data set; here the data are the values")
    arrays = {"scalars": np.asanyarray(data)}
    for key in "label_array", "weight_array":
        if arguments.get(key) is not None:
            arrays[key] = np.asanyarray(arguments[key])
    if len({array.shape for array in arrays.values()}) > 1:
        shapes = ", ".join(f"{key} {array.shape}" for key, array in arrays.items())
        raise WinnowError(f"the arrays differ in shape: {shapes}")
    masks = [array.mask for array in arrays.values() if np.ma.is_masked(array)]
    if masks:
        arrays = {key: array[~np.logical_or.reduce(masks)] for key, array in arrays.items()}
    table = vtkTable()
    order: Any = "F" if np.isfortran(arrays["scalars"]) else "C"
    for key, array in arrays.items():
        table.AddColumn(_to_vtk(key, np.asarray(array).ravel(order)))
    return {**arguments, "data": table, **{key: key for key in arrays}}


def histogram(
    data: Any,
    scalars: ArrayName | None = None,
    *,
    component: int = 0,
    bin_count: int = 10,
    custom_bin_ranges: Sequence[float] | None = None,
    drop_out_of_range: bool = False,
    bin_edges: Iterable[float] = (),
    log_scale: bool = False,
    weight_array: Any = None,
    weight_by_cell_size: bool = False,
    calculate_averages: bool = False,
    weight_averages: bool = False,
    normalize: bool = False,
    accumulation: bool = False,
    backend: Backend | None = None,
    keep_on_device: bool = False,
    progress_bar: bool = False,
    **more: Any,
) -> Table:
    """A row for each bin: its centre in bin_extents, and its count or weight in bin_values.

    `data` is a VTK or PyVista object or a Table, of which `scalars` and `weight_array` name arrays.
    Or it is a NumPy array of any shape, and `weight_array` another of that shape. See
    vtkWinnowHistogram for the rest.
    """
    more.setdefault("use_custom_bin_ranges", custom_bin_ranges is not None)
    arguments = _with_vtk_data(locals())
    algorithm = vtkWinnowHistogram()
    table = Table(run(algorithm, arguments, {}))
    table.otsu_threshold = algorithm.GetOtsuThreshold()
    return table


def group_statistics(
    data: Any,
    scalars: ArrayName | None = None,
    *,
    label_array: Any = None,
    labels: Iterable[int | str] | None = None,
    group_by_block: bool = False,
    component: int = 0,
    arrays: Iterable[str] = (),
    percentiles: Iterable[float] = (),
    sample_deviation: bool = False,
    weight_array: Any = None,
    weight_by_cell_size: bool = False,
    compute_geometry: bool = False,
    backend: Backend | None = None,
    keep_on_device: bool = False,
    progress_bar: bool = False,
    **more: Any,
) -> Table:
    """A row for each value of `label_array`, with the count, mean and so on of `scalars`.

    `data` is as for histogram; with a NumPy array, `label_array` is one too. `labels` fixes the
    rows. `compute_geometry` adds size, centroid and bounds. See vtkWinnowGroupStatistics for the
    rest.
    """
    if labels is not None and label_array is None and not group_by_block:
        raise WinnowError("labels only fixes the rows; give the array to group by as label_array")
    return Table(run(vtkWinnowGroupStatistics(), _with_vtk_data(locals()), {}))
