"""Buffers over many frames, and windows that close or change."""

import gc
import re
from pathlib import Path

import numpy as np
import pytest
from scenes import CELLS, COMPOSITE, LONG, PLAIN, Stage, actor_of, colour_by, sheet, threshold
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkwinnow import vtkWinnowFilter, vtkWinnowRuntime

both_mappers = pytest.mark.parametrize("kinds", [PLAIN, COMPOSITE], ids=["plain", "composite"])


@pytest.fixture(params=["host", "device"])
def source(request):
    """A filter, and the path that its output takes."""
    on_device = request.param == "device"
    backend = request.getfixturevalue("device") if on_device else vtkWinnowFilter.CPU
    algorithm = threshold(sheet(np.random.default_rng(0), side=40), backend)
    algorithm.SetKeepOnDevice(on_device)
    algorithm.Update()
    return algorithm, request.param.title()


def actors_on(algorithm, kinds):
    actors = [actor_of(kind, None) for kind in kinds]
    for actor in actors:
        actor.GetMapper().SetInputConnection(algorithm.GetOutputPort())
        colour_by(actor.GetMapper(), CELLS)
    return actors


def resident_bytes():
    return 1024 * int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1])


@both_mappers
def test_frames_of_changing_size_leak_nothing(stage, source, kinds):
    algorithm, path = source
    ours, theirs = actors_on(algorithm, kinds)
    stage.hold(ours, theirs)
    stage.show(ours)

    def drag(frames):
        for lower in [*np.random.default_rng(frames).uniform(0, 0.9, frames), 0]:
            algorithm.SetLowerThreshold(lower)
            stage.window.Render()
            assert ours.GetMapper().GetLastPath() == path
        return vtkWinnowRuntime.GetDeviceBytesInUse(), resident_bytes()

    frames = 1000 if LONG else 100
    (device_before, before), (device_after, after) = drag(30), drag(frames)
    assert device_after == device_before
    # A frame has about 40 kB in its buffers. The sanitizer holds on to what is freed.
    if "libasan" not in Path("/proc/self/maps").read_text():
        assert after - before < 1_000_000 + 4_000 * frames
    stage.assert_alike(ours, theirs, path)


@both_mappers
def test_the_window_closes_or_changes(stage, source, kinds):
    algorithm, path = source
    ours, theirs = actors_on(algorithm, kinds)
    other = Stage()
    for place in other, stage, other:
        place.hold(ours, theirs)
        place.assert_alike(ours, theirs, path)
        place.hold()
    other.hold(ours, theirs)
    other.assert_alike(ours, theirs, path)
    other.close()
    other.hold()
    stage.hold(ours, theirs)
    stage.assert_alike(ours, theirs, path)


def test_a_mapper_outlives_a_window_that_it_has_left(stage, source):
    algorithm, path = source
    stage.hold(*(staying := actors_on(algorithm, PLAIN)))
    stage.assert_alike(*staying, path)
    other = Stage()
    other.hold(*(leaving := actors_on(algorithm, PLAIN)))
    other.assert_alike(*leaving, path)
    mapper = leaving[0].GetMapper()
    leaving[0].SetMapper(None)
    other.close()
    del other, leaving
    stage.window.Render()
    del mapper
    gc.collect()
    stage.assert_alike(*staying, path)


@both_mappers
def test_a_surface_that_turns_empty(stage, source, kinds):
    algorithm, path = source
    ours, theirs = actors_on(algorithm, kinds)
    stage.hold(ours, theirs)
    stage.assert_alike(ours, theirs, path)
    algorithm.SetLowerThreshold(2)
    assert not stage.picture(ours).any()
    algorithm.SetLowerThreshold(0.5)
    stage.assert_alike(ours, theirs, path)
    ours.GetMapper().SetInputDataObject(vtkPolyData())
    assert not stage.picture(ours).any()
