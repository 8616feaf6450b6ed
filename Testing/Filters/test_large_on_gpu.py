"""Millions of items on the GPU: the same results as on the CPU, and under a memory limit."""

from functools import cache

import create
import numpy as np
import pytest
import workloads
from compare import rounded, same
from harness import AUTO, Winnow, between, bin_range, runtime, within
from model import CELLS, POINTS
from reference_threshold import IN_LIST
from vtkmodules.vtkCommonDataModel import VTK_TETRA

pytestmark = pytest.mark.usefixtures("clean_runtime")

V, C, LABEL = (POINTS, "v"), (CELLS, "c"), (CELLS, "label")


@cache
def data(name):
    if name == "image":
        return workloads.image(171)
    if name == "grid":
        return workloads.voxels(129)
    if name == "soup":
        return workloads.voxels(101, soup=True)
    random = np.random.RandomState(0)
    if name == "chain":
        return create.cloud(np.arange(3_000_000) * 0.7)
    if name == "tetrahedra":
        ids = random.randint(0, 200, (2_000_000, 4))
        return create.uniform_grid(random.rand(200, 3), VTK_TETRA, ids)
    if name == "triangles":
        xyz = random.randint(0, 3, (3_000_000, 3)) + np.arange(3_000_000)[:, None] // 30
        soup = create.poly(xyz.astype(np.float32), cell={"c": np.arange(1_000_000)})
        soup.SetPolys(create.cell_array(np.arange(1_000_001) * 3, np.arange(3_000_000)))
        return soup
    xyz = random.rand(3_000_000, 3)
    return create.cloud(xyz, point={"v": xyz, "w": xyz[:, 0]})


SUMS = "values", "total", "average", "sum", "mean", "stddev"
STREAMED = [
    ("Threshold", "image", {"Array": V, **between(0.2, 1.0)}),
    ("Threshold", "image", {"Array": C, "OutputMode": 1, **between(0.2, 1.0)}),
    ("Threshold", "grid", {"Array": V, "AllScalars": False, **between(0.2, 1.0)}),
    ("Threshold", "grid", {"Array": C, "PassOriginalIds": True, **between(-0.5, 1.5)}),
    ("Histogram", "image", {"Array": V, "BinCount": 256}),
    ("Histogram", "image", {"Array": LABEL, "WeightArray": "c", **bin_range(0, 400)}),
    ("Histogram", "scatter", {"Array": V, "Component": 3, "CalculateAverages": True}),
]
OTHERS = [
    (
        "Threshold",
        "image",
        {"Array": LABEL, "ThresholdFunction": IN_LIST, "Values": range(0, 400, 8)},
    ),
    ("Threshold", "grid", {"Array": C, "Criteria": [(*V, 0, 0, 1)], "Invert": True}),
    ("Threshold", "scatter", {"Array": V, "SelectedComponent": 3, **between(0.5, 1)}),
    ("Threshold", "triangles", {"Array": C, **between(1000, 900_000)}),
    ("Threshold", "grid", {"Array": V, "OutputMode": 2, "KeepOnDevice": True, **between(0, 1)}),
    ("Threshold", "grid", {"Array": C, "OutputMode": 2, "PassOriginalIds": True, **between(0, 1)}),
    ("Threshold", "image", {"Array": V, "OutputMode": 2, **between(0.2, 1.0)}),
    ("Surface", "soup", {"PassThroughPointIds": True}),
    ("Surface", "tetrahedra", {"PassThroughCellIds": True}),
    ("ThresholdPoints", "image", {"Array": V, **between(0.2, 1.0)}),
    ("ThresholdPoints", "grid", {"Array": V, "Criteria": [(*C, 0, 0, 1)]}),
    ("MergePoints", "soup", {"ProduceMergeMap": True}),
    ("MergePoints", "soup", {"MergingArray": "v", "AveragePointData": True}),
    ("MergePoints", "soup", within(1)),
    ("MergePoints", "triangles", {}),
    ("MergePoints", "chain", within(1)),
    ("MergePoints", "scatter", {"Tolerance": 0.004}),
    ("MergePoints", "scatter", {"Tolerance": 0.2}),
    ("Histogram", "image", {"Array": V, "BinCount": 1 << 20}),
    ("Histogram", "scatter", {"Array": V, "Component": 3, "BinCount": 999, "LogScale": True}),
    ("GroupStatistics", "image", {"Array": C, "Labels": LABEL, "Percentiles": [1, 99.9]}),
    ("GroupStatistics", "scatter", {"Array": V, "Component": 3}),
]


@pytest.mark.parametrize(("kind", "name", "options"), STREAMED + OTHERS)
def test_cuda_equals_the_cpu(cuda, cpu, kind, name, options):
    wanted = rounded(cpu.run(kind, data(name), **options), SUMS)
    same(cuda.run(kind, data(name), **options), wanted)


def measured(device, kind, name, options):
    """The output and the peak of device memory."""
    runtime.ReleaseMemory()
    runtime.ResetPeakDeviceBytes()
    return device.run(kind, data(name), **options), runtime.GetPeakDeviceBytes()


@pytest.mark.parametrize("keep", [False, True])
@pytest.mark.parametrize(("kind", "name", "options"), STREAMED)
def test_streaming_in_a_quarter_of_the_memory(device, kind, name, options, keep):
    wanted, need = measured(device, kind, name, options)
    assert need > 0
    runtime.SetDeviceMemoryLimit(need // 4)
    output, peak = measured(device, kind, name, options | {"KeepOnDevice": keep})
    same(output, rounded(wanted, SUMS))
    assert peak <= need // 4


def test_the_cache_gives_way_to_a_run_that_needs_the_memory(device):
    wanted, need = measured(device, "MergePoints", "soup", {})
    device.run("Histogram", data("scatter"), Array=V, Component=3, KeepOnDevice=True)
    cached = runtime.GetDeviceCacheBytes()
    assert cached > 0
    runtime.SetDeviceMemoryLimit(need + cached // 2)
    same(device.run("MergePoints", data("soup")), wanted)
    assert runtime.GetDeviceCacheBytes() < cached


@pytest.mark.parametrize("kind", ["MergePoints", "Surface"])
def test_a_job_over_the_limit_fails_on_cuda_and_says_what_it_needed(device, kind):
    wanted, need = measured(device, kind, "soup", {})
    runtime.SetDeviceMemoryLimit(need // 8)
    algorithm = device.make(kind, data("soup"))
    device.update_fails(algorithm, r"\d+ bytes")
    assert runtime.GetDeviceBytesInUse() == 0
    runtime.SetDeviceMemoryLimit(0)
    algorithm.Modified()
    same(device.update(algorithm), wanted)


@pytest.mark.parametrize("kind", ["MergePoints", "Surface"])
def test_a_job_over_the_limit_moves_to_the_cpu_under_auto(cuda, cpu, kind):
    _, need = measured(cuda, kind, "soup", {})
    algorithm = Winnow(AUTO).make(kind, data("soup"))
    wanted = cuda.update(algorithm)  # large enough for Auto to take the GPU
    runtime.SetDeviceMemoryLimit(need // 8)
    algorithm.Modified()
    same(cpu.update(algorithm, warning="memory|bytes"), wanted)
