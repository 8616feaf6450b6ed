"""SamplesAsVoxels, and the way from a scan to its pores."""

from itertools import pairwise

import create
import numpy as np
import pytest
from compare import same
from harness import between
from model import CELLS, GHOSTS, POINTS, explicit, find, leaves, look
from reference_threshold import visible_points
from scipy import ndimage
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkFiltersCore import vtkPointDataToCellData
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource

VOXELS = {"SamplesAsVoxels": True, "Array": (POINTS, "v"), **between(0.6, 1)}
VALUES = np.random.default_rng(0).random((4, 5, 6))


def scan(**more):
    data = create.image((6, 5, 4), (10, 20, 30), (2, 0, -1), point={"v": VALUES.ravel(), **more})
    data.SetSpacing(1, 2, 4)
    return data


@pytest.mark.parametrize("mode", range(3))
@pytest.mark.parametrize("is_turned", [False, True])
def test_it_is_a_threshold_of_cells_centred_on_the_samples(winnow, mode, is_turned):
    flags = np.arange(120, dtype=np.uint8) % 7 // 5 * 2
    data = create.attach(scan(**{GHOSTS: flags}), cell={"dropped": range(60)})
    cells = {"v": VALUES.ravel(), GHOSTS: np.uint8(32 * ~visible_points(explicit(look(data))))}
    origin = (11, 19.5, 28) if is_turned else (9.5, 19, 28)
    voxels = create.image((7, 6, 5), origin, (2, 0, -1), cell=cells)
    voxels.SetSpacing(1, 2, 4)
    for image in (data, voxels) if is_turned else ():
        image.SetDirectionMatrix(0, -1, 0, 1, 0, 0, 0, 0, 1)
    by_cells = VOXELS | {"Array": (CELLS, "v"), "OutputMode": mode}
    same(
        winnow.run("Threshold", data, OutputMode=mode, **VOXELS),
        winnow.check("Threshold", voxels, **by_cells),
    )


def test_a_mask_copies_no_array(winnow):
    data = scan()
    algorithm = winnow.make("Threshold", data, OutputMode=1, **VOXELS)
    winnow.update(algorithm)
    output = algorithm.GetOutputDataObject(0)
    assert output.GetCellData().GetArray("v") is data.GetPointData().GetArray("v")
    assert f"kept {(VALUES >= 0.6).sum()} of 120 cells" in algorithm.GetExecutionSummary()


def test_other_data_sets_are_tested_as_ever_and_cell_criteria_are_refused(winnow):
    winnow.check("Threshold", create.cloud(range(3), point={"v": [0, 0.7, 1]}), **VOXELS)
    data = create.attach(scan(), cell={"c": range(60)})
    winnow.fails("Threshold", data, "only point arrays", Criteria=[(CELLS, "c", 0, 0, 1)], **VOXELS)


@pytest.mark.parametrize("is_handed_in", [False, True])
@pytest.mark.parametrize("on_cells", [False, True])
def test_a_mask_of_active_scalars_announces_what_it_gives(winnow, on_cells, is_handed_in):
    source = vtkRTAnalyticSource()
    to_cells = vtkPointDataToCellData()
    to_cells.SetInputConnection(source.GetOutputPort())
    last = to_cells if on_cells else source
    algorithm = winnow.make("Threshold", SamplesAsVoxels=True, OutputMode=1, **between(100, 200))
    if is_handed_in:
        last.Update()
        algorithm.SetInputDataObject(last.GetOutput())
    else:
        algorithm.SetInputConnection(last.GetOutputPort())
    algorithm.UpdateInformation()
    info = algorithm.GetOutputInformation(0)
    announced = info.Get(algorithm.GetExecutive().WHOLE_EXTENT()), info.Get(vtkDataObject.ORIGIN())
    winnow.update(algorithm)
    output = algorithm.GetOutputDataObject(0)
    assert announced == (output.GetExtent(), output.GetOrigin())
    assert output.GetNumberOfCells() == (20 if on_cells else 21) ** 3


@pytest.mark.parametrize("main", ["v", "absent"])
def test_one_criterion_of_any_is_enough(winnow, main):
    other = "absent" if main == "v" else "v"
    options = {"Array": (POINTS, main), "Criteria": [(POINTS, other, 0, 0.6, 1)], "CriteriaMode": 1}
    data = create.blocks(scan(), scan(absent=VALUES.ravel()))
    output = winnow.run("Threshold", data, **VOXELS | options)
    assert [len(leaf.cells.types) for leaf in leaves(output)] == [(VALUES >= 0.6).sum()] * 2


def test_a_sample_that_partitions_share_counts_once(winnow):
    halves = [
        create.image((6, 5, depth), first=(0, 0, z), point={"v": VALUES[z : z + depth].ravel()})
        for z, depth in ((0, 3), (2, 2))
    ]
    output = winnow.run("Threshold", create.partitions(*halves), **VOXELS)
    ghosts = sum(sum(leaf.cell(GHOSTS)) for leaf in leaves(output) if find(leaf.cell_data, GHOSTS))
    assert sum(len(leaf.cells.types) for leaf in leaves(output)) - ghosts == (VALUES >= 0.6).sum()


@pytest.mark.parametrize("keeps", [False, True])
def test_from_a_scan_to_its_pores_in_three_filters(winnow, keeps):
    source = vtkRTAnalyticSource()
    chain = [
        source,
        winnow.make("Threshold", SamplesAsVoxels=True, OutputMode=1, **between(140, 150)),
        winnow.make(
            "Connectivity", ExtractionMode=5, OutputMode=1, Adjacency=2, MinimumRegionSize=3
        ),
        winnow.make("GroupStatistics", Labels=(CELLS, "RegionId"), ComputeGeometry=True),
    ]
    for before, after in pairwise(chain):
        after.SetInputConnection(before.GetOutputPort())
        after.SetKeepOnDevice(keeps)
    for lower in 140, 120:
        chain[1].SetLowerThreshold(lower)
        table = winnow.update(chain[-1])

        values = find(look(source.GetOutput()).point_data, "RTData").values.reshape(21, 21, 21)
        labels, _ = ndimage.label((values >= lower) & (values <= 150))
        sizes = np.bincount(labels.ravel())
        pores = 1 + np.flatnonzero(sizes[1:] >= 3)
        assert (table["label"], table["size"]) == (list(range(len(pores))), sizes[pores].tolist())
        centres = np.array(ndimage.center_of_mass(labels > 0, labels, pores))[:, ::-1] - 10
        np.testing.assert_allclose(table["centroid"], centres.ravel(), atol=1e-12)
        boxes = [ndimage.find_objects(labels)[pore - 1][::-1] for pore in pores]
        assert table["bounds"] == [
            e - 10.5 for box in boxes for s in box for e in (s.start, s.stop)
        ]
