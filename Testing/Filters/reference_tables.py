"""What the histogram and the group statistics must give, by brute force on snapshots.

Points shared by partitions are not looked for: tests of those compare with the whole data set.
"""

import math

import numpy as np
from model import (
    CELLS,
    DUPLICATE,
    HIDDEN_CELL,
    HIDDEN_POINT,
    POINTS,
    REFINED_CELL,
    Array,
    Table,
    find,
    ghost_flags,
    leaves,
)
from reference_threshold import magnitude
from vtkmodules.vtkCommonCore import VTK_STRING
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes

SKIPPED = {POINTS: DUPLICATE | HIDDEN_POINT, CELLS: DUPLICATE | HIDDEN_CELL | REFINED_CELL}


class UnspecifiedError(Exception):
    """The contract allows more than one answer for this input."""


def _column(name, values, slack=None):
    values = np.asarray(values)
    if values.ndim == 1:
        values, slack = values[:, None], None if slack is None else slack[:, None]
    return Array(name, values, slack=slack)


def _global_ids(leaf):
    has_extent = leaf.layout and leaf.kind != "vtkExplicitStructuredGrid"
    found = [a for a in leaf.point_data if vtkDataSetAttributes.GLOBALIDS in a.roles]
    return found[0].values[:, 0] if found and not has_extent else None


def _orphans(data, leaf):
    """Which points have an id that no other leaf has, so that no duplicate has an owner."""
    ids, others = _global_ids(leaf), [other for other in leaves(data) if other is not leaf]
    if ids is None or not others:
        return False
    return ~np.isin(ids, [i for each in map(_global_ids, others) if each is not None for i in each])


def _blocks(data, options, *also):
    """For each leaf with the arrays: its values as doubles, and all its arrays, less the ghosts."""
    association, name = options["Array"]
    component = options.get("Component", 0)
    for leaf in leaves(data):
        arrays = leaf.arrays(association)
        if all(find(arrays, needed) is not None for needed in (name, *also)):
            values = find(arrays, name).values
            if association in SKIPPED:
                flags = ghost_flags(arrays, len(values))
                if association == POINTS:
                    flags = np.where(_orphans(data, leaf), flags & HIDDEN_POINT, flags)
                owned = flags & SKIPPED[association] == 0
                arrays, values = [array.take(owned) for array in arrays], values[owned]
            whole = component == values.shape[1]
            yield magnitude(values) if whole else values[:, component].astype(float), arrays


def _range(values, options):
    custom = options.get("UseCustomBinRanges")
    low, high = (
        sorted(options.get("CustomBinRanges", (0, 100))) if custom else (min(values), max(values))
    )
    if low < high:
        return float(low), float(high)
    if options.get("LogScale"):
        return low / math.sqrt(10), low * math.sqrt(10)
    if abs(low) >= 2.0**51:
        raise UnspecifiedError("half a unit does not widen this range")
    return low - 0.5, high + 0.5


def _even_bins(values, low, high, options):
    count, centred = options.get("BinCount", 10), options.get("CenterBinsAroundMinAndMax")
    width = (high - low) / (count - 1 if centred else count)
    bins = np.clip((values - low + (width / 2 if centred else 0)) / width, 0, count - 1)
    centres = low + np.arange(count) * width + (0 if centred else width / 2)
    return bins.astype(np.int64), centres


def _averages(blocks, bins, counted, count, skip):
    sums, sizes, counts, start = {}, {}, {}, 0
    for values, arrays in blocks:
        part = slice(start, start + len(values))
        start = part.stop
        at = bins[part][counted[part]]
        for array in arrays:
            if array.name not in (None, skip) and array.type != VTK_STRING:
                terms = array.values[counted[part]].T.astype(float)
                for totals, addends in ((sums, terms), (sizes, np.abs(terms))):
                    added = np.array([np.bincount(at, t, count) for t in addends], float).T
                    totals[array.name] = totals.get(array.name, 0) + added
                counts[array.name] = counts.get(array.name, 0) + np.bincount(at, None, count)
    for name in sorted(sums):
        n, slack = np.maximum(counts[name], 1)[:, None], sizes[name] * 1e-12
        yield _column(f"{name}_total", sums[name], slack)
        yield _column(f"{name}_average", sums[name] / n, slack / n)


def histogram(data, options, reported_edges=None):
    """Log edges are defined only up to rounding, so values are binned by the reported ones."""
    weight_name, edges = options.get("WeightArray"), options.get("BinEdges")
    log = bool(options.get("LogScale")) and not edges
    blocks = list(_blocks(data, options))
    values = np.concatenate([block[0] for block in blocks])
    finite, weights = np.isfinite(values), None
    fixed = edges or options.get("UseCustomBinRanges")
    if weight_name:
        weights = np.concatenate(
            [find(b[1], weight_name).values[:, 0].astype(float) for b in blocks]
        )
        if not fixed and not np.isfinite(weights).all():
            raise UnspecifiedError("whether a value with no weight counts for the range")
        finite &= np.isfinite(weights)
    usable = finite & (values > 0) if log else finite
    values = np.where(usable, values, values[usable][0] if usable.any() else 1.0)

    ends = [values.min(), values.max()] if usable.any() else [1.0, 10.0] if log else [0.0, 1.0]
    low, high = (edges[0], edges[-1]) if edges else _range(ends, options)
    edge_columns = []
    if edges or log:
        ideal = (
            np.array(edges, float)
            if edges
            else np.geomspace(low, high, options.get("BinCount", 10) + 1)
        )
        used = reported_edges if log and reported_edges is not None else ideal
        bins = np.searchsorted(used[1:-1], values, side="right")
        lower, upper = ideal[:-1], ideal[1:]
        centres = np.sqrt(lower) * np.sqrt(upper) if log else (lower + upper) / 2
        centre_slack = (np.abs(lower) + np.abs(upper)) * 1e-12
        for name, edge in (("bin_lower_edges", lower), ("bin_upper_edges", upper)):
            edge_columns.append(_column(name, edge, edge * 1e-12 if log else None))
    else:
        bins, centres = _even_bins(values, low, high, options)
        centre_slack = np.zeros_like(centres)

    dropped = usable & ((values < low) | (values > high)) & bool(options.get("DropOutOfRange"))
    counted = usable & ~dropped
    heights = np.bincount(bins[counted], weights[counted] if weight_name else None, len(centres))
    if weight_name:
        heights = heights.astype(float)
    if options.get("Normalize"):
        heights = heights / (heights.sum() or 1)

    def sums(option, default, column):
        slack = np.abs(column) * 1e-11 if column.dtype.kind == "f" else None
        return _column(options.get(option, default), column, slack)

    columns = [
        _column(options.get("BinExtentsArrayName", "bin_extents"), centres, centre_slack),
        sums("BinValuesArrayName", "bin_values", heights),
        *edge_columns,
    ]
    if options.get("CalculateAverages"):
        columns += _averages(blocks, bins, counted, len(centres), options["Array"][1])
    if options.get("Accumulation"):
        columns.append(sums("BinAccumulationArrayName", "bin_accumulation", np.cumsum(heights)))
    left_out = {
        "NonFiniteCount": ~finite,
        "OutOfRangeCount": dropped,
        "NonPositiveCount": finite & ~usable,
    }
    return Table(columns, [_column(name, [which.sum()]) for name, which in left_out.items()])


def group_statistics(data, options):
    label_name = options["Labels"][1:] if "Labels" in options else ()
    blocks = list(_blocks(data, options, *label_name))
    values = np.concatenate([block[0] for block in blocks])
    if len(values) == 0:
        raise UnspecifiedError("whether nothing is no group or an empty group")
    labels = np.zeros(len(values), np.int64)
    if label_name:
        labels = np.concatenate([find(block[1], *label_name).values[:, 0] for block in blocks])
        labels = labels if labels.dtype == np.uint64 else labels.astype(np.int64)
    percentiles = list(dict.fromkeys(options.get("Percentiles", ())))
    finite = np.isfinite(values)
    distinct = np.unique(labels)
    groups = [values[finite & (labels == label)] for label in distinct]
    rows = np.full((len(groups), 6 + len(percentiles)), np.nan)
    slack = np.zeros_like(rows)
    for row, allowed, group in zip(rows, slack, groups, strict=True):
        row[0] = math.fsum(group)
        if len(group):
            mean, size = row[0] / len(group), np.abs(group).max()
            deviation = math.sqrt(math.fsum((group - mean) ** 2) / len(group))
            row[1:] = (
                mean,
                deviation,
                group.min(),
                group.max(),
                *np.percentile(group, [50, *percentiles]),
            )
            allowed[:3] = size * len(group) * 1e-13, size * 1e-13, size * 1e-13 + deviation * 1e-11
            allowed[5:] = size * (4 + len(group)) * 1e-15
    names = ["sum", "mean", "stddev", "min", "max", "median"] + [f"p{p:g}" for p in percentiles]
    columns = [_column("label", distinct), _column("count", [len(group) for group in groups])]
    columns += [_column(name, rows[:, i], slack[:, i]) for i, name in enumerate(names)]
    return Table(columns, [_column("NonFiniteCount", [(~finite).sum()])])
