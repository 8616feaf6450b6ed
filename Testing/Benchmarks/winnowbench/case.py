"""One job on one input: its reference output, and the runs that matched it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from model import Mesh, Table
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkwinnow import vtkWinnowRuntime

from . import first_run, timing
from .checks import RunFailed, counts, require_equal, size_in_bytes, snapshot
from .job import Job, Operation
from .options import Options
from .results import Record, Timing, median


class Case:
    """Each time_ method adds runs to `record`, or a failure in their place.

    The reference is the output of `time_peer` if that is called first. Otherwise it is the CPU
    backend's, and the CUDA backend's agreement is the check of both.
    """

    def __init__(self, job: Job, options: Options) -> None:
        self._job = job
        self._options = options
        self._data = job.make_input()
        self._reference: Mesh | Table | None = None
        size = size_in_bytes(snapshot(self._data))
        self.record = Record(job.name, counts(self._data) | {"bytes": size})
        self.record.target = job.target

    @contextmanager
    def _attempt(self, run: str) -> Iterator[None]:
        try:
            yield
        except RunFailed as failure:
            self.record.failures[run] = str(failure)

    def _set_reference(self, fingerprint: Mesh | Table, source: str) -> None:
        self._reference = fingerprint
        self.record.checked_against = source

    def _require(self, fingerprint: Mesh | Table) -> None:
        if self._reference is None:
            raise RunFailed("there is no reference to check against")
        require_equal(fingerprint, self._reference, self.record.checked_against)

    def _check(self, output: vtkDataObject, adopts: bool = False) -> None:
        arrays = snapshot(output)
        fingerprint = self._job.fingerprint(arrays)
        if adopts:
            self._set_reference(fingerprint, "the other backend")
        self._require(fingerprint)
        size = size_in_bytes(arrays, without=self._job.shared)
        self.record.output = self.record.output or counts(output) | {"bytes": size}

    def _adopt(self, output: vtkDataObject, source: str) -> None:
        self._set_reference(self._job.fingerprint(snapshot(output)), source)

    def time_peer(self) -> None:
        """Runs the job's oracle, or else the stock filter, and makes its output the reference."""
        if self._job.oracle:
            start = time.perf_counter()
            expected = self._job.oracle(self._data)
            self.record.runs["numpy"] = median([Timing(1e3 * (time.perf_counter() - start))])
            self._set_reference(self._job.fingerprint(expected), "NumPy")
            return
        if self._job.stock_routes:
            for run, route in self._job.stock_routes.items():
                start = time.perf_counter()
                output = route(self._data)
                self.record.runs[run] = median([Timing(1e3 * (time.perf_counter() - start))])
                self._adopt(output, "stock")
                del output
            return
        if self._job.operation.stock is None:
            return
        with self._attempt("stock"):
            self.record.runs["stock"] = timing.stock(
                self._job.operation,
                self._data,
                1 if self._job.stock_changes_input else self._options.repeat,
                lambda output: self._adopt(output, "stock"),
            )
        if self._job.stock_changes_input:
            self._data = self._job.make_input()

    def _time_cold(self, run: str, backend: str, repeat: int) -> None:
        def check(output: vtkDataObject) -> None:
            self._check(output, adopts=self._reference is None and backend == "cpu")

        operation = self._job.operation
        with self._attempt(run):
            cold = empty = timing.empty_pools(operation, self._data, backend, check)
            if repeat > 0 and empty.ms < timing.BUDGET_MS:
                cold = timing.cold(operation, self._data, backend, repeat, self._check)
            self.record.runs[f"{run}-empty-pools"] = empty
            self.record.runs[run] = replace(
                cold,
                peak_host_bytes=empty.peak_host_bytes,
                peak_device_bytes=empty.peak_device_bytes,
            )

    def time_cold(self, backend: str) -> None:
        self._time_cold(backend, backend, self._options.repeat)

    def time_once(self, backend: str) -> None:
        self._time_cold(backend, backend, 0)

    def time_capped(self, limit_bytes: int) -> None:
        previous = vtkWinnowRuntime.GetDeviceMemoryLimit()
        vtkWinnowRuntime.SetDeviceMemoryLimit(limit_bytes)
        try:
            self._time_cold("cuda-capped", "cuda", self._options.repeat)
        finally:
            vtkWinnowRuntime.SetDeviceMemoryLimit(previous)
        if "cuda-capped" in self.record.runs:
            self.record.runs["cuda-capped"].device_limit_bytes = limit_bytes

    def time_warm(self, backend: str) -> None:
        with self._attempt(f"{backend}-warm"):
            self.record.runs[f"{backend}-warm"] = timing.warm(
                self._job.operation, self._data, backend, self._options.repeat, self._check
            )

    def time_drag(self, run: str, drag: timing.Drag, backend: str) -> None:
        """`backend` may be "stock". The drag must end with as many cells as the job gives."""
        with self._attempt(run):
            found, cells = drag(self._job.operation, self._data, backend, self._options.repeat)
            if cells != self.record.output.get("cells"):
                raise RunFailed(f"{cells} cells were drawn")
            self.record.runs[run] = found

    def time_on_input(
        self, run: str, measure: Callable[[Operation, vtkDataObject], Timing]
    ) -> None:
        """For a run that checks its own result."""
        with self._attempt(run):
            self.record.runs[run] = measure(self._job.operation, self._data)

    def time_first(self, backend: str) -> None:
        with self._attempt(f"{backend}-first"):
            run, fingerprint = first_run.measure(self._job.name, backend, self._options)
            self._require(fingerprint)
            self.record.runs[f"{backend}-first"] = run
