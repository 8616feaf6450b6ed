"""What the two threshold filters must give, by brute force on snapshots."""

import math
from dataclasses import replace

import numpy as np
from compare import EMPTY
from model import (
    CELLS,
    GHOSTS,
    GROUP_OF_TYPE,
    HIDDEN_CELL,
    HIDDEN_POINT,
    POINTS,
    REFINED_CELL,
    Array,
    Cells,
    Mesh,
    Tree,
    explicit,
    find,
    ghost_flags,
)
from vtkmodules.vtkCommonCore import VTK_ID_TYPE, VTK_UNSIGNED_CHAR
from vtkmodules.vtkCommonDataModel import VTK_EMPTY_CELL, VTK_POLY_VERTEX, VTK_QUAD, VTK_VERTEX

BETWEEN, LOWER, UPPER, IN_LIST = range(4)


def each_leaf(function):
    """Extends a function of one mesh to composite data."""

    def apply(data, options):
        if isinstance(data, Tree):
            return replace(data, children=[apply(child, options) for child in data.children])
        return None if data is None else function(data, options)

    return apply


def magnitude(values):
    total = np.zeros(len(values))
    for component in values.T.astype(float):
        total += component * component
    return np.sqrt(total)


def _lattice_type(mesh):
    """Float, if it keeps each step along the edges at the first and the last point to 1%."""
    extent = np.reshape(mesh.layout["extent"], (3, 2))
    xyz = explicit(mesh).points.values.reshape(*np.maximum(np.diff(extent)[::-1, 0] + 1, 0), 3)
    for end in (0, -1) if xyz.size else ():
        for edge in xyz[:, end, end], xyz[end, :, end], xyz[end, end, :]:
            steps = np.diff(edge, axis=0)
            error = np.abs(np.diff(edge.astype(np.float32).astype(float), axis=0) - steps).sum(1)
            allowed = np.abs(steps).sum(1) / 100
            if (np.isfinite(allowed) & ~(error <= allowed)).any():
                return np.float64
    return np.float32


def point_type(mesh, options):
    as_input = _lattice_type(mesh) if mesh.points is None else mesh.points.values.dtype
    return (np.float32, np.float64, as_input)[options.get("OutputPointsPrecision", 2)]


def _at_least(values, bound):
    if values.dtype.kind == "f":
        return values.astype(float) >= bound
    limits = np.iinfo(values.dtype)
    if not limits.min < bound <= limits.max:
        return np.full(values.shape, bound <= limits.min)
    return values >= values.dtype.type(math.ceil(bound))


def _at_most(values, bound):
    if values.dtype.kind == "f":
        return values.astype(float) <= bound
    limits = np.iinfo(values.dtype)
    if not limits.min <= bound < limits.max:
        return np.full(values.shape, bound >= limits.max)
    return values <= values.dtype.type(math.floor(bound))


def _passes(values, test):
    """`test` is a pair of bounds or a set of values; Python compares int and float exactly."""
    if isinstance(test, set):
        if values.dtype == np.float32:
            with np.errstate(over="ignore"):
                nearest = {float(np.float32(v)) for v in test if float(v) == v}
            test = test | {v for v in nearest if v != 0 and not math.isinf(v)}
        return np.array([v in test for v in values.tolist()], bool)
    return _at_least(values, test[0]) & _at_most(values, test[1])


def _main_test(options):
    lower = options.get("LowerThreshold", -math.inf)
    upper = options.get("UpperThreshold", math.inf)
    tests = (lower, upper), (-math.inf, lower), (upper, math.inf), set(options.get("Values", ()))
    return tests[options.get("ThresholdFunction", BETWEEN)]


def _for_test(column, values, test):
    """A list finds the magnitudes of floats as floats."""
    with np.errstate(over="ignore"):
        is_rounded = isinstance(test, set) and values.dtype == np.float32
        return column.astype(np.float32) if is_rounded else column


def _component(values, index):
    if values.shape[1] == 1:
        return values[:, 0]
    return magnitude(values) if index == values.shape[1] else values[:, index]


def _cell_verdict(cells, association, columns, join, test, options):
    every_corner = options.get("AllScalars", True)
    continuous = options.get("UseContinuousCellRange") and not isinstance(test, set)
    if association == POINTS and continuous and not every_corner:
        lower, upper = test
        overlaps = [
            (cells.count(_at_least(c, lower)) > 0) & (cells.count(_at_most(c, upper)) > 0)
            for c in columns
        ]
        return join(overlaps, axis=0) & (lower <= upper)
    passing = join([_passes(column, test) for column in columns], axis=0)
    if association == CELLS:
        return passing
    return cells.count(passing) == cells.sizes if every_corner else cells.count(passing) > 0


def _hidden_points(mesh):
    return ghost_flags(mesh.point_data, len(mesh.points.values)) & HIDDEN_POINT != 0


def visible(mesh):
    """The cells of an explicit mesh that are present."""
    cells = mesh.cells
    hidden = cells.count(_hidden_points(mesh))
    shows = np.where(cells.types == VTK_POLY_VERTEX, hidden < cells.sizes, hidden == 0)
    flags = ghost_flags(mesh.cell_data, len(cells.types)) & (HIDDEN_CELL | REFINED_CELL)
    return shows & (flags == 0) & (cells.types != VTK_EMPTY_CELL) & (cells.sizes > 0)


def _used_by(mesh, chosen):
    corners = mesh.cells.take(np.flatnonzero(chosen)).ids
    return np.bincount(corners, minlength=len(mesh.points.values)) > 0


def visible_points(mesh):
    """The points of an explicit mesh that are present."""
    hidden, shown = _hidden_points(mesh), visible(mesh)
    flags = ghost_flags(mesh.cell_data, len(shown)) & (HIDDEN_CELL | REFINED_CELL)
    if not hidden.any() and not flags.any():
        return ~hidden
    return ~hidden & (_used_by(mesh, shown) | ~_used_by(mesh, ~shown))


def _has(mesh, choice):
    return find(mesh.arrays(choice[0]), choice[1]) is not None


def _lacks_an_array(mesh, options):
    wanted = [options["Array"], *options.get("Criteria", ())]
    return not (any if options.get("CriteriaMode") else all)(_has(mesh, w) for w in wanted)


def _criteria(mesh, options):
    return [criterion for criterion in options.get("Criteria", ()) if _has(mesh, criterion)]


def put(arrays, new):
    return [array for array in arrays if array.name != new.name] + [new]


def _gather(arrays, ids, id_name, options):
    arrays = [array.take(ids) for array in arrays]
    if options.get("PassOriginalIds"):
        return put(arrays, Array(id_name, ids[:, None], VTK_ID_TYPE))
    return arrays


def _hide(arrays, keep, flag):
    flags = ghost_flags(arrays, len(keep)) | np.where(keep, 0, flag).astype(np.uint8)
    return put(arrays, Array(GHOSTS, flags[:, None], VTK_UNSIGNED_CHAR))


def _hide_cells_by_points(mesh, keep):
    cells = mesh.cells
    vertices = np.isin(cells.types, (VTK_VERTEX, VTK_POLY_VERTEX))
    count = cells.count(keep)
    shown = (count > 0) & (vertices | (count == cells.sizes))
    if (shown & (count < cells.sizes)).any():
        lists = [
            [i for i in ids if keep[i] or not shows]
            for ids, shows in zip(cells.lists(), shown, strict=True)
        ]
        cells = Cells.from_lists(cells.types, lists)
        groups = [GROUP_OF_TYPE.get(kind, -1) for kind in cells.types.tolist()]
        # Polydata stores types only for cells that are out of order or deleted.
        if mesh.kind == "vtkPolyData" and groups == sorted(groups) and groups[0] == 0:
            cells.types[vertices & (cells.sizes == 1)] = VTK_VERTEX
    return replace(mesh, cells=cells, cell_data=_hide(mesh.cell_data, shown, HIDDEN_CELL))


@each_leaf
def threshold(source, options):
    if _lacks_an_array(source, options):
        return EMPTY
    mesh = explicit(source)
    verdicts, tested = [], []
    if _has(mesh, options["Array"]):
        association, name = options["Array"]
        values = find(mesh.arrays(association), name).values
        mode = options.get("ComponentMode", 0)
        columns = values.T if mode else [_component(values, options.get("SelectedComponent", 0))]
        join, test = np.any if mode == 2 else np.all, _main_test(options)
        columns = [_for_test(column, values, test) for column in columns]
        verdicts = [_cell_verdict(mesh.cells, association, columns, join, test, options)]
        tested = [(association, column) for column in columns]
    for association, name, component, *bounds in _criteria(mesh, options):
        column = _component(find(mesh.arrays(association), name).values, component)
        tested.append((association, column))
        verdicts.append(_cell_verdict(mesh.cells, association, [column], np.all, bounds, options))
    keep = (np.any if options.get("CriteriaMode") else np.all)(verdicts, axis=0)
    keep = (keep != bool(options.get("Invert"))) & visible(mesh)
    for association, column in tested if options.get("DropNaN") else ():
        nan = column != column
        keep &= ~nan if association == CELLS else mesh.cells.count(nan) == 0

    mask = options.get("OutputMode")
    cell_ids = np.arange(len(keep)) if mask else np.flatnonzero(keep)
    cells = mesh.cells.take(cell_ids)
    used = np.full(len(mesh.points.values), bool(mask or (keep.all() and not mesh.layout)))
    used[cells.ids] = True
    point_data = _gather(mesh.point_data, np.flatnonzero(used), "vtkOriginalPointIds", options)
    cell_data = _gather(mesh.cell_data, cell_ids, "vtkOriginalCellIds", options)
    if mask:
        return replace(source, point_data=point_data, cell_data=_hide(cell_data, keep, HIDDEN_CELL))
    points = Array(None, mesh.points.values[used].astype(point_type(source, options)))
    cells = cells.renumber(np.cumsum(used) - 1)
    return Mesh("vtkUnstructuredGrid", points, cells, point_data, cell_data, mesh.field_data)


@each_leaf
def threshold_points(source, options):
    if _lacks_an_array(source, options):
        return EMPTY
    mesh = explicit(source)
    verdicts = []
    if _has(mesh, options["Array"]):
        values = find(mesh.point_data, options["Array"][1]).values
        component = options.get("InputArrayComponent", 0)
        column = magnitude(values) if component >= values.shape[1] else values[:, component]
        verdicts = [_passes(_for_test(column, values, _main_test(options)), _main_test(options))]
    for association, name, component, *bounds in _criteria(mesh, options):
        passing = _passes(
            _component(find(mesh.arrays(association), name).values, component), bounds
        )
        verdicts.append(
            _used_by(mesh, passing & visible(mesh)) if association == CELLS else passing
        )
    keep = (np.any if options.get("CriteriaMode") else np.all)(verdicts, axis=0)
    keep &= visible_points(mesh)

    mask = options.get("OutputMode")
    ids = np.arange(len(keep)) if mask else np.flatnonzero(keep)
    point_data = _gather(mesh.point_data, ids, "vtkOriginalPointIds", options)
    if mask:
        masked = replace(source, point_data=_hide(point_data, keep, HIDDEN_POINT))
        flat = not mesh.layout and len(mesh.cells.types) and mesh.cells.types.max() <= VTK_QUAD
        return _hide_cells_by_points(masked, keep) if flat else masked
    points = Array(None, mesh.points.values[ids].astype(point_type(source, options)))
    count = len(ids)
    cells = Cells(np.full(count, VTK_VERTEX, np.uint8), np.arange(count + 1), np.arange(count))
    return Mesh("vtkPolyData", points, cells, point_data, [], mesh.field_data)
