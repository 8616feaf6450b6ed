"""The functions that give a table."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._columns import Table, late
from ._device import is_on_device, statistics_on_device
from ._help import described
from ._keywords import HistogramOptions, StatisticsOptions
from ._options import WinnowError
from ._run import run
from .WinnowFilters import vtkWinnowGroupStatistics, vtkWinnowHistogram

if TYPE_CHECKING:
    from typing import Unpack


@described(vtkWinnowHistogram, HistogramOptions, pass_bin_edges=True)
def histogram(data: Any, scalars: Any = None, **options: Unpack[HistogramOptions]) -> Table:
    """A row for each bin: its centre in bin_extents, its edges, and its count in bin_values.

    `data` is a VTK or PyVista object, a Table or a data frame. `scalars` is then the name of one of
    its arrays, or an array with a value for each point, cell or row. Or `data` is the values, as a
    NumPy array of any shape.

    >>> table = vtkwinnow.histogram(mesh, "RTData", bin_count=20)
    >>> counts, edges = table["bin_values"], table.edges
    """
    if "label_array" in options:
        raise TypeError("label_array: there is no such option")
    if is_on_device(data):
        raise WinnowError("for an array on the GPU, call vtkwinnow.arrays.histogram")
    given: dict[str, Any] = {"scalars": scalars, "pass_bin_edges": True, **options}
    if options.get("custom_bin_ranges") is not None:
        given.setdefault("use_custom_bin_ranges", True)
    is_vtk = hasattr(data, "IsA") or isinstance(data, Table)
    data, _ = late("_inputs").to_data_object(data, given)
    algorithm, scalars = vtkWinnowHistogram(), given.pop("scalars")
    table = Table(run(algorithm, data, given, HistogramOptions, scalars))
    if not is_vtk and "vtkGhostType_total" in table:
        # It stood in for a mask.
        del table["vtkGhostType_total"], table["vtkGhostType_average"]
    table.otsu_threshold = algorithm.GetOtsuThreshold()
    table._heights = options.get("bin_values_array_name") or table._heights
    table._is_logarithmic = bool(options.get("log_scale"))
    return table


@described(vtkWinnowGroupStatistics, StatisticsOptions)
def group_statistics(data: Any, scalars: Any = None, **options: Unpack[StatisticsOptions]) -> Table:
    """A row for each value of `label_array`, with the count, mean and so on of `scalars`.

    `data` and `scalars` are as for histogram. A value whose label is missing is in no row.
    Arrays on the GPU give columns of their own library, which stay there.

    >>> table = vtkwinnow.group_statistics([1.0, 2.0, 6.0], label_array=["oil", "gas", "oil"])
    >>> means = dict(zip(table["label_name"], table["mean"]))
    """
    given: dict[str, Any] = {"scalars": scalars, **options}
    if is_on_device(data):
        return statistics_on_device(data, given)
    has_groups = given.get("label_array") is not None or given.get("group_by_block")
    if given.get("labels") is not None and not has_groups:
        raise WinnowError("labels only fixes the rows; give the array to group by as label_array")
    data, coded = late("_inputs").to_data_object(data, given)
    scalars = given.pop("scalars")
    table = Table(run(vtkWinnowGroupStatistics(), data, given, StatisticsOptions, scalars))
    return table if coded is None else late("_labels").decode(table, coded)
