"""KeepOnDevice saves uploads, stays within its budget and never gives a stale result."""

import gc

import create
import numpy as np
import pytest
import workloads
from compare import same
from harness import between, configure, expected, runtime, within
from model import CELLS, POINTS, ROWS, read, view
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkFiltersGeneral import vtkTimeSourceExample

pytestmark = pytest.mark.usefixtures("clean_runtime")

V = POINTS, "v"
OPTIONS = {
    "Threshold": {"Array": V, **between(0, 1)},
    "ThresholdPoints": {"Array": V, **between(0, 1)},
    "MergePoints": {},
    "Histogram": {"Array": V},
    "GroupStatistics": {"Array": (CELLS, "c"), "Labels": (CELLS, "label")},
}
SLIDERS = {
    "Threshold": between(-0.5, 0.7),
    "ThresholdPoints": between(-0.5, 0.7),
    "MergePoints": within(0.4),
    "Histogram": {"BinCount": 33},
    "GroupStatistics": {"Percentiles": [10]},
}


def keeping(winnow, kind, data=None):
    return winnow.make(kind, data, KeepOnDevice=True, **OPTIONS[kind])


def is_current(winnow, kind, algorithm, **changed):
    """Updates, and compares with the reference for the input as it is now."""
    output = winnow.update(algorithm)
    same(output, expected(kind, read(algorithm.GetInputDataObject(0, 0)), OPTIONS[kind] | changed))


def uploaded_by(winnow, algorithm):
    before = runtime.GetBytesUploaded()
    algorithm.Modified()
    winnow.update(algorithm)
    return runtime.GetBytesUploaded() - before


def arrays_of(data):
    return {
        "values": data.GetPointData().GetArray("v"),
        "labels": data.GetCellData().GetArray("label"),
        "points": data.GetPoints().GetData(),
        "cells": data.GetCells().GetConnectivityArray(),
    }


def overwrite(array):
    """New values at the same address, unknown to VTK."""
    view(array)[:] = np.roll(view(array), 21)


def chain(winnow, data):
    stages = {kind: keeping(winnow, kind) for kind in ("MergePoints", "Threshold", "Histogram")}
    stages["MergePoints"].SetInputDataObject(data)
    stages["Threshold"].SetInputConnection(stages["MergePoints"].GetOutputPort())
    stages["Histogram"].SetInputConnection(stages["Threshold"].GetOutputPort())
    return stages


@pytest.mark.parametrize("kind", OPTIONS)
@pytest.mark.parametrize("announced_by", ["array", "data set", "shallow copy"])
def test_a_write_in_place_is_seen(winnow, kind, announced_by):
    data = workloads.voxels(6, soup=True)
    algorithm = keeping(winnow, kind, data)
    is_current(winnow, kind, algorithm)
    for array in arrays_of(data).values():
        overwrite(array)
        (array if announced_by == "array" else data).Modified()
        if announced_by == "shallow copy":
            copy = data.NewInstance()
            copy.ShallowCopy(data)
            algorithm.SetInputDataObject(copy)
        algorithm.Modified()
        is_current(winnow, kind, algorithm)


@pytest.mark.parametrize("kind", OPTIONS)
def test_without_keeping_even_an_unannounced_write_is_seen(winnow, kind):
    data = workloads.voxels(6, soup=True)
    other = keeping(winnow, kind, data)
    winnow.update(other)
    for array in arrays_of(data).values():
        overwrite(array)
        winnow.check(kind, data, **OPTIONS[kind])


@pytest.mark.parametrize("kind", ["Threshold", "Histogram"])
def test_a_shallow_copy_with_another_array_is_not_the_original(winnow, kind):
    data = workloads.voxels(6)
    copy = data.NewInstance()
    copy.ShallowCopy(data)
    create.attach(copy, point={"v": 0.5 - view(arrays_of(data)["values"])})
    algorithm = keeping(winnow, kind)
    for source in (data, copy, data):
        algorithm.SetInputDataObject(source)
        is_current(winnow, kind, algorithm)


@pytest.mark.parametrize("kind", ["Threshold", "Histogram"])
def test_a_new_array_at_a_reused_address(winnow, kind):
    memory = np.empty(6**3, np.float32)
    algorithm = keeping(winnow, kind)
    for seed in range(8):
        # Freed first, so that the allocator is likely to hand out the objects' addresses again too.
        algorithm.SetInputDataObject(None)
        memory[:] = np.random.RandomState(seed).rand(len(memory)) * 1.1
        data, array = create.image((6, 6, 6)), numpy_to_vtk(memory, deep=False)
        array.SetName("v")
        data.GetPointData().AddArray(array)
        algorithm.SetInputDataObject(data)
        del data, array
        is_current(winnow, kind, algorithm)


def test_a_new_time_step(winnow):
    source, array = vtkTimeSourceExample(), (POINTS, "Point Value")
    source.SetGrowing(True)
    source.SetXAmplitude(1)
    stages = chain(winnow, None)
    stages["MergePoints"].SetInputConnection(source.GetOutputPort())
    changes = {
        "MergePoints": {},
        "Threshold": {"Array": array, **between(-9, 9)},
        "Histogram": {"Array": array},
    }
    for kind, changed in changes.items():
        configure(stages[kind], **changed)
    seen = set()
    for time in (0, 0.25, 0.75, 0):
        stages["Histogram"].UpdateTimeStep(time)
        for kind, changed in changes.items():
            is_current(winnow, kind, stages[kind], **changed)
        seen.add(read(stages["Histogram"].GetOutput())["bin_extents"][0])
    assert len(seen) == 3


def test_a_write_to_the_output_of_an_earlier_filter_is_seen(winnow):
    merge = keeping(winnow, "MergePoints", workloads.voxels(6, soup=True))
    winnow.update(merge)
    threshold = keeping(winnow, "Threshold", merge.GetOutput())
    is_current(winnow, "Threshold", threshold)
    for array in arrays_of(merge.GetOutput()).values():
        overwrite(array)
        merge.GetOutput().Modified()
        is_current(winnow, "Threshold", threshold)


def test_a_chain_is_right_after_every_slider_move(winnow):
    stages, changed = chain(winnow, workloads.voxels(8, soup=True)), {}
    for moved in ("Threshold", "Histogram", "MergePoints"):
        winnow.update(stages["Histogram"])
        configure(stages[moved], **SLIDERS[moved])
        changed[moved] = SLIDERS[moved]
        for kind, algorithm in stages.items():
            is_current(winnow, kind, algorithm, **changed.get(kind, {}))


@pytest.mark.parametrize("kind", OPTIONS)
@pytest.mark.parametrize("make_data", [workloads.image, workloads.voxels])
def test_moving_a_slider_uploads_nothing(device, kind, make_data):
    algorithm = keeping(device, kind, make_data(12))
    first = uploaded_by(device, algorithm)
    assert first > 0 or (kind, make_data) == ("MergePoints", workloads.image)
    assert uploaded_by(device, configure(algorithm, **SLIDERS[kind])) == 0
    is_current(device, kind, algorithm, **SLIDERS[kind])


def test_a_chain_of_near_points_uploads_only_the_hosts_verdicts(device):
    data = workloads.voxels(12)
    merge = keeping(device, "MergePoints", data)
    device.update(merge)
    assert 0 < uploaded_by(device, configure(merge, **within(1.0))) <= 4 * data.GetNumberOfPoints()
    is_current(device, "MergePoints", merge, **within(1.0))


def test_in_a_chain_only_the_source_goes_up_and_only_once(device):
    data = workloads.voxels(40, soup=True)
    stages = chain(device, data)
    needed = [arrays_of(data)[name] for name in ("values", "points", "cells")]
    source_bytes = sum(view(array).nbytes for array in needed) + 9 * (data.GetNumberOfCells() + 1)
    assert 0 < uploaded_by(device, stages["Histogram"]) <= source_bytes
    for moved in ("Histogram", "Threshold", "MergePoints"):
        configure(stages[moved], **SLIDERS[moved])
        assert uploaded_by(device, stages["Histogram"]) == 0, moved


def test_without_keeping_every_run_uploads_and_nothing_stays(device):
    algorithm = device.make("Threshold", workloads.voxels(12), **OPTIONS["Threshold"])
    assert uploaded_by(device, algorithm) == uploaded_by(device, algorithm) > 0
    assert runtime.GetDeviceCacheBytes() == 0


SIZE = 4 << 20


def histogram_of_one_array(device):
    data = create.table(v=np.arange(SIZE // 4, dtype=np.float32))
    return device.make("Histogram", data, Array=(ROWS, "v"), KeepOnDevice=True)


def test_the_least_recently_used_array_is_evicted(device):
    budget = SIZE * 5 // 2
    runtime.SetDeviceCacheBudget(budget)
    assert runtime.GetDeviceCacheBudget() == budget
    filters = {name: histogram_of_one_array(device) for name in "abc"}
    missed = []
    for name in "abacab":
        missed.append(uploaded_by(device, filters[name]) >= SIZE)
        assert SIZE <= runtime.GetDeviceCacheBytes() <= budget
    assert missed == [True, True, False, True, False, True]


def test_an_array_larger_than_the_budget_is_used_and_not_kept(device):
    algorithm = histogram_of_one_array(device)
    kept = device.update(algorithm)
    runtime.SetDeviceCacheBudget(SIZE // 2)
    assert runtime.GetDeviceCacheBytes() <= SIZE // 2
    assert uploaded_by(device, algorithm) >= SIZE
    assert runtime.GetDeviceCacheBytes() <= SIZE // 2
    same(read(algorithm.GetOutput()), kept)


def test_clearing_the_cache(device):
    algorithm = histogram_of_one_array(device)
    device.update(algorithm)
    assert runtime.GetDeviceCacheBytes() >= SIZE
    runtime.ClearDeviceCache()
    assert runtime.GetDeviceCacheBytes() == 0
    assert uploaded_by(device, algorithm) >= SIZE


def test_a_modified_array_replaces_its_device_copy(device):
    algorithm = histogram_of_one_array(device)
    for _ in range(4):
        algorithm.GetInputDataObject(0, 0).GetColumn(0).Modified()
        assert uploaded_by(device, algorithm) >= SIZE
        assert runtime.GetDeviceCacheBytes() < 2 * SIZE


def test_deleting_the_data_frees_its_device_copies(device):
    stages = chain(device, workloads.voxels(20, soup=True))
    device.update(stages["Histogram"])
    assert runtime.GetDeviceCacheBytes() > 0
    del stages
    gc.collect()
    assert runtime.GetDeviceCacheBytes() == 0
