"""Points that partitions share, and cells that AMR has refined, count once."""

from functools import partial

import create
import numpy as np
import pytest
from model import CELLS, DUPLICATE, GHOSTS, HIDDEN_POINT, POINTS, read
from random_data import seeded
from vtkmodules import vtkCommonDataModel as dm


def piece(x, ids, flags=None, **arrays):
    arrays |= {"ids": ids} | ({} if flags is None else {GHOSTS: np.array(flags, np.uint8)})
    data = create.cloud(x, point={"v": np.zeros(len(x))} | arrays)
    data.GetPointData().SetActiveGlobalIds("ids")
    return data


@pytest.fixture
def count(winnow):
    def run(*pieces):
        data = create.partitions(*pieces)
        (counted,) = winnow.run("Histogram", data, Array=(POINTS, "v"), BinCount=1)["bin_values"]
        assert sum(winnow.run("GroupStatistics", data, Array=(POINTS, "v"))["count"]) == counted
        return counted

    return run


def test_equal_ids_at_different_places_are_different_points(count):
    assert count(*(piece([0, copy + 1], [0, 1]) for copy in range(4))) == 5


def test_zeros_of_either_sign_are_one_place(count):
    assert count(piece([0.0], [7]), piece([-0.0], [7])) == 1
    arrays = {"v": [0, 0]}
    left = create.rectilinear([-1.0, -0.0], [0.0], [0.0], point=arrays)
    right = create.rectilinear([0.0, 1.0], [0.0], [0.0], point=arrays)
    right.SetExtent(1, 2, 0, 0, 0, 0)
    assert count(left, right) == 3


def test_a_point_that_one_piece_hides_counts_in_either_order(count):
    hidden, shown = piece([0], [7], [HIDDEN_POINT]), piece([0], [7])
    assert count(hidden, shown) == count(shown, hidden) == 1
    left = create.image((2, 1, 1), point={"v": [0, 0], GHOSTS: create.flags(0, HIDDEN_POINT)})
    right = create.image((2, 1, 1), first=(1, 0, 0), point={"v": [0, 0]})
    # It hides the left cell, and with that the first point.
    assert count(left, right) == count(right, left) == 2


def test_a_duplicate_counts_if_its_owner_is_gone(count):
    copy = piece([0, 1], [0, 1], [DUPLICATE] * 2)
    assert count(copy, piece([0], [0]), copy) == 2
    assert count(copy, dm.vtkUnstructuredGrid()) == 2
    assert count(copy) == 2


def test_without_ids_the_owner_is_any_point_at_that_place(winnow, count):
    def cloud(x, *flags):
        return create.cloud(x, point={"v": np.zeros(len(x)), GHOSTS: create.flags(*flags)})

    alone = cloud([0, 0, 1, 1, 2, 2, 3, 3], 0, 1, 1, 1, 1, HIDDEN_POINT, 0, 0)
    assert winnow.run("GroupStatistics", alone, Array=(POINTS, "v"))["count"] == [5]
    plain = create.cloud([1, 9], point={"v": [0, 0]})
    assert count(cloud([0, 1], 1, 1), plain, cloud([0], 1)) == 3
    image = create.image((3, 1, 1), point={"v": [0, 0, 0], GHOSTS: create.flags(0, 1, 1)})
    assert (count(image), count(image, plain)) == (3, 4)


def test_a_duplicate_stays_skipped_while_its_owner_is_moved_or_in_another_block(winnow, count):
    copy = piece([1], [7], [DUPLICATE])
    assert count(copy, piece([1 + 1e-9], [7])) == 1

    def in_blocks(*blocks):
        return winnow.run("GroupStatistics", create.blocks(*blocks), Array=(POINTS, "v"))["count"]

    pieces = create.partitions(copy, piece([2], [8]), cls=dm.vtkMultiPieceDataSet)
    assert in_blocks(piece([1], [7]), pieces) == [2]
    assert in_blocks(copy, copy) == [1]
    # That block has numbers of its own.
    assert in_blocks(copy, piece([5], [7])) == [2]


def test_one_piece_of_several_leaves_duplicates_to_the_others(winnow):
    data = create.partitions(piece([0, 1], [0, 1], [0, DUPLICATE]), piece([2], [2]))
    statistics = winnow.make("GroupStatistics", data, Array=(POINTS, "v"))
    statistics.UpdatePiece(0, 2, 0)
    assert read(statistics.GetOutput())["count"] == [2]


def test_ids_of_any_size_and_none(count):
    huge = np.array([2**64 - 1, 2**63], np.uint64)
    assert count(piece([0, 1], huge), piece([0, 1], huge)) == 2
    assert count(piece([0, 1], [-1, 4]), piece([0, 1], np.int8([-1, 4]))) == 3


@seeded
def test_random_pieces(winnow, draw):
    step, pieces, copies = draw.choice([1, 64, 2**40]), [], {}
    for index in range(draw.randint(2, 6)):
        ids = draw.bulk.permutation(300)[: draw.randint(1, 200)]
        x = draw.bulk.randint(0, draw.choice([1, 3]), len(ids))
        flags = draw.bulk.choice([0, 0, DUPLICATE, HIDDEN_POINT, 3], len(ids)) * draw.chance(0.6)
        names = 1000 * index + ids
        pieces.append(piece(x, ids * step, flags, name=names))
        for key, flag, name in zip(zip(ids, x, strict=True), flags, names, strict=True):
            copies.setdefault(key, []).append((flag, name))
    firsts = {key: min(claims) for key, claims in copies.items()}
    owned = {number for (number, _), (flag, _) in firsts.items() if flag == 0}
    orphans = {}
    for (number, _), (flag, name) in sorted(firsts.items()):
        if flag == DUPLICATE and number not in owned:
            orphans.setdefault(number, name)
    counted = sorted([*(name for flag, name in firsts.values() if flag == 0), *orphans.values()])
    options = {"Array": (POINTS, "v"), "Labels": (POINTS, "name")}
    assert winnow.run("GroupStatistics", create.partitions(*pieces), **options)["label"] == counted


def test_more_copies_than_one_round_takes(count):
    ids = np.arange(400_000)
    assert count(piece(ids, ids), piece(ids + 5, ids + 5)) == 400_005


def test_many_tiles_and_a_pile(count):
    def tile(x, y, origin=0):
        return create.image((4, 4, 1), (origin, 0, 0), (x, y, 0), point={"v": np.zeros(16)})

    assert count(*(tile(3 * x, 3 * y) for x in range(20) for y in range(15))) == 61 * 46
    assert count(*(tile(0, 0, 10 * (index % 50)) for index in range(300))) == 50 * 16


def test_refined_cells_give_way_to_their_children(winnow):
    grid = partial(create.image, cls=dm.vtkUniformGrid)
    coarse = grid((3, 2, 2), cell={"volume": [1.0, 1], GHOSTS: create.flags(8, 0)})
    amr = create.amr([[coarse], [grid((3, 3, 3), cell={"volume": [1 / 8] * 8})]])
    volume = CELLS, "volume"
    assert winnow.check("GroupStatistics", amr, Array=volume)["sum"] == [2]
    assert winnow.check("Histogram", amr, Array=volume, BinCount=2)["bin_values"] == [8, 1]


@pytest.mark.parametrize("kind", ["Threshold", "ThresholdPoints", "MergePoints", "Connectivity"])
def test_another_mesh_does_not_own_the_points_of_tiles(winnow, kind):
    def tile(x, flag):
        cell = {GHOSTS: create.flags(flag)}
        return create.image((2, 2, 2), first=(x, 0, 0), point={"v": np.ones(8)}, cell=cell)

    # A finer level stands where the first tile is refined, and owned the seam.
    tiles = create.partitions(tile(0, 8), tile(1, 0), cls=dm.vtkMultiPieceDataSet)
    data = create.blocks(tiles, tile(0, 0))
    options = {"Array": (POINTS, "v")} if "Threshold" in kind else {}
    first = winnow.make(kind, data, **options, **({"ExtractionMode": 5} if kind[0] == "C" else {}))
    winnow.update(first)
    for counted in data, first.GetOutputDataObject(0):
        assert winnow.run("GroupStatistics", counted, Array=(POINTS, "v"))["count"] == [16]
