"""KeepOnDevice saves uploads, stays within its budget and never gives a stale result."""

import gc
from itertools import cycle, pairwise

import create
import numpy as np
import pytest
import solids
import workloads
from compare import same
from harness import between, configure, expected, runtime, within
from model import CELLS, POINTS, ROWS, cell_types, read, view
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonSystem import vtkTimerLog
from vtkmodules.vtkFiltersGeneral import vtkTimeSourceExample

pytestmark = pytest.mark.usefixtures("clean_runtime")

V = POINTS, "v"
OPTIONS = {
    "Threshold": {"Array": V, **between(0, 1)},
    "ThresholdPoints": {"Array": V, **between(0, 1)},
    "MergePoints": {},
    "Surface": {},
    "Histogram": {"Array": V},
    "GroupStatistics": {"Array": (CELLS, "c"), "Labels": (CELLS, "label")},
}
SLIDERS = {
    "Threshold": between(-0.5, 0.7),
    "ThresholdPoints": between(-0.5, 0.7),
    "MergePoints": within(0.4),
    "Surface": {"PassThroughCellIds": True},
    "Histogram": {"BinCount": 33},
    "GroupStatistics": {"Percentiles": [10]},
}


def keeping(winnow, kind, data=None, **changed):
    return winnow.make(kind, data, KeepOnDevice=True, **OPTIONS[kind] | changed)


def after(upstream, algorithm):
    algorithm.SetInputConnection(upstream.GetOutputPort())
    return algorithm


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
    values = view(array)
    values[:] = np.roll(values, 21)
    if values.dtype.kind == "f":
        values *= 0.875  # A histogram cannot tell another order.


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


@pytest.mark.parametrize("kind", OPTIONS)
@pytest.mark.parametrize("announced_by", ["array", "block", "multiblock"])
def test_a_write_is_seen_through_a_mask_whose_old_blocks_live_on(winnow, kind, announced_by):
    block = workloads.voxels(6, soup=True)
    data = create.blocks(workloads.voxels(4), block)
    mask = keeping(winnow, "Threshold", data, OutputMode=1, **between(-1.5, 1.5))
    second, held = after(mask, keeping(winnow, kind)), []
    is_current(winnow, kind, second)
    for array in [*arrays_of(block).values()] * 3:
        held.append(mask.GetOutputDataObject(0).GetBlock(1))
        overwrite(array)
        {"array": array, "block": block, "multiblock": data}[announced_by].Modified()
        mask.Modified()  # A multiblock's time is not that of its blocks.
        is_current(winnow, kind, second)
        is_current(winnow, "Threshold", mask, OutputMode=1, **between(-1.5, 1.5))


FIRST_FILTERS = {
    "gathered": ("Threshold", between(-0.5, 1.5)),
    "all kept": ("Threshold", between(-9, 9)),
    "masked": ("Threshold", {"OutputMode": 1, **between(-0.5, 1.5)}),
    "merged": ("MergePoints", {}),
}


def old_output(winnow, first, data):
    kind, changed = FIRST_FILTERS[first]
    algorithm = keeping(winnow, kind, data, **changed)
    winnow.update(algorithm)
    return algorithm.GetOutputDataObject(0)


@pytest.mark.parametrize("kind", OPTIONS)
@pytest.mark.parametrize("first", FIRST_FILTERS)
@pytest.mark.parametrize("announced_by", ["array", "data set"])
def test_an_old_output_is_not_gathered_from_an_edited_input(winnow, kind, first, announced_by):
    data = workloads.voxels(6, soup=True)
    second = keeping(winnow, kind, old_output(winnow, first, data))
    for array in arrays_of(data).values():
        overwrite(array)
        (array if announced_by == "array" else data).Modified()
    # Puts the input's new values on the device.
    is_current(winnow, kind, keeping(winnow, kind, data))
    is_current(winnow, kind, second)


@pytest.mark.parametrize("kind", OPTIONS)
@pytest.mark.parametrize("first", FIRST_FILTERS)
def test_an_old_output_follows_the_arrays_that_it_shares_with_the_input(winnow, kind, first):
    data = workloads.voxels(6, soup=True)
    second = keeping(winnow, kind, old_output(winnow, first, data))
    is_current(winnow, kind, second)
    for array in [*arrays_of(data).values()] * 2:
        overwrite(array)
        array.Modified()
        second.Modified()
        is_current(winnow, kind, second)


@pytest.mark.parametrize("kind", OPTIONS)
@pytest.mark.parametrize("first", FIRST_FILTERS)
def test_an_output_outlives_its_filter_and_its_input(winnow, kind, first):
    output = old_output(winnow, first, workloads.voxels(6, soup=True))
    gc.collect()
    successor = workloads.voxels(6, soup=True)  # likely at the same addresses
    for array in arrays_of(successor).values():
        overwrite(array)
    for data in successor, output:
        is_current(winnow, kind, keeping(winnow, kind, data))


def follows(winnow, kind, data, *edits):
    """Each edit changes the data in place, and must be seen by the next run."""
    algorithm = keeping(winnow, kind, data)
    is_current(winnow, kind, algorithm)
    for edit in edits:
        edit()
        algorithm.Modified()
        is_current(winnow, kind, algorithm)


def write(array, index, values):
    view(array)[index] = values
    array.Modified()


@pytest.mark.parametrize("kind", ["Threshold", "ThresholdPoints", "MergePoints", "Surface"])
@pytest.mark.parametrize("axis", "XYZ")
def test_a_write_to_the_coordinates_of_a_rectilinear_grid_is_seen(winnow, kind, axis):
    data = create.rectilinear(*[np.arange(4.0)] * 3, point={"v": np.linspace(0, 1.5, 64)})
    array = getattr(data, f"Get{axis}Coordinates")()
    # Two planes come to coincide, and then two others.
    follows(winnow, kind, data, lambda: write(array, 1, 0), lambda: write(array, 1, 2))


@pytest.mark.parametrize("kind", ["Threshold", "ThresholdPoints", "MergePoints", "Surface"])
def test_an_image_is_moved_turned_and_flattened(winnow, kind):
    data = workloads.image(5)
    follows(
        winnow,
        kind,
        data,
        lambda: data.SetOrigin(3, -1, 2),
        lambda: data.SetDirectionMatrix(0, -1, 0, 1, 0, 0, 0, 0, 1),
        lambda: data.SetExtent(2, 6, 0, 4, -4, 0),
        lambda: data.SetOrigin(1e9, 0, 0),  # Neighbours become one float.
    )


def few_cells(*cells):
    """Only point 5 fails the threshold, and only points 0 and 4 coincide."""
    return create.grid([0, 1, 2, 3, 0, 5], cells, point={"v": [0.5] * 5 + [9]})


@pytest.mark.parametrize("kind", ["Threshold", "MergePoints", "Surface"])
def test_a_write_to_cell_offsets_or_types_is_seen(winnow, kind):
    lists = [0, 1, 2], [5, 3, 4], [1, 2, 3]
    data = few_cells(*((dm.VTK_POLY_LINE, ids) for ids in lists))
    offsets, types = data.GetCells().GetOffsetsArray(), cell_types(data)
    follows(
        winnow,
        kind,
        data,
        lambda: write(offsets, 1, 4),
        lambda: write(types, 2, dm.VTK_TRIANGLE),
        lambda: write(types, 1, dm.VTK_POLY_VERTEX),
    )


@pytest.mark.parametrize("kind", ["Threshold", "MergePoints", "Surface"])
def test_a_write_to_the_faces_of_a_polyhedron_is_seen(winnow, kind):
    faces = [[1, 2, 3], [1, 2, 4], [1, 3, 4], [2, 3, 4]]
    data = few_cells((dm.VTK_LINE, [0, 5]), (dm.VTK_POLYHEDRON, faces))
    if hasattr(data, "GetPolyhedronFaces"):
        ids = data.GetPolyhedronFaces().GetConnectivityArray()
    else:
        ids = data.GetFaces()
    follows(winnow, kind, data, lambda: write(ids, slice(-3, None), [4, 3, 2]))


@pytest.mark.parametrize("kind", ["Threshold", "MergePoints", "Surface"])
def test_appended_cells_and_points_are_seen(winnow, kind):
    data = few_cells((dm.VTK_LINE, [0, 1]), (dm.VTK_LINE, [4, 5]))

    def add_point():
        data.GetPoints().InsertNextPoint(2, 0, 0)
        data.GetPointData().GetArray("v").InsertNextTuple1(0.5)

    def add_cell():
        data.InsertNextCell(dm.VTK_LINE, 2, [3, data.GetNumberOfPoints() - 2])

    follows(winnow, kind, data, add_cell, add_point, add_point, add_cell)


@pytest.mark.parametrize("kind", ["Threshold", "MergePoints", "Surface"])
def test_cells_replaced_by_older_arrays_are_seen(winnow, kind):
    older = create.cell_lists([[4, 5], [2, 3]])
    data = few_cells((dm.VTK_LINE, [0, 1]), (dm.VTK_LINE, [1, 2]))
    follows(winnow, kind, data, lambda: data.SetCells(cell_types(data), older))


@pytest.mark.parametrize("kind", ["Threshold", "MergePoints", "Surface"])
def test_as_many_cells_inserted_anew_are_seen(winnow, kind):
    data = few_cells((dm.VTK_LINE, [0, 1]), (dm.VTK_LINE, [1, 2]))

    def refill():
        data.Reset()
        data.InsertNextCell(dm.VTK_TRIANGLE, 3, [4, 2, 3])
        data.InsertNextCell(dm.VTK_LINE, 2, [3, 5])

    follows(winnow, kind, data, refill)


@pytest.mark.parametrize("kind", ["Threshold", "MergePoints"])
def test_cells_deleted_from_polydata_are_seen(winnow, kind):
    def lines(*kept):
        lists = [[0, 1], [1, 2], [2, 3, 4], [3, 4]]
        return create.poly([0, 1, 2, 3, 0], lines=[lists[i] for i in kept], point={"v": [0.5] * 5})

    data, kept = lines(0, 1, 2, 3), [0, 1, 2, 3]
    data.BuildCells()
    algorithm = keeping(winnow, kind, data)
    winnow.update(algorithm)
    for cell in 1, 3:
        data.DeleteCell(cell)
        kept.remove(cell)
        algorithm.Modified()
        same(winnow.update(algorithm), expected(kind, read(lines(*kept)), OPTIONS[kind]))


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
    assert first > 0 or (make_data is workloads.image and kind in ("MergePoints", "Surface"))
    assert uploaded_by(device, configure(algorithm, **SLIDERS[kind])) == 0
    is_current(device, kind, algorithm, **SLIDERS[kind])


def mixed_solids(side):
    fillings = cycle(solids.FILLINGS[name] for name in ("hexahedron", "wedges", "pyramids"))
    points, cells = solids.box((side,) * 3, lambda: next(fillings))
    return create.grid(points, cells, point={"v": np.sin(points @ [0.3, 0.2, 0.1]) * 1.5})


@pytest.mark.parametrize("mode", [0, 1, 2])
@pytest.mark.parametrize("make_data", [workloads.image, workloads.voxels, mixed_solids])
def test_a_drag_through_to_the_surface_uploads_nothing(device, make_data, mode):
    threshold = keeping(device, "Threshold", make_data(12), OutputMode=mode)
    last = threshold if mode == 2 else after(threshold, keeping(device, "Surface"))
    device.update(last)
    configure(threshold, **SLIDERS["Threshold"])
    uploaded = uploaded_by(device, last)
    # Mixed types are an array that the threshold itself did not need, and of which it kept little.
    has_types = (make_data, mode) == (mixed_solids, 0)
    assert uploaded == (threshold.GetOutput().GetNumberOfCells() if has_types else 0)
    is_current(device, "Threshold", threshold, OutputMode=mode, **SLIDERS["Threshold"])
    if last is not threshold:
        is_current(device, "Surface", last)


@pytest.mark.parametrize("mode", [1, 2])
def test_the_faces_of_a_mesh_are_matched_once_for_all_bounds(winnow, mode):
    threshold = keeping(winnow, "Threshold", workloads.voxels(60), OutputMode=mode)
    last = threshold if mode == 2 else after(threshold, keeping(winnow, "Surface"))
    winnow.update(last)
    links = 6 * 4 * 59**3
    assert runtime.GetDeviceCacheBytes() >= links
    runtime.ResetPeakDeviceBytes()
    before = runtime.GetDeviceBytesInUse()
    configure(threshold, **SLIDERS["Threshold"])
    winnow.update(last)
    assert runtime.GetPeakDeviceBytes() - before < links


@pytest.mark.parametrize("kind", ["Surface", "Threshold"])
def test_the_faces_of_time_steps_are_matched_once_while_the_cells_stay(winnow, kind):
    options = {"OutputMode": 2} if kind == "Threshold" else {}
    algorithm = keeping(winnow, kind, **options)
    for step, matches in enumerate([True, False, False, True, False]):
        data = workloads.voxels(9)
        view(data.GetPoints().GetData())[:] += step
        if step >= 3:
            corners = view(data.GetCells().GetConnectivityArray())
            corners[800:808] = corners[:8]
        algorithm.SetInputDataObject(data)
        vtkTimerLog.ResetLog()
        is_current(winnow, kind, algorithm, **options)
        stages = map(vtkTimerLog.GetEventString, range(vtkTimerLog.GetNumberOfEvents()))
        assert ("Winnow: match faces" in stages) == matches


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


COUNT = 1_000_000
W = CELLS, "w"


def thresholds_and_histogram(device, *kept):
    """Each threshold keeps so many cells by one array; the histogram reads another, of doubles."""
    data = create.samples(np.arange(COUNT, dtype=np.float32), w=np.sin(np.arange(COUNT)))
    stages = [keeping(device, "Threshold", Array=(CELLS, "v"), **between(0, n - 1)) for n in kept]
    stages.append(keeping(device, "Histogram", Array=W))
    stages[0].SetInputDataObject(data)
    for upstream, algorithm in pairwise(stages):
        after(upstream, algorithm)
    device.update(stages[-2])
    return stages


def doubles_uploaded(device, histogram):
    count = uploaded_by(device, histogram) / 8
    is_current(device, "Histogram", histogram, Array=W)
    return count


@pytest.mark.parametrize("kept", [COUNT // 100, COUNT // 8 - 1])
def test_a_small_part_of_an_array_goes_up_alone(device, kept):
    threshold, histogram = thresholds_and_histogram(device, kept)
    assert doubles_uploaded(device, histogram) == kept
    assert doubles_uploaded(device, histogram) == 0
    threshold.SetUpperThreshold(kept // 2 - 1)
    assert doubles_uploaded(device, histogram) == kept // 2


@pytest.mark.parametrize("kept", [COUNT // 8, COUNT // 2])
def test_a_source_at_most_8_times_as_large_goes_up_and_serves_every_move(device, kept):
    threshold, histogram = thresholds_and_histogram(device, kept)
    assert doubles_uploaded(device, histogram) == COUNT
    for count in COUNT // 100, COUNT - 1:
        threshold.SetUpperThreshold(count - 1)
        assert doubles_uploaded(device, histogram) == 0


@pytest.mark.parametrize("kept", [[COUNT // 100], [COUNT // 10, COUNT // 100]])
def test_a_small_part_of_a_source_that_is_on_the_device_is_gathered_there(device, kept):
    stages = thresholds_and_histogram(device, *kept)
    device.update(keeping(device, "Histogram", stages[0].GetInputDataObject(0, 0), Array=W))
    assert doubles_uploaded(device, stages[-1]) == 0


@pytest.mark.parametrize(("first", "second"), [(2, 100), (50, 100), (4, 16)])
def test_two_thresholds_do_not_multiply_the_factor_of_8(device, first, second):
    kept = COUNT // second
    histogram = thresholds_and_histogram(device, COUNT // first, kept)[-1]
    assert kept <= doubles_uploaded(device, histogram) <= 8 * kept


def test_a_source_two_thresholds_back_goes_up_and_serves_both_sliders(device):
    *thresholds, histogram = thresholds_and_histogram(device, COUNT // 2, COUNT // 4)
    assert doubles_uploaded(device, histogram) == COUNT
    for threshold, count in zip(thresholds, (COUNT // 10, COUNT // 100), strict=True):
        threshold.SetUpperThreshold(count - 1)
        assert doubles_uploaded(device, histogram) == 0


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
