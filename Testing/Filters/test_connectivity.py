"""vtkWinnowConnectivity, against a flood fill, SciPy and stock."""

from itertools import pairwise

import create
import numpy as np
import pytest
import solids
from compare import same
from harness import between, expected, output_of, stock
from model import CELLS, GHOSTS, POINTS, leaves, look, poly_type, read
from random_data import seeded
from reference_regions import (
    ALL,
    CELL_SEEDED,
    CLOSEST,
    EDGE,
    FACE,
    LABEL,
    LARGEST,
    POINT,
    POINT_SEEDED,
    SPECIFIED,
    region_ids,
)
from scipy import ndimage
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkFiltersCore import vtkConnectivityFilter

LABEL_ALL = {"OutputMode": LABEL}


def masked(mask, origin=(0, 0, 0)):
    """An image with a cell for each item of mask[z, y, x], hidden unless it is set."""
    flags = np.where(mask, 0, 32).astype(np.uint8).ravel()
    return create.image([n + 1 for n in mask.shape[::-1]], origin, cell={GHOSTS: flags})


def scipy_ids(mask, adjacency):
    return ndimage.label(mask, ndimage.generate_binary_structure(3, 3 - adjacency))[0] - 1


def strands(*lengths):
    """Separate chains of so many lines."""
    ends = np.cumsum([0, *(length + 1 for length in lengths)]).tolist()
    lines = [[i, i + 1] for first, end in pairwise(ends) for i in range(first, end - 1)]
    return create.poly(range(ends[-1]), lines=lines, point={"v": np.arange(ends[-1]) % 4.0})


def random_options(draw):
    options = {
        "ExtractionMode": draw.choice([1, 2, 3, 4, 5, 5, 5, 6]),
        "RegionIdAssignmentMode": draw.randint(0, 2),
        "MinimumRegionSize": draw.choice([0, 0, 1, 2, 5]),
        "OutputMode": draw.randint(0, 1),
        "ColorRegions": draw.chance(0.7),
        "Seeds": draw.choices(range(-1, 30), k=draw.randint(0, 3)),
        "Regions": draw.choices(range(-1, 6), k=draw.randint(0, 3)),
        "ClosestPoint": [draw.uniform(-1, 3) for _ in range(3)],
        "KeepOnDevice": draw.chance(0.3),
    }
    if draw.chance(0.25):
        options |= {"ScalarConnectivity": True, "ScalarRange": (1, 3), "Array": (POINTS, "w")}
    if draw.chance(0.3):
        options["LabelArray"] = "label"
    return options


def check(winnow, data, options):
    before = read(data)
    algorithm = winnow.make("Connectivity", data, **options)
    same(winnow.update(algorithm), expected("Connectivity", before, options))
    with np.errstate(all="ignore"):
        _, count = region_ids(before, options)
    assert algorithm.GetNumberOfExtractedRegions() == count
    same(read(data), before, "input")


@seeded
def test_random_data(winnow, draw):
    check(winnow, draw.data(), random_options(draw))


@seeded
def test_random_pieces(winnow, draw):
    """Their points lie on a few places, so that many meet."""

    def leaf():
        count = draw.randint(3, 12)
        lists = [draw.sample(range(count), draw.randint(1, 3)) for _ in range(draw.randint(1, 6))]
        cells = [(poly_type(len(ids) - 1, len(ids)), ids) for ids in lists]
        data = create.grid(draw.bulk.randint(0, (4, 2, 1), (count, 3)) * 0.1, cells)
        if draw.chance(0.5):
            data.GetPointData().SetGlobalIds(create.array(draw.bulk.randint(0, 2, count), "ids"))
        labels = draw.bulk.randint(0, 2, len(cells)).astype(draw.choice(["i1", "u8", "f4"]))
        weights = draw.bulk.randint(0, 3, count) * 0.75
        return create.attach(data, point={"w": weights}, cell={"label": labels})

    more = {"AcrossBlocks": draw.chance(0.5), "Adjacency": draw.randint(POINT, FACE)}
    check(winnow, draw.tree(leaf), random_options(draw) | more)


@seeded
def test_random_adjacency(winnow, draw):
    kind = draw.choice(["solids", "solids", "polydata", "image", "structured"])
    fillings = solids.FILLINGS | solids.COLLAPSED_FILLINGS
    data = draw.dress(
        solids.random_grid(draw, fillings) if kind == "solids" else getattr(draw, kind)()
    )
    hidden = draw.bulk.rand(data.GetNumberOfCells()) < draw.choice([0.3, 0.7])
    create.attach(data, cell={GHOSTS: (32 * hidden).astype(np.uint8)})
    check(winnow, data, random_options(draw) | {"Adjacency": draw.choice([EDGE, FACE])})


@pytest.mark.parametrize("adjacency", [POINT, EDGE, FACE])
@pytest.mark.parametrize("share", [0.1, 0.3, 0.9])
def test_voxels_are_labelled_as_scipy_labels_them(winnow, adjacency, share):
    mask = np.random.default_rng(0).random((40, 50, 70)) < share
    output = winnow.run("Connectivity", masked(mask), Adjacency=adjacency, **LABEL_ALL)
    assert output.kind == "vtkImageData"
    assert output.cell("RegionId") == scipy_ids(mask, adjacency).ravel().tolist()


def test_a_serpentine_and_a_million_specks(winnow):
    path = np.zeros((1, 1999, 1000), bool)
    path[0, ::2] = path[0, 1::4, -1] = path[0, 3::4, 0] = True
    specks = np.zeros((199,) * 3, bool)
    specks[::2, ::2, ::2] = True
    for mask, count in (path, 1), (specks, 10**6):
        algorithm = winnow.make("Connectivity", masked(mask), Adjacency=FACE, **LABEL_ALL)
        algorithm.Update()
        assert algorithm.GetNumberOfExtractedRegions() == count
        assert f"found {count:,} region" in algorithm.GetExecutionSummary()


@pytest.mark.parametrize(
    "options",
    [
        {"ExtractionMode": ALL},
        {"ExtractionMode": ALL, "RegionIdAssignmentMode": 1},
        {"ExtractionMode": ALL, "RegionIdAssignmentMode": 2},
        {"ExtractionMode": ALL, "ScalarConnectivity": True, "ScalarRange": (2, 2.5)},
        {"ExtractionMode": LARGEST},
        {"ExtractionMode": SPECIFIED, "Regions": [0, 3]},
        {"ExtractionMode": POINT_SEEDED, "Seeds": [0, 9]},
        {"ExtractionMode": CELL_SEEDED, "Seeds": [4]},
        {"ExtractionMode": CELL_SEEDED, "Seeds": [3], "ScalarConnectivity": True},
        {"ExtractionMode": CLOSEST, "ClosestPoint": (9.2, 1, 0)},
    ],
)
def test_the_cells_and_ids_are_stocks(winnow, options):
    data = strands(2, 7, 2, 7, 1)
    data.GetPointData().SetActiveScalars("v")
    ours = winnow.run("Connectivity", data, ColorRegions=True, **options)
    theirs = output_of(stock(vtkConnectivityFilter, data, ColorRegions=True, **options))
    assert np.take(ours.x, ours.cells.ids).tolist() == np.take(theirs.x, theirs.cells.ids).tolist()
    # With fewer regions, stock's array of ids does not fit its cells.
    if options["ExtractionMode"] == ALL:
        assert ours.cell("RegionId") == theirs.cell("RegionId")


def test_small_regions_go_and_leave_no_gaps(winnow):
    output = winnow.check("Connectivity", strands(2, 1, 3), MinimumRegionSize=2, **LABEL_ALL)
    assert output.cell("RegionId") == [0, 0, -1, 1, 1, 1]
    assert output.cell(GHOSTS) == [0, 0, 32, 0, 0, 0]


def test_label_mode_keeps_all_regions_until_a_mode_is_set(winnow):
    algorithm = winnow.make("Connectivity", strands(1, 2))
    assert (algorithm.GetExtractionMode(), winnow.update(algorithm).x) == (LARGEST, [2, 3, 4])
    algorithm.SetOutputModeToLabel()
    assert algorithm.GetExtractionMode() == ALL
    assert winnow.update(algorithm).cell("RegionId") == [0, 1, 1]
    algorithm.SetExtractionModeToLargestRegion()
    assert winnow.update(algorithm).cell("RegionId") == [-1, 1, 1]


def test_a_mask_gives_the_regions_of_an_extraction(winnow):
    values = np.random.default_rng(1).random((6, 7, 8))
    data = create.image((9, 8, 7), cell={"v": values.ravel()})
    outputs = []
    for mode in 0, 1:
        kept = winnow.make(
            "Threshold", data, Array=(CELLS, "v"), OutputMode=mode, **between(0.7, 1)
        )
        regions = winnow.make("Connectivity", ExtractionMode=ALL, ColorRegions=True, Adjacency=FACE)
        regions.SetInputConnection(kept.GetOutputPort())
        outputs.append(winnow.update(regions))
    assert outputs[0].cell("RegionId") == scipy_ids(values >= 0.7, FACE)[values >= 0.7].tolist()
    outputs[1].cell_data = [array for array in outputs[1].cell_data if array.name != GHOSTS]
    same(*outputs)


@pytest.mark.parametrize("is_poly", [False, True])
def test_an_output_with_every_cell_shares_nothing_with_its_input(winnow, is_poly):
    arrays = {"point": {"v": [1.0, 2, 3]}, "cell": {"v": [4, 5]}}
    data = create.grid(range(3), [(dm.VTK_LINE, [0, 1]), (dm.VTK_LINE, [1, 2])], **arrays)
    if is_poly:
        data = create.poly(range(3), lines=[[0, 1], [1, 2]], **arrays)
    before, algorithm = read(data), winnow.make("Connectivity", data)
    same(winnow.update(algorithm), before)
    output = look(algorithm.GetOutputDataObject(0))
    for array in output.points, *output.point_data, *output.cell_data:
        array.values[:] = 0
    output.cells.ids[:] = output.cells.types[:] = 1
    assert read(algorithm.GetOutputDataObject(0)).x == [0, 0, 0]
    same(read(data), before, "input")


@pytest.mark.parametrize("adjacency", [POINT, EDGE, FACE])
def test_regions_join_across_blocks(winnow, adjacency):
    mask = np.random.default_rng(2).random((12, 9, 8)) < (0.12, 0.18, 0.35)[adjacency]
    slabs = [masked(mask[low:high], (0, 0, low)) for low, high in pairwise([0, 1, 5, 12])]
    data = create.blocks(slabs[0], None, create.blocks(slabs[1], dm.vtkPolyData()), slabs[2])
    options = {"Adjacency": adjacency, **LABEL_ALL}

    def ids(**more):
        return [
            i
            for leaf in leaves(winnow.run("Connectivity", data, **options | more))
            for i in leaf.cell("RegionId")
        ]

    whole = scipy_ids(mask, adjacency).ravel()
    assert ids(AcrossBlocks=True) == whole.tolist()
    apart = [scipy_ids(mask[low:high], adjacency).ravel() for low, high in pairwise([0, 1, 5, 12])]
    firsts = np.cumsum([0] + [own.max() + 1 for own in apart[:-1]])
    apart = [np.where(own < 0, -1, own + first) for own, first in zip(apart, firsts, strict=True)]
    assert ids() == np.concatenate(apart).tolist()
    largest = np.bincount(whole[whole >= 0]).argmax()
    assert (
        ids(AcrossBlocks=True, ExtractionMode=LARGEST)
        == np.where(whole == largest, largest, -1).tolist()
    )
    first = {"ExtractionMode": CLOSEST, "ClosestPoint": (4, 4, -1)}
    together = winnow.run("Connectivity", masked(mask), **options | first).cell("RegionId")
    assert ids(AcrossBlocks=True, **first) == together


def test_coincident_points_of_one_block_do_not_join(winnow):
    cracked = create.poly([0, 1, 1, 2], lines=[[0, 1], [2, 3]])
    data = create.blocks(cracked, create.poly([2, 0.5], lines=[[0, 1]]))
    output = winnow.run("Connectivity", data, AcrossBlocks=True, **LABEL_ALL)
    assert [leaf.cell("RegionId") for leaf in leaves(output)] == [[0, 1], [1]]


def test_a_cell_with_no_shape_is_refused_only_where_its_faces_matter(winnow):
    data = create.grid(range(4), [(dm.VTK_HEXAHEDRON, range(4))])
    assert winnow.run("Connectivity", data, **LABEL_ALL).cell("RegionId") == [0]
    winnow.fails("Connectivity", data, "fewer points", Adjacency=FACE)
    winnow.fails("Connectivity", data, "scalars is missing", ScalarConnectivity=True)
