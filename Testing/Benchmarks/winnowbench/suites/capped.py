"""The filters that can stream, with a quarter of the device memory that they would use."""

from collections.abc import Iterator
from copy import deepcopy

from ..bench import Bench
from ..results import Record

# For runs with a divisor, where a quarter would not hold one chunk.
_LEAST_LIMIT_BYTES = 8 << 20


def run(bench: Bench) -> Iterator[Record]:
    if not bench.has_cuda:
        return
    for name in filter(bench.options.selects, ["threshold-image", "threshold-hex", "histogram"]):
        case = bench.standard(name)
        if uncapped := case.record.runs.get("cuda"):
            case.time_capped(max(_LEAST_LIMIT_BYTES, (uncapped.peak_device_bytes or 0) // 4))
        yield deepcopy(case.record)
