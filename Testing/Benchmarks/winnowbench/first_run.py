"""Times a standard workload as the first run of a new process, which must start CUDA."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path

from . import filters, programs, timing, workloads
from .checks import Fingerprint
from .contents import contents
from .options import Options
from .results import Timing, median


def measure(name: str, backend: str, options: Options) -> tuple[Timing, Fingerprint]:
    search_path = [str(Path(__file__).resolve().parents[1]), *sys.path]
    report = programs.run(
        [sys.executable, "-m", __name__, name, backend, options.divisor, options.threads],
        {"PYTHONPATH": os.pathsep.join(search_path)},
    )
    return median([Timing(**report["timing"])]), report["fingerprint"]


def _report(name: str, backend: str, divisor: str, threads: str) -> None:
    filters.use_threads(int(threads))
    job = workloads.STANDARD[name].job(int(divisor))
    algorithm = filters.winnow(job.operation, job.make_input(), backend)
    run = timing.winnow_run(algorithm)
    fingerprint = job.fingerprint(contents(algorithm.GetOutputDataObject(0)))
    print(json.dumps({"timing": asdict(run), "fingerprint": fingerprint}))


if __name__ == "__main__":
    _report(*sys.argv[1:])
