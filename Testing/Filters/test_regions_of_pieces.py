"""Regions of blocks, tiles and AMR levels, against those of the whole."""

import os
import time
from itertools import pairwise, product
from pathlib import Path

import create
import numpy as np
import pytest
from harness import between
from model import CELLS, GHOSTS, POINTS, REFINED_CELL, explicit, ghost_flags, leaves, read
from reference_regions import ALL, CLOSEST, EDGE, FACE, LABEL, LARGEST, POINT, region_ids
from scipy import ndimage
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkIOXML import vtkXMLUniformGridAMRReader

ADJACENCIES = pytest.mark.parametrize("adjacency", [POINT, EDGE, FACE])
MASK, EXTRACT = 1, 0


def scipy_ids(mask, adjacency):
    reach = max(mask.ndim - adjacency, 1)
    return ndimage.label(mask, ndimage.generate_binary_structure(mask.ndim, reach))[0] - 1


def joined(output, name):
    return [value for leaf in leaves(output) if leaf.cell_data for value in leaf.cell(name)]


def labels(winnow, data, **options):
    return joined(winnow.run("Connectivity", data, OutputMode=LABEL, **options), "RegionId")


def after_threshold(winnow, data, mode, **options):
    """The regions of the cells with "v" of 1, and their "cell" values."""
    kept = winnow.make("Threshold", data, Array=(CELLS, "v"), OutputMode=mode, **between(1, 1))
    regions = winnow.make("Connectivity", ExtractionMode=ALL, ColorRegions=True, **options)
    regions.SetInputConnection(kept.GetOutputPort())
    output = winnow.update(regions)
    return joined(output, "RegionId"), joined(output, "cell")


def line(*x):
    return create.poly(x, lines=list(pairwise(range(len(x)))))


def test_regions_are_numbered_and_chosen_over_all_blocks(winnow):
    pieces = create.partitions(line(5, 6), line(6, 7, 8), cls=dm.vtkMultiPieceDataSet)
    data = create.blocks(line(0, 1), line(1, 2, 3), pieces)
    assert labels(winnow, data) == [0, 1, 1, 2, 2, 2]
    assert labels(winnow, data, AcrossBlocks=True) == [0, 0, 0, 1, 1, 1]
    assert labels(winnow, data, ExtractionMode=LARGEST) == [-1, -1, -1, 2, 2, 2]
    assert labels(winnow, data, MinimumRegionSize=3) == [-1, -1, -1, 0, 0, 0]
    closest = {"ExtractionMode": CLOSEST, "ClosestPoint": (2.9, 0, 0)}
    assert labels(winnow, data, **closest) == [-1, 0, 0, -1, -1, -1]


def tiles(mask, origin, spacing, ghosts=0, turn=None):
    """mask[z, y, x] or [y, x], cut along every axis. Extents start at 0, and origins are floats."""
    numbers = np.arange(mask.size).reshape(mask.shape)
    for cut in product(*(pairwise([0, 3, 4, size]) for size in mask.shape)):
        part = tuple(slice(max(low - ghosts, 0), high + ghosts) for low, high in cut)
        owned = np.isin(numbers[part], numbers[tuple(slice(*ends) for ends in cut)])
        first = np.pad([own.start for own in part[::-1]], (0, 3 - mask.ndim))
        arrays = {"v": mask[part].astype(int), "cell": numbers[part], GHOSTS: np.uint8(~owned)}
        tile = create.image(
            [*(size + 1 for size in owned.shape[::-1]), 1][:3],
            np.float32(origin + np.reshape(turn or np.eye(3), (3, 3)) @ (first * spacing)).tolist(),
            cell={name: values.ravel() for name, values in arrays.items()},
        )
        tile.SetSpacing(spacing)
        if turn:
            tile.SetDirectionMatrix(turn)
        yield tile


@ADJACENCIES
@pytest.mark.parametrize("shape", [(7, 6, 8), (12, 9)])
@pytest.mark.parametrize(
    ("mode", "origin", "spacing", "ghosts", "turn"),
    [
        (MASK, -0.3, (0.1, 0.1, 0.1), 0, None),
        (MASK, 7.7, (0.3, -0.7, 1e-3), 1, (0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1)),
        (EXTRACT, -0.3, (0.1, 0.1, 0.1), 0, None),
        (EXTRACT, 70.7, (0.3, -0.7, 1.1), 2, None),
    ],
)
def test_tiles_get_the_labels_of_the_whole(
    winnow, adjacency, shape, mode, origin, spacing, ghosts, turn
):
    mask = np.random.default_rng(3).random(shape) < (0.15, 0.2, 0.35)[adjacency] * 3 / len(shape)
    data = create.partitions(*tiles(mask, origin, spacing, ghosts, turn))
    whole = scipy_ids(mask, adjacency).ravel()
    large = np.flatnonzero(np.bincount(whole[mask.ravel()]) >= 3)
    ids, cells = after_threshold(winnow, data, mode, Adjacency=adjacency, MinimumRegionSize=3)
    assert len(large) > 1
    assert set(cells) == set(np.flatnonzero(np.isin(whole, large)))
    assert large[ids].tolist() == whole[cells].tolist()


@pytest.mark.parametrize(
    ("origin", "count"), [((0, 0, 0), 1), ((1e-4, 0, 0), 2), ((0, 0.05, 0), 2), ((0.1, 0, 0), 2)]
)
def test_tiles_join_only_whole_steps_apart(winnow, origin, count):
    pair = [create.image((4, 2, 2), at) for at in ((-0.3, 0, 0), origin)]
    for tile in pair:
        tile.SetSpacing(0.1, 0.1, 0.1)
    assert len(set(labels(winnow, create.partitions(*pair)))) == count
    assert len(set(labels(winnow, create.blocks(*pair), AcrossBlocks=True))) == count


def test_the_closest_point_seeds_every_tile_that_has_it(winnow):
    pair = [create.image((2, 2, 2), at) for at in ((-0.1 - 1e-12,) * 3, (0, 0, 0))]
    for tile in pair:
        tile.SetSpacing(0.1, 0.1, 0.1)
    data = create.partitions(*pair)
    assert labels(winnow, data, Adjacency=FACE) == [0, 1]
    assert labels(winnow, data, Adjacency=FACE, ExtractionMode=CLOSEST) == [0, 0]


def test_an_image_joins_a_grid_and_a_slice(winnow):
    data = create.partitions(
        create.image((2, 2, 2)), line(1, 2), create.image((1, 2, 2), (2, 0, 0))
    )
    assert labels(winnow, data) == [0, 0, 0]


@pytest.mark.parametrize(
    ("ids", "regions"), [([1, 2], [0, 0]), ([2, 3], [0, 1]), ([-1, 2], [0, 0])]
)
def test_global_ids_keep_a_crack_open(winnow, ids, regions):
    pieces = line(0, 1), line(1, 2)
    for piece, own in zip(pieces, ([0, 1], ids), strict=True):
        piece.GetPointData().SetGlobalIds(create.array(own, "ids"))
    assert labels(winnow, create.partitions(*pieces)) == regions
    assert labels(winnow, create.blocks(*pieces), AcrossBlocks=True) == [0, 0]


@ADJACENCIES
@pytest.mark.parametrize("ghosts", [0, 1])
@pytest.mark.parametrize("is_listed", [False, True])
def test_cells_are_taken_in_across_pieces(winnow, adjacency, ghosts, is_listed):
    values = np.float32(np.random.default_rng(4).random((8, 7, 9)) < 0.06)
    options = {"Adjacency": adjacency, "Array": (POINTS, "w"), "OutputMode": LABEL}
    options |= {"ScalarConnectivity": True, "ScalarRange": (1, 2)}
    (whole,), count = region_ids(
        read(create.image((9, 7, 8), point={"w": values.ravel()})), options
    )
    pieces = []
    for image in tiles(np.ones((7, 6, 8), bool), 0, (1, 1, 1), ghosts):
        x, y, z = explicit(read(image)).points.values.astype(int).T
        tile = create.attach(image, point={"w": values[z, y, x]})
        if is_listed:
            tile = create.listed(explicit(read(tile)))
            tile.GetCellData().SetActiveGlobalIds("cell")
            tile.GetPointData().SetGlobalIds(create.array(x + 9 * (y + 7 * z), "ids"))
        pieces.append(tile)
    output = winnow.run("Connectivity", create.partitions(*pieces), **options)
    assert 10 < count < len(whole) - 10
    assert joined(output, "RegionId") == whole[joined(output, "cell")].tolist()


@pytest.mark.parametrize("step", [0, 1])
@pytest.mark.parametrize(
    "make", [lambda x: line(x, x + 1), lambda x: create.image((2, 2, 2), (x, 0, 0))]
)
def test_a_row_or_a_pile_of_blocks_takes_linear_time(cpu, make, step):
    seconds = []
    for count in 250, 2000:
        data = create.blocks(*(make(step * i) for i in range(count)))
        algorithm = cpu.make("Connectivity", data, AcrossBlocks=True, OutputMode=LABEL)
        algorithm.RemoveAllObservers()
        start = time.process_time()
        algorithm.Update()
        seconds.append(time.process_time() - start)
        assert algorithm.GetNumberOfExtractedRegions() == 1
    assert seconds[1] < 32 * seconds[0]


# Each level's step, and the first and last cell of each of its cubes.
LEVELS = [(8, [(0, 3)]), (4, [(2, 3), (4, 7)]), (1, [(8, 15)])]


def nested(missing=()):
    """Cubes on a diagonal, with no flags. Also each finest voxel's cell, and each cell's "v"."""
    rng, cells, values, levels = np.random.default_rng(5), np.full((32,) * 3, -1), [], []
    for step, cubes in LEVELS:
        levels.append([])
        for low, high in cubes:
            size = high - low + 1
            numbers = len(values) + np.arange(size**3)
            values += (rng.random(size**3) < 0.17).astype(int).tolist()
            arrays = {"v": values[numbers[0] :], "cell": numbers}
            origin = [np.float32(0.1 * step * low - 0.3).item()] * 3
            grid = create.image([size + 1] * 3, origin, cls=dm.vtkUniformGrid, cell=arrays)
            grid.SetSpacing([0.1 * step] * 3)
            levels[-1].append(None if (step, low) in missing else grid)
            if (step, low) not in missing:
                part = (slice(step * low, step * (high + 1)),) * 3
                cells[part] = np.kron(numbers.reshape([size] * 3), np.ones([step] * 3, int))
    data = create.amr([[None] * len(grids) for grids in levels], dm.vtkOverlappingAMR)
    data.SetOrigin([-0.3] * 3)
    for level, (step, cubes) in enumerate(LEVELS):
        data.SetSpacing(level, [0.1 * step] * 3)
        for index, (low, high) in enumerate(cubes):
            data.SetAMRBox(level, index, dm.vtkAMRBox([low] * 3, [high] * 3))
    for level, grids in enumerate(levels):
        for index, grid in enumerate(grids):
            if grid is not None:
                data.SetDataSet(level, index, grid)
    return data, cells, np.array(values)


@ADJACENCIES
@pytest.mark.parametrize("mode", [MASK, EXTRACT])
def test_amr_has_the_regions_of_its_finest_voxels(winnow, adjacency, mode):
    data, cells, values = nested()
    whole = np.full(len(values), -1)
    whole[cells] = scipy_ids(values[cells] == 1, adjacency)
    ids, kept = after_threshold(
        winnow, data, mode, Adjacency=adjacency, AcrossBlocks=mode == EXTRACT
    )
    assert kept == np.flatnonzero(whole >= 0).tolist()
    assert 1 < len(set(zip(ids, whole[kept], strict=True))) == len(set(ids)) == whole.max() + 1


@pytest.mark.parametrize("missing", [[], [(1, 8)], [(4, 2)], [(4, 4), (1, 8)]])
def test_the_cells_under_finer_blocks_are_absent(winnow, missing):
    data, cells, _ = nested(missing=missing)
    shown = np.unique(cells)
    table = winnow.run("GroupStatistics", data, Array=(CELLS, "cell"), ComputeGeometry=True)
    assert (table["count"], table["sum"]) == ([len(shown)], [shown.sum()])
    assert table["size"] == pytest.approx([3.2**3])
    assert sum(winnow.run("Histogram", data, Array=(CELLS, "cell"))["bin_values"]) == len(shown)
    for kind in "Threshold", "MergePoints", "Connectivity":
        output = winnow.run(kind, data, Array=(CELLS, "v"))
        kept = [
            cell
            for leaf in leaves(output)
            if leaf.cell_data
            for cell, flag in zip(
                leaf.cell("cell"), ghost_flags(leaf.cell_data, len(leaf.cells.types)), strict=True
            )
            if not flag & REFINED_CELL
        ]
        assert kept == shown.tolist(), kind


@pytest.mark.parametrize("adjacency", [POINT, FACE])
def test_levels_without_boxes_meet_by_their_spacings(winnow, adjacency):
    coarse = create.image((2, 2, 2), (-0.3, 0, 0), cls=dm.vtkUniformGrid)
    fine = create.image((2, 2, 2), (0, 0.1, 0.1), cls=dm.vtkUniformGrid)
    coarse.SetSpacing(0.3, 0.3, 0.3)
    fine.SetSpacing(0.1, 0.1, 0.1)
    assert labels(winnow, create.amr([[coarse], [fine]]), Adjacency=adjacency) == [0, 0]


@pytest.mark.parametrize("levels", [0, 1, 3])
def test_a_solid_box_of_amr(winnow, levels):
    path = Path(os.environ.get("WINNOW_TEST_DATA", ""), "amr/HierarchicalBoxDataset.v1.1.vthb")
    if not path.is_file():
        pytest.skip("WINNOW_TEST_DATA does not name a folder with the AMR file")
    reader = vtkXMLUniformGridAMRReader()
    reader.SetFileName(str(path))
    reader.SetMaximumLevelsToReadByDefault(levels)
    reader.Update()
    data = reader.GetOutputDataObject(0)
    table = winnow.run("GroupStatistics", data, Array=(CELLS, "Depth"), ComputeGeometry=True)
    assert (table["size"], table["max"]) == (pytest.approx([50 / 3]), [(levels or 4) - 1])
    for adjacency in POINT, FACE:
        assert set(labels(winnow, data, Adjacency=adjacency)) - {-1} == {0}


def test_a_streamed_piece_of_amr_goes_by_the_boxes_of_its_levels(winnow):
    data, _, _ = nested(missing=[(4, 4), (1, 8)])
    _, cells, _ = nested(missing=[(1, 8)])
    kept = winnow.make("Threshold", data, Array=(CELLS, "v"))
    kept.UpdatePiece(0, 2, 0)
    here = np.unique(cells[cells < 4**3 + 2**3])
    assert joined(read(kept.GetOutputDataObject(0)), "cell") == here.tolist()


def test_the_points_of_extracted_tiles_count_once(winnow):
    pieces = list(tiles(np.ones((5, 5, 5), bool), -0.3, (0.1, 0.1, 0.1)))
    for tile in pieces:
        create.attach(tile, point={"w": np.ones(tile.GetNumberOfPoints())})
    regions = winnow.make("Connectivity", create.partitions(*pieces))
    table = winnow.make("GroupStatistics", Array=(POINTS, "w"))
    table.SetInputConnection(regions.GetOutputPort())
    assert winnow.update(table)["count"] == [6**3]
