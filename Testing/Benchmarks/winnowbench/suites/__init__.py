"""The suites. Each yields a record as soon as it is measured."""

from collections.abc import Callable, Iterator

from ..bench import Bench
from ..results import Record
from . import (
    auto,
    capped,
    cuts,
    extras,
    growth,
    huge,
    kinds,
    merges,
    regions,
    scaling,
    shapes,
    standard,
    surfaces,
)

SUITES: dict[str, Callable[[Bench], Iterator[Record]]] = {
    "standard": standard.run,
    "surfaces": surfaces.run,
    "merges": merges.run,
    "regions": regions.run,
    "cuts": cuts.run,
    "capped": capped.run,
    "shapes": shapes.run,
    "kinds": kinds.run,
    "extras": extras.run,
    "scaling": scaling.run,
    "growth": growth.run,
    "huge": huge.run,
    "auto": auto.run,
}
