"""PyVista meshes are VTK data sets, so they need no conversion."""

import numpy as np
import pytest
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
