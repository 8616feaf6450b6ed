"""Winnow's filters for VTK pipelines: threshold, point merging, histogram and statistics."""

from .WinnowFilters import (
    vtkWinnowFilter,
    vtkWinnowGroupStatistics,
    vtkWinnowHistogram,
    vtkWinnowMergePoints,
    vtkWinnowRuntime,
    vtkWinnowThreshold,
    vtkWinnowThresholdBase,
    vtkWinnowThresholdPoints,
)

__all__ = [
    "vtkWinnowFilter",
    "vtkWinnowGroupStatistics",
    "vtkWinnowHistogram",
    "vtkWinnowMergePoints",
    "vtkWinnowRuntime",
    "vtkWinnowThreshold",
    "vtkWinnowThresholdBase",
    "vtkWinnowThresholdPoints",
]
