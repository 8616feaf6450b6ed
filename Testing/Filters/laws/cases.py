"""Drawing a law's cases, running one, and comparing two runs."""

from dataclasses import dataclass
from zlib import crc32

import numpy as np
from compare import rounded, same
from harness import assert_outputs_were_valid, messages
from model import Table, is_empty, leaves, read
from random_data import CASES, FIRST_SEED, Draw

# The laws multiply the filters, so each pair takes a share of the cases.
COUNT = max(CASES // 30, 1)
# How the names of the columns end that come from floating-point sums.
SUMS = ("values", "Values", "ccumulation", "total", "average", "sum", "mean", "stddev")
SUMS += ("weight", "size", "centroid")
REPORT = [
    f"GetNumberOf{what}"
    for what in (
        "ExtractedRegions",
        "MergedPoints",
        "RemovedCells",
        "OpenEdges",
        "NonManifoldEdges",
    )
]


def draw_for(name, seed):
    """Each law and filter has cases of its own."""
    return Draw(crc32(f"{name} {seed}".encode()))


def holds(law, winnow, row, count=COUNT):
    counted, tries = 0, 200 + 30 * count
    for seed in range(FIRST_SEED, FIRST_SEED + tries):
        try:
            counted += bool(law(winnow, row, draw_for(f"{law.__name__} {row.name}", seed)))
        except Exception as error:
            raise AssertionError(f"WINNOW_TEST_SEED={seed} fails: {error}") from error
        if counted == count:
            return
    raise AssertionError(f"only {counted} of {tries} cases had an output and took the route")


@dataclass
class Outcome:
    output: object  # a snapshot
    said: list  # (event, text) of each error and warning
    error: str
    report: dict

    @property
    def has_output(self):
        if isinstance(self.output, Table):
            counts = [
                c for c in self.output.columns if c.name.lower().endswith(("values", "count"))
            ]
            return any(column.values.any() for column in counts)
        return not is_empty(self.output)


def update(algorithm, *piece):
    """Runs a filter, which may refuse. `piece` is (index, count, ghost levels)."""
    with messages(algorithm) as heard:
        if piece:
            algorithm.UpdatePiece(*piece)
        else:
            algorithm.Update()
    assert_outputs_were_valid()
    error, output = algorithm.GetLastError(), read(algorithm.GetOutputDataObject(0))
    if error:
        assert is_empty(output), f"an output after {error!r}"
    else:
        assert algorithm.GetExecutedBackend() == algorithm.GetBackend(), "ran on another backend"
    report = {name: getattr(algorithm, name)() for name in REPORT if hasattr(algorithm, name)}
    return Outcome(output, heard, error, report)


def run(winnow, row, data, options):
    return update(winnow.make(row.kind, data, **options))


def noise_of(snapshot):
    """How far a sum over this input can move with the order of its terms, if they cancel."""
    arrays = [a for leaf in leaves(snapshot) for kind in (0, 1, 6) for a in leaf.arrays(kind)]
    values = [a.values.astype(float) for a in arrays if a.values.dtype != object]
    return 1e-12 * max([1e3, *(np.abs(v[np.isfinite(v)]).max(initial=0) for v in values)])


def same_outcome(found, wanted, noise):
    """Bit for bit, but for the rounding of a table's sums."""
    assert found.said == wanted.said, f"says {found.said}, not {wanted.said}"
    assert found.report == wanted.report, f"reports {found.report}, not {wanted.report}"
    same(found.output, rounded(wanted.output, SUMS, absolute=noise))


def copy_of(data):
    copy = data.NewInstance()
    copy.DeepCopy(data)
    return copy


def shallow_copy_of(data):
    copy = data.NewInstance()
    copy.ShallowCopy(data)
    return copy
