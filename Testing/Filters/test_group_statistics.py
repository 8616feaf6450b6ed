"""vtkWinnowGroupStatistics on small inputs whose answers can be read off."""

from functools import partial
from math import inf, nan, sqrt

import create
import numpy as np
import pytest
from model import CELLS, GHOSTS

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
