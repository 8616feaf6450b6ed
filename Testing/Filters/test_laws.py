"""Every filter against the laws. L2 is in test_laws_of_routes.py."""

import pytest
import vtkwinnow
from laws import accounts, blocks, hidden, options, pieces, place, validity, writing
from laws.cases import COUNT, holds
from laws.filters import FILTERS


def each(rows):
    return pytest.mark.parametrize("row", rows, ids=lambda row: row.name)


every_filter = each(FILTERS)


def test_every_filter_has_a_row():
    classes = {name for name in dir(vtkwinnow) if name.startswith("vtkWinnow")}
    others = {
        "vtkWinnowFilter",
        "vtkWinnowThresholdBase",
        "vtkWinnowContourBase",
        "vtkWinnowDeviceArray",
        "vtkWinnowRuntime",
    }
    assert classes - others == {f"vtkWinnow{row.kind}" for row in FILTERS}


@every_filter
def test_l1_outputs_are_valid(winnow, row):
    holds(validity.outputs_are_valid, winnow, row, 2 * COUNT)


@every_filter
def test_l3_among_others_as_alone(winnow, row):
    holds(blocks.among_others_as_alone, winnow, row, (COUNT + 1) // 2)


@every_filter
def test_l4_an_output_is_its_own(winnow, row):
    holds(writing.an_output_is_its_own, winnow, row)


@every_filter
@pytest.mark.parametrize("law", [writing.results_follow_a_write, writing.ranges_follow_a_write])
def test_l5_never_staler_than_stock(winnow, law, row):
    holds(law, winnow, row)


@every_filter
def test_l6_hidden_is_absent(winnow, row):
    holds(hidden.hidden_is_absent, winnow, row, 2 * COUNT)


# Regions join the levels, whose extracted cells no longer show that they touch.
@each([row for row in FILTERS if not row.polydata_only and row.gives != "regions"])
def test_l6_refined_is_absent(winnow, row):
    holds(hidden.refined_is_absent, winnow, row, (COUNT + 1) // 2)


@every_filter
@pytest.mark.parametrize("law", [pieces.cut_up_is_whole, pieces.cut_up_is_whole_after_another])
def test_l7_cut_up_is_whole(winnow, law, row):
    holds(law, winnow, row)


# A slice is taken at a place. Contour stands for it.
@each([row for row in FILTERS if row.kind != "Slice"])
def test_l8_place_does_not_matter(winnow, row):
    holds(place.place_does_not_matter, winnow, row)


@pytest.mark.parametrize(
    ("row", "name"),
    [pytest.param(row, name, id=f"{row.name}-{name}") for row in FILTERS for name in row.adds],
)
def test_l9_options_add(winnow, row, name):
    holds(options.adding(name, row.adds[name]), winnow, row)


@each([row for row in FILTERS if row.gives == "table"])
def test_l10_every_value_is_counted(winnow, row):
    holds(accounts.every_value_is_counted, winnow, row, 4 * COUNT)


@each([row for row in FILTERS if row.gives != "table"])
def test_l10_no_filler_passes_for_data(winnow, row):
    holds(accounts.no_filler_passes_for_data, winnow, row)


@each(
    [row for row in FILTERS if row.kind.startswith("Threshold") or "MergeBlocks" in row.by_blocks]
)
def test_l10_a_missing_array_is_said_or_is_no_value(winnow, row):
    holds(accounts.a_missing_array_is_said_or_is_no_value, winnow, row)


@each([row for row in FILTERS if row.name == row.kind and "Clean" not in row.name])
def test_l10_every_option_has_an_effect(cpu, row):
    assert options.idle_options(cpu, row) == set()
