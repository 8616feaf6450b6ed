"""Fixtures. The tests draw on $DISPLAY, through $VTK_DEFAULT_OPENGL_WINDOW, or on their own Xvfb.

WINNOW_REQUIRE_GPU=1  a failure, not a skip, unless Winnow has a GPU and OpenGL draws on it
WINNOW_TEST_CASES     the number of random scenes
WINNOW_LONG_TESTS=0   fewer pictures and frames
"""

import os
import shutil
import subprocess

import pytest

pytest.register_assert_rewrite("scenes")

from scenes import Stage  # noqa: E402
from vtkmodules.util.misc import calldata_type  # noqa: E402
from vtkmodules.vtkCommonCore import VTK_STRING, vtkOutputWindow  # noqa: E402
from vtkwinnow import vtkWinnowFilter, vtkWinnowRuntime  # noqa: E402


@pytest.fixture(scope="session", autouse=True)
def display():
    if os.environ.keys() & {"DISPLAY", "VTK_DEFAULT_OPENGL_WINDOW"}:
        return None
    if not shutil.which("Xvfb"):
        pytest.skip("there is neither a display nor Xvfb")
    # VTK may talk to the server until this process ends, which is when the pipe closes.
    command = "Xvfb -displayfd 1 -screen 0 640x480x24 -noreset -nolisten tcp & read end; kill $!"
    plain = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    pipe, _never_closed = os.pipe()
    server = subprocess.Popen(command, shell=True, env=plain, stdin=pipe, stdout=subprocess.PIPE)
    os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"
    return server


@pytest.fixture(autouse=True)
def no_messages():
    messages = []

    @calldata_type(VTK_STRING)
    def record(_window, _event, text):
        messages.append(text)

    window = vtkOutputWindow.GetInstance()
    observers = [window.AddObserver(event, record) for event in ("ErrorEvent", "WarningEvent")]
    yield
    for observer in observers:
        window.RemoveObserver(observer)
    assert messages == []


@pytest.fixture(scope="module")
def stage(display):
    """One window for many tests, since it keeps the shaders that it has compiled."""
    shared = Stage()
    yield shared
    shared.close()


@pytest.fixture
def device(stage):
    """The backend of a filter whose output the mappers take from the device."""
    if os.environ.get("WINNOW_STAGE_ON_CPU") == "1":
        return vtkWinnowFilter.CPU
    stage.window.Render()
    if vtkWinnowRuntime.IsCUDAAvailable() and "NVIDIA" in stage.window.ReportCapabilities():
        return vtkWinnowFilter.CUDA
    reason = vtkWinnowRuntime.GetCUDAUnavailableReason() or "OpenGL does not draw on it"
    stop = pytest.fail if os.environ.get("WINNOW_REQUIRE_GPU") == "1" else pytest.skip
    return stop(f"no GPU: {reason}")
