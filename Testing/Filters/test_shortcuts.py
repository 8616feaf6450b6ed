"""Inputs that are large or regular enough for the shortcuts, and those that only seem to be."""

import create
import numpy as np
import pytest
from compare import same
from harness import expected, within
from model import POINTS, ROWS, find, flat, read
from scipy.spatial import cKDTree


def greedy(xyz, tolerance):
    """Each point's survivor, by the loop in id order."""
    survivors = np.arange(len(xyz))
    pairs = cKDTree(xyz).query_pairs(tolerance, output_type="ndarray")
    for low, high in pairs[np.lexsort(pairs.T[::-1])].tolist():
        if survivors[low] == low and survivors[high] == high:
            survivors[high] = low
    return survivors


def clusters(count, noise, dtype):
    """Three points about each of a row of places, close together in id but not side by side."""
    random = np.random.RandomState(count)
    places = np.arange(count) // 3 + random.randint(0, 40, count)
    xyz = np.stack([places % 50, places // 50 % 50, places // 2500], axis=1)
    return (xyz + random.uniform(-noise, noise, xyz.shape)).astype(dtype)


def assert_merges_greedily(winnow, xyz, tolerance):
    options = within(tolerance) | {"ProduceMergeMap": True}
    merged = winnow.run("MergePoints", create.cloud(xyz), **options)
    new_ids = np.unique(greedy(xyz.astype(float), tolerance), return_inverse=True)[1]
    np.testing.assert_array_equal(flat(find(merged.field_data, "PointMergeMap")), new_ids)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("count", [900, 140_000])
@pytest.mark.parametrize(("noise", "tolerance"), [(0, 0), (0.002, 0.01), (0.004, 0.01), (0.1, 0.6)])
def test_clusters_merge_as_in_the_greedy_loop(winnow, dtype, count, noise, tolerance):
    assert_merges_greedily(winnow, clusters(count, noise, dtype), tolerance)


@pytest.mark.parametrize("gap", [0.009, 0.013, 0.019, 0.025])
@pytest.mark.parametrize("place", [0, 300, -1])
def test_one_stray_point_among_tight_clusters(winnow, gap, place):
    xyz = clusters(20_000, 0.002, np.float64)
    xyz[place] = xyz[1000] + [gap, 0, 0]
    assert_merges_greedily(winnow, xyz, 0.01)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("bins", [1, 7, 256, 3000])
@pytest.mark.parametrize(("lower", "upper"), [(-1.7, 2.9), (1000, 1001), (1e-30, 3e-30), (0, 1e35)])
def test_values_beside_the_edges_of_bins(winnow, dtype, bins, lower, upper):
    """Each among values in the middle of a bin, which would let a quick estimate decide for all."""
    random = np.random.RandomState(bins)
    edges = np.linspace(lower, upper, bins + 1)
    near = np.concatenate([edges[[0, -1]], random.choice(edges, 40)]).astype(dtype)
    near = (near[:, None] + np.spacing(near)[:, None] * np.arange(-3, 4, dtype=dtype)).ravel()
    values = np.full((len(near) + 2, 64), (edges[0] + edges[1]) / 2, dtype)
    values[:, 17] = [*near, np.nan, np.inf]
    data = create.table(v=values.ravel())
    options = {"BinCount": bins, "UseCustomBinRanges": True, "CustomBinRanges": (lower, upper)}
    for drops in False, True:
        winnow.check("Histogram", data, Array=(ROWS, "v"), DropOutOfRange=drops, **options)


@pytest.mark.parametrize("keeps", [False, True])
@pytest.mark.parametrize(
    "options", [{}, {"CalculateAverages": True}, {"WeightArray": "w"}, {"Component": 3}]
)
def test_many_small_blocks_count_as_each_alone(winnow, keeps, options):
    random = np.random.RandomState(0)

    def block(index):
        size = random.randint(1, 300)
        arrays = {
            "v": random.uniform(-5, 5, (size, 3)).astype(np.float32 if index < 30 else float),
            "w": random.rand(size),
        }
        if index % 3 == 0:
            arrays["vtkGhostType"] = random.randint(0, 2, size).astype(np.uint8)
        if index % 20 < 15:
            arrays["t"] = random.rand(size, 9)
        return create.cloud(range(size), point=arrays)

    data = create.blocks(*map(block, range(50)))
    options = options | {"Array": (POINTS, "v")}
    wanted = expected("Histogram", read(data), options)
    same(winnow.run("Histogram", data, KeepOnDevice=keeps, **options), wanted)
