"""What the filters that give a table tell their user."""

import create
import pytest
from model import CELLS, POINTS, ROWS


@pytest.mark.parametrize("kind", ["Histogram", "GroupStatistics"])
@pytest.mark.parametrize(
    ("name", "component", "said"),
    [
        ("v", 0, "the array 'v'"),
        ("u", 0, "component 0 of the array 'u'"),
        ("u", 1, "component 1 of the array 'u'"),
        ("u", 2, "the magnitude of the array 'u'"),
    ],
)
def test_the_summary_names_the_array_and_its_component(winnow, kind, name, component, said):
    data = create.samples([1, 2], u=[[3, 4], [5, 6]])
    algorithm = winnow.make(kind, data, Array=(CELLS, name), Component=component)
    winnow.update(algorithm)
    assert f", from {said}, " in algorithm.GetExecutionSummary()


def test_a_common_mistake_is_told_its_remedy(winnow):
    mesh = create.attach(create.samples([1, 2]), point={"p": [1, 2]})
    on_points = {"Array": (POINTS, "p"), "Labels": (POINTS, "p"), "ComputeGeometry": True}
    winnow.fails("GroupStatistics", mesh, "Point Data to Cell Data", **on_points)
    winnow.fails("Histogram", mesh, "beside those values", Array=(CELLS, "v"), WeightArray="p")
    rows = create.table(v=[1, 2])
    winnow.fails("Histogram", rows, "turn off", Array=(ROWS, "v"), WeightByCellSize=True)


def test_percentiles_without_values_are_not_passed_over_in_silence(winnow):
    mesh = create.image((3, 2, 2), cell={"k": [1, 2]})
    options = {"Labels": (CELLS, "k"), "ComputeGeometry": True, "Percentiles": [5]}
    table = winnow.run("GroupStatistics", mesh, warning="Percentiles has no effect", **options)
    assert [list(column.values) for column in table.columns if column.name == "size"] == [[1, 1]]
