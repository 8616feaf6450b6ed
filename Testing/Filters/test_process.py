"""The filters in a process that forks, is short of addresses, or has an old processor."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import vtkwinnow
from harness import in_new_process, runtime

without_asan = pytest.mark.skipif(
    "asan" in Path("/proc/self/maps").read_text(), reason="ASan maps terabytes of addresses"
)
JOB = """
import multiprocessing, os, signal, threading
import create, numpy as np, vtkwinnow
from harness import *
from model import POINTS
from vtkmodules.vtkCommonExecutionModel import vtkTrivialProducer

def job(backend=AUTO, side=48):
    data = create.image((side,) * 3, point={"v": np.arange(float(side**3))})
    algorithm = configure(
        vtkwinnow.vtkWinnowThresholdPoints(),
        Array=(POINTS, "v"), Backend=backend, KeepOnDevice=True, **between(1, 100_000)
    )
    algorithm.SetInputData(data)
    events = []
    for event in ("WarningEvent", "ErrorEvent"):
        algorithm.AddObserver(event, lambda _, name: events.append(name))
    algorithm.Update()
    return algorithm.GetOutput().GetNumberOfPoints(), events, algorithm.GetExecutionSummary()

def end_if_vtk_is_stuck():
    # A child can inherit the lock of VTK's garbage collector. The pool then forks another.
    signal.alarm(2)
    vtkTrivialProducer()
    signal.alarm(0)

def in_pool(arguments):
    with multiprocessing.get_context("fork").Pool(2, end_if_vtk_is_stuck) as pool:
        return pool.starmap_async(job, arguments).get(60)
"""


def test_a_forked_pool_works_while_another_thread_runs_filters():
    code = JOB + (
        "job(CPU)\n"
        "done = threading.Event()\n"
        "def keep_busy():\n"
        "    while not done.is_set():\n"
        "        job(CPU)\n"
        "threading.Thread(target=keep_busy).start()\n"
        "try:\n"
        "    results = [result for _ in range(5) for result in in_pool([(CPU,)] * 2)]\n"
        "finally:\n"
        "    done.set()\n"
        "print({(kept, *events, summary.split(',')[0]) for kept, events, summary in results})"
    )
    assert in_new_process(code) == "{(100000, 'CPU (1 thread)')}"


@pytest.mark.skipif(not runtime.IsCUDAAvailable(), reason="there is no GPU")
def test_a_child_of_a_process_that_used_cuda_takes_the_cpu():
    code = JOB + (
        "assert job(CUDA)[:2] == (100_000, [])\n"
        "auto, cuda = in_pool([(AUTO, 256), (CUDA,)])\n"
        "assert auto[:2] == (100_000, []) and auto[2].startswith('CPU (1 thread)'), auto\n"
        "assert cuda[:2] == (0, ['ErrorEvent']) and 'was forked' in cuda[2], cuda\n"
        "print(job(CUDA)[0])"
    )
    assert in_new_process(code) == "100000"


@without_asan
def test_an_output_that_fits_the_address_space_is_made():
    code = JOB + (
        "import resource\n"
        "arrays = {f'a{n}': np.arange(400_000.0) for n in range(60)}\n"
        "data = create.cloud(np.arange(400_000), point=arrays)\n"
        "job(CPU)\n"
        "mapped = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize()\n"
        "resource.setrlimit(resource.RLIMIT_AS, (mapped + (240 << 20), resource.RLIM_INFINITY))\n"
        "algorithm = configure(vtkwinnow.vtkWinnowThresholdPoints(), Array=(POINTS, 'a0'))\n"
        "configure(algorithm, Backend=CPU, **between(1, 1e9)).SetInputData(data)\n"
        "algorithm.Update()\n"
        "print(algorithm.GetOutput().GetNumberOfPoints(), algorithm.GetLastError())"
    )
    assert in_new_process(code, WINNOW_NUM_THREADS="1") == "399999"


@without_asan
@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"),
    reason="it takes qemu-user to play an old x86 processor",
)
@pytest.mark.parametrize(
    ("library", "call", "status"),
    [("libWinnowCore.so", "", 1), ("paraview/Winnow/Winnow.so", ".pv_plugin_instance()", 0)],
)
def test_an_old_processor_gets_a_message(library, call, status):
    path = Path(vtkwinnow.__file__).parents[2] / library
    if not path.exists():
        pytest.skip(f"this build has no {library}")
    code = f"import ctypes; ctypes.CDLL('{path}'){call}"
    command = ["qemu-x86_64", "-cpu", "qemu64", sys.executable, "-S", "-c", code]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert "needs a processor with SSE4.2" in result.stderr
    assert result.returncode == status
