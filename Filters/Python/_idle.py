"""Refuses the options that the others leave without an effect."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ._options import WinnowError

# The options of a row are idle with all that comes second, and without any that comes third.
_IDLE = [
    ("lower_threshold", "threshold_function='upper'", ""),
    ("upper_threshold", "threshold_function='lower'", ""),
    ("lower_threshold upper_threshold", "threshold_function='in_list'", ""),
    ("use_continuous_cell_range", "threshold_function='in_list'", "criteria"),
    ("use_continuous_cell_range", "", "all_scalars=False"),
    ("selected_component", "component_mode='all'", ""),
    ("selected_component", "component_mode='any'", ""),
    ("all_scalars use_continuous_cell_range", "cut_cells", ""),
    ("drop_nan", "cut_cells", "criteria"),
    ("value", "clip_function", ""),
    ("criteria_mode", "", "criteria"),
    ("output_points_precision", "output_mode='mask'", ""),
    ("output_points_precision", "output_mode='label'", ""),
    ("tolerance absolute_tolerance merging_array", "point_merging=False", ""),
    ("average_point_data point_data_weighing_strategy", "point_merging=False", ""),
    ("tolerance absolute_tolerance", "merging_array", "merging_array_keeps_tolerance"),
    ("merging_array_keeps_tolerance", "", "merging_array"),
    ("remove_partial_arrays", "", "merge_blocks"),
    ("piece_invariant", "", "controller"),
    ("cell_minimum cell_maximum", "", "cell_clipping"),
    ("point_minimum point_maximum", "", "point_clipping"),
    ("extent", "", "extent_clipping"),
    ("original_cell_ids_name", "", "pass_through_cell_ids"),
    ("original_point_ids_name", "", "pass_through_point_ids"),
    ("match_boundaries_ignoring_cell_order", "nonlinear_subdivision_level=0", ""),
    ("seeds", "", "extraction_mode='point_seed' extraction_mode='cell_seed'"),
    ("specified_regions", "", "extraction_mode='specified'"),
    ("closest_point", "", "extraction_mode='closest'"),
    ("scalar_range", "", "scalar_connectivity"),
    ("region_id_assignment_mode", "", "color_regions output_mode='label'"),
    ("bin_count custom_bin_ranges use_custom_bin_ranges", "bin_edges", ""),
    ("log_scale center_bins_around_min_and_max", "bin_edges", ""),
    ("center_bins_around_min_and_max", "bin_count=1", ""),
    ("custom_bin_ranges", "", "use_custom_bin_ranges"),
    ("drop_out_of_range", "", "custom_bin_ranges use_custom_bin_ranges bin_edges"),
    ("weight_averages", "", "calculate_averages"),
    ("weight_averages", "", "weight_array weight_by_cell_size"),
    ("bin_accumulation_array_name", "", "accumulation"),
    ("label_array", "group_by_block", ""),
]
_ROWS_OF: dict[str, list[int]] = {}
for _number, _row in enumerate(_IDLE):
    for _option in _row[0].split():
        _ROWS_OF.setdefault(_option, []).append(_number)


def refuse_idle(given: Mapping[str, Any]) -> None:
    """Takes the options that differ from the defaults."""
    rows = {number for option in given for number in _ROWS_OF.get(option, ())}
    if not rows:
        return
    facts = set(given)
    for name, value in given.items():
        if isinstance(value, str):
            facts.add(f"{name}='{value}'")
        elif getattr(value, "ndim", 0) == 0 and value in (0, 1):
            facts |= {f"{name}={int(value)}", f"{name}={bool(value)}"}
    for options, needless_with, needs in map(_IDLE.__getitem__, sorted(rows)):
        idle = [option for option in options.split() if option in given]
        if idle and facts.issuperset(needless_with.split()) and facts.isdisjoint(needs.split()):
            reasons = [f"with {needless_with}"] if needless_with else []
            reasons += [f"without {' or '.join(needs.split())}"] if needs else []
            raise WinnowError(f"{idle[0]} has no effect {' and '.join(reasons)}")
