"""The two threshold classes, with an AddValue that takes any Python or NumPy number."""

from numbers import Integral

from . import WinnowFilters
from .WinnowFilters import vtkWinnowThresholdBase


def _add_value(self: vtkWinnowThresholdBase, value: float) -> None:
    """Adds a value to the list for THRESHOLD_IN_LIST. Any 64-bit integer stays exact."""
    # VTK picks an overload by type alone, so it would refuse 2**63 and round NumPy's integers.
    if isinstance(value, Integral) and 0 <= int(value) < 2**64:
        self.AddUnsignedValue(int(value))
    elif isinstance(value, Integral) and -(2**63) <= int(value) < 0:
        vtkWinnowThresholdBase.AddValue(self, int(value))
    else:
        vtkWinnowThresholdBase.AddValue(self, float(value))


class vtkWinnowThreshold(WinnowFilters.vtkWinnowThreshold):  # type: ignore[misc]
    __doc__ = WinnowFilters.vtkWinnowThreshold.__doc__
    AddValue = _add_value


class vtkWinnowThresholdPoints(WinnowFilters.vtkWinnowThresholdPoints):  # type: ignore[misc]
    __doc__ = WinnowFilters.vtkWinnowThresholdPoints.__doc__
    AddValue = _add_value
