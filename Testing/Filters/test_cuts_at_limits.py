"""Cuts of fields and meshes that reach the ends of what a number holds."""

import create
import numpy as np
import pytest
from harness import between
from model import POINTS, is_empty
from pytest import approx
from reference_cuts import size, sizes
from vtkmodules.vtkCommonDataModel import VTK_WEDGE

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


def test_the_normal_of_a_point_of_many_triangles(winnow):
    count = 2000
    turn = 2 * np.pi * np.arange(count) / count
    disc = np.vstack([[0, 0, 0], np.column_stack([np.cos(turn), np.sin(turn), 0 * turn])])
    rim = 1 + np.arange(count)
    fan = np.column_stack([0 * rim, rim, np.roll(rim, 1)])
    xyz = np.vstack([disc, disc + np.array([0, 0, 1])])
    wedges = np.hstack([fan, fan + len(disc)])
    data = create.uniform_grid(xyz, VTK_WEDGE, wedges, point={"f": xyz[:, 2]})
    cut = winnow.run("Contour", data, Array=(POINTS, "f"), ContourValues=[0.5])
    (normals,) = (each.values for each in cut.point_data if each.name == "Normals")
    assert len(normals) == len(disc) and (normals == normals[0]).all()
    assert abs(normals[0]).tolist() == [0, 0, 1]


@pytest.mark.parametrize("gap", [1e-7, 1e-6, 1e-5])
def test_slivers_do_not_turn_the_normals_of_a_plane(winnow, gap):
    data = create.image((9, 9, 9), (20.3, 30.7, 10.1))
    steps = np.indices((9, 9, 9)).reshape(3, -1)[::-1].T
    create.attach(data, {"f": steps @ [1.0, 2, 2]})
    cut = winnow.run(
        "Contour", data, Array=(POINTS, "f"), ContourValues=[20 + gap], OutputPointsPrecision=0
    )
    (normals,) = (each.values for each in cut.point_data if each.name == "Normals")
    # The other points are only in triangles that are too small to be seen.
    seen = cut.cells.ids.reshape(-1, 3)[sizes(cut)[2] > 1e-3]
    assert len(seen) > 100 and (normals[seen] @ [-1, -2, -2] / 3).min() > 0.999
