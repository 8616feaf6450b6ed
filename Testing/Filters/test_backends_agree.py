"""CUDA against the CPU, on random data and options: bit for bit, but for the rounding of sums."""

import random_options
import solids
import test_connectivity
from compare import same
from harness import CPU, Winnow, expected, messages
from model import Table, read
from random_data import seeded
from reference_surface import SURFACE

ANY_SOLIDS = solids.FILLINGS | solids.COLLAPSED_FILLINGS
MERGE_SWITCHES = "MergeBlocks", "RemoveDuplicateCells", "RemoveDegenerateCells", "CountEdges"


def merge_options(draw, _data):
    return random_options.merge_points(draw) | {name: draw.chance(0.2) for name in MERGE_SWITCHES}


CASES = [
    ("Threshold", random_options.threshold),
    ("Threshold", lambda *given: random_options.threshold(*given) | {"OutputMode": SURFACE}),
    ("ThresholdPoints", random_options.threshold_points),
    ("Surface", random_options.surface),
    ("MergePoints", merge_options),
    ("Connectivity", lambda draw, _data: test_connectivity.random_options(draw)),
    ("Histogram", random_options.histogram),
    ("GroupStatistics", random_options.group_statistics),
]


def outcome(winnow, kind, data, options):
    algorithm = winnow.make(kind, data, **options)
    with messages(algorithm) as heard:
        algorithm.Update()
    assert algorithm.GetLastError() or algorithm.GetExecutedBackend() == winnow.backend
    return heard, read(algorithm.GetOutputDataObject(0))


def agree(cuda, draw):
    kind, make_options = draw.choice(CASES)
    data = draw.data() if draw.chance(0.75) else draw.dress(solids.random_grid(draw, ANY_SOLIDS))
    options = make_options(draw, data) | {"KeepOnDevice": draw.chance(0.3)}
    said, wanted = outcome(Winnow(CPU), kind, data, options)
    heard, found = outcome(cuda, kind, data, options)
    assert heard == said
    if isinstance(wanted, Table) and not said:
        # The reference knows how far each sum may be from the exact one.
        exact = expected(kind, read(data), options, wanted)
        for column, reference in zip(wanted.columns, exact.columns, strict=True):
            column.slack = None if reference.slack is None else 2 * reference.slack
    same(found, wanted)


def test_cuda_equals_the_cpu(cuda):
    seeded(agree)(cuda)
