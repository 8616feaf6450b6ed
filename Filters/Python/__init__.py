"""Threshold, cuts, surface, merging, regions and statistics: as functions, and as VTK filters."""

import importlib
from typing import TYPE_CHECKING

# First: beside another VTK, the compiled module could crash.
from ._version import __version__ as __version__

# isort: split
from . import arrays
from ._columns import Table
from ._cuts import clip, contour, plane, slice
from ._device import as_vtk_array
from ._meshes import connectivity, merge_points, surface, threshold, threshold_points
from ._options import WinnowError
from ._tables import group_statistics, histogram
from ._thresholds import vtkWinnowThreshold, vtkWinnowThresholdPoints
from .WinnowFilters import (
    vtkWinnowCleanPolyData,
    vtkWinnowCleanUnstructuredGrid,
    vtkWinnowClip,
    vtkWinnowConnectivity,
    vtkWinnowContour,
    vtkWinnowContourBase,
    vtkWinnowDeviceArray,
    vtkWinnowFilter,
    vtkWinnowGroupStatistics,
    vtkWinnowHistogram,
    vtkWinnowMergePoints,
    vtkWinnowRuntime,
    vtkWinnowSlice,
    vtkWinnowStaticCleanPolyData,
    vtkWinnowStaticCleanUnstructuredGrid,
    vtkWinnowSurface,
    vtkWinnowThresholdBase,
)

__all__ = [
    "Table",
    "WinnowError",
    "arrays",
    "as_vtk_array",
    "clip",
    "connectivity",
    "contour",
    "group_statistics",
    "histogram",
    "merge_points",
    "plane",
    "slice",
    "surface",
    "threshold",
    "threshold_points",
    "vtkWinnowCleanPolyData",
    "vtkWinnowCleanUnstructuredGrid",
    "vtkWinnowClip",
    "vtkWinnowConnectivity",
    "vtkWinnowContour",
    "vtkWinnowContourBase",
    "vtkWinnowDeviceArray",
    "vtkWinnowFilter",
    "vtkWinnowGroupStatistics",
    "vtkWinnowHistogram",
    "vtkWinnowMergePoints",
    "vtkWinnowRuntime",
    "vtkWinnowSlice",
    "vtkWinnowStaticCleanPolyData",
    "vtkWinnowStaticCleanUnstructuredGrid",
    "vtkWinnowSurface",
    "vtkWinnowThreshold",
    "vtkWinnowThresholdBase",
    "vtkWinnowThresholdPoints",
]

if TYPE_CHECKING:
    from . import rendering as rendering
else:

    def __getattr__(name):
        """Loads OpenGL only for those who draw."""
        if name == "rendering":
            return importlib.import_module(".rendering", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
