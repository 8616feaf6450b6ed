"""What help() and mypy know of the functions."""

import doctest
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import vtkwinnow
from vtkmodules.vtkCommonExecutionModel import vtkDataObjectAlgorithm
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource
from vtkwinnow._options import _ADDERS, setter_name

FUNCTIONS = [
    name for name in vtkwinnow.__all__ if "\nOptions\n" in getattr(vtkwinnow, name).__doc__
]
# Stock's hints, and what stands in for a keyword in ParaView or in a pipeline.
NO_KEYWORD = {
    *("CompressArrays", "Delegation", "FastMode", "Locator", "MemoryStrategy"),
    *("CriterionComponent", "CriterionLower", "CriterionUpper", "ExcludedFacesConnection"),
    *("NumberOfContours", "Value"),
}


def parts(name):
    function = getattr(vtkwinnow, name)
    cls = getattr(vtkwinnow, re.search(r"setters of (\w+)", function.__doc__)[1])
    parameters = inspect.signature(function).parameters.values()
    return function, cls, {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}


def wavelet():
    source = vtkRTAnalyticSource()
    source.Update()
    return source.GetOutput()


def test_the_filters_functions_are_described():
    assert {"threshold", "merge_points", "connectivity", "group_statistics"} <= set(FUNCTIONS)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_setter_is_a_listed_option(name):
    _, cls, options = parts(name)
    own = set(dir(cls)) - set(dir(vtkDataObjectAlgorithm))
    setters = {method[3:] for method in own if re.fullmatch(r"Set(?!\w+To[A-Z])\w+", method)}
    assert setters - NO_KEYWORD - set(map(setter_name, options)) == set()
    for option in options.keys() - {"progress_bar", "criteria", "label_array"}:
        assert hasattr(cls, _ADDERS.get(option, f"Set{setter_name(option)}")), option


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_option_has_an_example_that_its_setter_takes(name):
    function, cls, options = parts(name)
    keywords = next(
        k
        for k in vars(vtkwinnow._keywords).values()
        if isinstance(k, type) and getattr(k, "__annotations__", {}).keys() == options.keys()
    )
    for option in options.keys() - {"progress_bar", "controller"}:
        example = re.search(
            rf"^{option} : .*\n(    .*\n)+?    Example: {option}=(.*)", function.__doc__, re.M
        )
        vtkwinnow._options.set_options(cls(), {option: eval(example[2])}, keywords)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_example_runs(name):
    examples = doctest.DocTestParser().get_examples(getattr(vtkwinnow, name).__doc__)
    assert examples
    exec("".join(e.source for e in examples), {"vtkwinnow": vtkwinnow, "mesh": wavelet()})


def test_choices_and_defaults_are_listed():
    text = vtkwinnow.connectivity.__doc__
    assert "adjacency : 'point', 'edge', 'face'; default 'point'\n" in text
    assert "component : int or 'magnitude'; default 0\n" in vtkwinnow.histogram.__doc__
    assert parts("histogram")[2]["bin_count"] == 10


PROGRAM = """
from typing import assert_type
import pyvista, vtkwinnow
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData

mesh = pyvista.ImageData()
assert_type(vtkwinnow.threshold(mesh, "f", values=[1]), pyvista.UnstructuredGrid)
assert_type(vtkwinnow.threshold(mesh, output_mode="mask"), pyvista.ImageData)
assert_type(vtkwinnow.threshold(vtkImageData(), output_mode="surface"), vtkPolyData)
assert_type(vtkwinnow.threshold_points(mesh), pyvista.PolyData)
assert_type(vtkwinnow.surface(pyvista.MultiBlock()), pyvista.MultiBlock)
assert_type(vtkwinnow.merge_points(vtkwinnow.surface(mesh)), pyvista.PolyData)
assert_type(vtkwinnow.connectivity(mesh, output_mode="label"), pyvista.ImageData)
assert_type(vtkwinnow.histogram(mesh, component="magnitude").otsu_threshold, float)
assert_type(vtkwinnow.contour(mesh, contour_values=[1]), pyvista.PolyData)
vtkwinnow.threshold(mesh, lower=1)  # type: ignore[call-overload]
vtkwinnow.connectivity(mesh, adjacency="faces")  # type: ignore[call-overload]
vtkwinnow.histogram(mesh, bins=3)  # type: ignore[call-arg]
vtkwinnow.group_statistics(mesh)["mean"].maen()  # type: ignore[attr-defined]
"""


def test_mypy_knows_the_results_and_the_keywords(tmp_path):
    for package in "mypy", "pyvista":
        pytest.importorskip(package, reason=f"{package} is not installed")
    (tmp_path / "program.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", "--warn-unused-ignores", "--follow-imports=silent"]
    paths = {"PYTHONPATH": os.pathsep.join([str(Path(vtkwinnow.__file__).parents[1]), *sys.path])}
    checked = subprocess.run(
        [*command, "program.py"],
        cwd=tmp_path,
        env=os.environ | paths,
        capture_output=True,
        text=True,
    )
    assert checked.returncode == 0, checked.stdout + checked.stderr
