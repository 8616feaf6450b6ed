"""Weights, blocks, texts, further arrays and fixed rows in the two tables, against NumPy."""

from fractions import Fraction
from functools import partial
from math import nan, sqrt

import create
import numpy as np
import pytest
from model import CELLS, GHOSTS, POINTS, ROWS, explicit, read
from numpy.testing import assert_allclose, assert_array_equal
from random_data import seeded
from vtkmodules import vtkCommonDataModel as dm

V = {"Array": (CELLS, "v")}


@pytest.fixture
def statistics(winnow):
    return partial(winnow.run, "GroupStatistics")


def graded(draw):
    """A rectilinear grid, as it is or listed; and its cells' volumes and corners."""
    axes = [np.cumsum(draw.bulk.rand(draw.randint(2, 7))) for _ in range(3)]
    data = create.rectilinear(*axes)
    mesh = explicit(read(data))
    corners = np.array(mesh.cells.lists())
    if draw.chance(0.5):
        data = create.uniform_grid(mesh.points.values, dm.VTK_VOXEL, corners)
    return data, np.einsum("k,j,i", *map(np.diff, axes[::-1])).T.ravel(), corners


def dress(draw, data, corners):
    """Adds arrays, and returns them for each cell, with which cells count."""
    count = len(corners)
    cell = {
        "label": draw.bulk.randint(4, size=count),
        "w": draw.bulk.randint(3, size=count).astype(np.uint8),
        "u": draw.bulk.rand(count, 2),
        GHOSTS: draw.bulk.choice(create.flags(0, 0, 0, 0, 1, 32), count),
    }
    on_points = draw.chance(0.5)
    v = draw.bulk.rand(data.GetNumberOfPoints() if on_points else count) + draw.choice([0, 1e6])
    draw.sprinkle(v, [nan], 0.03)
    create.attach(data, cell=cell)
    create.attach(data, **{"point" if on_points else "cell": {"v": v}})
    cell["corners"] = v[corners] if on_points else v[:, None].repeat(8, 1)
    cell["v"] = v[corners].mean(axis=1) if on_points else v
    return cell, {"Array": (POINTS if on_points else CELLS, "v")}


@seeded
def test_weighted_statistics(winnow, draw):
    data, sizes, corners = graded(draw)
    cell, options = dress(draw, data, corners)
    by_size, by_array = draw.choice([(True, False), (False, True), (True, True)])
    weights = (sizes if by_size else 1) * (cell["w"] if by_array else 1.0)
    options |= {"WeightByCellSize": by_size, "WeightArray": "w" if by_array else None}
    options |= {"Labels": (CELLS, "label"), "Arrays": ["u"], "Rows": range(5)}
    table = winnow.run(
        "GroupStatistics", data, SampleDeviation=True, ComputeGeometry=True, **options
    )

    assert table["label"] == list(range(5))
    # Within a box, the variance of a trilinear field is a quadratic form of its corners.
    edge = np.array([[2, 1], [1, 2]]) / 6
    about = cell["corners"] - cell["v"][:, None]
    within = by_size * np.einsum("ci,ij,cj->c", about, np.kron(edge, np.kron(edge, edge)), about)
    for label in range(5):
        own = (cell["label"] == label) & (cell[GHOSTS] == 0)
        assert_allclose(table["size"][label], sizes[own].sum())
        for prefix, values, at in ("", cell["v"], label), ("u_", cell["u"][:, 1], 2 * label + 1):
            v, w, spread = (a[own & np.isfinite(values)] for a in (values, weights, within))
            mean = np.average(v, weights=w) if w.sum() else nan
            right = {
                "count": len(v),
                "mean": v.mean() if len(v) else nan,
                "stddev": v.std(ddof=1) if len(v) > 1 else nan,
                "median": np.median(v) if len(v) else nan,
                "weight": w.sum(),
                "weighted_sum": w @ v,
                "weighted_mean": mean,
                "weighted_stddev": np.average(
                    (v - mean) ** 2 + (0 if prefix else spread), weights=w
                )
                ** 0.5
                if w.sum()
                else nan,
            }
            for name, value in right.items():
                assert_allclose(table[prefix + name][at], value, 1e-12, 1e-8, err_msg=prefix + name)


@seeded
def test_histograms_by_size(winnow, draw):
    data, sizes, corners = graded(draw)
    cell, options = dress(draw, data, corners)
    by_array = draw.chance(0.5)
    weights = sizes * (cell["w"] if by_array else 1)
    edges = np.nanmin([*cell["v"], 1e6]) // 1 + np.array([0, 0.3, 0.6, 1])
    options |= {"WeightArray": "w" if by_array else None, "BinEdges": edges.tolist()}
    options |= dict.fromkeys(["WeightByCellSize", "WeightAverages", "CalculateAverages"], True)
    table = winnow.run("Histogram", data, **options)

    counted = (cell[GHOSTS] == 0) & np.isfinite(cell["v"])
    sums = [
        np.histogram(cell["v"][counted], edges, weights=terms[counted])[0]
        for terms in (np.ones(len(sizes)), weights, weights * cell["label"], 1.0 * cell["label"])
    ]
    assert_allclose(table["bin_values"], sums[1], atol=1e-12)
    if options["Array"][0] == CELLS:
        with np.errstate(all="ignore"):
            assert_allclose(
                table["label_average"], np.where(sums[0], sums[2] / sums[1], 0), atol=1e-9
            )
        assert_allclose(table["label_total"], sums[3])


def test_a_point_array_counts_by_its_cell_means_under_a_cell_label(statistics):
    data = create.image((3, 1, 1), point={"v": [0.0, 2, 6], "id": [0, 0, 1]}, cell={"id": [5, 7]})
    table = statistics(data, Array=(POINTS, "v"), Labels=(CELLS, "id"))
    assert (table["label"], table["count"], table["mean"]) == ([5, 7], [1, 1], [1, 4])
    assert (table["min"], table["max"]) == ([0, 2], [2, 6])
    assert statistics(data, Array=(POINTS, "v"), Labels=(POINTS, "id"))["mean"] == [1, 6]


@pytest.mark.parametrize("labels", [{}, {"Labels": (CELLS, "id")}, {"GroupByBlock": True}])
@pytest.mark.parametrize("values", [(POINTS, "v"), (CELLS, "c")])
def test_weights_and_geometry_only_add_columns(statistics, labels, values):
    rng = np.random.default_rng(0)
    point = {"v": rng.random((36, 3)), "u": rng.random(36), "p": rng.random(36)}
    cell = {"c": rng.random((12, 3)), "id": np.arange(12) % 2, "w": rng.random(12)}
    data = create.rectilinear([0, 1, 5, 6], [0, 2, 3], [0, 1, 9], point=point, cell=cell)
    options = {"Array": values, "Component": 3, "Arrays": ["u"], "Percentiles": [10], **labels}
    steps = [{"WeightByCellSize": True}, {"ComputeGeometry": True}, {"WeightArray": "w"}]
    pairs = [({}, step) for step in steps] + [(steps[0], steps[1]), (steps[2], steps[1])]
    pairs += [({"WeightArray": "p"}, steps[1])] if values[0] == POINTS else []
    for before, added in pairs:
        less, more = (statistics(data, **options, **before, **own) for own in ({}, added))
        assert len(more.names) > len(less.names)
        assert {name: more[name] for name in less.names} == {n: less[n] for n in less.names}
        assert (min(more["u_min"]), max(more["u_max"])) == (point["u"].min(), point["u"].max())


@pytest.mark.parametrize("cut", [False, True])
@pytest.mark.parametrize(
    ("values", "weights"),
    [
        ([1, 1e17, -1e17], [1, 1, 1]),
        ([1e17, 1, -1e17 / 4], [0.1, 0.3, 0.4]),
        ([1e12, 1e-3], [1e-18, 1]),
        ([1e200, -1e200, 0], [1, 3, 1]),
        ([1e308, -1e308], [0.25, 0.5]),
        ([1e-200, 0, 3e-200], [1, 2, 3]),
        ([1e100, 3e100], [1e-300, 3e-300]),
        ([1e-30, 3e-30], [1e300, 3e300]),
        ([0.1] * 7, [0.3] * 7),
        (np.int64([0, 2, 3]) + 2**62 + 511, [1, 1, 5]),
        (np.int64([-(2**63), 2 - 2**63]), [1, 1]),
        (np.uint64([2**64 - 1, 2**64 - 3]), [2, 1]),
        (np.int64([2**62, 1, -(2**62)]), [1, 1, 1]),
    ],
)
def test_hard_numbers_against_fractions(statistics, values, weights, cut):
    values, weights = np.array(values), np.array(weights, float)
    parts = np.split(np.arange(len(values)), len(values) if cut else 1)
    data = create.blocks(*(create.samples(values[part], w=weights[part]) for part in parts))
    table = statistics(data, WeightArray="w", **V)
    for prefix, own in ("", np.ones(len(values))), ("weighted_", weights):
        v, w = (np.array([Fraction(x) for x in a.tolist()]) for a in (values, own))
        mean, unit = v @ w / w.sum(), np.abs(v).max()
        deviation = sqrt(((v - mean) / unit) ** 2 @ w / w.sum()) * unit
        ours = [table[prefix + name][0] for name in ("sum", "mean", "stddev")]
        assert_allclose(ours[:2], [float(v @ w), float(mean)], 1e-15)
        # The running mean of a 64-bit integer rounds at about 1e-13.
        assert_allclose(ours[2], deviation, 1e-13)


@pytest.mark.parametrize(
    ("first", "second", "deviation"),
    [
        (np.int64([2**62]), np.uint64([2**62 + 2]), 1),
        (np.int8([-1]), np.uint64([3]), 2),
        (np.int64([-(2**63)]), np.uint64([2**63]), 2.0**63),
        (np.int64([3]), np.float32([0.5]), 1.25),
        (np.int64([2**63 - 1]), np.uint64([2**63 + 1]), 1),
    ],
)
def test_blocks_whose_values_differ_in_type(statistics, first, second, deviation):
    data = create.blocks(create.samples(first), create.samples(second))
    assert statistics(data, **V)["stddev"] == [deviation]


def test_what_a_block_lacks_is_counted_and_said(winnow):
    data = create.blocks(
        create.samples([1], id=[1], w=[2], u=[5]),
        create.samples([2, 3], w=[1, 1], u=[5, 5]),
        create.samples([4], id=[1]),
        create.cloud([0]),
    )
    options = {"Labels": (CELLS, "id"), "WeightArray": "w", "Arrays": ["u"]}
    algorithm = winnow.make("GroupStatistics", data, **options, **V)
    table = winnow.update(algorithm)
    assert [table[n] for n in ("sum", "weighted_sum", "NonFiniteCount")] == [[5], [2], [2]]
    for what in "the values", "the labels", "the weights", "'u'":
        assert f"1 block without {what}" in algorithm.GetExecutionSummary()
    algorithm = winnow.make("Histogram", data, WeightArray="w", BinCount=1, **V)
    table = winnow.update(algorithm)
    assert (table["bin_values"], table["NonFiniteCount"]) == ([4], [1])
    assert (
        "1 block without the values; 1 block without the weights" in algorithm.GetExecutionSummary()
    )


def test_text_labels_stay_text(statistics):
    texts = np.array(["steel", "=1+1", "007", "steel", ""], object)
    data = create.blocks(create.samples([1, 2, 3, 4, 5], m=texts), create.samples([6], m=["é"]))
    table = statistics(data, Labels=(CELLS, "m"), **V)
    assert table["label_name"] == ["", "007", "=1+1", "steel", "é"]
    assert (table["label"], table["sum"]) == ([0, 1, 2, 3, 4], [5, 3, 2, 5, 6])
    table = statistics(data, Labels=(CELLS, "m"), Rows=["steel", "lead"], **V)
    assert (table["label_name"], table["count"]) == (["lead", "steel"], [0, 2])


def test_blocks_as_labels(statistics):
    halves = create.partitions(
        create.samples([3]), create.samples([4]), cls=dm.vtkMultiPieceDataSet
    )
    data = create.blocks(create.samples([1, 2]), None, halves, create.samples([9]))
    for index, name in enumerate(["inlet", "none", "wall"]):
        data.GetMetaData(index).Set(data.NAME(), name)
    table = statistics(data, GroupByBlock=True, **V)
    assert (table["label"], table["label_name"]) == ([1, 3, 6], ["inlet", "wall", ""])
    assert table["sum"] == [3, 7, 9]
    table = statistics(data, GroupByBlock=True, Rows=["wall", 2], **V)
    assert (table["label_name"], table["count"]) == (["none", "wall"], [0, 2])
    assert statistics(create.samples([1]), GroupByBlock=True, **V)["label"] == [0]


def test_a_total_weight_of_0_gives_nan(statistics):
    table = statistics(create.samples([1, 2], w=[0, 0]), WeightArray="w", **V)
    assert_array_equal([table[n][0] for n in ("mean", "weight", "weighted_mean")], [1.5, 0, nan])


def test_a_further_array_that_a_block_lacks(statistics):
    data = create.blocks(create.samples([1], id=[1], u=[5]), create.samples([2], id=[2]))
    table = statistics(data, Labels=(CELLS, "id"), Arrays=["u", "u"], **V)
    assert_array_equal([table["u_count"], table["u_mean"]], [[1, 0], [5, nan]])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"WeightArray": "negative"}, "'negative' has a negative weight"),
        ({"WeightArray": "short"}, "'short' is shorter"),
        ({"WeightArray": "long"}, "'long' has 3 weights, not 2"),
        ({"WeightArray": "absent"}, "'absent', the weight array, is missing"),
        ({"WeightArray": "p"}, "another association"),
        ({"Labels": (CELLS, "absent")}, "'absent', the label array, is missing"),
        (
            {"Array": (POINTS, "p"), "Labels": (POINTS, "p"), "ComputeGeometry": True},
            "on the cells",
        ),
        ({"Array": (CELLS, "absent"), "ComputeGeometry": True}, "'absent' is missing"),
        ({"Arrays": ["absent"]}, "further array 'absent' is missing"),
        ({"Labels": (CELLS, "v"), "Rows": ["a"]}, "text while others are numbers"),
        ({"GroupByBlock": True, "Rows": ["a"]}, "no block has the name 'a'"),
    ],
)
def test_bad_statistics_are_refused(winnow, options, cause):
    data = create.samples([1, 2], negative=[1, -1], short=[1], long=[1, 1, 1])
    winnow.fails("GroupStatistics", create.attach(data, point={"p": [1, 2]}), cause, **V | options)


def test_a_table_has_no_sizes_but_is_an_ordinary_input(winnow):
    data = create.table(size=[1.0, 2.0, 9.0], w=[1, -1, 1])
    options = {"Array": (ROWS, "size"), "BinCount": 2}
    assert winnow.run("Histogram", data, **options)["bin_values"] == [2, 1]
    winnow.fails("Histogram", data, "only the cells", WeightByCellSize=True, **options)
    winnow.fails("Histogram", data, "negative", WeightArray="w", WeightAverages=True, **options)


@seeded
def test_otsu_s_threshold_is_the_best_edge(winnow, draw):
    values = np.concatenate(
        [draw.bulk.normal(m, 1, draw.randint(2, 99)) for m in (0, draw.uniform(0, 9))]
    )
    bins = draw.randint(2, 40)
    algorithm = winnow.make("Histogram", create.samples(values), BinCount=bins, **V)
    table = winnow.update(algorithm)
    binned = np.repeat(table["bin_extents"], table["bin_values"])

    def within_classes(edge):
        return sum(
            side.var() * len(side) for side in (binned[binned < edge], binned[binned > edge])
        )

    edges = np.linspace(values.min(), values.max(), bins + 1)[1:-1]
    assert np.abs(edges - algorithm.GetOtsuThreshold()).min() < 1e-12
    assert within_classes(algorithm.GetOtsuThreshold()) <= min(map(within_classes, edges)) + 1e-9


def test_one_full_bin_has_no_threshold(winnow):
    algorithm = winnow.make("Histogram", create.samples([1, 1]), **V)
    winnow.update(algorithm)
    assert np.isnan(algorithm.GetOtsuThreshold())


@pytest.mark.parametrize("measures", [False, True])
def test_weights_on_the_values_points_go_before_those_on_cells(statistics, measures):
    point = {"v": [1.0, 3], "w": [1.0, 3]}
    data = create.poly([0, 1], lines=[[0, 1]], point=point, cell={"w": [10.0]})
    table = statistics(data, Array=(POINTS, "v"), WeightArray="w", ComputeGeometry=measures)
    assert (table["weight"][0], table["weighted_sum"][0]) == (4, 10)
