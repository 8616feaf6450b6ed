"""Writes in place. L4: an output is its own. L5: nothing is staler than with stock."""

from dataclasses import replace

import create
import numpy as np
from compare import same
from harness import configure, stock
from model import POINTS, blocks_of, explicit, look, read, read_array, view
from vtkmodules.vtkCommonCore import VTK_BIT

from laws.cases import copy_of, noise_of, run, same_outcome, shallow_copy_of, update
from laws.inputs import sound_mesh
from laws.routes import filters_before, has_arrays


def _arrays(data):
    """(part, array) for all numbers that a data set or a table holds."""
    is_table = data.IsA("vtkTable")
    groups = {"rows": 6} if is_table else {"point data": 0, "cell data": 1}
    for part, association in (groups | {"field data": 2}).items():
        fields = data.GetAttributesAsFieldData(association)
        arrays = map(fields.GetArray, range(fields.GetNumberOfArrays()))
        yield from ((part, array) for array in arrays if array is not None)
    if data.IsA("vtkPointSet") and data.GetPoints():
        yield "points", data.GetPoints().GetData()
    if data.IsA("vtkRectilinearGrid"):
        yield from (("points", getattr(data, f"Get{axis}Coordinates")()) for axis in "XYZ")
    names = ["Verts", "Lines", "Polys", "Strips"] if data.IsA("vtkPolyData") else []
    for name in ["Cells"] if data.IsA("vtkUnstructuredGrid") else names:
        if (cells := getattr(data, f"Get{name}")()) is not None and cells.GetNumberOfCells():
            yield "cells", cells.GetConnectivityArray()


def _reached_through(output, data):
    """The parts of the input that change when all of the output is written to."""
    before = [(part, array, read_array(array).values.copy()) for part, array in _arrays(data)]
    for array in [array for _, array in _arrays(output) if array.GetNumberOfValues()]:
        array.SetComponent(0, 0, array.GetComponent(0, 0) + 1)
    return {part for part, array, old in before if (read_array(array).values != old).any()}


def _reached_through_stock(row, data, options, kind):
    """When it keeps everything, which is when it shares the most."""
    reached = set()
    for cls in row.stock:
        given = copy_of(data)
        if "StaticClean" in cls.__name__:
            if not cls.__name__.endswith(kind[3:]):
                continue
            given = create.listed(replace(explicit(read(data)), kind=kind))
        algorithm = stock(cls, given, Array=(POINTS, "w"))
        for name, value in ("Merging", options.get("Merging", True)), ("ExtractionMode", 5):
            if hasattr(algorithm, f"Set{name}"):
                configure(algorithm, **{name: value})
        algorithm.Update()
        reached |= _reached_through(algorithm.GetOutputDataObject(0), given)
    return reached


def an_output_is_its_own(winnow, row, draw):
    data = create.attach(sound_mesh(draw, row), field={"note": [1.0, 2.0]})
    options = row.options(draw, data)
    # With the defaults all of the input stays, and an output is most likely to share it.
    if draw.chance(0.5):
        options = {name: options[name] for name in options if name in ("Array", *row.mode)}
    algorithm = winnow.make(row.kind, data, KeepOnDevice=draw.chance(0.3), **options)
    outcome = update(algorithm)
    output = shallow_copy_of(algorithm.GetOutputDataObject(0))
    update(configure(algorithm, **row.options(draw, data)))
    same(read(output), outcome.output, "after the next run, the output")
    if not row.masks:
        allowed = _reached_through_stock(row, data, options, output.GetClassName())
        extra = _reached_through(output, data) - allowed
        assert not extra, f"the output shares the {sorted(extra)} of a {data.GetClassName()}"
    return outcome.has_output


def _overwrite(data):
    """As NumPy would, with no word to VTK."""
    for part, array in _arrays(data):
        values = view(array) if array.HasStandardMemoryLayout() else None
        if part != "cells" and values is not None and array.GetDataType() != VTK_BIT:
            if values.dtype.kind == "f":
                values[:] = values * 0.75 + 1.5
            elif array.GetName() == "label":
                values += 2


def results_follow_a_write(winnow, row, draw):
    """To the input, or to the output of the filter before."""
    data = sound_mesh(draw, row)
    algorithm = winnow.make(row.kind, data)
    if draw.chance(0.5):
        first = draw.choice(filters_before(row, data))
        upstream = winnow.make(first.kind, data, **first.options(draw, data))
        update(upstream)
        data = upstream.GetOutputDataObject(0)
        if not has_arrays(data):
            return False
        algorithm.SetInputConnection(upstream.GetOutputPort())
    options = row.options(draw, data)
    before = update(configure(algorithm, **options))
    _overwrite(data)
    algorithm.Modified()
    found = update(algorithm)
    same_outcome(found, run(winnow, row, copy_of(data), options), noise_of(look(data)))
    return before.has_output and found.has_output


def _ranges(array):
    components = range(-1, array.GetNumberOfComponents())
    return [ask(c) for c in components for ask in (array.GetRange, array.GetFiniteRange)]


def _assert_current(output):
    for part, array in _arrays(output):
        if part != "cells":
            fresh = create.array(read_array(array).values, None, array.GetDataType())
            np.testing.assert_equal(_ranges(array), _ranges(fresh), f"{part} {array.GetName()}")
    if output.IsA("vtkPointSet") and output.GetNumberOfPoints():
        fresh = output.NewInstance()
        fresh.CopyStructure(output)
        fresh.SetPoints(create.points(look(output).points.values))
        np.testing.assert_equal(output.GetBounds(), fresh.GetBounds(), "bounds")


def ranges_follow_a_write(winnow, row, draw):
    """Stock finds them when first asked, and again after Modified()."""
    data = sound_mesh(draw, row)
    algorithm = winnow.make(row.kind, data, **row.options(draw, data))
    outcome = update(algorithm)
    for output in blocks_of(algorithm.GetOutputDataObject(0)):
        _overwrite(output)
        _assert_current(output)
        _overwrite(output)
        for _, array in _arrays(output):
            array.Modified()
        _assert_current(output)
    return outcome.has_output
