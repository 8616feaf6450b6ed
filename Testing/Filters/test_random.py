"""Random data sets, arrays and options against the brute-force references."""

import math

import create
import random_options
import solids
from compare import same
from harness import expected, within
from model import GHOSTS, leaves, read
from random_data import seeded
from reference_merge import THIN
from reference_surface import SURFACE, ShortCellError


def data_or_table(draw):
    if draw.chance(0.85):
        return draw.data()
    return draw.table() if draw.chance(0.7) else create.blocks(draw.table(), None, draw.table())


@seeded
def test_threshold(winnow, draw):
    data = draw.data()
    winnow.check("Threshold", data, **random_options.threshold(draw, data))


@seeded
def test_threshold_points(winnow, draw):
    data = draw.data()
    options = random_options.threshold_points(draw, data)
    output = winnow.run("ThresholdPoints", data, **options)
    # Which vertices of several pieces are duplicates is for the law of pieces to check.
    if len(leaves(output)) > 1 and not options.get("OutputMode"):
        for leaf in leaves(output):
            leaf.cell_data[:] = [array for array in leaf.cell_data if array.name != GHOSTS]
    same(output, expected("ThresholdPoints", read(data), options))


def data_or_solids(draw):
    fillings = solids.FILLINGS | solids.COLLAPSED_FILLINGS
    return draw.data() if draw.chance(0.5) else draw.dress(solids.random_grid(draw, fillings))


def check_faces(winnow, kind, data, **options):
    try:
        expected(kind, read(data), options)
    except ShortCellError:
        winnow.fails(kind, data, "too few points", **options)
    else:
        winnow.check(kind, data, **options)


@seeded
def test_surface(winnow, draw):
    data = data_or_solids(draw)
    options = random_options.surface(draw, data)
    check_faces(winnow, "Surface", data, KeepOnDevice=draw.chance(0.5), **options)


@seeded
def test_the_surface_of_a_threshold(winnow, draw):
    data = data_or_solids(draw)
    options = random_options.threshold(draw, data) | {"OutputMode": SURFACE}
    check_faces(winnow, "Threshold", data, KeepOnDevice=draw.chance(0.5), **options)


@seeded
def test_merge_points(winnow, draw):
    winnow.check("MergePoints", draw.data(), **random_options.merge_points(draw))


@seeded
def test_the_classes_named_after_stock_cleaners(winnow, draw):
    name = draw.choice(list(THIN))
    data = draw.dress(draw.polydata()) if "PolyData" in name else draw.data()
    options = random_options.merge_points(draw)
    winnow.check(name, data, **{key: value for key, value in options.items() if draw.chance(0.6)})


@seeded
def test_merging_with_a_tolerance_is_the_greedy_loop(winnow, draw):
    step = draw.choice([0.1, 0.25, 1.0, 3e-7])
    # Lattice neighbours along an edge or a diagonal are at exactly these distances.
    exact = [1, 1, 1, 2, math.sqrt(2), math.sqrt(3), math.nextafter(1, 0)]
    factor = draw.choice([*exact, draw.uniform(0, 4), draw.uniform(0, 4), 1e-9, 50, 1e12, 1e200])
    data = create.cloud(draw.coordinates(draw.size(), step))
    winnow.check("MergePoints", data, ProduceMergeMap=True, **within(step * factor))


@seeded
def test_histogram(winnow, draw):
    data = data_or_table(draw)
    winnow.check("Histogram", data, **random_options.histogram(draw, data))


@seeded
def test_group_statistics(winnow, draw):
    data = data_or_table(draw)
    winnow.check("GroupStatistics", data, **random_options.group_statistics(draw, data))
