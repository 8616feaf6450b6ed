"""Times a standard workload as the first run of a new process, which must start CUDA."""

import json
import os
import pickle
import sys
from dataclasses import asdict
from pathlib import Path

from model import Mesh, Table

from . import filters, programs, timing, workloads
from .checks import snapshot
from .options import Options
from .results import Timing, median


def measure(name: str, backend: str, options: Options) -> tuple[Timing, Mesh | Table]:
    search_path = [str(Path(__file__).resolve().parents[1]), *sys.path]
    report = programs.run(
        [sys.executable, "-m", __name__, name, backend, options.divisor, options.threads],
        {"PYTHONPATH": os.pathsep.join(search_path)},
    )
    return median([Timing(**report["timing"])]), pickle.loads(bytes.fromhex(report["fingerprint"]))


def _report(name: str, backend: str, divisor: str, threads: str) -> None:
    filters.use_threads(int(threads))
    job = workloads.STANDARD[name].job(int(divisor))
    algorithm = filters.winnow(job.operation, job.make_input(), backend)
    run = timing.winnow_run(algorithm)
    fingerprint = job.fingerprint(snapshot(algorithm.GetOutputDataObject(0)))
    print(json.dumps({"timing": asdict(run), "fingerprint": pickle.dumps(fingerprint).hex()}))


if __name__ == "__main__":
    _report(*sys.argv[1:])
