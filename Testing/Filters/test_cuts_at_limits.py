"""Cuts of fields and meshes that reach the ends of what a number holds."""

import create
import numpy as np
import pytest
from harness import between
from model import POINTS, is_empty
from pytest import approx
from reference_cuts import size

CUT = {"Array": (POINTS, "f"), "CutCells": True}
SURFACE = 2


@pytest.mark.parametrize("sign", [1, -1])
def test_an_infinite_bound_holds_the_infinite_values(winnow, sign):
    along = sign * np.array([0, 1, 2, np.inf, np.inf])
    data = create.image((5, 5, 5), point={"f": np.tile(along, 25)})
    options = CUT | between(*sorted([sign * 0.5, sign * np.inf]))
    assert size(winnow.run("Threshold", data, **options), 3) == approx(3.5 * 16)
    faces = winnow.run("Threshold", data, OutputMode=SURFACE, **options)
    assert size(faces, 2) == approx(2 * 16 + 3.5 * 16)

    options |= between(-np.inf, np.inf)
    assert is_empty(winnow.run("Threshold", data, OutputMode=SURFACE, Invert=True, **options))
