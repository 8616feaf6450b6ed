"""Connectivity's labels, periodic boxes and sizes, against a graph of the voxels and stock."""

from itertools import product

import create
import numpy as np
import pytest
import solids
import vtkwinnow
from harness import output_of, stock
from model import GHOSTS, leaves, view
from reference_regions import ALL, CELL_SEEDED, FACE, LABEL
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from test_regions_of_pieces import ADJACENCIES, joined, labels, nested, tiles
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter


def graph_ids(values, adjacency, periodic):
    """The regions of equal values[z, y, x] or [y, x]; -1 for 0. `periodic` begins with x."""
    cells = np.arange(values.size).reshape(values.shape)
    wrapped = cells
    for axis in range(values.ndim):
        widths = [(axis == other,) * 2 for other in range(values.ndim)]
        mode = {"mode": "wrap"} if periodic[values.ndim - 1 - axis] else {"constant_values": -1}
        wrapped = np.pad(wrapped, np.array(widths, int), **mode)
    flat, pairs = np.append(values, 0), []
    for step in product(range(3), repeat=values.ndim):
        if sum(s != 1 for s in step) <= max(values.ndim - adjacency, 1):
            others = wrapped[tuple(slice(s, s + n) for s, n in zip(step, cells.shape, strict=True))]
            joins = (flat[others] == values) & (values != 0)
            pairs.append([cells[joins], others[joins]])
    ends = np.concatenate(pairs, axis=1)
    _, ids = connected_components(coo_matrix((np.ones(ends.shape[1]), ends), (values.size,) * 2))
    present = values.ravel() != 0
    return np.where(present, np.searchsorted(np.unique(ids[present]), ids), -1)


def hide_zeros(data):
    for leaf in data:
        cells = leaf.GetCellData()
        flags = np.where(view(cells.GetArray("v")) == 0, 32, 0).astype(np.uint8)
        if cells.HasArray(GHOSTS):
            flags |= view(cells.GetArray(GHOSTS))
        yield create.attach(
            leaf, point={"w": np.ones(leaf.GetNumberOfPoints())}, cell={GHOSTS: flags}
        )


@ADJACENCIES
@pytest.mark.parametrize("shape", [(7, 6, 8), (12, 9)])
@pytest.mark.parametrize("periodic", [(0, 0, 0), (1, 0, 0), (0, 1, 1), (1, 1, 1)])
def test_a_box_and_its_tiles(winnow, adjacency, shape, periodic):
    values = np.random.default_rng(1).integers(-1, 4, shape).clip(0)
    whole = graph_ids(values, adjacency, periodic)
    assert any(periodic) == (whole != graph_ids(values, adjacency, (0, 0, 0))).any()
    sizes = np.append(np.bincount(whole[whole >= 0]) * 0.5 ** len(shape), 0)[whole]
    points = [*(size + 1 for size in shape[::-1]), 1][:3]
    arrays = {"v": values.ravel(), "cell": np.arange(values.size)}
    image = create.image(points, cell=arrays)
    image.SetSpacing(0.5, 0.5, 0.5)
    grid = create.rectilinear(*(0.5 * np.arange(count) for count in points), cell=arrays)
    inputs = list(hide_zeros([image, grid]))
    inputs += [create.partitions(*hide_zeros(tiles(values, -1.5, (0.5,) * 3, g))) for g in (0, 1)]
    options = {"Adjacency": adjacency, "Periodic": periodic, "LabelArray": "v"}
    everything = {"ScalarConnectivity": True, "ScalarRange": (0, 2), "Array": (0, "w")}
    for data, more in product(inputs, [{}, everything]):
        output = winnow.run(
            "Connectivity", data, OutputMode=LABEL, PassRegionSizes=True, **options | more
        )
        cells = joined(output, "cell")
        assert joined(output, "RegionId") == whole[cells].tolist()
        assert joined(output, "RegionSize") == sizes[cells].tolist()


@ADJACENCIES
def test_periodic_amr_has_the_regions_of_its_finest_voxels(winnow, adjacency):
    data, cells, values = nested()
    whole = np.full(len(values), -1)
    whole[cells] = graph_ids(values[cells] + 1, adjacency, (1, 1, 1)).reshape(cells.shape)
    ids = labels(winnow, data, Adjacency=adjacency, LabelArray="v", Periodic=(1, 1, 1))
    assert 2 < len(set(zip(ids, whole, strict=True))) == len(set(ids)) == len(set(whole))


def test_each_block_is_a_box_unless_they_join(winnow):
    row = [create.image((4, 1, 1), (x, 0, 0), cell={"v": [1, 2, v]}) for x, v in ((0, 3), (3, 1))]
    data, options = create.blocks(*row), {"LabelArray": "v", "Periodic": (1, 0, 0)}
    assert labels(winnow, data, **options) == [0, 1, 2, 3, 4, 3]
    assert labels(winnow, data, AcrossBlocks=True, **options) == [0, 1, 2, 3, 4, 0]


def test_labels_are_compared_exactly(winnow):
    for values, ids in [
        (np.array([np.nan, -np.nan, 0.0, -0.0, 5e-324, 1]), [0, 0, 1, 1, 2, 3]),
        (np.array([2**63, 2**63, 2**63 + 1, 1, 1, 2**63], np.uint64), [0, 0, 1, 2, 2, 3]),
    ]:
        lines = create.poly(range(7), lines=[[i, i + 1] for i in range(6)], cell={"v": values})
        for data in lines, create.image((7, 1, 1), cell={"v": values}):
            assert labels(winnow, data, LabelArray="v") == ids


def test_what_cannot_be_done_is_refused(winnow):
    lines = create.poly(range(3), lines=[[0, 1], [1, 2]], cell={"pair": [[1, 2], [1, 2]]})
    winnow.fails("Connectivity", lines, "only a lattice", Periodic=(1, 0, 0))
    winnow.fails("Connectivity", lines, "cell array 'v' is missing", LabelArray="v")
    winnow.fails("Connectivity", lines, "several components", LabelArray="pair")
    askew = create.partitions(create.image((3, 3, 3)), create.image((3, 3, 3), (2.5, 0, 0)))
    winnow.fails("Connectivity", askew, "one lattice", Periodic=(0, 1, 0))


@pytest.mark.parametrize("mode", [0, LABEL])
def test_sizes_are_those_of_stocks_cells(winnow, mode):
    random = np.random.default_rng(0)
    fillings = [solids.FILLINGS[name] for name in ("hexahedron", "tetrahedra", "wedges")]
    points, cells = solids.box((5, 4, 3), lambda: fillings[random.integers(3)])
    arrays = {"v": random.integers(0, 3, len(cells))}
    data = create.grid(np.array(points) ** 2 / 4, cells, cell=arrays)
    volumes = np.abs(output_of(stock(vtkCellSizeFilter, data)).cell("Volume"))
    options = {"ExtractionMode": ALL, "ColorRegions": True, "LabelArray": "v", "Adjacency": FACE}
    output = winnow.run("Connectivity", data, OutputMode=mode, PassRegionSizes=True, **options)
    ids = output.cell("RegionId")
    assert 10 < max(ids) < len(ids) - 10
    assert output.cell("RegionSize") == pytest.approx(np.bincount(ids, volumes)[ids])


def test_a_region_measures_its_highest_dimension(winnow):
    xyz = [(0, 0, 0), (3, 0, 0), (0, 2, 0), (0, 7, 0), (9, 0, 0), (9, 5, 0)]
    cells = [(dm.VTK_LINE, [2, 3]), (dm.VTK_TRIANGLE, [0, 1, 2]), (dm.VTK_LINE, [4, 5])]
    pieces = create.partitions(*(create.grid(xyz, [cell]) for cell in cells))
    for data in create.grid(xyz, cells), pieces:
        for more, sizes in [
            ({"OutputMode": LABEL}, [3, 3, 5]),
            ({"OutputMode": LABEL, "MinimumRegionSize": 2}, [3, 3, 0]),
            ({}, [3, 3]),
            ({"ExtractionMode": CELL_SEEDED, "Seeds": [0, 2]}, [3, 3, 3]),
        ]:
            output = winnow.run("Connectivity", data, PassRegionSizes=True, **more)
            assert all(leaf.cell_data for leaf in leaves(output))
            assert joined(output, "RegionSize") == sizes


def test_the_function_has_them_all():
    row = create.image((5, 1, 1), cell={"v": [1, 2, 2, 1]})
    options = {"label_array": "v", "periodic": np.array([True, False, False])}
    output = vtkwinnow.connectivity(row, output_mode="label", pass_region_sizes=True, **options)
    assert view(output.GetCellData().GetArray("RegionId")).tolist() == [0, 1, 1, 0]
    assert view(output.GetCellData().GetArray("RegionSize")).tolist() == [2] * 4
