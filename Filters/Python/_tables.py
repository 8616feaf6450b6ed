"""The functions that give a table."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from vtkmodules.vtkCommonDataModel import vtkDataObject

from ._columns import Table, table_of
from ._options import ArrayName, Backend, WinnowError
from ._run import is_pyvista, run
from .WinnowFilters import vtkWinnowGroupStatistics, vtkWinnowHistogram


def _with_vtk_data(arguments: dict[str, Any]) -> dict[str, Any]:
    """NumPy arrays become the columns of a vtkTable."""
    data = arguments["data"]
    data = data.__vtk__() if isinstance(data, Table) else data
    if isinstance(data, vtkDataObject) or is_pyvista(data):
        return {**arguments, "data": data}
    if arguments["scalars"] is not None:
        raise WinnowError("scalars names an array of a data set; here the data are the values")
    arrays = {"scalars": data}
    for key in "label_array", "weight_array":
        if arguments.get(key) is not None:
            arrays[key] = arguments[key]
    return {**arguments, "data": table_of(arrays), **{key: key for key in arrays}}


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
