"""vtkWinnowHistogram on small inputs whose answers can be read off."""

from itertools import permutations
from math import inf, nan, sqrt

import create
import numpy as np
import pytest
from harness import bin_range, configure
from model import CELLS, FIELD, GHOSTS, POINTS, ROWS

V = CELLS, "v"


@pytest.fixture
def histogram(winnow):
    """Takes a data object, or the values of a cell array."""

    def run(data, bins=10, method=winnow.check, **options):
        data = data if hasattr(data, "IsA") else create.samples(data)
        return method("Histogram", data, **{"Array": V, "BinCount": bins} | options)

    return run


def test_columns_and_their_types(histogram):
    data = create.samples([0, 1, 4], z=[1, 2, 3], b=[[1, 2]] * 3, text=list("abc"))
    table = histogram(data, 2, CalculateAverages=True, Accumulation=True)
    averages = ["b_total", "b_average", "z_total", "z_average"]
    assert table.names == ["bin_extents", "bin_values", *averages, "bin_accumulation"]
    assert (table["bin_extents"], table["bin_accumulation"]) == ([1, 3], [2, 3])
    assert table.columns[1].values.dtype == table.columns[-1].values.dtype == np.int64


def test_a_value_on_an_edge_starts_its_bin(histogram):
    assert histogram([0, 9, 18], 14)["bin_values"] == [1, *[0] * 6, 1, *[0] * 5, 1]


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int16, np.int64])
@pytest.mark.parametrize("centred", [False, True])
@pytest.mark.parametrize(
    ("low", "high"), [(0, 18), (0, 1), (-7, 255), (0.1, 0.7), (30_000, 30_001)]
)
def test_linear_bins_are_numpys(winnow, histogram, dtype, centred, low, high):
    for bins in 2, 10, 14, 49, 1000:
        shift = (high - low) / (bins - 1) / 2 if centred else 0
        ends = low - shift, high + shift
        edges = np.linspace(*ends, bins + 1).astype(dtype)
        values = np.concatenate([edges, *(np.nextafter(edges, to) for to in (-inf, inf))])
        values = values.astype(dtype)
        options = {"CenterBinsAroundMinAndMax": centred, "DropOutOfRange": True}
        table = histogram(values, bins, winnow.run, **options, **bin_range(low, high))
        assert table["bin_values"] == np.histogram(values.astype(float), bins, ends)[0].tolist()


@pytest.mark.parametrize("bins", [3, 40, 1000])
@pytest.mark.parametrize("start", [1e16, -1.0, 2e-300, 1e308])
def test_bins_about_as_narrow_as_the_doubles(winnow, histogram, bins, start):
    values = start + np.abs(np.spacing(start)) * np.arange(300)
    table = histogram(values, bins, winnow.run)
    # Scaled, since NumPy's step would lose bits among the smallest doubles.
    scaled = np.ldexp(values, -np.frexp(start)[1])
    edges = np.linspace(scaled[0], scaled[-1], bins + 1)
    assert table["bin_values"] == np.histogram(scaled, edges)[0].tolist()
    assert table.names == ["bin_extents", "bin_values"]


def test_non_finite_values_are_left_out_and_counted(histogram):
    table = histogram([0, 4, nan, inf, -inf], 4)
    assert (table["bin_values"], table["NonFiniteCount"]) == ([1, 0, 0, 1], [3])
    assert histogram([0, 1, nan, 2, 3], 2)["bin_values"] == [2, 2]


@pytest.mark.parametrize("values", [[nan, inf], []])
def test_with_nothing_to_count_the_columns_hold_zeros(histogram, winnow, values):
    data = create.samples(np.array(values), other=np.ones((len(values), 2)))
    table = histogram(data, 2, winnow.run, CalculateAverages=True, Accumulation=True)
    assert {name: table[name] for name in table.names} == {
        "bin_extents": [0.25, 0.75],
        "bin_values": [0, 0],
        "other_total": [0] * 4,
        "other_average": [0] * 4,
        "bin_accumulation": [0, 0],
    }


def test_the_average_of_huge_values_is_finite(histogram, winnow):
    data = create.samples([0, 0, 0, 1, 1], big=[1e308, 1e308, -1e308, 1e308, 1e308])
    table = histogram(data, 2, winnow.run, CalculateAverages=True)
    assert (table["big_total"], table["big_average"]) == ([1e308, inf], [1e308 / 3, 1e308])


@pytest.mark.parametrize("bins", [1, 20_000])
@pytest.mark.parametrize("terms", list(permutations([1, 1e17, -1e17])))
def test_terms_that_cancel_leave_the_rest(histogram, winnow, bins, terms):
    def samples(*part):
        return create.samples([0.0] * len(part), t=np.array(part))

    for data in samples(*terms * 9), create.blocks(*map(samples, terms * 9)):
        options = {"CalculateAverages": True, "WeightArray": "t", **bin_range(0, 1)}
        table = histogram(data, bins, winnow.run, **options)
        assert [table[name][0] for name in ("bin_values", "t_total", "t_average")] == [9, 9, 1 / 3]


@pytest.mark.parametrize(
    ("terms", "weights", "mean"),
    [
        ([1e12, 1e-3], [1e-18, 1], 0.001001),
        ([1e200, 3e200], [1e200, 1e200], 2e200),
        ([1e308, 1.5e308], [1e308, 1e308], 1.25e308),
    ],
)
def test_weighted_averages_of_any_size(histogram, winnow, terms, weights, mean):
    data = create.samples([0, 0], t=terms, w=weights)
    options = dict.fromkeys(["CalculateAverages", "WeightAverages", "Normalize"], True)
    table = histogram(data, 1, winnow.run, WeightArray="w", **options)
    assert table["t_average"] + table["bin_values"] == pytest.approx([mean, 1], rel=1e-14)


def test_scalars_of_one_block_cannot_be_averaged_with_vectors_of_another(winnow):
    first = create.cloud(range(3), point={"a": [1, 2, 3], "b": np.ones((3, 4))})
    second = create.cloud(range(3), point={"b": [1, 2, 3]})
    first.GetPointData().SetActiveScalars("a")
    second.GetPointData().SetActiveScalars("b")
    data = create.blocks(first, second)
    winnow.fails("Histogram", data, "'b'.*components differs", CalculateAverages=True)


def test_a_field_array_of_another_length_is_not_averaged(histogram, winnow):
    first = create.cloud([0], field={"v": [0, 1], "other": [5, 7]})
    second = create.cloud([0], field={"v": [0, 1], "other": [9]})
    options = {"Array": (FIELD, "v"), "CalculateAverages": True}
    assert histogram(create.blocks(first, second), 2, winnow.run, **options)["other_total"] == [
        5,
        7,
    ]


def test_values_outside_a_custom_range_go_to_the_end_bins_or_are_dropped(histogram):
    values = [1e10, 1e308, -1e300, 4]
    assert histogram(values, 4, **bin_range(0, 4))["bin_values"] == [1, 0, 0, 3]
    table = histogram(values, 4, DropOutOfRange=True, **bin_range(0, 4))
    assert (table["bin_values"], table["OutOfRangeCount"]) == ([0, 0, 0, 1], [3])


def test_a_reversed_range_is_swapped_with_a_warning(histogram):
    assert histogram([0, 1, 3], 2, warning="range", **bin_range(4, 0))["bin_values"] == [2, 1]


@pytest.mark.parametrize(
    ("values", "longest"),
    [
        ([[0] * 6, [3, 0, 0, 4, 0, 0]], 5),
        ([[0, 0], [60, 80]], 100),
        ([[0], [-100]], 100),
        (np.int32([[0, 0, 0], [60000, 80000, 0]]), 1e5),
        (np.float32([[0, 0, 0], [3e20, 4e20, 0]]), 5e20),
        ([[0, 0], [3e200, 4e200]], 5e200),
    ],
)
def test_the_range_of_a_magnitude(winnow, values, longest):
    algorithm = winnow.make(
        "Histogram", create.samples(values), Array=V, BinCount=2, Component=len(values[0])
    )
    assert winnow.update(algorithm)["bin_values"] == [1, 1]
    assert algorithm.GetBinRange() == pytest.approx((0, longest))


def test_averages_with_the_first_bin_empty(histogram):
    table = histogram(
        create.samples([1.5, 3.5], o=[10, 20]), 4, CalculateAverages=True, **bin_range(0, 4)
    )
    assert table["o_total"] == table["o_average"] == [0, 10, 0, 20]


def test_averages_over_pieces_with_empty_bins(histogram):
    data = create.partitions(create.samples([0, 3], o=[1, 1]), create.samples([3], o=[3]))
    assert histogram(data, 3, CalculateAverages=True)["o_average"] == [1, 0, 2]


def test_averages_count_only_blocks_that_have_the_array(histogram):
    data = create.blocks(create.samples([0, 0], o=[2, 2]), create.samples([0]))
    table = histogram(data, 1, CalculateAverages=True)
    assert (table["bin_values"], table["o_average"]) == ([3], [2])


def test_more_equal_values_than_a_float_can_count(winnow):
    data = create.table(v=np.ones(2**24 + 1, np.uint8))
    algorithm = winnow.make("Histogram", data, Array=(ROWS, "v"), BinCount=1)
    assert winnow.update(algorithm)["bin_values"] == [16_777_217]


def test_counts_beyond_32_bits(winnow):
    # Many blocks share one array, so this needs time but hardly any memory.
    values = create.array(np.ones(2**24, np.float32), "v")
    tables = [create.table() for _ in range(129)]
    for table in tables:
        table.AddColumn(values)
    options = {"Array": (ROWS, "v"), "BinCount": 1, "Accumulation": True, **bin_range(0, 2)}
    table = winnow.update(winnow.make("Histogram", create.blocks(*tables), **options))
    assert table["bin_values"] == table["bin_accumulation"] == [2**31 + 2**24]


def test_field_data_and_tables(histogram):
    data = create.cloud([0], field={"v": [0, 1, 4]})
    assert histogram(data, 2, Array=(FIELD, "v"))["bin_values"] == [2, 1]
    assert histogram(create.table(v=[0, 1, 4]), 2, Array=(ROWS, "v"))["bin_values"] == [2, 1]


def test_the_default_array_is_the_active_scalars(winnow):
    data = create.cloud(range(3), point={"v": [0, 1, 4]})
    data.GetPointData().SetActiveScalars("v")
    assert winnow.run("Histogram", data, BinCount=2)["bin_values"] == [2, 1]


def test_duplicate_hidden_and_refined_cells_are_skipped(histogram):
    data = create.samples([1, 2, 2, 3], **{GHOSTS: create.flags(0, 0, 1, 0)})
    assert histogram(data, 3)["bin_values"] == [1, 1, 1]
    data = create.samples([1, 2, 3, 99], **{GHOSTS: create.flags(0, 8, 0, 32)})
    assert histogram(data, 3)["bin_values"] == [1, 0, 1]


def test_nothing_counted_gives_zeros(histogram):
    data = create.samples([1, 2], o=[5, 6], **{GHOSTS: create.flags(1, 1)})
    table = histogram(data, 2, CalculateAverages=True, Normalize=True, **bin_range(0, 4))
    assert table["bin_values"] == table["o_total"] == table["o_average"] == [0, 0]


def test_a_block_of_no_length_does_not_widen_the_range(histogram):
    data = create.blocks(
        create.samples([10.0, 11]), create.samples(np.zeros(0)), create.samples([11.0, 14])
    )
    assert histogram(data, 4)["bin_extents"] == [10.5, 11.5, 12.5, 13.5]


def test_switching_from_points_to_cells_switches_ghosts_and_averages(winnow):
    point = {"v": [1, 2, 3], "p": [0, 0, 0], GHOSTS: create.flags(0, 1, 0)}
    data = create.cloud([0, 0, 2], point=point, cell={"v": [1, 2, 3], "c": [4, 5, 6]})
    algorithm = winnow.make(
        "Histogram", data, Array=(POINTS, "v"), BinCount=3, CalculateAverages=True
    )
    assert winnow.update(algorithm)["bin_values"] == [1, 0, 1]
    table = winnow.update(configure(algorithm, Array=V))
    assert (table["bin_values"], table.names[2:]) == ([1, 1, 1], ["c_total", "c_average"])


def test_one_centred_bin_has_a_finite_centre(winnow, histogram):
    table = histogram([1, 3], 1, winnow.run, CenterBinsAroundMinAndMax=True)
    assert table["bin_values"] == [2]
    assert 1 <= table["bin_extents"][0] <= 3


@pytest.mark.parametrize("centred", [False, True])
def test_a_range_wider_than_the_largest_double(winnow, histogram, centred):
    table = histogram([-1e308, 1, 1e308, 9e307], 3, winnow.run, CenterBinsAroundMinAndMax=centred)
    end = 1e308 if centred else 1e308 / 3 * 2
    assert table["bin_values"] == [1, 1, 2]
    assert table["bin_extents"] == pytest.approx([-end, 0, end], abs=1e294)


def test_a_constant_lands_in_the_middle_bin(winnow, histogram):
    assert histogram([7, 7, 7], 4)["bin_values"] == [0, 0, 3, 0]
    for constant in (1e17, -1e300):
        assert histogram([constant] * 3, 5, winnow.run)["bin_values"] == [0, 0, 3, 0, 0]


def test_the_range_of_huge_values(histogram):
    assert histogram([1e300, 2e300], 2)["bin_extents"] == pytest.approx([1.25e300, 1.75e300])


def test_a_bin_count_below_one_is_one(winnow, histogram):
    assert histogram([1, 2], 0, winnow.run)["bin_values"] == [2]


def test_explicit_edges(histogram):
    table = histogram([2, 20, 30, 200], BinEdges=[1, 10, 100, 1000])
    assert table["bin_values"] == [1, 2, 1]
    assert (table["bin_lower_edges"], table["bin_upper_edges"]) == ([1, 10, 100], [10, 100, 1000])
    assert histogram([1, 10, 100, 1000], BinEdges=[1, 10, 100, 1000])["bin_values"] == [1, 1, 2]


def test_values_beyond_explicit_edges_are_in_no_bin(winnow):
    algorithm = winnow.make(
        "Histogram", create.samples([-9, 1, 6, 99]), Array=V, BinEdges=[0, 5, 10]
    )
    table = winnow.update(algorithm)
    assert (table["bin_values"], table["OutOfRangeCount"]) == ([1, 1], [2])
    assert "counted 2 values in 2 bins and 2 beyond the edges" in algorithm.GetExecutionSummary()


def test_changing_the_edges_runs_the_filter_again(winnow):
    algorithm = winnow.make(
        "Histogram", create.samples([1, 2, 3]), Array=V, BinCount=3, BinEdges=[0, 2]
    )
    assert winnow.update(algorithm)["bin_values"] == [2]
    algorithm.AddBinEdge(4)
    assert winnow.update(algorithm)["bin_values"] == [1, 2]
    algorithm.RemoveAllBinEdges()
    assert winnow.update(algorithm)["bin_values"] == [1, 1, 1]


def test_a_log_scale_leaves_out_and_counts_what_it_cannot_hold(histogram):
    table = histogram([2, 20, 30, 200, 0, -5, nan], 3, LogScale=True, **bin_range(1, 1000))
    assert table["bin_values"] == [1, 2, 1]
    assert (table["NonPositiveCount"], table["NonFiniteCount"]) == ([2], [1])
    assert table["bin_extents"] == pytest.approx([sqrt(10), sqrt(1e3), sqrt(1e5)])


@pytest.mark.parametrize("parts", [1, 3])
@pytest.mark.parametrize(
    "powers",
    [
        *([2.0**n for n in range(*ends)] for ends in [(0, 11), (-7, 30), (-1022, 1024)]),
        *([float(f"1e{n}") for n in range(*ends)] for ends in [(0, 7), (-9, 4), (-300, 301)]),
        [float(f"2.5e{n}") for n in range(-4, 5)],
        [float(7 * 3**n) for n in range(25)],
    ],
)
def test_powers_start_their_own_log_bins(histogram, powers, parts):
    table = histogram(powers, (len(powers) - 1) * parts, LogScale=True)
    assert table["bin_lower_edges"][::parts] == powers[:-1]
    assert min(table["bin_values"][::parts]) == 1


def test_centred_log_bins_hold_what_their_edges_do(histogram):
    options = {"LogScale": True, "CenterBinsAroundMinAndMax": True, "DropOutOfRange": True}
    table = histogram([0.4, 0.5, 2, 8, 32, 33], 3, **options, **bin_range(1, 16))
    assert (table["bin_lower_edges"], table["bin_values"]) == ([0.5, 2, 8], [1, 1, 2])


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32, np.float64])
@pytest.mark.parametrize(
    ("values", "options"),
    [
        ([10, 10, 11, 11], {"BinCount": 256, **bin_range(0, 256)}),
        ([10, 10, 11, 11], {"BinCount": 256}),
        ([1, 3, 4, 16], {"BinCount": 2, "LogScale": True}),
        ([0, 4, 5, 9], {"BinEdges": [0, 5, 10]}),
    ],
)
def test_otsu_s_threshold_keeps_just_the_lower_class(winnow, dtype, values, options):
    values = np.array(values, dtype)
    algorithm = winnow.make("Histogram", create.samples(values), Array=V, **options)
    winnow.update(algorithm)
    bound = algorithm.GetOtsuThreshold()
    kept = winnow.run("Threshold", create.samples(values), Array=V, UpperThreshold=bound)
    assert kept.cell("v") == values[values <= bound].tolist() == values[:2].tolist()


def test_a_constant_on_a_log_scale_spans_one_decade(histogram):
    table = histogram([5, 5], 1, LogScale=True)
    assert table["bin_lower_edges"] + table["bin_upper_edges"] == pytest.approx(
        [5 / sqrt(10), 5 * sqrt(10)]
    )


def test_weights(histogram):
    assert histogram(create.samples([0, 0, 1], w=[1, 1, 8]), 2, WeightArray="w")["bin_values"] == [
        2,
        8,
    ]
    table = histogram(
        create.samples([0, 0, 1], w=[nan, -1, 8]), 2, WeightArray="w", **bin_range(0, 1)
    )
    assert (table["bin_values"], table["NonFiniteCount"]) == ([-1, 8], [1])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "edges",
    [np.linspace(-1, 1, 99) ** 3, np.geomspace(1e-9, 1e9, 70), [-1e308, 0, 1e-300, 1, 1e308]],
)
def test_values_on_and_beside_uneven_edges(winnow, edges, dtype):
    on = np.clip(edges, -1e38, 1e38).astype(dtype)
    near = [on, np.nextafter(on, dtype(np.inf)), np.nextafter(on, dtype(-np.inf))]
    spread = np.exp(8 * np.random.RandomState(0).randn(20000)) * np.tile([1, -1], 10000)
    values = np.concatenate([*near, spread.astype(dtype)])
    table = winnow.run("Histogram", create.table(v=values), Array=(CELLS, "v"), BinEdges=edges)
    assert table["bin_values"] == np.histogram(values.astype(float), edges)[0].tolist()


@pytest.mark.parametrize("bins", [1025, 9000])
def test_otsus_threshold_among_many_bins(winnow, bins):
    random = np.random.RandomState(bins)
    values = np.concatenate([random.randn(9000), 3 + 2 * random.randn(4000)])
    algorithm = winnow.make("Histogram", create.table(v=values), Array=(CELLS, "v"), BinCount=bins)
    table = winnow.update(algorithm)
    counts = np.array(table["bin_values"])
    below, moment = np.cumsum(counts), np.cumsum(counts * np.array(table["bin_extents"]))
    variance = (moment * below[-1] - moment[-1] * below)[:-1] ** 2 / (below * (13000 - below))[:-1]
    assert (values <= algorithm.GetOtsuThreshold()).sum() == below[variance.argmax()]
