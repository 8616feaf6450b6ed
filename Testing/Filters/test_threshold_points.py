"""vtkWinnowThresholdPoints on small inputs whose answers can be read off."""

from math import inf, nan

import create
import numpy as np
import pytest
from harness import between
from model import CELLS, GHOSTS, POINTS
from reference_threshold import IN_LIST, LOWER, UPPER

V = POINTS, "v"


def kept(winnow, values, **options):
    data = create.cloud(range(len(values)), point={"v": values})
    return winnow.check("ThresholdPoints", data, Array=V, **options).x


def test_the_defaults_keep_every_number(winnow):
    assert kept(winnow, [-2, 9, nan]) == [0, 1]


def test_methods(winnow):
    assert kept(winnow, [0, 1, 2, 3], **between(1, 2)) == [1, 2]
    assert kept(winnow, [0, 1, 2, 3], **between(1, 2), ThresholdFunction=LOWER) == [0, 1]
    assert kept(winnow, [0, 1, 2, 3], **between(1, 2), ThresholdFunction=UPPER) == [2, 3]
    assert kept(winnow, [1, 2, 3, 5], ThresholdFunction=IN_LIST, Values=[1, 5]) == [0, 3]


def test_the_threshold_by_calls_set_method_and_bound(winnow):
    data = create.cloud(range(4), point={"v": [0, 1, 2, 3]})
    threshold = winnow.make("ThresholdPoints", data, Array=V)
    threshold.ThresholdByLower(1)
    assert winnow.update(threshold).x == [0, 1]
    threshold.ThresholdByUpper(3)
    assert winnow.update(threshold).x == [3]
    threshold.ThresholdBetween(1, 2)
    assert winnow.update(threshold).x == [1, 2]


def test_a_component_at_or_beyond_the_count_is_the_magnitude(winnow):
    assert kept(winnow, [-5, 1], InputArrayComponent=1, **between(5, 5)) == [0]
    assert kept(winnow, [[5, 5], [3, 4]], InputArrayComponent=7, **between(5, 5)) == [1]


def test_64_bit_integers_are_compared_exactly(winnow):
    assert kept(winnow, np.int64([2**53, 2**53 + 1]), **between(2.0**53, 2.0**53)) == [0]


def test_ghost_flags_and_global_ids_are_copied_and_cell_data_is_not(winnow):
    data = create.cloud(
        range(3), point={"v": [0, 1, 1], GHOSTS: create.flags(0, 1, 0)}, cell={"c": [1, 2, 3]}
    )
    data.GetPointData().SetGlobalIds(create.array([7, 8, 9], "global"))
    output = winnow.check("ThresholdPoints", data, Array=V, LowerThreshold=1)
    assert (output.point(GHOSTS), output.point("global"), output.cell_data) == ([1, 0], [8, 9], [])


def test_points_that_are_hidden_or_have_only_hidden_cells_do_not_pass(winnow):
    point = {"v": [1] * 7, GHOSTS: create.flags(0, 0, 0, 0, 2, 0, 0)}
    cell = {GHOSTS: create.flags(32, 0, 0, 8), "c": [1, 0, 1, 1]}
    data = create.poly(range(7), lines=[[0, 1], [1, 2], [3, 4], [2, 5]], point=point, cell=cell)
    assert winnow.check("ThresholdPoints", data, Array=V).x == [1, 2, 6]
    by_cells = {"Criteria": [(CELLS, "c", 0, 1, 1)], "CriteriaMode": 1, **between(5, 5)}
    assert winnow.check("ThresholdPoints", data, Array=V, **by_cells).x == []


@pytest.mark.parametrize("with_ids", [False, True])
def test_a_vertex_that_pieces_share_counts_once(winnow, with_ids):
    parts = [create.image((2, 1, 1), first=(x, 0, 0), point={"v": [1.0, 1.0]}) for x in (0, 1)]
    for first, part in enumerate(parts if with_ids else ()):
        part.GetPointData().SetGlobalIds(create.array([first, first + 1], "global"))
    points = winnow.make("ThresholdPoints", create.partitions(*parts), Array=V)
    first, second = winnow.update(points).children
    assert (first.x, second.x, first.cell_data, second.cell(GHOSTS)) == ([0, 1], [1, 2], [], [1, 0])


def test_points_need_no_cells(winnow):
    data = create.poly([4, 5, 6], point={"v": [0, 1, 1]})
    output = winnow.check("ThresholdPoints", data, Array=V, LowerThreshold=1, PassOriginalIds=True)
    assert (output.cells.lists(), output.point("vtkOriginalPointIds")) == ([[0], [1]], [1, 2])


def test_a_cell_criterion_holds_where_any_cell_of_the_point_passes(winnow):
    data = create.poly(range(4), lines=[[0, 1], [1, 2]], point={"v": [0] * 4}, cell={"c": [0, 9]})
    output = winnow.check("ThresholdPoints", data, Array=V, Criteria=[(CELLS, "c", 0, 5, inf)])
    assert output.x == [1, 2]


def test_a_mask_hides_the_failing_points(winnow):
    data = create.image((3, 1, 1), point={"v": [0, 1, 0], GHOSTS: create.flags(1, 1, 0)})
    output = winnow.check("ThresholdPoints", data, Array=V, OutputMode=1, LowerThreshold=1)
    assert (output.kind, output.point(GHOSTS)) == ("vtkImageData", [3, 1, 2])
