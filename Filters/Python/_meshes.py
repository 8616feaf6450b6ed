"""The functions that give a mesh.

Each takes a VTK or PyVista data set or composite, and returns one of the same family. `more` is for
any other setter of the class, in snake case.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import inf
from typing import Any, Literal

from vtkmodules.vtkCommonCore import VTK_POLY_DATA, VTK_UNSTRUCTURED_GRID, vtkIdTypeArray
from vtkmodules.vtkCommonDataModel import vtkDataObject

from ._options import (
    Adjacency,
    ArrayName,
    Backend,
    ComponentMode,
    CriteriaMode,
    DataSetType,
    Extraction,
    RegionOrder,
    RegionOutput,
    ThresholdFunction,
    ThresholdOutput,
    Weighing,
    WinnowError,
    numbered,
)
from ._run import run
from ._thresholds import vtkWinnowThreshold, vtkWinnowThresholdPoints
from .WinnowFilters import vtkWinnowConnectivity, vtkWinnowMergePoints, vtkWinnowSurface

_THRESHOLD_WORDS = {
    "threshold_function": numbered(ThresholdFunction),
    "criteria_mode": numbered(CriteriaMode),
    "component_mode": numbered(ComponentMode),
    "output_mode": numbered(ThresholdOutput),
}
_MERGE_WORDS = {
    "point_data_weighing_strategy": numbered(Weighing),
    "output_data_set_type": {
        "poly_data": VTK_POLY_DATA,
        "unstructured_grid": VTK_UNSTRUCTURED_GRID,
    },
}
_REGION_WORDS = {
    "extraction_mode": numbered(Extraction, first=1),
    "region_id_assignment_mode": numbered(RegionOrder),
    "adjacency": numbered(Adjacency),
    "output_mode": numbered(RegionOutput),
}
_CLIPPING = {
    "cell_minimum": "cell_clipping",
    "cell_maximum": "cell_clipping",
    "point_minimum": "point_clipping",
    "point_maximum": "point_clipping",
    "extent": "extent_clipping",
}


def _with_test(arguments: dict[str, Any]) -> dict[str, Any]:
    if arguments["values"] is None and arguments["more"].get("exact_values") is None:
        return arguments
    bounds = arguments["lower_threshold"], arguments["upper_threshold"]
    if bounds != (-inf, inf) or arguments["threshold_function"] not in (None, "in_list"):
        raise WinnowError("give either values or bounds, not both")
    return {**arguments, "threshold_function": "in_list"}


def threshold(
    data: vtkDataObject,
    scalars: ArrayName | None = None,
    *,
    lower_threshold: float = -inf,
    upper_threshold: float = inf,
    values: Iterable[float] | None = None,
    threshold_function: ThresholdFunction | None = None,
    criteria: Iterable[Sequence[Any]] | None = None,
    criteria_mode: CriteriaMode = "all",
    component_mode: ComponentMode = "selected",
    selected_component: int = 0,
    all_scalars: bool = True,
    use_continuous_cell_range: bool = False,
    invert: bool = False,
    drop_nan: bool = False,
    samples_as_voxels: bool = False,
    output_mode: ThresholdOutput = "extract",
    pass_original_ids: bool = False,
    backend: Backend | None = None,
    keep_on_device: bool = False,
    progress_bar: bool = False,
    **more: Any,
) -> Any:
    """The cells whose `scalars` lie within the inclusive bounds, or are among `values`.

    `scalars` is a name, or a pair such as ("cell", name); by default, the active scalars. With a
    point array, every corner of a cell must pass, or one if `all_scalars` is off. Each of the
    `criteria` is a further test: (array, lower, upper), or (array, lower, upper, component).

    "extract" gives an unstructured grid, "surface" its external faces, and "mask" the input with
    the other cells hidden. See vtkWinnowThreshold for the rest.
    """
    return run(vtkWinnowThreshold(), _with_test(locals()), _THRESHOLD_WORDS)


def threshold_points(
    data: vtkDataObject,
    scalars: ArrayName | None = None,
    *,
    lower_threshold: float = -inf,
    upper_threshold: float = inf,
    values: Iterable[float] | None = None,
    threshold_function: ThresholdFunction | None = None,
    criteria: Iterable[Sequence[Any]] | None = None,
    criteria_mode: CriteriaMode = "all",
    input_array_component: int = 0,
    output_mode: Literal["extract", "mask"] = "extract",
    pass_original_ids: bool = False,
    backend: Backend | None = None,
    keep_on_device: bool = False,
    progress_bar: bool = False,
    **more: Any,
) -> Any:
    """The points that pass, as polydata with a vertex for each. The tests are those of threshold.

    See vtkWinnowThresholdPoints for the rest.
    """
    return run(vtkWinnowThresholdPoints(), _with_test(locals()), _THRESHOLD_WORDS)


def merge_points(
    data: vtkDataObject,
    *,
    tolerance: float = 0,
    absolute_tolerance: float = 0,
    merging_array: str | None = None,
    merge_blocks: bool = False,
    remove_unused_points: bool = True,
    average_point_data: bool = False,
    point_data_weighing_strategy: Weighing = "first_point",
    produce_merge_map: bool = False,
    remove_duplicate_cells: bool = False,
    remove_degenerate_cells: bool = False,
    count_edges: bool = False,
    output_data_set_type: DataSetType | None = None,
    backend: Backend | None = None,
    keep_on_device: bool = False,
    progress_bar: bool = False,
    **more: Any,
) -> Any:
    """The mesh with its coincident points merged; with `merge_blocks`, one mesh of all blocks.

    Points within `absolute_tolerance` merge too, or within `tolerance` times the diagonal of the
    bounds. With `count_edges`, the result's field data has NumberOfOpenEdges, which is 0 for a
    watertight surface, NumberOfNonManifoldEdges, NumberOfMergedPoints and NumberOfRemovedCells.
    See vtkWinnowMergePoints for the rest.
    """
    arguments = dict(locals())
    is_absolute = more.setdefault("tolerance_is_absolute", absolute_tolerance != 0)
    if (tolerance if is_absolute else absolute_tolerance) != 0:
        raise WinnowError("give either tolerance, which is relative, or absolute_tolerance")
    algorithm = vtkWinnowMergePoints()
    merged = run(algorithm, arguments, _MERGE_WORDS)
    if count_edges:
        for counted in "OpenEdges", "NonManifoldEdges", "MergedPoints", "RemovedCells":
            count = vtkIdTypeArray()
            count.SetName(f"NumberOf{counted}")
            count.InsertNextValue(getattr(algorithm, f"GetNumberOf{counted}")())
            merged.GetFieldData().AddArray(count)
    return merged


def surface(
    data: vtkDataObject,
    *,
    pass_through_cell_ids: bool = False,
    pass_through_point_ids: bool = False,
    nonlinear_subdivision_level: int = 1,
    backend: Backend | None = None,
    keep_on_device: bool = False,
    progress_bar: bool = False,
    **more: Any,
) -> Any:
    """The external faces, as polydata, with any 2-D cells, lines and vertices.

    See vtkWinnowSurface for the rest.
    """
    more = {_CLIPPING[key]: True for key in _CLIPPING if more.get(key) is not None} | more
    return run(vtkWinnowSurface(), locals(), {})


def connectivity(
    data: vtkDataObject,
    scalars: ArrayName | None = None,
    *,
    extraction_mode: Extraction | None = None,
    seeds: Iterable[int] | None = None,
    specified_regions: Iterable[int] | None = None,
    closest_point: Sequence[float] | None = None,
    scalar_range: Sequence[float] | None = None,
    color_regions: bool = False,
    region_id_assignment_mode: RegionOrder = "unspecified",
    adjacency: Adjacency = "point",
    minimum_region_size: int = 0,
    across_blocks: bool = False,
    output_mode: RegionOutput = "extract",
    backend: Backend | None = None,
    keep_on_device: bool = False,
    progress_bar: bool = False,
    **more: Any,
) -> Any:
    """The largest connected region, or those that `extraction_mode` names.

    `specified_regions` and `closest_point` choose their own mode; `seeds` need "point_seed" or
    "cell_seed". `color_regions` numbers the regions in RegionId. "label" gives the input with that
    cell array: for all regions, or with those hidden that a mode leaves out. With a `scalar_range`,
    only cells whose point `scalars` meet it join. See vtkWinnowConnectivity for the rest.
    """
    if extraction_mode is None and specified_regions is not None:
        extraction_mode = "specified"
    if extraction_mode is None and closest_point is not None:
        extraction_mode = "closest"
    if not more.setdefault("scalar_connectivity", scalar_range is not None) and scalars is not None:
        raise WinnowError("scalars has no effect without a scalar_range")
    return run(vtkWinnowConnectivity(), locals(), _REGION_WORDS)
