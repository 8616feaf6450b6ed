"""Each function's options, for mypy, help() and the setters alike.

A line gives a type, a meaning and, unless the type is a flag or a choice, an example. A choice's
place in its Literal is the number that the class takes for it, but for those in NUMBERS.
"""

# ParaView 5.11 may have Python 3.9, and these annotations are read at run time.
# ruff: noqa: UP007, UP045

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, Optional, TypedDict, Union, get_args

from vtkmodules.vtkCommonCore import VTK_POLY_DATA, VTK_UNSTRUCTURED_GRID

Association = Literal["point", "cell", "field"]
ArrayName = Union[str, tuple[Association, str]]
Component = Union[int, Literal["magnitude"]]

Backend = Literal["auto", "cuda", "cpu"]
Precision = Literal["single", "double", "default"]
RegionOrder = Literal["unspecified", "descending", "ascending"]
Extraction = Literal["point_seed", "cell_seed", "specified", "largest", "all", "closest"]
DataSetType = Literal["poly_data", "unstructured_grid"]

NUMBERS: dict[object, dict[str, int]] = {
    Literal["magnitude"]: {"magnitude": 2**31 - 1},
    Extraction: {word: number for number, word in enumerate(get_args(Extraction), 1)},
    DataSetType: {"poly_data": VTK_POLY_DATA, "unstructured_grid": VTK_UNSTRUCTURED_GRID},
}


class Common(TypedDict, total=False):
    backend: Annotated[Optional[Backend], "Where to run."]
    keep_on_device: Annotated[bool, "Keep the arrays on the GPU for the next call."]
    progress_bar: Annotated[bool, "Show progress. This needs tqdm."]
    controller: Annotated[
        Any, "The MPI ranks that make this call together.", "vtkMPIController.GetGlobalController()"
    ]


class GivesMesh(Common, total=False):
    output_points_precision: Annotated[Optional[Precision], "The type of the result's points."]


class Tests(GivesMesh, total=False):
    lower_threshold: Annotated[float, "The least value that passes.", "0.5"]
    upper_threshold: Annotated[float, "The greatest value that passes.", "2"]
    values: Annotated[Optional[Iterable[float]], "The values that pass, as a list.", "[3, 7]"]
    exact_values: Annotated[Optional[str], "More of the list, as text.", "'3, 7'"]
    threshold_function: Annotated[
        Optional[Literal["between", "lower", "upper", "in_list"]],
        "'lower' passes what is at most lower_threshold, and 'upper' at least upper_threshold.",
    ]
    criteria: Annotated[
        Optional[Iterable[Sequence[Any]]],
        "Further tests, each (array, lower, upper) or (array, lower, upper, component).",
        "[('velocity', 0, 1, 'magnitude')]",
    ]
    criteria_mode: Annotated[Literal["all", "any"], "How many of the tests must hold."]
    pass_original_ids: Annotated[bool, "Add arrays of the ids that the items had in the input."]


class CellTests(Tests, total=False):
    component_mode: Annotated[Literal["selected", "all", "any"], "The components that must pass."]
    selected_component: Annotated[Component, "The component to test.", "'magnitude'"]
    all_scalars: Annotated[bool, "With a point array, every corner must pass, and not just one."]
    use_continuous_cell_range: Annotated[
        bool, "Without all_scalars, the range of the corners' values must meet the bounds."
    ]
    invert: Annotated[bool, "Keep the cells that fail."]
    drop_nan: Annotated[bool, "Drop the cells at which a tested value is NaN, also with invert."]
    samples_as_voxels: Annotated[bool, "Take each point of an image as a cell."]
    cut_cells: Annotated[bool, "Cut the cells where a point array crosses a bound."]


class ThresholdOptions(CellTests, total=False):
    output_mode: Annotated[
        Literal["extract", "mask", "surface"],
        "An unstructured grid, the input with the other cells hidden, or the grid's faces.",
    ]


class PointTests(Tests, total=False):
    input_array_component: Annotated[Component, "The component to test.", "'magnitude'"]


class ThresholdPointsOptions(PointTests, total=False):
    output_mode: Annotated[
        Literal["extract", "mask"], "Polydata, or the input with the other points hidden."
    ]


class ClipOptions(GivesMesh, total=False):
    clip_function: Annotated[
        Any,
        "A vtkImplicitFunction to clip with, in place of an array.",
        "vtkwinnow.plane((1, 0, 0))",
    ]
    value: Annotated[float, "The array's value at which to clip.", "150"]
    invert: Annotated[bool, "Keep what is below the value, behind the plane or within the shape."]
    preserve_input_cells: Annotated[bool, "Give each cell of which a part would stay, whole."]


class SliceOptions(GivesMesh, total=False):
    cut_function: Annotated[
        Any, "The vtkImplicitFunction to cut with.", "vtkwinnow.plane((1, 0, 0))"
    ]
    contour_values: Annotated[
        Sequence[float], "The distances from the shape at which to cut; by default, 0.", "[-1, 1]"
    ]
    preserve_input_cells: Annotated[bool, "Give the cells that are cut, whole, as a grid."]


class ContourOptions(GivesMesh, total=False):
    contour_values: Annotated[Sequence[float], "The array's values to make contours at.", "[0, 1]"]
    array_component: Annotated[Component, "The component to contour.", "'magnitude'"]
    compute_normals: Annotated[bool, "Add the point array Normals."]


class Merging(GivesMesh, total=False):
    tolerance: Annotated[float, "Merge within this fraction of the bounds' diagonal.", "1e-6"]
    absolute_tolerance: Annotated[float, "Merge within this distance.", "0.01"]
    tolerance_is_absolute: Annotated[bool, "An absolute_tolerance turns this on."]
    merging_array: Annotated[Optional[str], "A point array that must be equal too.", "'material'"]
    merging_array_keeps_tolerance: Annotated[bool, "Apply the tolerance beside a merging_array."]
    point_merging: Annotated[bool, "Without it nothing merges, and the rest is still done."]
    remove_partial_arrays: Annotated[bool, "Drop the arrays that some merged blocks lack."]
    remove_unused_points: Annotated[bool, "Drop the merged points that no cell uses."]
    remove_points_without_cells: Annotated[bool, "Drop unused points before merging."]
    average_point_data: Annotated[bool, "Give a merged point the mean of its points' data."]
    point_data_weighing_strategy: Annotated[
        Literal["first_point", "averaging", "spatial_density"], "The data of a merged point."
    ]
    produce_merge_map: Annotated[bool, "Add the field array PointMergeMap: each point's new id."]
    generate_global_ids: Annotated[bool, "Number the points once over all blocks and ranks."]
    remove_duplicate_cells: Annotated[bool, "Keep one of the cells that have the same points."]
    remove_degenerate_cells: Annotated[bool, "Drop the cells that have collapsed."]
    convert_lines_to_points: Annotated[bool, "A cell that collapses to a point becomes a vertex."]
    convert_polys_to_lines: Annotated[bool, "A cell that collapses to two points becomes a line."]
    convert_strips_to_polys: Annotated[bool, "A strip of three points becomes a triangle."]
    count_edges: Annotated[
        bool,
        "Add the field arrays NumberOfOpenEdges, which is 0 for a watertight surface,"
        " NumberOfNonManifoldEdges, NumberOfMergedPoints and NumberOfRemovedCells.",
    ]
    piece_invariant: Annotated[bool, "Stock's request for the whole input on the first rank."]


class MergeOptions(Merging, total=False):
    merge_blocks: Annotated[bool, "Give one mesh of all blocks."]
    output_data_set_type: Annotated[Optional[DataSetType], "By default, polydata stays polydata."]


class SurfaceOptions(GivesMesh, total=False):
    pass_through_cell_ids: Annotated[bool, "Add the id of each face's cell."]
    pass_through_point_ids: Annotated[bool, "Add the id that each point had in the input."]
    original_cell_ids_name: Annotated[Optional[str], "The name for the cells' ids.", "'cell'"]
    original_point_ids_name: Annotated[Optional[str], "The name for the points' ids.", "'point'"]
    nonlinear_subdivision_level: Annotated[int, "How often curved faces are divided.", "2"]
    match_boundaries_ignoring_cell_order: Annotated[bool, "A curved face cancels a linear one."]
    remove_ghost_interfaces: Annotated[bool, "Duplicate cells give no faces."]
    merging: Annotated[bool, "Drop unused points."]
    cell_minimum: Annotated[int, "Take only the cells from this id on.", "10"]
    cell_maximum: Annotated[int, "Take only the cells up to this id.", "99"]
    point_minimum: Annotated[int, "Take only the cells with no point id below this.", "10"]
    point_maximum: Annotated[int, "Take only the cells with no point id above this.", "99"]
    extent: Annotated[Sequence[float], "Take only the cells in this box.", "(0, 1, 0, 1, 0, 1)"]
    cell_clipping: Annotated[bool, "A limit on the cells' ids turns this on."]
    point_clipping: Annotated[bool, "A limit on the points' ids turns this on."]
    extent_clipping: Annotated[bool, "An extent turns this on."]
    excluded_faces_data: Annotated[
        Any, "Polydata whose polygons name, by the input's point ids, faces to leave out.", "None"
    ]
    piece_invariant: Annotated[bool, "Stock's request for a layer of ghost cells."]


class Regions(GivesMesh, total=False):
    extraction_mode: Annotated[Optional[Extraction], "The regions to keep."]
    seeds: Annotated[Optional[Iterable[int]], "Ids, for 'point_seed' or 'cell_seed'.", "[0]"]
    specified_regions: Annotated[
        Optional[Iterable[int]], "Keep the regions of these ids.", "[0, 2]"
    ]
    closest_point: Annotated[
        Optional[Sequence[float]], "Keep the region that is closest to this.", "(0, 0, 0)"
    ]
    scalar_range: Annotated[
        Optional[Sequence[float]], "Only cells whose point scalars meet this range join.", "(0, 1)"
    ]
    scalar_connectivity: Annotated[bool, "A scalar_range turns this on."]
    color_regions: Annotated[bool, "Number the extracted regions in the arrays RegionId."]
    region_id_assignment_mode: Annotated[RegionOrder, "The order of the ids, by number of cells."]
    adjacency: Annotated[Literal["point", "edge", "face"], "What two cells must share to join."]
    minimum_region_size: Annotated[int, "Drop the regions of fewer cells.", "10"]
    label_array: Annotated[
        Optional[str], "Cells join only where this cell array is equal.", "'tissue'"
    ]
    periodic: Annotated[
        Sequence[bool], "Along x, y and z: whether a lattice's sides touch.", "(True, True, False)"
    ]
    pass_region_sizes: Annotated[bool, "Add RegionSize: each region's volume, area or length."]
    across_blocks: Annotated[bool, "Regions also join where different blocks meet."]


class ConnectivityOptions(Regions, total=False):
    output_mode: Annotated[
        Literal["extract", "label"],
        "'label' gives the input with the cell array RegionId: for all regions, or with those"
        " hidden that an extraction_mode leaves out.",
    ]


class GivesTable(Common, total=False):
    component: Annotated[
        Component,
        "The component of the values. A NumPy array's magnitude is along its last axis.",
        "'magnitude'",
    ]
    weight_array: Annotated[Any, "Weights: the name of an array, or an array.", "'mass'"]
    weight_by_cell_size: Annotated[bool, "Weigh by each cell's volume, area or length."]


class HistogramOptions(GivesTable, total=False):
    bin_count: Annotated[int, "The number of bins.", "256"]
    custom_bin_ranges: Annotated[
        Optional[Sequence[float]], "The bins' range, in place of that of the values.", "(0, 1)"
    ]
    use_custom_bin_ranges: Annotated[bool, "custom_bin_ranges turns this on."]
    drop_out_of_range: Annotated[bool, "Values beyond the range do not count in the end bins."]
    center_bins_around_min_and_max: Annotated[bool, "Centre the end bins on the range's ends."]
    bin_edges: Annotated[Iterable[float], "Increasing edges, in place of equal bins.", "[0, 1, 10]"]
    log_scale: Annotated[bool, "Bins of equal ratio."]
    calculate_averages: Annotated[bool, "Add each bin's sum and mean of every other array."]
    weight_averages: Annotated[bool, "Weigh those means as the bins are weighed."]
    normalize: Annotated[bool, "Divide the bins by their sum."]
    accumulation: Annotated[bool, "Add a running sum."]
    pass_bin_edges: Annotated[bool, "Equal bins have bin_lower_edges and bin_upper_edges too."]
    bin_extents_array_name: Annotated[str, "The name for the bins' centres.", "'centre'"]
    bin_values_array_name: Annotated[str, "The name for the counts.", "'count'"]
    bin_accumulation_array_name: Annotated[str, "The name for the running sum.", "'total'"]


class StatisticsOptions(GivesTable, total=False):
    label_array: Annotated[
        Any, "What to group by: the name of an array, or an array of numbers or text.", "'material'"
    ]
    labels: Annotated[
        Optional[Iterable[Union[int, str]]], "Give exactly these rows, even if empty.", "[1, 2]"
    ]
    group_by_block: Annotated[bool, "Group by block, in place of a label_array."]
    arrays: Annotated[Iterable[str], "Further arrays to give statistics of.", "['velocity']"]
    percentiles: Annotated[Iterable[float], "Each adds a column, such as p95.", "[5, 95]"]
    sample_deviation: Annotated[bool, "stddev divides by n - 1."]
    compute_geometry: Annotated[bool, "Add each group's size, centroid and bounds."]
    compute_shape: Annotated[
        bool, "Add equivalent_diameter, surface_area, sphericity, axes and touches_border."
    ]
    statistics: Annotated[
        Iterable[str],
        "Only these of sum, mean, stddev, min, max, median, and of what other options add.",
        "['mean']",
    ]
