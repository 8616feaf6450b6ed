"""What the histogram must give, by brute force on snapshots."""

import math

import numpy as np
from model import Table, find
from reference_tables import UnspecifiedError, _blocks, _column
from vtkmodules.vtkCommonCore import VTK_STRING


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


def even_bins(low, high, options):
    """NumPy's edges, and the stock filter's centres."""
    count = options.get("BinCount", 10)
    centred = options.get("CenterBinsAroundMinAndMax") and count > 1
    width = (high - low) / (count - 1 if centred else count)
    shift = width / 2 if centred else 0
    centres = low + np.arange(count) * width + (0 if centred else width / 2)
    return np.linspace(low - shift, high + shift, count + 1), centres


def _averages(blocks, bins, counted, count, skip):
    sums, sizes, counts, start = {}, {}, {}, 0
    for values, arrays in blocks:
        part = slice(start, start + len(values))
        start = part.stop
        at = bins[part][counted[part]]
        for array in arrays:
            if array.name not in (None, skip) and array.type != VTK_STRING:
                terms = array.values[counted[part]].T.astype(float)
                known = ~np.isnan(terms)
                terms = np.where(known, terms, 0)
                for totals, addends in ((sums, terms), (sizes, np.abs(terms)), (counts, known)):
                    added = np.array([np.bincount(at, t, count) for t in addends], float).T
                    totals[array.name] = totals.get(array.name, 0) + added
    for name in sorted(sums):
        n, slack = np.maximum(counts[name], 1), sizes[name] * 1e-12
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
            else np.exp(even_bins(math.log(low), math.log(high), options)[0])
        )
        used = reported_edges if log and reported_edges is not None else ideal
        lower, upper = ideal[:-1], ideal[1:]
        centres = np.sqrt(lower) * np.sqrt(upper) if log else (lower + upper) / 2
        centre_slack = (np.abs(lower) + np.abs(upper)) * 1e-12
        for name, edge in (("bin_lower_edges", lower), ("bin_upper_edges", upper)):
            edge_columns.append(_column(name, edge, edge * 1e-12 if log else None))
    else:
        used, centres = even_bins(low, high, options)
        centre_slack = np.zeros_like(centres)

    bins = np.searchsorted(used[1:-1], values, side="right")
    drops = bool(edges or options.get("DropOutOfRange"))
    dropped = usable & ((values < used[0]) | (values > used[-1])) & drops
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
