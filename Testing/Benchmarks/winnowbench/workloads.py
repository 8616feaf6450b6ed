"""The six standard workloads. `side` counts the points along one edge of the input."""

from collections.abc import Callable
from dataclasses import dataclass

from . import datasets, fields
from .job import Job, histogram, merge, threshold

IMAGE_SIDE = 512


def divided(side: int, divisor: float) -> int:
    return max(4, round(side / divisor))


def threshold_image(side: int) -> Job:
    return Job(
        "threshold-image",
        lambda: datasets.image(side, f=fields.gyroid(side)),
        threshold(1.2, 2),
        target=1.5,
    )


def threshold_hex(side: int) -> Job:
    return Job(
        "threshold-hex",
        lambda: datasets.hexahedra(side, f=fields.gyroid(side), v=fields.positions(side, 2)),
        threshold(0, 2),
        target=1.5,
    )


def merge_hex(side: int) -> Job:
    return Job(
        "merge-hex",
        lambda: datasets.loose_hexahedra(side),
        merge(0),
        target=1.5,
    )


def merge_soup(side: int) -> Job:
    return Job(
        "merge-soup",
        lambda: datasets.triangle_soup(side),
        merge(0, polydata=True),
        target=1.5,
    )


def merge_tolerance(side: int) -> Job:
    return Job(
        "merge-tolerance",
        lambda: datasets.triangle_soup(side, jitter=2e-6),
        merge(1e-5, polydata=True),
        target=1.5,
        # Threaded, stock finds the same groups and positions, but numbers them in its own order.
        any_point_order=True,
    )


def histogram_image(side: int) -> Job:
    return Job(
        "histogram",
        lambda: datasets.image(side, f=fields.gyroid(side)),
        histogram(256),
        target=1.5,
        rounded=("bin_extents",),
    )


@dataclass(frozen=True)
class Workload:
    at_side: Callable[[int], Job]
    side: int
    dimensions: int

    def job(self, divisor: int, share: float = 1) -> Job:
        """The workload with its side divided, and then its cells cut down to `share`."""
        cells_along = divided(self.side, divisor) - 1
        return self.at_side(1 + round(cells_along * share ** (1 / self.dimensions)))


STANDARD = {
    "threshold-image": Workload(threshold_image, IMAGE_SIDE, 3),
    "threshold-hex": Workload(threshold_hex, 256, 3),
    "merge-hex": Workload(merge_hex, 200, 3),
    "merge-soup": Workload(merge_soup, 3000, 2),
    "merge-tolerance": Workload(merge_tolerance, 3000, 2),
    "histogram": Workload(histogram_image, IMAGE_SIDE, 3),
}
