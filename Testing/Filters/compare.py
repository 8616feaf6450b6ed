"""Comparison of snapshots: bit for bit, unless the expected array states a slack."""

import numpy as np
from model import Table, Tree, is_empty

# As an expected value: any data object with no points, cells or rows.
EMPTY = "empty"


def same_values(actual, expected, where, slack=None):
    assert actual.shape == expected.shape, f"{where}: shape {actual.shape}, not {expected.shape}"
    if actual.size == 0:
        return
    assert actual.dtype == expected.dtype, f"{where}: {actual.dtype}, not {expected.dtype}"
    equal = actual == expected
    if actual.dtype.kind == "f":
        if slack is None:
            equal &= np.signbit(actual) == np.signbit(expected)
        else:
            with np.errstate(all="ignore"):
                equal |= np.isfinite(expected) & (np.abs(actual - expected) <= slack)
        equal |= np.isnan(actual) & np.isnan(expected)
    elif slack is not None:
        equal |= np.maximum(actual, expected) - np.minimum(actual, expected) <= slack
    if not equal.all():
        at = tuple(np.argwhere(~equal)[0].tolist())
        raise AssertionError(
            f"{where}: {(~equal).sum()} of {equal.size} values differ; "
            f"at {at}: {actual[at]!r}, not {expected[at]!r}"
        )


def same_arrays(actual, expected, where):
    actual, expected = (sorted(arrays, key=lambda a: a.name or "") for arrays in (actual, expected))
    assert [a.name for a in actual] == [e.name for e in expected], where
    for a, e in zip(actual, expected, strict=True):
        here = f"{where} {a.name!r}"
        assert e.type in (None, a.type), f"{here}: VTK type {a.type}, not {e.type}"
        assert a.component_names == e.component_names, here
        assert a.roles == e.roles, here
        same_values(a.values, e.values, here, e.slack)


def same_geometry(actual, expected, where="output"):
    assert actual.layout == expected.layout, where
    if expected.points is not None:
        points = expected.points
        same_values(actual.points.values, points.values, f"{where} points", points.slack)
    if expected.cells is not None:
        for part in ("types", "offsets", "ids"):
            ours, theirs = getattr(actual.cells, part), getattr(expected.cells, part)
            same_values(ours, theirs, f"{where} cell {part}")
        assert actual.cells.faces == expected.cells.faces, where


def same(actual, expected, where="output"):
    if expected is None:
        assert actual is None, f"{where} is not null"
    elif expected is EMPTY:
        assert actual is not None, f"{where} is null"
        assert is_empty(actual), f"{where} is not empty"
    elif isinstance(expected, Table):
        assert actual.names == expected.names, where
        same_arrays(actual.columns, expected.columns, f"{where} column")
        same_arrays(actual.field_data, expected.field_data, f"{where} field data")
    elif isinstance(expected, Tree):
        assert (actual.kind, actual.names) == (expected.kind, expected.names), where
        assert actual.assembly == expected.assembly, where
        for i, (a, e) in enumerate(zip(actual.children, expected.children, strict=True)):
            same(a, e, f"{where}[{i}]")
    else:
        assert actual is not None, f"{where} is null"
        assert actual.kind == expected.kind, where
        same_geometry(actual, expected, where)
        same_arrays(actual.point_data, expected.point_data, f"{where} point data")
        same_arrays(actual.cell_data, expected.cell_data, f"{where} cell data")
        same_arrays(actual.field_data, expected.field_data, f"{where} field data")
