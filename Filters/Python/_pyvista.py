"""PyVista objects as a filter's input and output. Imported once the user has passed one."""

from __future__ import annotations

from typing import Any

import pyvista
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkMultiBlockDataSet

from .WinnowFilters import vtkWinnowFilter


class MultiBlock(pyvista.MultiBlock):  # type: ignore[misc]
    """Wraps each block at its first use. To wrap all at once takes longer than the run."""

    def GetBlock(self, index: int) -> Any:
        block = super().GetBlock(index)
        if block is None or isinstance(block, pyvista.DataObject):
            return block
        if isinstance(block, vtkMultiBlockDataSet):
            wrapped = MultiBlock()
            wrapped.CompositeShallowCopy(block)
        else:
            wrapped = pyvista.wrap(block, validate=False)
        self.SetBlock(index, wrapped)
        self._refs[wrapped.memory_address] = wrapped
        return wrapped


def prepare(algorithm: vtkWinnowFilter, data: pyvista.DataObject) -> None:
    if isinstance(data, pyvista.MultiBlock):
        algorithm.SetOutput(MultiBlock())
    elif isinstance(data, pyvista.DataSet):
        # VTK has active scalars on both the points and the cells; PyVista has one of the two.
        association, name = data.active_scalars_info
        if name is not None:
            algorithm.SetInputArrayToProcess(0, 0, 0, association.value, name)


def wrap_like(output: vtkDataObject, data: pyvista.DataObject) -> Any:
    if output.IsA("vtkTable"):
        return output
    wrapped = pyvista.wrap(output, validate=False)
    if isinstance(wrapped, pyvista.DataSet) and isinstance(data, pyvista.DataSet):
        # Which arrays are active, and which are boolean or complex.
        wrapped.copy_meta_from(data, deep=True)
    return wrapped
