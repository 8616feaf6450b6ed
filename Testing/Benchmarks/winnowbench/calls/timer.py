"""Times one row within a limit, and checks its results."""

import os
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .rows import Call, Row

# A row runs at these before any larger size, which tells what its peers will take.
_PROBES = 1000, 100_000
_MOST_RUNS = 200
# A series that has three runs ends after this long.
_ENOUGH_SECONDS = 0.03


@dataclass
class Result:
    """Times are in ms. Those in `estimated` are scaled from a smaller size, to keep the limit."""

    name: str
    size: int
    winnow: dict[str, float] = field(default_factory=dict)
    peers: dict[str, float] = field(default_factory=dict)
    estimated: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    is_checked: bool = False
    missing: str = ""


def _agree(ours: Sequence[Any], theirs: Sequence[Any], tolerance: float) -> bool:
    return all(
        np.shape(a) == np.shape(b) and np.allclose(a, b, tolerance, 1e-9, equal_nan=True)
        for a, b in zip(ours, theirs, strict=True)
    )


class Timer:
    def __init__(self, backends: Sequence[str], limit: float, clock: Callable[[], float]) -> None:
        self._backends = backends
        self._limit = limit
        self._clock = clock
        self._sizes: dict[str, int] = {}
        # For each row, each peer's ms an item.
        self._rates: dict[str, dict[str, float]] = {}

    def _series(self, call: Call, seconds: float) -> tuple[float, Sequence[Any]]:
        """The median, without the first run if there are others, and the result's figures."""
        times: list[float] = []
        spent = 0.0
        while True:
            wall, start = time.perf_counter(), self._clock()
            result = call.run()
            times.append(1e3 * (self._clock() - start))
            last = time.perf_counter() - wall
            spent += last
            is_enough = len(times) > 3 and spent > _ENOUGH_SECONDS
            if is_enough or len(times) == _MOST_RUNS or spent + last > seconds:
                return statistics.median(times[1:] or times), call.figures(result)
            del result

    def measure(self, name: str, row: Row, size: int) -> Result:
        """Half the limit is Winnow's, which runs at least once on each backend; half the peers'."""
        for probe in _PROBES:
            if self._sizes.get(name, 0) < probe < size:
                self.measure(name, row, probe)
        self._sizes[name] = size
        result = Result(name, size)
        rates = self._rates.setdefault(name, {})
        try:
            case = row(size)
        except ImportError as error:
            result.missing = str(error)
            return result
        figures = {}
        for backend in self._backends:
            # Each new filter reads it, and the accessor has no keyword for it.
            os.environ["WINNOW_BACKEND"] = backend
            try:
                share = self._limit / 2 / len(self._backends)
                result.winnow[backend], figures[backend] = self._series(case.winnow, share)
            except (RuntimeError, MemoryError) as error:
                result.failures.append(f"{backend}: {error}")
        left = self._limit / 2
        for peer in sorted(case.peers, key=lambda peer: rates.get(peer, 0)):
            expected = rates.get(peer, 0) * size
            if peer in rates and expected > 1e3 * left:
                result.peers[peer] = expected
                result.estimated.append(peer)
                continue
            start = time.perf_counter()
            try:
                result.peers[peer], figures[peer] = self._series(case.peers[peer], left / 2)
            except ImportError:
                continue
            left -= time.perf_counter() - start
            rates[peer] = result.peers[peer] / size
            result.is_checked = True
        if result.winnow:
            (first, reference), *others = figures.items()
            if not any(map(np.any, reference)):
                result.failures.append("the result is empty")
            for other, found in others:
                if not _agree(reference, found, case.tolerance):
                    result.failures.append(f"{first} gives {reference}, {other} {found}"[:300])
        return result
