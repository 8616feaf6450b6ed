"""PyVista meshes are VTK data sets, so they need no conversion."""

import sys

import numpy as np
import pytest
import vtkwinnow
from model import CELLS

pyvista = pytest.importorskip("pyvista", reason="PyVista is not installed")


def test_a_mesh_goes_through_and_back_without_a_copy_of_the_input(winnow):
    mesh = pyvista.ImageData(dimensions=(4, 3, 2))
    values = np.arange(6.0)
    mesh.cell_data["v"] = values
    threshold = winnow.make("Threshold", mesh, Array=(CELLS, "v"), LowerThreshold=4)
    winnow.update(threshold)
    assert threshold.GetInputDataObject(0, 0) is mesh
    result = pyvista.wrap(threshold.GetOutput())
    assert isinstance(result, pyvista.UnstructuredGrid)
    assert result.cell_data["v"].tolist() == [4, 5]

    # A mask shares the input's arrays, so the NumPy array itself comes back.
    threshold.SetOutputModeToMask()
    winnow.update(threshold)
    assert np.shares_memory(pyvista.wrap(threshold.GetOutput()).cell_data["v"], values)


@pytest.mark.parametrize(
    "options", [{}, {"point_merging": False}, {"tolerance": 0.2}, {"polys_to_lines": False}]
)
def test_clean_runs_on_winnow_by_one_word(monkeypatch, options):
    mesh = pyvista.Sphere().separate_cells().extract_surface(algorithm=None)
    theirs = mesh.clean(**options)
    made = []

    def cleaner():
        made.append(vtkwinnow.vtkWinnowCleanPolyData())
        return made[-1]

    monkeypatch.setattr(sys.modules[mesh.clean.__module__]._vtk, "vtkCleanPolyData", cleaner)
    ours = mesh.clean(**options)
    assert made[0].GetExecutedBackend() != 0
    assert sorted(ours.points.tolist()) == sorted(theirs.points.tolist())
