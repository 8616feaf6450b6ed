"""The table of the filters, with a row for each mode that has a path of its own."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import random_options
from harness import bin_range
from model import CELLS, POINTS, ROWS
from random_options import switches
from reference_regions import ALL
from vtkmodules.vtkFiltersCore import (
    vtkConnectivityFilter,
    vtkContourFilter,
    vtkStaticCleanPolyData,
    vtkStaticCleanUnstructuredGrid,
    vtkThreshold,
    vtkThresholdPoints,
)
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter


@dataclass(frozen=True)
class Row:
    name: str
    kind: str  # the class, less "vtkWinnow"
    gives: str  # "cells", "points", "faces", "regions" or "table"
    draws: Callable  # (draw, data) -> random options
    mode: dict = field(default_factory=dict)  # the options that make this row
    masks: bool = False  # the output is the input, with flags
    polydata_only: bool = False
    streams: bool = False
    shares_launches: bool = False
    stock: tuple = ()  # the stock filters that it stands in for
    adds: dict = field(default_factory=dict)  # options that add to the output, each with a value
    # Options that some laws must set, or with None leave out, since by their meaning the result
    # depends on: the input's ids or kind; the other blocks; the order or the place of things.
    by_ids: dict = field(default_factory=dict)
    by_blocks: dict = field(default_factory=dict)
    by_order: dict = field(default_factory=dict)
    by_place: dict = field(default_factory=dict)
    cuts: bool = False  # it makes new points on edges

    def options(self, draw, data, *overrides):
        options = self.draws(draw, data) | self.mode
        for override in overrides:
            options |= override
        return {name: value for name, value in options.items() if value is not None}


def _without(*names):
    return dict.fromkeys(names)


def _threshold(draw, data):
    return random_options.threshold(draw, data) | switches(draw, SamplesAsVoxels=0.25)


def _surface(draw, data):
    return random_options.surface(draw, data) | {"NonlinearSubdivisionLevel": draw.randint(0, 1)}


def _merge(draw, _data):
    options = random_options.merge_points(draw) | switches(draw, MergeBlocks=0.3, CountEdges=0.2)
    options |= switches(draw, RemoveDuplicateCells=0.2, RemoveDegenerateCells=0.2)
    if draw.chance(0.15):
        options["PointDataWeighingStrategy"] = 2
    return options | switches(draw, GenerateGlobalIds=0.15, RemovePartialArrays=0.1)


def _clean(draw, data):
    return {name: value for name, value in _merge(draw, data).items() if draw.chance(0.5)}


def _connectivity(draw, data):
    options = random_options.connectivity(draw) | switches(draw, AcrossBlocks=0.3)
    if data.IsA("vtkImageData") and draw.chance(0.4):
        options |= {"Periodic": draw.choices([0, 1, 1], k=3), "LabelArray": "label"}
    return options | {"Adjacency": draw.randint(0, 2)}


def _histogram(draw, data):
    options = random_options.histogram(draw, data) | switches(draw, WeightAverages=0.2)
    return options | {"WeightByCellSize": options["Array"][0] != ROWS and draw.chance(0.25)}


def _statistics(draw, data):
    options = random_options.group_statistics(draw, data) | switches(draw, SampleDeviation=0.2)
    options |= {"WeightArray": draw.choice([None, None, "w"]), "Arrays": ["b"] * draw.chance(0.3)}
    if options["Array"][0] != ROWS and draw.chance(0.4):
        options |= switches(draw, WeightByCellSize=0.7, ComputeGeometry=0.7)
        if options["Array"][0] == POINTS:
            options["Labels"] = draw.choice([None, (CELLS, "label")])
    if not options.get("SampleDeviation") and draw.chance(0.3):
        options["Statistics"] = draw.choice([["sum", "mean"], ["max"], ["median"]])
    return options


_ORIGINAL_IDS = _without("PassOriginalIds")
THRESHOLD = Row(
    "Threshold",
    "Threshold",
    "cells",
    _threshold,
    {"OutputMode": 0},
    streams=True,
    shares_launches=True,
    stock=(vtkThreshold,),
    adds={"PassOriginalIds": True},
    by_ids=_ORIGINAL_IDS | _without("SamplesAsVoxels"),
    by_order=_ORIGINAL_IDS,
)
THRESHOLD_POINTS = Row(
    "ThresholdPoints",
    "ThresholdPoints",
    "points",
    random_options.threshold_points,
    {"OutputMode": 0},
    streams=True,
    stock=(vtkThresholdPoints,),
    adds={"PassOriginalIds": True},
    by_ids=_ORIGINAL_IDS,
    by_order=_ORIGINAL_IDS,
)
_SURFACE_IDS = _without(
    "PassThroughCellIds", "PassThroughPointIds", "CellClipping", "PointClipping", "Excluded"
)
SURFACE = Row(
    "Surface",
    "Surface",
    "faces",
    _surface,
    stock=(vtkGeometryFilter,),
    adds={"PassThroughCellIds": True, "PassThroughPointIds": True},
    by_ids=_SURFACE_IDS,
    by_order=_SURFACE_IDS | _without("ExtentClipping", "RemoveGhostInterfaces"),
)
MERGE = Row(
    "MergePoints",
    "MergePoints",
    "cells",
    _merge,
    shares_launches=True,
    stock=(vtkStaticCleanPolyData, vtkStaticCleanUnstructuredGrid),
    adds={"ProduceMergeMap": True, "CountEdges": True},
    by_ids=_without("ProduceMergeMap", "GenerateGlobalIds"),
    by_blocks=_without("MergeBlocks", "GenerateGlobalIds"),
    by_order=_without("ProduceMergeMap", "Tolerance", "ToleranceIsAbsolute", "PointMerging"),
)
_ALL_REGIONS = {"ExtractionMode": ALL, "ColorRegions": True}
CONNECTIVITY = Row(
    "Connectivity",
    "Connectivity",
    "regions",
    _connectivity,
    {"OutputMode": 0},
    stock=(vtkConnectivityFilter,),
    adds={"ColorRegions": True, "PassRegionSizes": True},
    by_ids=_without("Seeds", "Periodic"),
    by_blocks=_ALL_REGIONS | _without("AcrossBlocks", "Periodic"),
    by_order=_ALL_REGIONS | _without("ScalarConnectivity"),
)
HISTOGRAM = Row(
    "Histogram",
    "Histogram",
    "table",
    _histogram,
    streams=True,
    shares_launches=True,
    adds={"CalculateAverages": True, "Accumulation": True},
    # Only the highest dimension of all blocks has a size: volumes and areas do not add up.
    by_blocks=bin_range(0.5, 5) | _without("Normalize", "WeightByCellSize"),
)
STATISTICS = Row(
    "GroupStatistics",
    "GroupStatistics",
    "table",
    _statistics,
    adds={
        "Percentiles": [10, 50],
        "Arrays": ["b"],
        "WeightArray": "w",
        "WeightByCellSize": True,
        "ComputeGeometry": True,
        "ComputeShape": True,
    },
    by_blocks={"GroupByBlock": True, "Labels": None},
)


CUT_THRESHOLD = Row(
    "ThresholdCut",
    "Threshold",
    "cells",
    random_options.cut_threshold,
    {"CutCells": True, "OutputMode": 0},
    stock=(vtkThreshold,),
    adds={"PassOriginalIds": True},
    by_ids=_ORIGINAL_IDS,
    by_order=_ORIGINAL_IDS,
    cuts=True,
)
# Like stock's, all three pass the field data on.
_CUTTING = {"stock": (vtkContourFilter,), "cuts": True}
# Blocks give a contour along faces that they share just once. No face is at this value.
_OFF_FACES = {"ContourValues": [0.137]}
CUTS = [
    CUT_THRESHOLD,
    replace(
        CUT_THRESHOLD,
        name="ThresholdCutSurface",
        gives="faces",
        mode={"CutCells": True, "OutputMode": 2},
    ),
    Row(
        "Clip", "Clip", "cells", random_options.clip, by_place=_without("ClipFunction"), **_CUTTING
    ),
    Row("Slice", "Slice", "faces", random_options.slice_, by_blocks=_OFF_FACES, **_CUTTING),
    Row(
        "Contour",
        "Contour",
        "faces",
        random_options.contour,
        by_blocks=_OFF_FACES,
        by_place={"ComputeNormals": False},
        **_CUTTING,
    ),
]


def _masking(row, name, **more):
    return replace(
        row, name=name, mode={"OutputMode": 1}, masks=True, shares_launches=False, **more
    )


def _named_after_stock(name):
    only = "PolyData" in name
    return replace(
        MERGE,
        name=name,
        kind=name,
        draws=_clean,
        mode=_without("OutputDataSetType"),
        polydata_only=only,
        shares_launches=not only,
    )


FILTERS = [
    THRESHOLD,
    _masking(THRESHOLD, "ThresholdMask"),
    replace(
        THRESHOLD,
        name="ThresholdSurface",
        gives="faces",
        mode={"OutputMode": 2},
        shares_launches=False,
    ),
    THRESHOLD_POINTS,
    _masking(THRESHOLD_POINTS, "ThresholdPointsMask"),
    SURFACE,
    MERGE,
    _named_after_stock("CleanPolyData"),
    _named_after_stock("CleanUnstructuredGrid"),
    _named_after_stock("StaticCleanPolyData"),
    _named_after_stock("StaticCleanUnstructuredGrid"),
    CONNECTIVITY,
    _masking(CONNECTIVITY, "ConnectivityLabel", adds={"PassRegionSizes": True}),
    HISTOGRAM,
    STATISTICS,
    *CUTS,
]
