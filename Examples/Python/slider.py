"""A slider that moves a threshold through a scan, in PyVista: python slider.py"""

import time
from pathlib import Path

import pyvista
import vtkwinnow

SCAN = Path(__file__).resolve().parents[2] / "Data" / "rock.vti"


def main() -> None:
    vtkwinnow.rendering.enable()
    scan = pyvista.read(SCAN)
    name, (low, high) = scan.active_scalars_name, scan.get_data_range()

    threshold = vtkwinnow.vtkWinnowThreshold()
    threshold.SetInputData(scan)
    threshold.SetInputArrayToProcess(0, 0, 0, scan.active_scalars_info.association.value, name)
    threshold.SetOutputMode(threshold.OUTPUT_SURFACE)
    # The scan does not change, so it need reach the GPU only once.
    threshold.KeepOnDeviceOn()
    threshold.Update()

    plotter = pyvista.Plotter()
    actor = plotter.add_mesh(pyvista.wrap(threshold.GetOutput()), clim=(low, high))
    # With no filter of PyVista's between them, the mapper finds the surface on the GPU.
    actor.mapper.SetInputConnection(threshold.GetOutputPort())

    def move(bound: float) -> None:
        start = time.perf_counter()
        threshold.SetLowerThreshold(bound)
        threshold.Update()
        plotter.render()
        faces, path = (
            threshold.GetOutput().GetNumberOfCells(),
            vtkwinnow.rendering.last_build().path,
        )
        print(f"{faces:,} faces in {1e3 * (time.perf_counter() - start):.0f} ms, path: {path}")

    plotter.add_slider_widget(move, (low, high), title=name, interaction_event="always")
    plotter.show()


if __name__ == "__main__":
    main()
