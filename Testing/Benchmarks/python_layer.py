"""What the functions and mesh.winnow add to a run, and 2,000 blocks beside PyVista."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from unittest.mock import patch

import numpy as np
import pyvista
import vtkwinnow
import vtkwinnow.accessor
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm
from vtkmodules.vtkFiltersCore import vtkThreshold
from vtkwinnow import _run


def milliseconds(call: Callable[[], object], repeat: int) -> float:
    """The median. Freeing the result is not timed."""
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        result = call()
        times.append(1e3 * (time.perf_counter() - start))
        del result
    return statistics.median(times)


def by_class(make: Callable[[], vtkAlgorithm], data: vtkDataObject) -> vtkAlgorithm:
    algorithm = make()
    algorithm.SetInputDataObject(data)
    algorithm.SetInputArrayToProcess(0, 0, 0, vtkDataObject.FIELD_ASSOCIATION_CELLS, "f")
    algorithm.SetLowerThreshold(0.5)
    algorithm.Update()
    return algorithm


def grid(x: int, y: int, z: int) -> pyvista.UnstructuredGrid:
    mesh = pyvista.ImageData(dimensions=(x + 1, y + 1, z + 1)).cast_to_unstructured_grid()
    mesh.cell_data["f"] = np.linspace(0, 1, mesh.n_cells)
    return mesh


def blocks(count: int) -> pyvista.MultiBlock:
    tile = grid(25, 20, 10)
    return pyvista.MultiBlock([tile.translate((25 * index, 0, 0)) for index in range(count)])


def added(call: Callable[[], object], repeat: int) -> float:
    """The time outside Update(). A difference of two runs would drown in their noise."""
    update, inside = _run._update_without_gil, []

    def timed(algorithm: vtkAlgorithm) -> None:
        inside.append(milliseconds(partial(update, algorithm), 1))

    with patch.object(_run, "_update_without_gil", timed):
        return statistics.median(milliseconds(call, 1) - inside[-1] for _ in range(repeat))


def main() -> None:
    print("| Input | Class | Function | It adds | The accessor adds | Stock |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, make, repeat in [
        ("1,000 cells", partial(grid, 10, 10, 10), 201),
        ("8 million cells", partial(grid, 200, 200, 200), 9),
        ("200 blocks", partial(blocks, 200), 9),
        ("2,000 blocks", partial(blocks, 2000), 9),
    ]:
        data = make()
        function = partial(vtkwinnow.threshold, data, "f", lower_threshold=0.5)
        is_blocks = isinstance(data, pyvista.MultiBlock)
        method = data.winnow.combine if is_blocks else partial(data.winnow.threshold, 0.5)
        row = [
            milliseconds(partial(by_class, vtkwinnow.vtkWinnowThreshold, data), repeat),
            milliseconds(function, repeat),
            added(function, repeat),
            added(method, repeat),
            milliseconds(partial(by_class, vtkThreshold, data), 3),
        ]
        print(f"| {name} | " + " | ".join(f"{ms:.4g}" for ms in row) + " |")
    for name, owner in ("mesh.winnow", data.winnow), ("PyVista", data):
        ms = milliseconds(partial(owner.combine, merge_points=True), 3)
        print(f"combine(merge_points=True) of the 2,000 blocks, {name}: {ms:.4g} ms")


if __name__ == "__main__":
    main()
