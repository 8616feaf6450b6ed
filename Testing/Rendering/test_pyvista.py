"""The switch that puts the mappers behind code that knows nothing of them."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest
import vtkwinnow
from scenes import SIDE, VTK
from vtkmodules.vtkRenderingCore import vtkPolyDataMapper

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def switch_off():
    yield
    vtkwinnow.rendering.disable()


@pytest.fixture
def pyvista():
    return pytest.importorskip("pyvista")


def test_the_switch_holds_for_new_mappers():
    stock = vtkPolyDataMapper().GetClassName()
    for _ in range(2):
        vtkwinnow.rendering.enable()
        vtkwinnow.rendering.enable()
        assert vtkwinnow.rendering.is_enabled()
        assert vtkPolyDataMapper().GetClassName() == "vtkWinnowMapper"
        vtkwinnow.rendering.disable()
        assert not vtkwinnow.rendering.is_enabled()
        assert vtkPolyDataMapper().GetClassName() == stock != "vtkWinnowMapper"


def test_an_unedited_add_mesh(pyvista):
    def picture(mesh, **options):
        plotter = pyvista.Plotter(off_screen=True, window_size=[SIDE, SIDE])
        plotter.add_mesh(mesh, show_scalar_bar=False, **options)
        pixels = plotter.screenshot()
        plotter.close()
        return pixels

    grid = pyvista.Wavelet().threshold(150)
    # With smooth_shading, PyVista itself reads freed memory, which stops a sanitized run.
    cases = [(grid, {"show_edges": True}), (grid.contour(3, compute_normals=True), {})]
    if VTK >= (9, 3):
        cases.append((pyvista.MultiBlock([pyvista.Sphere(), pyvista.Cone(center=(2, 0, 0))]), {}))
    for mesh, options in cases:
        vtkwinnow.rendering.enable()
        picture(pyvista.Line())
        assert vtkwinnow.rendering.last_build().path == "VTK"
        ours = picture(mesh, **options)
        assert vtkwinnow.rendering.last_build().path == "Host"
        vtkwinnow.rendering.disable()
        assert np.array_equal(ours, picture(mesh, **options)) and ours.std() > 10


def test_the_slider_example(pyvista, monkeypatch, capsys):
    def drag(plotter):
        slider = getattr(plotter, "widgets", plotter).slider_widgets[0]
        plotter.window_size = SIDE, SIDE
        plotter.screenshot()
        slider.GetRepresentation().SetValue(slider.GetRepresentation().GetValue() * 1.1)
        slider.InvokeEvent("InteractionEvent")
        plotter.close()

    monkeypatch.setattr(pyvista, "OFF_SCREEN", True)
    monkeypatch.setattr(pyvista.Plotter, "show", drag)
    runpy.run_path(str(ROOT / "Examples/Python/slider.py"), run_name="__main__")
    faces = re.findall(r"([\d,]+) faces .*(Host|Device)", capsys.readouterr().out)
    assert faces and int(faces[-1][0].replace(",", "")) > 1000
