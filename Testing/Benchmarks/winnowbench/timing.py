"""Series of timed runs. Each series shows its last output to a check."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeAlias

from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm
from vtkwinnow import vtkWinnowRuntime

from . import filters
from .job import Operation
from .memory import HostPeak
from .results import Timing, median

Check: TypeAlias = Callable[[vtkDataObject], None]
# From an operation, its input, a backend and a repeat, to the time and the cells drawn.
Drag: TypeAlias = Callable[[Operation, vtkDataObject, str, int], tuple[Timing, int]]

# A series ends early once it has taken this long, and a run that takes longer is not repeated.
BUDGET_MS = 2000.0
# Runs that are over in a moment are noisy, so their series goes on for this long per repeat.
_LEAST_MS_PER_REPEAT = 10.0
PEER_REPEAT = 3


def _series(run: Callable[[], Timing], repeat: int) -> list[Timing]:
    start = time.perf_counter()
    runs = [run()]
    while (elapsed := 1e3 * (time.perf_counter() - start)) < BUDGET_MS and (
        len(runs) < repeat or (len(runs) < 5 * repeat and elapsed < repeat * _LEAST_MS_PER_REPEAT)
    ):
        runs.append(run())
    return runs


def winnow_run(algorithm: vtkAlgorithm) -> Timing:
    uploaded = vtkWinnowRuntime.GetBytesUploaded()
    downloaded = vtkWinnowRuntime.GetBytesDownloaded()
    ms = filters.update(algorithm)
    upload_ms, download_ms = 1e3 * algorithm.GetUploadTime(), 1e3 * algorithm.GetDownloadTime()
    names = {number: name for name, number in filters.BACKENDS.items()}
    return Timing(
        ms,
        backend=names[algorithm.GetExecutedBackend()],
        upload_ms=upload_ms,
        compute_ms=ms - upload_ms - download_ms,
        download_ms=download_ms,
        bytes_uploaded=vtkWinnowRuntime.GetBytesUploaded() - uploaded,
        bytes_downloaded=vtkWinnowRuntime.GetBytesDownloaded() - downloaded,
    )


def release_memory() -> None:
    vtkWinnowRuntime.ClearDeviceCache()
    vtkWinnowRuntime.ReleaseMemory()
    vtkWinnowRuntime.ResetPeakDeviceBytes()


def empty_pools(operation: Operation, data: vtkDataObject, backend: str, check: Check) -> Timing:
    """One cold run that must allocate all its memory, with that memory's peaks."""
    release_memory()
    algorithm = filters.winnow(operation, data, backend)
    host = HostPeak()
    timing = winnow_run(algorithm)
    timing.peak_host_bytes = host.rise()
    timing.peak_device_bytes = vtkWinnowRuntime.GetPeakDeviceBytes()
    check(algorithm.GetOutputDataObject(0))
    return median([timing])


def cold(
    operation: Operation, data: vtkDataObject, backend: str, repeat: int, check: Check
) -> Timing:
    """A new filter for each run, with KeepOnDevice off and the previous output released."""
    algorithm = filters.winnow(operation, data, backend)

    def run() -> Timing:
        nonlocal algorithm
        algorithm = filters.winnow(operation, data, backend)
        return winnow_run(algorithm)

    runs = _series(run, repeat)
    check(algorithm.GetOutputDataObject(0))
    return median(runs)


def to_and_fro(
    operation: Operation, repeat: int, move: Callable[[Mapping[str, float | str]], Timing]
) -> Timing:
    """Ends at the operation's own settings."""
    runs: list[Timing] = []
    while not runs or (len(runs) <= repeat and runs[-1].ms < BUDGET_MS):
        runs += [move(operation.nudged), move(operation.settings)]
    return median(runs)


def warm(
    operation: Operation, data: vtkDataObject, backend: str, repeat: int, check: Check
) -> Timing:
    """One filter with KeepOnDevice on, and a parameter that moves to and fro."""
    algorithm = filters.winnow(operation, data, backend)
    algorithm.KeepOnDeviceOn()
    filters.update(algorithm)

    def move(settings: Mapping[str, float | str]) -> Timing:
        before = algorithm.GetMTime()
        filters.apply(algorithm, settings)
        assert algorithm.GetMTime() > before, "no parameter changed, so the filter would not run"
        return winnow_run(algorithm)

    timing = to_and_fro(operation, repeat, move)
    check(algorithm.GetOutputDataObject(0))
    return timing


def stock(operation: Operation, data: vtkDataObject, repeat: int, keep: Check) -> Timing:
    """A new filter for each run. The first gives the memory's peak, and its output to `keep`."""
    release_memory()
    algorithm = filters.stock(operation, data)
    host = HostPeak()
    runs = [Timing(filters.update(algorithm))]
    peak = host.rise()
    keep(algorithm.GetOutputDataObject(0))
    while len(runs) < min(repeat, PEER_REPEAT) and runs[0].ms < BUDGET_MS:
        algorithm = filters.stock(operation, data)
        runs.append(Timing(filters.update(algorithm)))
    return replace(median(runs), peak_host_bytes=peak)
