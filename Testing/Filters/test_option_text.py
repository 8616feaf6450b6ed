"""Lists and criteria as people type them in ParaView's panel."""

import create
import numpy as np
import pytest
from model import CELLS
from random_data import seeded
from reference_threshold import IN_LIST


def threshold(winnow, values, *rows, **options):
    data = create.samples(values)
    algorithm = winnow.make("Threshold", data, Array=(CELLS, "v"), **options)
    for row in rows:
        algorithm.AddCriterionFromText(*row)
    return algorithm


def test_a_blank_row_is_ignored(winnow):
    rows = [""] * 5, [" ", " ", "", "\t", ""], ["cells ", "v", " ", " 2", ""]
    assert winnow.update(threshold(winnow, [1, 2, 3], *rows)).cell("v") == [2, 3]
    either = threshold(winnow, [1, 2, 3], rows[0], CriteriaMode=1, LowerThreshold=3)
    assert winnow.update(either).cell("v") == [3]


def test_a_row_with_bounds_needs_a_name(winnow):
    winnow.update_fails(threshold(winnow, [1], ["", "", "", "0", "1"]), "has no array name")


@seeded
def test_whole_bounds_are_exact(winnow, draw):
    middle = draw.choice([2**53, -(2**53), 2**63 - 3000, -(2**63) + 3000, 2**64 - 3000])
    values = [middle + draw.randint(-4, 4) * draw.choice([1, 700]) for _ in range(30)]
    lower, upper = draw.choice(values), draw.choice(values)
    dtype = draw.choice([np.uint64 if middle > 2**63 else np.int64, np.float64])
    values = np.array(values, dtype)
    algorithm = threshold(winnow, values, ["", "v", "", str(lower), str(upper)])
    assert winnow.update(algorithm).cell("v") == [v for v in values.tolist() if lower <= v <= upper]


@pytest.mark.parametrize("text", ["1,5 2,5", "1,5, 2,5", "3 -1,5e3", "1,000,000 2"])
def test_commas_inside_numbers_are_ambiguous(winnow, text):
    algorithm = threshold(winnow, [1], ThresholdFunction=IN_LIST, ExactValues=text)
    winnow.update_fails(algorithm, "ambiguous")


@pytest.mark.parametrize("text", ["1,2,5", "1, 2, 5", "1 2\n5", "1,2,5 7", " 1 ,2 , 5,"])
def test_lists_that_can_be_read_one_way(winnow, text):
    algorithm = threshold(winnow, [1, 1.5, 2, 5], ThresholdFunction=IN_LIST, ExactValues=text)
    assert winnow.update(algorithm).cell("v") == [1, 2, 5]
