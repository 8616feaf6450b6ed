"""A merge gives on hidden cells and points what it gives on the extracted cells."""

import create
import numpy as np
import pytest
from compare import same
from harness import between, within
from model import CELLS, GHOSTS, HIDDEN_CELL, HIDDEN_POINT, REFINED_CELL, find, flat, leaves
from vtkmodules import vtkCommonDataModel as dm


def merge_map(output):
    return flat(find(output.field_data, "PointMergeMap"))


def test_a_blanked_point_takes_its_cells_along(winnow):
    grid = dm.vtkStructuredGrid()
    grid.SetDimensions(4, 2, 2)
    grid.SetPoints(create.points(np.indices((2, 2, 4), float).reshape(3, -1).T[:, ::-1].copy()))
    grid.BlankPoint(0)
    output = winnow.check("MergePoints", grid, ProduceMergeMap=True, RemoveUnusedPoints=False)
    assert (len(output.cells.types), output.x) == (2, [1, 2, 3] * 4)
    assert merge_map(output) == [-1, 0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11]


@pytest.mark.parametrize("flag", [HIDDEN_CELL, REFINED_CELL])
def test_absent_points_do_not_survive_or_count_in_means_or_bounds(winnow, flag):
    arrays = {"point": {"v": [99.0, 99, 1, 2, 3, 4]}, "cell": {GHOSTS: create.flags(flag, 0, 0)}}
    data = create.poly([0, 1000, 0, 1, 0, 2], lines=[[0, 1], [2, 3], [4, 5]], **arrays)
    output = winnow.check("MergePoints", data, Tolerance=0.1, ProduceMergeMap=True)
    assert (output.point("v"), merge_map(output)) == ([1, 2, 4], [-1, -1, 0, 1, 0, 2])
    assert winnow.check("MergePoints", data, AveragePointData=True).point("v") == [2, 2, 4]


def test_a_poly_vertex_loses_just_its_hidden_points(winnow):
    flags = {GHOSTS: create.flags(HIDDEN_POINT, 0, 0, HIDDEN_POINT)}
    data = create.poly(range(4), verts=[[0, 1, 2], [3, 0]], lines=[[1, 3]], point=flags)
    output = winnow.check("MergePoints", data)
    assert (output.x, output.cells.lists()) == ([1, 2], [[0, 1]])


def test_a_cloud_loses_its_hidden_points_and_a_hidden_mesh_is_no_cloud(winnow):
    cloud = create.poly([0, 0, 1], point={GHOSTS: create.flags(HIDDEN_POINT, 0, 0), "v": range(3)})
    assert winnow.check("MergePoints", cloud).point("v") == [1, 2]
    mesh = create.poly([0, 1], verts=[[0]], cell={GHOSTS: create.flags(HIDDEN_CELL)})
    assert winnow.check("MergePoints", mesh).x == []
    assert winnow.check("MergePoints", mesh, RemoveUnusedPoints=False).x == [1]


def test_a_hidden_block_leaves_no_gaps_and_no_solid(winnow):
    hidden = create.image((2, 2, 2), cell={GHOSTS: create.flags(REFINED_CELL)})
    data = create.blocks(hidden, create.cloud([0, 1], point={"v": np.int8([5, 6])}))
    output = winnow.run("MergePoints", data, MergeBlocks=True, OutputDataSetType=0)
    assert (output.point("v"), output.point_data[0].values.dtype) == ([5, 6], np.int8)


@pytest.mark.parametrize("reach", [None, "MergeBlocks", "GenerateGlobalIds"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"Tolerance": 0.15, "AveragePointData": True, "RemoveUnusedPoints": False},
        {"PointDataWeighingStrategy": 2, **within(1)},
    ],
)
def test_a_mask_merges_as_its_extraction(winnow, reach, options):
    random = np.random.RandomState(1)

    def tile(x):
        # The last layer is hidden in all tiles, so the bounds shrink too.
        kept = (random.rand(27) < 0.6) & (np.arange(27) < 18)
        return create.image(
            (4, 4, 4), (x, 0, 0), point={"v": random.rand(64)}, cell={"k": kept * 1}
        )

    data = create.blocks(*(tile(x) for x in (0, 3, 6)))
    outputs = []
    for mode in 0, 1:
        threshold = winnow.make(
            "Threshold", data, Array=(CELLS, "k"), OutputMode=mode, **between(1, 1)
        )
        merge = winnow.make("MergePoints", **options, **({reach: True} if reach else {}))
        merge.SetInputConnection(threshold.GetOutputPort())
        outputs.append(winnow.update(merge))
    for mesh in leaves(outputs[1]):
        assert mesh.cell(GHOSTS) == [0] * len(mesh.cells.types) != []
        mesh.cell_data = [array for array in mesh.cell_data if array.name != GHOSTS]
    same(outputs[1], outputs[0])
