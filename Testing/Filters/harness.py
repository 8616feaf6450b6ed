"""Runs Winnow and stock filters, with the checks that hold for every run.

Options are keywords named after the setters. `Array` and `Labels` are (association, name) of input
arrays 0 and 1; `Criteria` and those in ADDERS are lists to add; `Excluded`
lists the point ids of excluded faces.
"""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

import create
import numpy as np
import reference_histogram
import reference_merge
import reference_regions
import reference_surface
import reference_tables
import reference_threshold
import vtkwinnow
from compare import same
from model import is_empty, read
from valid import faults_of_run
from vtkmodules import vtkCommonCore as core

AUTO, CUDA, CPU = range(3)
REFERENCES = {
    "Threshold": reference_surface.threshold,
    "ThresholdPoints": reference_threshold.threshold_points,
    "MergePoints": reference_merge.merge_points,
    "Surface": reference_surface.surface,
    "Connectivity": reference_regions.connectivity,
    "Histogram": reference_histogram.histogram,
    "GroupStatistics": reference_tables.group_statistics,
}
FILTERS = list(REFERENCES)
REFERENCES |= {name: reference_merge.thin(name) for name in reference_merge.THIN}
ADDERS = {
    "Values": "AddValue",
    "Seeds": "AddSeed",
    "Regions": "AddSpecifiedRegion",
    "Arrays": "AddArray",
    "Rows": "AddLabel",
    "Statistics": "AddStatistic",
}
runtime = vtkwinnow.vtkWinnowRuntime
_faults = []


def between(lower, upper):
    return {"LowerThreshold": lower, "UpperThreshold": upper}


def within(distance):
    return {"ToleranceIsAbsolute": True, "AbsoluteTolerance": distance}


def bin_range(low, high):
    return {"UseCustomBinRanges": True, "CustomBinRanges": (low, high)}


def configure(algorithm, **options):
    for name, value in options.items():
        if name in ("Array", "Labels"):
            algorithm.SetInputArrayToProcess(int(name == "Labels"), 0, 0, *value)
        elif name == "Excluded":
            algorithm.SetExcludedFacesData(create.poly([0], polys=value))
        elif name in ADDERS:
            for item in value:
                getattr(algorithm, ADDERS[name])(item)
        elif name == "Criteria":
            for item in value:
                algorithm.AddCriterion(*item)
        else:
            getattr(algorithm, f"Set{name}")(value)
    return algorithm


@contextmanager
def messages(algorithm):
    """Collects (event, text) of the algorithm's errors and warnings, and of everybody else's."""
    heard = []

    def listen(_sender, event, text):
        # Drop the lines' prefix, so that a file or class name cannot pass for the cause.
        heard.append((event, re.sub(r"(?s)^.*?\(0x[0-9a-f]+\): ", "", text or "").strip()))

    listen.CallDataType = core.VTK_STRING
    senders = algorithm, core.vtkOutputWindow.GetInstance()
    tags = [(s, s.AddObserver(e, listen)) for s in senders for e in ("ErrorEvent", "WarningEvent")]
    try:
        yield heard
    finally:
        for sender, tag in tags:
            sender.RemoveObserver(tag)


def only_message(heard, event, pattern):
    assert [kind for kind, _ in heard] == [event], heard
    assert re.search(pattern, heard[0][1], re.IGNORECASE), heard


def expected(kind, snapshot, options, output=None):
    """The reference's result for a snapshot of the input."""
    extra = ()
    if kind == "Histogram" and output is not None and "bin_lower_edges" in output.names:
        extra = (np.array(output["bin_lower_edges"] + output["bin_upper_edges"][-1:]),)
    with np.errstate(all="ignore"):
        return REFERENCES[kind](snapshot, options, *extra)


def _validate(algorithm, _event):
    # VTK would only print an observer's exception.
    try:
        _faults.extend(f"{algorithm.GetClassName()}: {f}" for f in faults_of_run(algorithm))
    except Exception as error:
        _faults.append(f"{algorithm.GetClassName()}: an unreadable output: {error!r}")


def assert_outputs_were_valid():
    """L1, for every run since the last call of a filter that Winnow.make made."""
    found, _faults[:] = list(_faults), []
    assert not found, f"invalid output of {found}"


class Winnow:
    """The filters on one backend. Results are snapshots."""

    def __init__(self, backend):
        self.backend = backend

    def make(self, kind, data=None, **options):
        algorithm = getattr(vtkwinnow, f"vtkWinnow{kind}")()
        algorithm.AddObserver("EndEvent", _validate)
        if data is not None:
            algorithm.SetInputDataObject(data)
        return configure(algorithm, Backend=self.backend, **options)

    def update(self, algorithm, warning=None):
        with messages(algorithm) as heard:
            algorithm.Update()
        assert_outputs_were_valid()
        if warning:
            only_message(heard, "WarningEvent", warning)
        else:
            assert heard == []
        assert (algorithm.GetErrorCode(), algorithm.GetLastError()) == (0, "")
        assert algorithm.GetExecutedBackend() == self.backend
        return read(algorithm.GetOutputDataObject(0))

    def _run(self, kind, data, warning, options):
        before, modified = read(data), data.GetMTime()
        output = self.update(self.make(kind, data, **options), warning)
        assert data.GetMTime() == modified
        same(read(data), before, "input")
        return before, output

    def run(self, kind, data, warning=None, **options):
        return self._run(kind, data, warning, options)[1]

    def check(self, kind, data, warning=None, **options):
        """Runs a filter and compares all of its output with the reference."""
        before, output = self._run(kind, data, warning, options)
        same(output, expected(kind, before, options, output))
        return output

    def update_fails(self, algorithm, cause):
        with messages(algorithm) as heard:
            algorithm.Update()
        only_message(heard, "ErrorEvent", cause)
        assert algorithm.GetErrorCode() != 0
        assert algorithm.GetLastError() == heard[0][1]
        assert algorithm.GetExecutedBackend() == AUTO
        assert is_empty(read(algorithm.GetOutputDataObject(0)))

    def fails(self, kind, data, cause, **options):
        before = read(data)
        self.update_fails(self.make(kind, data, **options), cause)
        same(read(data), before, "input")


def stock(cls, data, **options):
    """A stock filter, ready to run."""
    algorithm = cls()
    assert algorithm.GetClassName() == cls.__name__, "an object factory replaced the stock filter"
    algorithm.SetInputDataObject(data)
    return configure(algorithm, **options)


def output_of(algorithm):
    algorithm.Update()
    return read(algorithm.GetOutputDataObject(0))


def in_new_process(code, **environment):
    """Runs code that needs a fresh runtime. It can import this folder's modules."""
    env = {k: v for k, v in os.environ.items() if k != "WINNOW_BACKEND"} | environment
    env["PYTHONPATH"] = os.pathsep.join([os.path.dirname(__file__), *sys.path])
    result = subprocess.run(
        [sys.executable, "-c", code], env=env, capture_output=True, text=True, timeout=120
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()
