"""What the group statistics must give, by brute force on snapshots.

Points shared by partitions are not looked for: tests of those compare with the whole data set.
"""

import math

import numpy as np
from model import (
    CELLS,
    DUPLICATE,
    GHOSTS,
    HIDDEN_CELL,
    HIDDEN_POINT,
    POINTS,
    REFINED_CELL,
    Array,
    Table,
    explicit,
    find,
    ghost_flags,
    leaves,
)
from reference_pieces import counted_flags
from reference_threshold import magnitude, visible

SKIPPED = {POINTS: DUPLICATE | HIDDEN_POINT, CELLS: DUPLICATE | HIDDEN_CELL | REFINED_CELL}


class UnspecifiedError(Exception):
    """The contract allows more than one answer for this input."""


def _column(name, values, slack=None):
    values = np.asarray(values)
    if values.ndim == 1:
        values, slack = values[:, None], None if slack is None else slack[:, None]
    return Array(name, values, slack=slack)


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
                    flags = counted_flags(
                        [m for m in leaves(data) if find(m.point_data, name)], leaf
                    )
                owned = flags & SKIPPED[association] == 0
                hides = find(leaf.point_data, GHOSTS)
                hides = hides is not None and (hides.values.astype(int) & HIDDEN_POINT).any()
                # As in stock, empty cells count unless the cells have to be looked at.
                if association == CELLS and hides:
                    owned &= visible(explicit(leaf))
                arrays, values = [array.take(owned) for array in arrays], values[owned]
            whole = component == values.shape[1]
            yield magnitude(values) if whole else values[:, component].astype(float), arrays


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
    unlabelled = sum(len(block[0]) for block in _blocks(data, options)) - len(values)
    return Table(columns, [_column("NonFiniteCount", [(~finite).sum() + unlabelled])])
