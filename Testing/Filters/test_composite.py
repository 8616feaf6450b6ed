"""Composite inputs: structure, arrays on some blocks only, and points that pieces share."""

import create
import numpy as np
import pytest
from compare import same
from harness import FILTERS, between
from model import CELLS, GHOSTS, POINTS, is_empty, leaves
from random_data import Draw
from vtkmodules import vtkCommonDataModel as dm

POINT_V, CELL_V = (POINTS, "v"), (CELLS, "v")
MESH_FILTERS = {
    "Threshold": {"Array": POINT_V},
    "ThresholdPoints": {"Array": POINT_V},
    "MergePoints": {},
    "Surface": {},
}


def piece(values, **others):
    return create.cloud(values, point={"v": values, **others})


@pytest.fixture(params=["Histogram", "GroupStatistics"])
def counted(request, winnow):
    """How many values a table filter counts."""

    def run(data, array=POINT_V):
        table = winnow.run(request.param, data, Array=array)
        return sum(table["bin_values" if request.param == "Histogram" else "count"])

    return run


@pytest.mark.parametrize("kind", MESH_FILTERS)
def test_a_collection_keeps_its_names_and_assembly(winnow, kind):
    data, assembly = dm.vtkPartitionedDataSetCollection(), dm.vtkDataAssembly()
    for i, name in enumerate(["left", "right"]):
        data.SetPartitionedDataSet(i, create.partitions(piece([i]), None, piece([i, 5])))
        data.GetMetaData(i).Set(data.NAME(), name)
        assembly.AddDataSetIndex(assembly.AddNode(name), i)
    data.SetDataAssembly(assembly)
    output = winnow.check(kind, data, **MESH_FILTERS[kind])
    assert output.names == ["left", "right"]
    assert "right" in output.assembly


@pytest.mark.parametrize("kind", MESH_FILTERS)
def test_the_field_data_of_the_root_is_passed(winnow, kind):
    data = create.blocks(piece([1]))
    data.GetFieldData().AddArray(create.array([2.5], "time"))
    algorithm = winnow.make(kind, data, **MESH_FILTERS[kind])
    winnow.update(algorithm)
    assert algorithm.GetOutputDataObject(0).GetFieldData().GetArray("time").GetValue(0) == 2.5


@pytest.mark.parametrize("kind", ["Threshold", "ThresholdPoints"])
def test_a_block_without_an_array_gives_an_empty_piece(winnow, kind):
    data = create.blocks(create.cloud([1], point={"b": [1]}), piece([2]), piece([3], b=[1]))
    output = winnow.check(kind, data, Array=POINT_V, Criteria=[(POINTS, "b", 0, 0, 9)])
    assert [is_empty(leaf) for leaf in output.children] == [True, True, False]


@pytest.mark.parametrize("kind", MESH_FILTERS)
def test_amr_gives_a_multiblock(winnow, kind):
    algorithm = winnow.make(
        kind, Draw(0).amr(), **({"Array": (POINTS, "a")} if MESH_FILTERS[kind] else {})
    )
    assert len(winnow.update(algorithm).children) == 2
    assert algorithm.GetOutputDataObject(0).GetClassName() == "vtkMultiBlockDataSet"


@pytest.mark.parametrize("kind", ["Threshold", "ThresholdPoints"])
def test_a_mask_on_amr(winnow, kind):
    output = winnow.check(kind, Draw(0).amr(), Array=(POINTS, "a"), OutputMode=1)
    assert {leaf.kind for leaf in leaves(output)} == {"vtkUniformGrid"}


def test_a_relative_tolerance_is_of_each_blocks_own_bounds(winnow):
    data = create.blocks(piece([0, 1, 4]), piece([0, 1, 40]))
    output = winnow.check("MergePoints", data, Tolerance=0.1)
    assert [leaf.x for leaf in output.children] == [[0, 1, 4], [0, 40]]


def test_hundreds_of_small_blocks(winnow):
    data = create.blocks(*(create.samples([i, i + 1]) for i in range(300)))
    output = winnow.check("Threshold", data, Array=CELL_V, **between(100, 199))
    assert sum(len(leaf.x) for leaf in leaves(output)) == 200
    assert winnow.check("Histogram", data, Array=CELL_V, BinCount=2)["bin_values"] == [299, 301]


def test_an_empty_piece_among_others(winnow):
    data = create.partitions(
        create.samples([0, 1]), dm.vtkUnstructuredGrid(), create.samples([2, 3])
    )
    assert winnow.check("Histogram", data, Array=CELL_V, BinCount=2)["bin_values"] == [2, 2]


def halves(second_origin=(0, 0, 0)):
    """A 5 x 5 x 5 image cut in two along a plane of points."""
    arrays = {"point": {"v": np.arange(75)}, "cell": {"v": np.arange(32)}}
    return create.image((3, 5, 5), **arrays), create.image(
        (3, 5, 5), second_origin, (2, 0, 0), **arrays
    )


@pytest.mark.parametrize("cls", [dm.vtkPartitionedDataSet, dm.vtkMultiPieceDataSet])
def test_points_in_overlapping_extents_count_once(counted, cls):
    data = create.partitions(*halves(), cls=cls)
    assert (counted(data), counted(data, CELL_V)) == (125, 64)


def test_overlapping_extents_in_different_places_share_nothing(counted):
    assert counted(create.partitions(*halves(second_origin=(50, 0, 0)))) == 150


def test_separate_blocks_share_nothing(counted):
    assert counted(create.blocks(*halves())) == 150


@pytest.mark.parametrize("ghost_side", [0, 1])
def test_a_shared_point_that_is_flagged_still_counts_once(counted, ghost_side):
    pieces = halves()
    flags = np.tile(create.flags(*[(0, 0, 1), (1, 0, 0)][ghost_side]), 25)
    create.attach(pieces[ghost_side], point={GHOSTS: flags})
    assert counted(create.partitions(*pieces)) == 125


def test_points_with_one_global_id_count_once(counted):
    pieces = [piece([0, 1, 2]), piece([2, 3]), piece([3, 2, 4])]
    for data, ids in zip(pieces, ([0, 1, 2], [2, 3], [3, 2, 4]), strict=True):
        data.GetPointData().SetGlobalIds(create.array(np.int64(ids) + 2**53, "global"))
    assert (counted(create.partitions(*pieces)), counted(create.blocks(*pieces))) == (5, 8)


@pytest.mark.parametrize("kind", FILTERS)
@pytest.mark.parametrize("in_blocks", [False, True])
def test_a_bare_point_set_is_a_cloud_without_cells(winnow, kind, in_blocks):
    outputs = []
    for data in dm.vtkPointSet(), dm.vtkUnstructuredGrid():
        data.SetPoints(create.points([0, 1, 1, 3]))
        create.attach(data, point={"v": [5.0, 6, 7, 8]})
        outputs.append(winnow.run(kind, create.blocks(data) if in_blocks else data, Array=POINT_V))
    same(*outputs)


def test_the_points_of_a_bare_point_set_are_counted_kept_and_masked(winnow, counted):
    data = dm.vtkPointSet()
    data.SetPoints(create.points([0, 1, 3]))
    create.attach(data, point={"v": [5.0, 6, 7]})
    options = {"Array": POINT_V, **between(6, 9)}
    assert counted(data) == 3
    assert winnow.run("ThresholdPoints", data, **options).x == [1, 3]
    mask = winnow.run("ThresholdPoints", data, OutputMode=1, **options)
    assert (mask.kind, mask.point(GHOSTS)) == ("vtkPointSet", [2, 0, 0])
