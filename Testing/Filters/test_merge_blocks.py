"""MergeBlocks, and GenerateGlobalIds among the blocks of one rank."""

from functools import partial
from itertools import pairwise
from math import inf, nan

import create
import numpy as np
import pytest
import random_options
import reference_blocks
import seams
from compare import same, same_values
from harness import between, expected, messages, within
from model import CELLS, GHOSTS, POINTS, find, flat, ghost_flags, leaves, read
from random_data import seeded
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkCommonExecutionModel import vtkTrivialProducer
from vtkmodules.vtkFiltersCore import vtkElevationFilter, vtkPassThrough
from vtkmodules.vtkFiltersGeneral import vtkMultiBlockDataGroupFilter

IDS = "GlobalPointIds"


@pytest.fixture
def merge(winnow):
    return partial(winnow.check, "MergePoints", MergeBlocks=True)


def line(first, **arrays):
    return create.poly([first, first + 1], lines=[[0, 1]], **arrays)


def test_two_touching_cubes_have_ten_faces(winnow):
    cubes = create.blocks(create.image((2, 2, 2)), None, create.image((2, 2, 2), (1, 0, 0)))
    for keeps in False, True:
        merged = winnow.make("MergePoints", cubes, MergeBlocks=True, KeepOnDevice=keeps)
        surface = winnow.make("Surface", KeepOnDevice=keeps)
        surface.SetInputConnection(merged.GetOutputPort())
        assert len(winnow.update(surface).cells.types) == 10
        assert merged.GetNumberOfMergedPoints() == 4


def test_the_summary_says_when_blocks_were_merged_separately(winnow):
    algorithm = winnow.make("MergePoints", create.blocks(line(0), dm.vtkPolyData(), line(1)))
    winnow.update(algorithm)
    assert "merged 0 of 4 points, 2 blocks merged separately" in algorithm.GetExecutionSummary()
    algorithm.MergeBlocksOn()
    winnow.update(algorithm)
    assert "merged 1 of 4 points" in algorithm.GetExecutionSummary()
    assert "separately" not in algorithm.GetExecutionSummary()


def test_the_output_is_polydata_if_all_blocks_are(winnow, merge):
    lines = create.blocks(line(0), dm.vtkUnstructuredGrid(), line(1))
    assert merge(lines).kind == "vtkPolyData"
    assert merge(lines, OutputDataSetType=4).kind == "vtkUnstructuredGrid"
    mixed = create.blocks(line(0), create.cloud([1]))
    assert merge(mixed).kind == "vtkUnstructuredGrid"
    output = winnow.run("MergePoints", mixed, MergeBlocks=True, OutputDataSetType=0)
    assert (output.kind, output.cells.lists()) == ("vtkPolyData", [[1], [0, 1]])
    solid = create.blocks(line(0), create.image((2, 2, 2)))
    winnow.fails("MergePoints", solid, "cannot be polydata", MergeBlocks=True, OutputDataSetType=0)


def test_filters_downstream_follow_a_type_that_only_the_data_tells(winnow):
    source, group = vtkTrivialProducer(), vtkMultiBlockDataGroupFilter()
    chain = [source, group, winnow.make("MergePoints", MergeBlocks=True)]
    chain += [vtkPassThrough(), vtkElevationFilter()]
    for before, after in pairwise(chain):
        after.SetInputConnection(before.GetOutputPort())
    for block in line(0), create.cloud([1]), line(0):
        source.SetOutput(block)
        with messages(chain[-1]) as heard:
            chain[-1].Update()
        output = chain[-1].GetOutputDataObject(0)
        assert (heard, output.GetClassName()) == ([], block.GetClassName())
        assert output.GetNumberOfCells() == 1


def test_no_blocks_give_an_empty_grid(merge):
    for data in create.blocks(), create.blocks(None, dm.vtkImageData(), create.blocks()):
        assert merge(data, ProduceMergeMap=True).x == []


def test_a_relative_tolerance_refers_to_the_whole(merge):
    assert merge(create.blocks(line(0), line(99)), Tolerance=0.02).x == [0, 99]


def test_points_take_the_widest_precision(merge):
    small = create.cloud(np.array([[0, 0, 0], [1, 0, 0]], np.float32))
    assert merge(create.blocks(small, create.cloud([1e8, 1e8 + 1]))).x == [0, 1, 1e8, 1e8 + 1]


def test_a_ghost_cell_goes_if_its_owned_twin_is_there(merge):
    def piece(first, *ghosts):
        cell = {GHOSTS: create.flags(*ghosts), "v": [10 * first, 10 * first + 1]}
        return create.poly(first + np.arange(3), lines=[[0, 1], [1, 2]], cell=cell)

    assert merge(create.blocks(piece(0, 0, 1), piece(1, 0, 1), piece(0, 0, 1))).cell("v") == [
        *(0, 10, 11, 0)
    ]


def test_bad_cells_are_judged_by_their_own_block(winnow):
    data = create.blocks(create.poly([0], verts=[[1]]), line(0))
    winnow.fails("MergePoints", data, "point id 1 .* out of range", MergeBlocks=True)


@pytest.mark.parametrize("kind", ["MergePoints", "Threshold"])
def test_a_grid_of_mixed_cells_alone_in_a_shared_launch(winnow, kind):
    cells = [(dm.VTK_TETRA, [0, 1, 2, 3]), (dm.VTK_PYRAMID, [1, 2, 3, 4, 5]), (dm.VTK_VERTEX, [6])]
    grid = create.grid(range(7), cells, cell={"v": [1, 1, 9]})
    data = create.blocks(grid, *(line(i, cell={"v": [1]}) for i in range(15)))
    options = {"Array": (CELLS, "v"), **between(0, 2)} if kind == "Threshold" else {}
    assert winnow.check(kind, data, **options).children[0].cells.offsets.tolist()[:3] == [0, 4, 9]


def test_blocks_larger_than_a_transfer_s_pieces(winnow):
    side = 61
    values = np.arange(side**3, dtype=np.float32)
    images = [create.image((side,) * 3, (60 * i, 0, 0), point={"v": values + i}) for i in range(3)]
    grid = winnow.make("Threshold", images[1], Array=(POINTS, "v"), **between(0, 1e9))
    grid.Update()
    data = create.blocks(
        images[0], grid.GetOutput(), create.cloud([7], point={"v": [1]}), images[2]
    )
    winnow.check("MergePoints", data, MergeBlocks=True)


@seeded
def test_random_composites(winnow, draw):
    leaf = (lambda: draw.dress(draw.polydata())) if draw.chance(0.3) else draw.leaf
    data = draw.amr() if draw.chance(0.1) else draw.tree(leaf)
    options = random_options.merge_points(draw) | {"MergeBlocks": True}
    options |= {
        name: draw.chance(0.2) for name in ("RemoveDuplicateCells", "RemoveDegenerateCells")
    }
    before = read(data)
    algorithm = winnow.make("MergePoints", data, **options)
    with messages(algorithm) as heard:
        algorithm.Update()
    starts = reference_blocks.warnings(before)
    assert len(heard) == len(starts), heard
    assert all(text.startswith(start) for (_, text), start in zip(heard, starts, strict=True))
    same(read(algorithm.GetOutputDataObject(0)), expected("MergePoints", before, options))
    same(read(data), before, "input")


@pytest.mark.parametrize("options", [{}, {"MergeBlocks": True}, {"GenerateGlobalIds": True}])
def test_the_points_that_tiles_share_count_once_after_a_merge(winnow, options):
    tiles = [create.image((4, 2, 1), (x, 0, 0), point={"v": np.ones(8)}) for x in (-0.3, 0)]
    for tile in tiles:
        tile.SetSpacing(0.1, 0.1, 0.1)
    merged = winnow.make("MergePoints", create.partitions(*tiles), **options)
    histogram = winnow.make("Histogram", Array=(POINTS, "v"))
    histogram.SetInputConnection(merged.GetOutputPort())
    assert sum(winnow.update(histogram)["bin_values"]) == 14


def with_ids(winnow, *pieces, **options):
    data = create.partitions(*pieces)
    return leaves(winnow.run("MergePoints", data, GenerateGlobalIds=True, **options))


def test_copies_take_their_owner_s_id_position_and_data(winnow):
    first = create.cloud([0, 1, inf, nan], point={"v": range(4), "text": list("abcd")})
    second = create.cloud(
        [nan, inf, 1.1, 5], point={"v": [9.5] * 4, "text": ["é"] * 4, "own": [1] * 4}
    )
    _, output = with_ids(winnow, first, second, **within(0.2))
    assert (output.point(IDS), output.point(GHOSTS)) == ([4, 2, 1, 5], [0, 1, 1, 0])
    assert (output.x[1:], output.point("v")) == ([inf, 1, 5], [9.5, 2, 1, 9.5])
    assert (output.point("text"), output.point("own")) == (list("écbé"), [1] * 4)
    assert dm.vtkDataSetAttributes.GLOBALIDS in find(output.point_data, IDS).roles


def test_means_cross_the_pieces(winnow):
    pieces = create.cloud([0, 0], point={"v": [1.0, 2.0]}), create.cloud([0.3], point={"v": [6.0]})
    outputs = with_ids(winnow, *pieces, AveragePointData=True, **within(0.5))
    assert [(output.point("v"), output.x) for output in outputs] == [
        ([3], [pytest.approx(0.1)])
    ] * 2


def test_the_merging_array_holds_across_pieces(winnow):
    pieces = [create.cloud([0, 1], point={"m": values}) for values in ([1, 2], [1, 3])]
    assert with_ids(winnow, *pieces, MergingArray="m")[1].point(IDS) == [0, 2]


def test_edges_close_across_pieces(winnow):
    data = create.partitions(create.image((3, 3, 1)), create.image((3, 3, 1), (2, 0, 0)))
    for crosses, count in (False, 16), (True, 12):
        algorithm = winnow.make("MergePoints", data, CountEdges=True, GenerateGlobalIds=crosses)
        winnow.update(algorithm)
        assert algorithm.GetNumberOfOpenEdges() == count


@seeded
def test_random_pieces_get_the_ids_of_the_rule(winnow, draw):
    xyz = draw.coordinates(draw.size(), 0.25)
    rank = draw.bulk.randint(4, size=len(xyz))
    flags = (draw.bulk.rand(len(xyz)) < draw.choice([0, 0.3])).astype(np.uint8)
    point = {GHOSTS: flags, "v": np.arange(len(xyz))}
    pieces = [
        create.cloud(xyz[rank == r], point={name: a[rank == r] for name, a in point.items()})
        for r in np.unique(rank)
    ]
    tolerance = draw.choice([0, 0.25, draw.uniform(0, 1)])
    alone = leaves(winnow.check("MergePoints", create.partitions(*pieces), **within(tolerance)))
    ghosts = np.concatenate([ghost_flags(m.point_data, len(m.x)) for m in alone])
    owner = seams.owners([mesh.points.values for mesh in alone], ghosts, tolerance)

    output = with_ids(winnow, *pieces, **within(tolerance))

    def joined(meshes, name):
        return np.concatenate([flat(find(mesh.point_data, name)) for mesh in meshes])

    assert joined(output, IDS).tolist() == seams.global_ids(owner).tolist()
    assert joined(output, GHOSTS).tolist() == (owner != np.arange(len(owner))).tolist()
    assert joined(output, "v").tolist() == joined(alone, "v")[owner].tolist()
    positions = [np.concatenate([m.points.values for m in meshes]) for meshes in (output, alone)]
    same_values(positions[0], positions[1][owner], "points")
