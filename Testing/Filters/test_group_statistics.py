"""vtkWinnowGroupStatistics on small inputs whose answers can be read off."""

from fractions import Fraction
from functools import partial
from math import inf, nan, sqrt

import create
import numpy as np
import pytest
from harness import in_new_process
from model import CELLS, GHOSTS, POINTS

V, LABEL = (CELLS, "v"), (CELLS, "label")


@pytest.fixture
def statistics(winnow):
    return partial(winnow.check, "GroupStatistics", Array=V)


def test_one_row_for_each_label_ascending(statistics):
    table = statistics(create.samples([1, 10, 3], label=[7, -2, 7]), Labels=LABEL)
    assert {name: table[name] for name in table.names} == {
        "label": [-2, 7],
        "count": [1, 2],
        "sum": [10, 4],
        "mean": [10, 2],
        "stddev": [0, 1],
        "min": [10, 1],
        "max": [10, 3],
        "median": [10, 2],
    }


def test_without_labels_there_is_one_group_with_exact_percentiles(statistics):
    table = statistics(create.samples([1, 2, 3, 4, 1e6]), Percentiles=[0, 12.5, 12.5, 99.9, 100])
    assert table.names[-5:] == ["median", "p0", "p12.5", "p99.9", "p100"]
    assert [table[name] for name in ("label", "median", "p12.5", "p100")] == [
        [0],
        [3],
        [1.5],
        [1e6],
    ]


def test_changing_the_percentiles_runs_the_filter_again(winnow):
    algorithm = winnow.make("GroupStatistics", create.samples([0, 4]), Array=V)
    assert winnow.update(algorithm).names[-1] == "median"
    algorithm.AddPercentile(25)
    assert winnow.update(algorithm)["p25"] == [1]
    algorithm.RemoveAllPercentiles()
    assert winnow.update(algorithm).names[-1] == "median"


def test_the_deviation_is_accurate_near_a_billion(statistics):
    parts = [create.samples(1e9 + np.tile([0.25, 0.5, 0.75], count)) for count in (5000, 7)]
    assert statistics(create.blocks(*parts))["stddev"] == pytest.approx(
        [0.25 * sqrt(2 / 3)], rel=1e-9
    )


@pytest.mark.parametrize(
    "labels",
    [
        np.int64([-(2**63), -1, 2**53, 2**53 + 1, 2**63 - 1]),
        np.uint64([0, 2**63 - 1, 2**63, 2**64 - 2, 2**64 - 1]),
        np.float32([-4, 0, 1, 2**24, 2**40]),
    ],
)
def test_labels_from_any_range(statistics, labels):
    table = statistics(create.samples(range(5), label=labels[::-1]), Labels=LABEL)
    assert (table["label"], table["sum"]) == (labels.tolist(), [4, 3, 2, 1, 0])


def test_thousands_of_labels(statistics):
    values = np.random.RandomState(0).randn(6000)
    data = create.samples(values, label=np.arange(6000) % 1500 * 10**9)
    assert statistics(data, Labels=LABEL)["count"] == [4] * 1500


def test_non_finite_values_are_left_out(statistics):
    table = statistics(create.samples([nan, inf, 5, -inf], label=[1, 1, 2, 2]), Labels=LABEL)
    assert (table["count"], table["sum"], table["NonFiniteCount"]) == ([0, 1], [0, 5], [3])
    assert repr(table["median"]) == "[nan, 5.0]"


def test_ghosts_are_skipped(statistics):
    data = create.samples([1, 2, 4, 8], label=[1, 1, 1, 2], **{GHOSTS: create.flags(16, 1, 0, 32)})
    table = statistics(data, Labels=LABEL)
    assert (table["label"], table["sum"]) == ([1], [5])


def test_a_block_without_values_or_labels_is_skipped(statistics):
    unvalued = create.cloud([0], cell={"label": [3]})
    data = create.blocks(create.samples([1]), create.samples([2], label=[5]), unvalued)
    table = statistics(data, Labels=LABEL)
    assert (table["label"], table["sum"]) == ([5], [2])
    assert table["NonFiniteCount"] == [1]


def test_a_nan_label_is_left_out_and_counted(winnow):
    ghosts = {GHOSTS: create.flags(0, 0, 0, 1, 0)}
    data = create.samples([1, 2, nan, 8, inf], label=[3, nan, nan, nan, 3], **ghosts)
    table = winnow.run("GroupStatistics", data, Array=V, Labels=LABEL)
    assert (table["label"], table["sum"], table["NonFiniteCount"]) == ([3], [1], [3])


@pytest.mark.parametrize("size", [1e308, 1e160, 1e-170, 1e-320])
def test_extreme_values_have_a_mean_and_a_deviation(winnow, size):
    data = create.samples([size, -size, size, 1, 3], label=[0, 0, 0, 1, 1])
    table = winnow.run("GroupStatistics", data, Array=V, Labels=LABEL)
    close = partial(pytest.approx, rel=1e-15, abs=5e-324)
    assert table["sum"] == [size, 4]
    assert table["mean"] == close([size / 3, 2])
    assert table["stddev"] == close([size * (sqrt(8) / 3), 1])


def test_chosen_statistics_are_the_same_columns(winnow):
    random = np.random.RandomState(1)
    values = np.where(random.rand(999) < 0.1, nan, random.randn(999))
    data = create.samples(values, label=random.randint(0, 9, 999), w=random.rand(999))
    run = partial(winnow.run, "GroupStatistics", data, Array=V, Labels=LABEL, Arrays=["w"])
    weights = ["weight", "weighted_sum", "weighted_mean", "weighted_stddev"]
    whole = run(WeightArray="w", Percentiles=[5], ComputeGeometry=True)
    for chosen, options, columns in [
        (["count"], {}, []),
        (["mean", "sum", "mean"], {}, ["sum", "mean"]),
        (["max", "stddev"], {}, ["stddev", "max"]),
        (["median"], {}, ["median"]),
        (["p5"], {"Percentiles": [5]}, ["p5"]),
        (["min"], {"Percentiles": [5], "WeightArray": "w"}, ["min", "p5", *weights]),
        (["weighted_mean"], {"WeightArray": "w"}, ["weighted_mean"]),
        (["size"], {"ComputeGeometry": True}, ["size"]),
    ]:
        table = run(Statistics=chosen, **options)
        further = [f"w_{name}" for name in ["count", *columns] if name != "size"]
        assert table.names == ["label", "count", *columns, *further]
        for name in [*table.names, "NonFiniteCount"]:
            assert table[name] == pytest.approx(whole[name], rel=1e-14), name


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"Statistics": ["average"]}, "no statistic 'average'; choose from count, sum, mean"),
        ({"Statistics": ["p5"]}, "add a percentile"),
        ({"Statistics": ["weighted_mean"]}, "needs WeightArray"),
        ({"Statistics": ["axes"]}, "needs ComputeShape"),
        ({"Statistics": ["mean"], "SampleDeviation": True}, "no effect"),
    ],
)
def test_a_statistic_that_cannot_come_is_refused(winnow, options, cause):
    winnow.fails("GroupStatistics", create.samples([1]), cause, Array=V, **options)


@pytest.mark.parametrize(
    "draw",
    [
        lambda random, n: random.randn(n),
        lambda random, n: np.exp(20 * random.randn(n)).clip(0, 1e38).astype(np.float32),
        lambda random, n: random.randn(n) * (random.rand(n) < 0.3),
        lambda random, n: random.choice([-8e307, -1.0, 5e-324, 8e307], n),
        lambda random, n: random.randint(-128, 128, n).astype(np.int8),
        lambda random, n: random.randint(0, 2**16, n).astype(np.uint16),
        lambda random, n: random.randint(-9, 9, n),
        lambda random, n: random.randint(-(2**50), 2**50, n),
    ],
)
@pytest.mark.parametrize("groups", [1, 7, 3000])
def test_selected_percentiles_are_numpys(winnow, draw, groups):
    random = np.random.RandomState(groups)
    values, labels = draw(random, 30000), np.arange(30000) % groups
    data = create.table(v=values, label=labels.astype(np.float32))
    options = {"Array": V, "Labels": LABEL, "Percentiles": [0, 0.1, 33, 100]}
    table = winnow.run("GroupStatistics", data, **options)
    rows = values[: 30000 // groups * groups].reshape(-1, groups).T.astype(float).tolist()
    for index, value in enumerate(values[30000 // groups * groups :]):
        rows[index].append(float(value))
    for name, share in ("p0", 0), ("p0.1", 0.1), ("p33", 33), ("median", 50), ("p100", 100):
        wanted = [np.percentile(row, share) for row in rows[:20]]
        assert table[name][:20] == pytest.approx(wanted, rel=1e-10, abs=0), name


@pytest.mark.parametrize(
    "values, mean",
    [([1e17, 1, -1e17, 3], 1), ([1.5e308] * 4, 1.5e308), ([1e308] * 3 + [0], 7.5e307)],
)
def test_the_mean_over_a_cell_neither_cancels_nor_overflows(winnow, values, mean):
    pixel = create.image((2, 2, 1), point={"v": values}, cell={"label": [0]})
    table = winnow.run("GroupStatistics", pixel, Array=(POINTS, "v"), Labels=LABEL)
    assert table["mean"] == pytest.approx([mean], rel=1e-15)


def test_weights_whose_sum_overflows_still_give_means(winnow):
    data = create.samples([1, 3, 9], w=[1e308, 1e308, 0], other=[1e17, nan, -1e17])
    table = winnow.run("GroupStatistics", data, Array=V, WeightArray="w")
    assert (table["weight"], table["weighted_mean"], table["weighted_stddev"]) == ([inf], [2], [1])
    options = {"Array": V, "BinCount": 1, "WeightArray": "w", "CalculateAverages": True}
    bins = winnow.run("Histogram", data, Normalize=True, **options)
    assert (bins["bin_values"], bins["other_average"], bins["w_average"]) == (
        [1],
        [0],
        [pytest.approx(1e308 / 1.5)],
    )
    assert winnow.run("Histogram", data, WeightAverages=True, **options)["other_average"] == [1e17]


def test_every_width_of_vector_gives_the_same_bits():
    code = """
import hashlib, numpy as np, vtkwinnow
random, digest = np.random.RandomState(0), hashlib.sha256()
values, weights = np.ma.masked_greater(random.randn(5000), 2), random.rand(5000)
labels = np.sort(random.randint(0, 40, 5000)).astype(np.int16)
vectors = random.randn(5000, 3).astype(np.float32)
for table in (
    vtkwinnow.group_statistics(values, label_array=labels, weight_array=weights, backend="cpu"),
    vtkwinnow.group_statistics(vectors, component="magnitude", backend="cpu"),
    vtkwinnow.histogram(values, weight_array=weights, backend="cpu"),
    vtkwinnow.histogram(vectors, log_scale=True, backend="cpu"),
    vtkwinnow.histogram(labels, backend="cpu"),
):
    assert all(map(len, table.values()))
    digest.update(b"".join(np.asarray(column).tobytes() for column in table.values()))
print(digest.hexdigest())
"""
    assert len({in_new_process(code, WINNOW_VECTOR_BITS=b) for b in ("128", "256", "512")}) == 1


@pytest.mark.parametrize(
    "values",
    [
        [0.0],
        [0.1],
        [1e17, 1, -1e17],
        [1, 2, nan],
        [1e-170, 3e-170],
        [1e200, -1e200],
        [2**60, 2**60 + 2],
    ],
)
def test_long_runs_of_one_label_lose_nothing(winnow, values):
    data = create.table(v=np.tile(values, 600), label=np.repeat([4, 2, 4], 200 * len(values)))
    finite = [Fraction(value) for value in values if value == value]
    mean = sum(finite) / len(finite)
    size = max(map(abs, finite)) or 1
    deviation = sqrt(sum(((value - mean) / size) ** 2 for value in finite) / len(finite)) * size
    for chosen in [], ["mean"]:
        table = winnow.run("GroupStatistics", data, Array=V, Labels=LABEL, Statistics=chosen)
        assert table["count"] == [200 * len(finite), 400 * len(finite)]
        assert table["mean"] == pytest.approx([float(mean)] * 2, rel=1e-15, abs=0)
        if not chosen:
            assert table["stddev"] == pytest.approx([deviation] * 2, rel=1e-13, abs=0)
            assert table["max"] == [float(max(finite))] * 2
