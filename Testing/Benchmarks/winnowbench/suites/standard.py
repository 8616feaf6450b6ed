"""The six standard workloads, on everything that can run them."""

from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

from .. import workloads
from ..bench import Bench
from ..results import Record


def _find_viskores(bench: Bench) -> Path | None:
    if bench.options.peers and (bench.has_cuda or bench.options.viskores_device != "Cuda"):
        return bench.find_program("WinnowViskoresPeer", "the times of Viskores")
    return None


def run(bench: Bench) -> Iterator[Record]:
    viskores = _find_viskores(bench)
    for name in filter(bench.options.selects, workloads.STANDARD):
        case = bench.standard(name)
        if bench.has_cuda:
            case.time_warm()
            if bench.options.peers:
                case.time_first("cuda")
        if viskores and (version := case.time_viskores(viskores)):
            bench.results.machine["viskores"] = f"{version} on {bench.options.viskores_device}"
        yield deepcopy(case.record)
