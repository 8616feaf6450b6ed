"""Each of the growth jobs at a tenth of its size and at the whole. pvbatch runs those on ranks."""

import json
import os
import shutil
import sys
import time
from collections.abc import Iterator
from dataclasses import asdict
from importlib.util import find_spec

from vtkwinnow import vtkWinnowFilter, vtkWinnowRuntime

from .. import programs
from ..bench import Bench
from ..checks import RunFailed
from ..growth_jobs import JOBS, rank_and_count
from ..memory import HostPeak
from ..results import Record, Timing, median

_MPI_ANYWHERE = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}


def _measure(name: str, size: int, backend: str, repeat: int) -> Timing:
    """With empty pools, so that the peak is all that the run takes."""
    algorithm, is_right = JOBS[name].prepare(size)
    algorithm.SetBackend(getattr(vtkWinnowFilter, backend.upper()))
    rank, ranks = rank_and_count()
    runs = []
    for _ in range(repeat):
        algorithm.Modified()
        if output := algorithm.GetOutputDataObject(0):
            output.Initialize()
        vtkWinnowRuntime.ReleaseMemory()
        peak, start = HostPeak(), time.perf_counter()
        algorithm.UpdatePiece(rank, ranks, 0)
        runs.append(Timing(1e3 * (time.perf_counter() - start), peak_host_bytes=peak.rise()))
    if algorithm.GetLastError() or (rank == 0 and not is_right(algorithm.GetOutputDataObject(0))):
        raise RunFailed(algorithm.GetLastError() or "the output is wrong")
    return median(runs)


def report_from_rank(name: str, size: int, backend: str, repeat: int) -> None:
    """The first rank has the table, and so the most to do."""
    timing = _measure(name, size, backend, repeat)
    if rank_and_count()[0] == 0:
        print(json.dumps(asdict(timing)), file=sys.__stdout__, flush=True)


def _measure_on_ranks(bench: Bench, name: str, size: int, backend: str, repeat: int) -> Timing:
    script = bench.options.out / "rank.py"
    call = f"report_from_rank{name, size, backend, repeat}"
    script.write_text(f"from {__name__} import report_from_rank\n{call}\n")
    command = ["mpiexec", "-n", JOBS[name].ranks, "pvbatch", "--symmetric", script]
    return Timing(
        **programs.run(command, _MPI_ANYWHERE | {"PYTHONPATH": os.pathsep.join(sys.path)})
    )


def _has_ranks() -> bool:
    modules = "paraview", "vtkmodules.vtkParallelMPI"
    return all(map(find_spec, modules)) and all(map(shutil.which, ("mpiexec", "pvbatch")))


def run(bench: Bench) -> Iterator[Record]:
    repeat = min(bench.options.repeat, 3)
    for name in filter(bench.options.selects, JOBS):
        job = JOBS[name]
        if job.ranks > 1 and not _has_ranks():
            bench.note("This Python has no ParaView with MPI, so the jobs on ranks are left out.")
            continue
        tenth = max(job.size // (10 * bench.options.divisor**3), 50)
        for size in tenth, 10 * tenth:
            record = Record(name, {"size": size}, checked_against="the known answer")
            for backend in bench.backends:
                try:
                    record.runs[backend] = (
                        _measure_on_ranks(bench, name, size, backend, repeat)
                        if job.ranks > 1
                        else _measure(name, size, backend, repeat)
                    )
                except RunFailed as failure:
                    record.failures[backend] = str(failure)
            yield record
