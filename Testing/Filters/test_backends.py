"""Choosing a backend, the defaults, and what a filter reports about its run."""

import create
import numpy as np
import pytest
import vtkwinnow
from compare import same
from harness import AUTO, CPU, CUDA, FILTERS, Winnow, between, in_new_process, runtime, within
from model import POINTS, VTK_VERSION
from vtkmodules import vtkFiltersCore
from vtkmodules.vtkFiltersStatistics import vtkExtractHistogram

# For a new process: every filter on a small input, with the backend left at its default.
SMALL = """
import create, vtkwinnow
from harness import *
data = create.cloud(range(100), point={"v": range(100)})
data.GetPointData().SetActiveScalars("v")
filters = [getattr(vtkwinnow, f"vtkWinnow{kind}")() for kind in FILTERS]
for algorithm in filters:
    algorithm.SetInputData(data)
"""


def small():
    data = create.cloud(range(100), point={"v": range(100)})
    data.GetPointData().SetActiveScalars("v")
    return data


@pytest.mark.parametrize("kind", FILTERS)
def test_a_filter_reports_its_run(winnow, kind):
    algorithm = winnow.make(kind, small())
    assert algorithm.GetExecutedBackend() == AUTO
    assert not algorithm.GetKeepOnDevice()
    winnow.update(algorithm)
    assert algorithm.GetExecutedDevice()
    assert algorithm.GetExecutedDevice() in algorithm.GetExecutionSummary()
    assert algorithm.GetExecutionTime() > 0
    assert 0 <= algorithm.GetUploadTime() <= algorithm.GetExecutionTime()
    assert 0 <= algorithm.GetDownloadTime() <= algorithm.GetExecutionTime()


def test_backend_constants_and_setters():
    base, algorithm = vtkwinnow.vtkWinnowFilter, vtkwinnow.vtkWinnowThreshold()
    for name, value in {"Auto": AUTO, "CUDA": CUDA, "CPU": CPU}.items():
        getattr(algorithm, f"SetBackendTo{name}")()
        assert algorithm.GetBackend() == getattr(base, name.upper()) == value


@pytest.mark.parametrize(("name", "backend"), [("auto", AUTO), ("cuda", CUDA), ("cpu", CPU)])
def test_the_environment_sets_the_default_backend(name, backend):
    code = SMALL + "print({algorithm.GetBackend() for algorithm in filters})"
    assert in_new_process(code, WINNOW_BACKEND=name) == str({backend})


def test_the_environment_sets_threads_and_the_memory_limit():
    code = (
        "from harness import runtime as r; print(r.GetNumberOfThreads(), r.GetDeviceMemoryLimit())"
    )
    printed = in_new_process(code, WINNOW_NUM_THREADS="1", WINNOW_DEVICE_MEMORY_LIMIT="512M")
    assert printed == f"1 {512 << 20}"


def test_a_small_input_never_starts_cuda():
    code = SMALL + (
        "for algorithm in filters:\n"
        "    assert algorithm.GetBackend() == AUTO\n"
        "    algorithm.KeepOnDeviceOn()\n"
        "    Winnow(CPU).update(algorithm)\n"
        "print(bool(runtime.IsCUDAStarted()))"
    )
    assert in_new_process(code) == "False"


def test_asking_for_cuda_without_a_gpu_is_an_error():
    code = SMALL + (
        "import re\n"
        "reason = runtime.GetCUDAUnavailableReason()\n"
        "assert reason and not runtime.IsCUDAAvailable()\n"
        "for algorithm in filters:\n"
        "    Winnow(CUDA).update_fails(configure(algorithm, Backend=CUDA), re.escape(reason))\n"
        "    print(is_empty(Winnow(CPU).update(configure(algorithm, Backend=AUTO))), end=' ')"
    )
    assert in_new_process(code, CUDA_VISIBLE_DEVICES="").split() == ["False"] * len(FILTERS)


@pytest.mark.usefixtures("clean_runtime")
def test_results_do_not_depend_on_the_number_of_threads(cpu):
    xyz = np.random.RandomState(0).rand(100_000, 3)
    data = create.cloud(xyz, point={"v": xyz[:, 0]})
    runs = {"MergePoints": within(0.02), "Threshold": {"Array": (POINTS, "v"), **between(0, 0.3)}}
    for kind, options in runs.items():
        outputs = []
        for threads in (1, 3):
            runtime.SetNumberOfThreads(threads)
            outputs.append(cpu.run(kind, data, **options))
        assert 10_000 < len(outputs[0].x) < 90_000, kind
        same(*outputs)


STOCK_OPTIONS = [
    (
        "Threshold",
        vtkFiltersCore.vtkThreshold,
        "LowerThreshold UpperThreshold ThresholdFunction AllScalars UseContinuousCellRange Invert "
        "ComponentMode SelectedComponent OutputPointsPrecision",
    ),
    pytest.param(
        "ThresholdPoints",
        vtkFiltersCore.vtkThresholdPoints,
        "LowerThreshold UpperThreshold ThresholdFunction InputArrayComponent OutputPointsPrecision",
        marks=pytest.mark.skipif(
            VTK_VERSION < (9, 6), reason="stock had other defaults before 9.6"
        ),
    ),
    (
        "MergePoints",
        vtkFiltersCore.vtkStaticCleanUnstructuredGrid,
        "Tolerance AbsoluteTolerance ToleranceIsAbsolute RemoveUnusedPoints AveragePointData "
        "ProduceMergeMap OutputPointsPrecision",
    ),
    (
        "MergePoints",
        vtkFiltersCore.vtkCleanPolyData,
        "ConvertLinesToPoints ConvertPolysToLines ConvertStripsToPolys",
    ),
    (
        "Histogram",
        vtkExtractHistogram,
        "BinCount Component UseCustomBinRanges CustomBinRanges CenterBinsAroundMinAndMax "
        "CalculateAverages Normalize Accumulation BinExtentsArrayName BinValuesArrayName "
        "BinAccumulationArrayName",
    ),
]


@pytest.mark.parametrize(("kind", "cls", "names"), STOCK_OPTIONS, ids=lambda v: str(v)[:15])
def test_options_have_the_names_and_defaults_of_stock(kind, cls, names):
    ours, theirs = Winnow(CPU).make(kind), cls()
    assert theirs.GetClassName() == cls.__name__
    for name in names.split():
        assert getattr(ours, f"Get{name}")() == getattr(theirs, f"Get{name}")(), name
        for method in (
            f"{name}On",
            f"{name}Off",
            *(m for m in dir(theirs) if m.startswith(f"Set{name}")),
        ):
            assert hasattr(ours, method) or not hasattr(theirs, method), method


@pytest.mark.parametrize(
    ("kind", "options", "said"),
    [
        ("Threshold", between(0, 1099), "kept 1,099 of 1,999 cells"),
        ("Threshold", between(0, 1099) | {"OutputMode": 1}, "kept 1,099 of 1,999 cells"),
        ("Threshold", between(0, 1) | {"OutputMode": 2}, "made 1 face from 1,999 cells"),
        ("ThresholdPoints", between(0, 4), "kept 5 of 2,000 points"),
        ("MergePoints", {}, "merged 0 of 2,000 points"),
        ("Surface", {}, "made 1,999 faces from 1,999 cells"),
        ("Histogram", {"BinCount": 7}, "counted 2,000 values in 7 bins"),
        ("GroupStatistics", {}, "counted 2,000 values in 1 group"),
    ],
)
def test_the_summary_says_what_a_run_did(winnow, kind, options, said):
    data = create.image((2000, 1, 1), point={"v": range(2000)})
    algorithm = winnow.make(kind, data, Array=(POINTS, "v"), **options)
    winnow.update(algorithm)
    assert f"), {said}, " in algorithm.GetExecutionSummary()
