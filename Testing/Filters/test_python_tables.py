"""vtkwinnow.Table, and pandas as the input of the functions that give one."""

import copy
import pickle

import create
import numpy as np
import pytest
import vtkwinnow
from model import read
from test_functions import image
from vtkmodules.vtkFiltersCore import vtkPassThrough
from vtkmodules.vtkParallelCore import vtkDummyController
from vtkwinnow import WinnowError


@pytest.fixture
def pandas():
    return pytest.importorskip("pandas", reason="pandas is not installed")


def geometry():
    return vtkwinnow.group_statistics(image(), label_array="id", compute_geometry=True)


def test_a_table_is_a_mapping_and_an_input():
    table = geometry()
    assert {"label", "mean", "size", "centroid_2", "bounds_5"} <= table.keys()
    assert table["centroid"].shape == (5, 3)
    assert np.shares_memory(table["centroid"], table["centroid_1"])
    with pytest.raises(KeyError, match="'typo' is none of the columns"):
        table["typo"]
    assert vtkwinnow.histogram(table, "size")["bin_values"].sum() == 5
    assert 1 < vtkwinnow.histogram([0, 1, 9, 10]).otsu_threshold < 9


def test_pandas_takes_a_table(pandas):
    table = geometry()
    frame = pandas.DataFrame(table)
    assert list(frame) == list(table)
    assert frame["centroid_1"].tolist() == table["centroid"][:, 1].tolist()
    again = vtkwinnow.group_statistics(frame["size"], label_array=frame["label"])
    assert again["sum"].tolist() == table["size"].tolist()


def total(table, name, component=0):
    return vtkwinnow.group_statistics(table, name, component=component)["sum"][0]


def test_a_table_is_read_as_it_is_now():
    table = geometry()
    assert total(table, "size") == 60
    table["size"] *= 2
    assert total(table, "size") == 120
    table["size"] = table["size"] + 1
    table.update(new=[1, 2, 3, 4, 5], kind=list("ababa"), centroid_1=np.arange(5))
    assert (total(table, "size"), total(table, "centroid", 1)) == (125, 10)
    assert table["centroid"][:, 1].tolist() == [0, 1, 2, 3, 4]
    assert vtkwinnow.group_statistics(table, "new", label_array="kind")["sum"].tolist() == [9, 6]

    del table["mean"]
    with pytest.raises(KeyError, match="mean"):
        table["mean"]
    with pytest.raises(WinnowError, match="'mean'"):
        total(table, "mean")
    stock = vtkPassThrough()
    stock.SetInputDataObject(table)
    stock.Update()
    assert read(stock.GetOutput())["new"] == [1, 2, 3, 4, 5]

    table["new"] = [1, 2]
    with pytest.raises(WinnowError, match="differ in length"):
        total(table, "size")


@pytest.mark.parametrize(
    "again",
    [
        lambda table: pickle.loads(pickle.dumps(table)),
        copy.copy,
        copy.deepcopy,
        vtkwinnow.Table.copy,
    ],
)
def test_a_copy_of_a_table_has_all_its_parts(again):
    table = geometry()
    table["bounds_0"], table["note"] = np.ones(5), list("abcde")
    other = again(table)
    assert list(other) == list(table)
    for name in *table, "centroid", "bounds":
        np.testing.assert_array_equal(other[name], table[name])
    other["centroid"][:, 2] = 2
    assert (total(other, "centroid", 2), total(other, "bounds")) == (10, 5)

    bins = vtkwinnow.histogram([0, 1, 9, 10, np.nan])
    assert again(bins).otsu_threshold == bins.otsu_threshold == 2
    assert read(again(bins).__vtk__())["NonFiniteCount"] == [1]


def test_pandas_is_paired_by_its_indexes(pandas):
    values = pandas.Series([1, 2, 4], index=list("abc"))
    labels = pandas.Series([0, 1, 1], index=list("cba"))
    assert vtkwinnow.group_statistics(values, label_array=labels)["sum"].tolist() == [4, 3]
    weighed = vtkwinnow.histogram(values, bin_edges=[0, 3, 9], weight_array=labels)
    assert weighed["bin_values"].tolist() == [2, 0]
    by_place = vtkwinnow.group_statistics(values, label_array=labels.to_numpy())
    assert by_place["sum"].tolist() == [1, 6]

    frame = pandas.DataFrame({"x": [1, 2], "y": [4, 8]})
    kinds = pandas.DataFrame({"y": [0, 0], "x": [1, 1]})
    assert vtkwinnow.group_statistics(frame, label_array=kinds)["sum"].tolist() == [12, 3]
    for index in "abd", "aab":
        with pytest.raises(WinnowError, match="different indexes"):
            vtkwinnow.group_statistics(values, label_array=labels.set_axis(list(index)))


def rows(table, *columns):
    return list(zip(*(table[column].tolist() for column in columns), strict=True))


def left_out(table):
    return read(table.__vtk__())["NonFiniteCount"][0]


def test_arrays_may_lie_beside_a_mesh():
    mesh = image()
    ids, p = np.array(read(mesh).cell("id")), np.array(read(mesh).point("p"))
    weights, halves = np.arange(60.0), np.arange(120) % 2
    table = vtkwinnow.histogram(mesh, "id", weight_array=weights, bin_edges=range(6))
    assert table["bin_values"].tolist() == np.bincount(ids, weights).tolist()
    table = vtkwinnow.group_statistics(mesh, label_array=halves)
    assert table["sum"] == pytest.approx(np.bincount(halves, p))
    names = np.array(["a", "b", None, "b", "c"], object)[ids]
    table = vtkwinnow.group_statistics(mesh, weights, label_array=names, compute_geometry=True)
    assert rows(table, "label_name", "sum", "size") == [
        (name, weights[names == name].sum(), (names == name).sum()) for name in "abc"
    ]
    assert mesh.GetCellData().GetNumberOfArrays() == 1

    for bad, cause in [
        (np.ones(7), "7 values, but the data have 120 points and 60 cells"),
        (("point", weights), "60 values, but the data have 120 points"),
        (weights.reshape(3, 4, 5), "must be flat"),
    ]:
        with pytest.raises(WinnowError, match=cause):
            vtkwinnow.histogram(mesh, weight_array=bad)
    with pytest.raises(WinnowError, match="weight_array must be a name"):
        vtkwinnow.histogram(create.blocks(mesh), weight_array=weights)


@pytest.mark.parametrize("name", ["on_points", "on_cells"])
def test_with_as_many_points_as_cells_an_array_lies_beside_the_values(name):
    mesh = create.poly(
        range(3),
        verts=[[2], [0], [1]],
        point={"on_points": [1.0, 2, 4]},
        cell={"on_cells": [1.0, 2, 4], "label_array": [9, 9, 9]},
    )
    assert vtkwinnow.group_statistics(mesh, name, label_array=[0, 0, 1])["sum"].tolist() == [3, 4]


def test_columns_are_taken_by_name():
    columns = {"v": [1.0, 2, 4], "kind": ["b", "a", "b"], "w": [1, 0, 3], "xy": np.eye(3, 2)}
    table = vtkwinnow.group_statistics(
        columns, "v", label_array="kind", weight_array="w", arrays=["xy"]
    )
    assert rows(table, "label_name", "weighted_sum", "xy_sum") == [
        ("a", 0, [0, 1]),
        ("b", 13, [1, 0]),
    ]
    records = np.rec.fromarrays([columns["v"], columns["w"]], names="v,w")
    table = vtkwinnow.histogram(records, "v", bin_count=1, calculate_averages=True)
    assert table["w_total"].tolist() == [4]
    with pytest.raises(WinnowError, match=r"'u' is none of the columns \['v', 'w'\]"):
        vtkwinnow.histogram(records, "u")
    with pytest.raises(WinnowError, match="which of the columns"):
        vtkwinnow.histogram(columns)


@pytest.mark.parametrize("dtype", ["object", "string", "category", "Int64", "boolean", "float64"])
def test_a_data_frame_with_missing_entries_groups_as_in_pandas(pandas, dtype):
    random = np.random.default_rng(3)
    kinds = {"Int64": [2**60 + 1, -1, 2**60], "boolean": [True, False], "float64": [-1, 4]}
    choices = np.array([*kinds.get(dtype, ["oil", "gas", "", "é"]), None], object)
    frame = pandas.DataFrame(
        {
            "kind": pandas.Series(random.choice(choices, 500), dtype=dtype),
            "v": pandas.array(random.choice([1, 2, 9, None], 500), "Int32"),
            "note": "unused",
        }
    )
    table = vtkwinnow.group_statistics(frame, "v", label_array="kind")
    theirs = frame.groupby("kind", observed=True)["v"].sum()
    assert rows(table, "label" if dtype in kinds else "label_name", "sum") == list(theirs.items())
    assert left_out(table) == frame.isna().any(axis=1).sum()


def test_categories(pandas):
    values = pandas.Series([1.0, 12, 15, 200])
    table = vtkwinnow.group_statistics(values, label_array=pandas.cut(values, [0, 5, 10, 100]))
    assert rows(table, "label", "label_name", "sum") == [(0, "(0, 5]", 1), (1, "(10, 100]", 27)]
    kinds = pandas.Categorical(list("cacb"), categories=list("cxba"))
    table = vtkwinnow.group_statistics(values, label_array=kinds, labels=["c", "new", "a"])
    assert rows(table, "label", "label_name", "sum") == [(0, "a", 12), (1, "c", 16), (2, "new", 0)]
    assert kinds.codes.tolist() == [0, 3, 0, 2]


@pytest.mark.parametrize("distinct", [3, 5000])
@pytest.mark.parametrize("dtype", ["O", "U", "S"])
@pytest.mark.parametrize(
    "options", [{}, {"labels": ["2", "x"]}, {"labels": [1]}, {"controller": vtkDummyController()}]
)
def test_text_gives_what_it_gives_in_a_vtk_array(distinct, dtype, options):
    random = np.random.default_rng(distinct)
    texts = random.integers(0, distinct, 8000).astype("U5").astype(dtype)
    columns = vtkwinnow.group_statistics([0])
    columns.clear()
    columns.update(v=random.random(8000), text=texts)
    theirs = vtkwinnow.group_statistics(columns, "v", label_array="text", **options)
    ours = vtkwinnow.group_statistics(columns["v"], label_array=texts, **options)
    assert list(ours) == list(theirs)
    assert ours["count"].sum() > 0
    for name in "label", "label_name", "count", "max":
        np.testing.assert_array_equal(ours[name], theirs[name])


def test_labels_may_be_missing():
    for labels in ["a", None, "a", np.nan], ["a", np.nan, "a", np.nan], [7, None, 7, None]:
        table = vtkwinnow.group_statistics([1, 2, 4, 8], label_array=labels)
        assert (table["sum"].tolist(), left_out(table)) == ([5], 2)
    masked = np.ma.array(list("abab"), mask=[0, 0, 0, 1])
    assert vtkwinnow.group_statistics([1, 2, 4, 8], label_array=masked)["sum"].tolist() == [5, 2]
    assert len(vtkwinnow.group_statistics([1], label_array=[None])["label"]) == 0
    with pytest.raises(WinnowError, match="whole numbers or text, not int, str"):
        vtkwinnow.group_statistics([1, 2], label_array=["a", 1])


def test_what_lies_under_a_mask_does_not_matter():
    values = np.ma.array([1, np.nan, 1e9, 3], mask=[0, 1, 1, 0])
    table = vtkwinnow.group_statistics(
        values, label_array=[0, 1, 0.5, 0], weight_array=[1, -1, 1, 1]
    )
    assert (rows(table, "label", "weighted_sum"), left_out(table)) == ([(0, 4)], 0)
    table = vtkwinnow.histogram(values, bin_count=2, calculate_averages=True)
    assert (table.edges.tolist(), len(table)) == ([1, 2, 3], 4)


@pytest.mark.parametrize(
    "options", [{}, {"center_bins_around_min_and_max": True}, {"log_scale": True}]
)
def test_every_histogram_has_its_edges(options):
    values = np.random.default_rng(4).random(500)
    table = vtkwinnow.histogram(values, bin_count=7, **options)
    assert np.histogram(values, table.edges)[0].tolist() == table["bin_values"].tolist()
    assert table["bin_upper_edges"].tolist() == table.edges[1:].tolist()
    assert options or table.edges.tolist() == np.histogram(values, 7)[1].tolist()


def test_a_table_is_readable():
    table = vtkwinnow.group_statistics([1, 2, 4], label_array=["<oil>", "gas", "<oil>"])
    lines = [line.split() for line in repr(table).splitlines()]
    assert lines[0] == list(table)
    assert lines[1][:5] == ["0", "<oil>", "2", "5", "2.5"]
    assert "<td>&lt;oil&gt;</td>" in table._repr_html_()
    long = repr(vtkwinnow.histogram([0, 1], bin_count=10_000)).splitlines()
    assert (len(long), long[-1]) == (23, "[10,000 rows, 4 columns]")


def test_a_table_plots():
    figure = pytest.importorskip("matplotlib.figure", reason="Matplotlib is not installed").Figure
    table = vtkwinnow.histogram([1, 2, 99, 100, 100], bin_count=2, log_scale=True)
    axes = table.copy().plot(ax=figure().gca(), color="red")
    drawn = axes.patches[0].get_data()
    assert (drawn.values.tolist(), drawn.edges.tolist()) == ([2, 3], [1, 10, 100])
    assert axes.get_xscale() == "log"
    table = vtkwinnow.group_statistics([1, 2, 4], label_array=["oil", "gas", "oil"])
    for column, heights in (None, [2, 2.5]), ("max", [2, 4]):
        axes = table.plot(column, ax=figure().gca())
        assert [bar.get_height() for bar in axes.patches] == heights
        assert [text.get_text() for text in axes.get_xticklabels()] == ["gas", "oil"]
