"""Comparison of snapshots: bit for bit, unless the expected array states a slack."""

import numpy as np
from model import Table, Tree, is_empty

# As an expected value: any data object with no points, cells or rows.
EMPTY = "empty"


def rounded(data, endings, relative=1e-9, absolute=1e-9):
    """Gives a slack to a table's floating-point columns whose names end so."""
    for column in getattr(data, "columns", ()):
        if column.name.endswith(endings) and column.values.dtype.kind == "f":
            column.slack = absolute + relative * np.abs(column.values)
    return data


def _equal(actual, expected, where):
    # Not `assert`: only pytest would show the two values, and `python -O` would check nothing.
    if actual != expected:
        raise AssertionError(f"{where}: {actual!s:.500}, not {expected!s:.500}")


def same_values(actual, expected, where, slack=None):
    _equal(actual.shape, expected.shape, f"{where} shape")
    if actual.size == 0:
        return
    _equal(actual.dtype, expected.dtype, where)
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
    _equal([a.name for a in actual], [e.name for e in expected], where)
    for a, e in zip(actual, expected, strict=True):
        here = f"{where} {a.name!r}"
        if e.type is not None:
            _equal(a.type, e.type, f"{here} VTK type")
        _equal(a.component_names, e.component_names, f"{here} component names")
        _equal(a.roles, e.roles, f"{here} roles")
        same_values(a.values, e.values, here, e.slack)


def same_geometry(actual, expected, where="output"):
    _equal(actual.layout, expected.layout, where)
    if expected.points is not None:
        points = expected.points
        same_values(actual.points.values, points.values, f"{where} points", points.slack)
    if expected.cells is not None:
        for part in ("types", "offsets", "ids"):
            ours, theirs = getattr(actual.cells, part), getattr(expected.cells, part)
            same_values(ours, theirs, f"{where} cell {part}")
        _equal(actual.cells.faces, expected.cells.faces, f"{where} faces")


def same(actual, expected, where="output"):
    if expected is EMPTY:
        _equal(actual is not None and is_empty(actual), True, f"{where} is there and empty")
        return
    _equal(type(actual), type(expected), where)
    if isinstance(expected, Table):
        _equal(actual.names, expected.names, where)
        same_arrays(actual.columns, expected.columns, f"{where} column")
        same_arrays(actual.field_data, expected.field_data, f"{where} field data")
    elif isinstance(expected, Tree):
        for part in ("kind", "names", "assembly"):
            _equal(getattr(actual, part), getattr(expected, part), f"{where} {part}")
        for i, (a, e) in enumerate(zip(actual.children, expected.children, strict=True)):
            same(a, e, f"{where}[{i}]")
    elif expected is not None:
        _equal(actual.kind, expected.kind, where)
        same_geometry(actual, expected, where)
        same_arrays(actual.point_data, expected.point_data, f"{where} point data")
        same_arrays(actual.cell_data, expected.cell_data, f"{where} cell data")
        same_arrays(actual.field_data, expected.field_data, f"{where} field data")
