"""Arrays that are on the GPU, in VTK's pipelines and in group_statistics."""

from __future__ import annotations

from typing import Any

from vtkmodules.vtkCommonDataModel import vtkTable

from ._columns import Table
from ._dlpack import HOST, call, device_of, wrap
from ._options import WinnowError
from ._run import address_of
from .WinnowFilters import vtkWinnowDeviceArray

_PLAIN = "count", "sum", "mean", "stddev", "min", "max", "median"
_WEIGHTED = "weight", "weighted_sum", "weighted_mean", "weighted_stddev"
_OPTIONS = "label_array", "weight_array", "statistics", "percentiles", "sample_deviation", "backend"


@vtkWinnowDeviceArray.override
class _DeviceArray(vtkWinnowDeviceArray):  # type: ignore[misc]
    """From VTK 9.7 on, vtk_to_numpy needs __array__ of an array that is not one of VTK's own."""

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy as np
        from vtkmodules.util.numpy_support import vtk_to_numpy

        if copy is False:
            raise ValueError("NumPy can read a vtkWinnowDeviceArray only as a copy")
        plain, count = self.NewInstance(), self.GetNumberOfTuples()
        plain.SetNumberOfComponents(self.GetNumberOfComponents())
        plain.SetNumberOfTuples(count)
        if count:
            # DeepCopy would take 64-bit integers through doubles.
            self.GetTuples(0, count - 1, plain)
        values = np.asarray(vtk_to_numpy(plain), dtype)
        # A write would never reach the device.
        values.flags.writeable = bool(copy)
        return values


def as_vtk_array(values: Any, name: str | None = None) -> vtkWinnowDeviceArray:
    """A read-only VTK array on a CuPy, PyTorch or JAX array, or any other that speaks DLPack.

    The shape is (tuples,) or (tuples, components). Winnow's filters read the values where they
    are, and other readers get a host copy. Call Modified() after each write to them.

    >>> image.GetPointData().SetScalars(as_vtk_array(field.ravel(), "pressure"))
    """
    array = vtkWinnowDeviceArray()
    wrap(address_of(array), values)
    if name is not None:
        array.SetName(name)
    return array


def is_on_device(data: Any) -> bool:
    return hasattr(data, "__dlpack_device__") and device_of(data) != HOST


class DeviceTable(Table):
    """Its columns are arrays of the caller's library, which NumPy may not read."""

    __repr__ = dict.__repr__
    _repr_html_ = None  # type: ignore[assignment]


def statistics_on_device(data: Any, options: dict[str, Any]) -> Table:
    for option, value in options.items():
        if option not in _OPTIONS and value is not None:
            raise WinnowError(f"{option} is not supported for arrays on the GPU")
    weights = options.get("weight_array")
    known = _PLAIN if weights is None else _PLAIN + _WEIGHTED
    wanted = list(options.get("statistics") or known)
    for name in wanted:
        if name not in (*known, "label"):
            raise WinnowError(f"the statistic {name!r} is none of {', '.join(known)}")
    if not set(wanted) & set(_WEIGHTED):
        wanted += _WEIGHTED
    fractions = {"median": 0.5} if "median" in wanted else {}
    percentiles = options.get("percentiles")
    for percentile in map(float, () if percentiles is None else percentiles):
        if not 0 <= percentile <= 100:
            raise WinnowError(f"the percentile {percentile:g} is outside 0..100")
        fractions[f"p{abs(percentile)!r}".removesuffix(".0")] = percentile / 100
    names = [name for name in known if name in (*wanted, "count") and name != "median"]
    of_sample = options.get("sample_deviation")
    words = ["sample_stddev" if of_sample and name == "stddev" else name for name in names]
    arrays = {"data": data, "label_array": options.get("label_array"), "weight_array": weights}
    columns = call(b"group_statistics", arrays, fractions.values(), options.get("backend"), words)
    table = DeviceTable(vtkTable())
    table.update(zip(["label", *names, *fractions], columns))  # noqa: B905
    for name in _WEIGHTED:
        if name in table:
            table[name] = table.pop(name)
    return table
