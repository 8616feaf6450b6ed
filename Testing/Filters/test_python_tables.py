"""vtkwinnow.Table, and pandas as the input of the functions that give one."""

import copy
import pickle

import numpy as np
import pytest
import vtkwinnow
from model import read
from test_functions import image
from vtkmodules.vtkFiltersCore import vtkPassThrough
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
