"""The six standard workloads, on everything that can run them."""

from collections.abc import Iterator
from copy import deepcopy

from .. import workloads
from ..bench import Bench
from ..results import Record


def run(bench: Bench) -> Iterator[Record]:
    for name in filter(bench.options.selects, workloads.STANDARD):
        case = bench.standard(name)
        if bench.has_cuda:
            case.time_warm("cuda")
        if bench.options.peers:
            for backend in *bench.backends, "auto":
                case.time_first(backend)
        yield deepcopy(case.record)
