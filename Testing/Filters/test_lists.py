"""What a listed value finds in an array of floats."""

from math import inf

import create
import numpy as np
import pytest
from model import CELLS, POINTS
from reference_threshold import IN_LIST


@pytest.fixture
def found(winnow):
    def run(values, listed, component=0):
        options = {"ThresholdFunction": IN_LIST, "Values": listed}
        cloud = create.cloud(range(len(values)), point={"v": values})
        points = winnow.run(
            "ThresholdPoints", cloud, Array=(POINTS, "v"), InputArrayComponent=component, **options
        )
        options["SelectedComponent"] = component
        cells = winnow.run("Threshold", create.samples(values), Array=(CELLS, "v"), **options)
        assert cells.x == points.x
        return cells.x

    return run


@pytest.mark.parametrize("listed", [0.1, -999.9, 1e20, -3.4028235e38, 1e-45, -99_999_999])
def test_the_nearest_float_and_no_other(found, listed):
    nearest = np.float32(listed)
    with np.errstate(over="ignore"):
        below, above = np.nextafter(nearest, np.float32([-inf, inf]))
    assert found(np.float32([below, nearest, above]), [listed]) == [1]


def test_doubles_are_compared_as_they_are(found):
    assert found(np.float64([np.float32(0.1), 0.1]), [0.1]) == [1]
    assert found(np.float64([2**53, 1]), [2**53 + 1, 1]) == [1]


def test_what_floats_cannot_hold_finds_neither_zero_nor_infinity(found):
    values = np.float32([0, inf, -inf, 1])
    assert found(values, [1e-60, 1e60, -1e60, 1]) == [3]
    assert found(values, [-0.0, -inf]) == [0, 2]


def test_a_magnitude_of_floats_is_a_float(found):
    values = np.float32([[0.1, 0], [0.3, 0.4], [0.3, 0.41]])
    assert found(values, [0.1, 0.5], component=2) == [0, 1]
