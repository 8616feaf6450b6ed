"""What the suites share: the machine's abilities, the results so far, and the standard cases."""

import os
from pathlib import Path

from vtkwinnow import vtkWinnowRuntime

from . import filters, machine, programs, workloads
from .case import Case
from .job import Job
from .options import Options
from .results import Record, Results

_WARM_UP_DIVISOR = 32


class Bench:
    def __init__(self, options: Options, command: str) -> None:
        filters.use_threads(options.threads)
        self.options = options
        self.results = Results(command, machine.describe(options.threads))
        self.has_cuda = bool(vtkWinnowRuntime.IsCUDAAvailable())
        self.backends = ["cpu", "cuda"] if self.has_cuda else ["cpu"]
        self._standard: dict[str, Case] = {}
        self._measure_rates("WinnowMemoryRate", "memory times")
        if self.has_cuda:
            self._measure_rates("WinnowLinkRate", "the link's rates")
        else:
            reason = vtkWinnowRuntime.GetCUDAUnavailableReason()
            if os.environ.get("WINNOW_REQUIRE_GPU") == "1":
                raise SystemExit(f"WINNOW_REQUIRE_GPU is set, but there is no usable GPU: {reason}")
            self.note(f"No usable GPU, so everything on CUDA is left out: {reason}")
        if self.results.machine["vtk_smp_backend"] != "TBB":
            self.note("This VTK has no TBB backend: quote no speed-up against its stock filters.")
        self._warm_up()

    def note(self, text: str) -> None:
        if text not in self.results.notes:
            self.results.notes.append(text)

    def find_program(self, name: str, purpose: str) -> Path | None:
        program = programs.find(name, self.options.programs)
        if program is None:
            self.note(f"{name} was not found, so {purpose} are left out.")
        return program

    def _measure_rates(self, name: str, purpose: str) -> None:
        if program := self.find_program(name, purpose):
            mebibytes = max(16, 1024 // self.options.divisor)
            threads = {"WINNOW_NUM_THREADS": str(self.results.machine["threads"])}
            self.results.machine |= programs.run([program, mebibytes], threads)

    def _warm_up(self) -> None:
        """Starts the threads and the CUDA context, and loads the kernels."""
        for workload in workloads.STANDARD.values():
            job = workload.job(_WARM_UP_DIVISOR)
            if self.options.selects(job.name):
                data = job.make_input()
                filters.stock(job.operation, data).Update()
                for backend in self.backends:
                    filters.winnow(job.operation, data, backend).Update()

    def compare(self, job: Job, *, peer: bool = True) -> Case:
        """Times the job cold on each backend, after its peer.

        Without `peer`, or with --no-peers, the peer runs only if there is no second backend.
        """
        case = Case(job, self.options)
        if (peer and self.options.peers) or not self.has_cuda:
            case.time_peer()
        for backend in self.backends:
            case.time_cold(backend)
        return case

    def standard(self, name: str) -> Case:
        """A standard workload, compared once for all suites."""
        if name not in self._standard:
            self._standard[name] = self.compare(workloads.STANDARD[name].job(self.options.divisor))
        return self._standard[name]

    def add(self, suite: str, record: Record) -> None:
        facts = self.results.machine
        if "read_bytes_per_s" in facts and record.output:
            read = 1e3 * record.input["bytes"] / facts["read_bytes_per_s"]
            write = 1e3 * record.output["bytes"] / facts["write_bytes_per_s"]
            record.memory_ms = {"cold": read + write, "warm": write}
        self.results.suites.setdefault(suite, []).append(record)
