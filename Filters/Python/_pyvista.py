"""PyVista objects as a filter's input and output. Imported once the user has passed one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from inspect import signature
from typing import Any

import pyvista
from vtkmodules.vtkCommonCore import VTK_UNSIGNED_CHAR
from vtkmodules.vtkCommonDataModel import vtkCompositeDataSet, vtkDataObject, vtkMultiBlockDataSet

from .WinnowFilters import vtkWinnowFilter

_ASSOCIATIONS = {"POINT": 0, "CELL": 1, "NONE": 2}
_KINDS: dict[str, Callable[[Any], bool]] = {
    "_association_bitarray_names": lambda array: array.GetDataType() == VTK_UNSIGNED_CHAR,
    "_association_complex_names": lambda array: array.GetNumberOfComponents() == 2,
}
_OWN_ARRAYS = {"vtkGhostType", "vtkOriginalPointIds"}
# An older PyVista does not validate, and has no such argument.
_UNCHECKED = {"validate": False} if "validate" in signature(pyvista.wrap).parameters else {}
_wrap = partial(pyvista.wrap, **_UNCHECKED)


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
            wrapped = _wrap(block)
        self.SetBlock(index, wrapped)
        self._refs[wrapped.memory_address] = wrapped
        return wrapped


def prepare(algorithm: vtkWinnowFilter, data: pyvista.DataObject) -> Any:
    """Gives the composite for the filter to fill, if the output is one."""
    if isinstance(data, pyvista.MultiBlock):
        return MultiBlock()
    if isinstance(data, pyvista.PartitionedDataSet):
        # To wrap one afterwards would copy all its arrays.
        return pyvista.PartitionedDataSet()
    if isinstance(data, pyvista.DataSet):
        # VTK has active scalars on both the points and the cells; PyVista has one of the two.
        association, name = data.active_scalars_info
        if name is not None:
            algorithm.SetInputArrayToProcess(0, 0, 0, association.value, name)
    return None


def leaves_of(data: vtkCompositeDataSet) -> Iterator[Any]:
    """An iterator of VTK's, at each leaf in turn."""
    place = data.NewIterator()
    place.InitTraversal()
    while not place.IsDoneWithTraversal():
        yield place
        place.GoToNextItem()


def _marked(mesh: vtkDataObject, kind: str, association: str) -> set[str]:
    """VTK has no boolean or complex arrays, so PyVista keeps their names."""
    return getattr(mesh, kind, {}).get(association) or set()


def _has_marks(mesh: vtkDataObject) -> bool:
    return any(any(getattr(mesh, kind, {}).values()) for kind in _KINDS)


def _may_have_marks(mesh: vtkDataObject) -> bool:
    fields = map(mesh.GetAttributesAsFieldData, _ASSOCIATIONS.values())
    arrays = (own.GetArray(index) for own in fields for index in range(own.GetNumberOfArrays()))
    return any(fits(array) for array in arrays if array is not None for fits in _KINDS.values())


def _mark_like(mesh: pyvista.DataSet, sources: list[vtkDataObject], as_voxels: bool) -> None:
    """Marks the arrays that all sources which have them mark, if their type has stayed."""
    for kind, fits in _KINDS.items():
        for association, number in _ASSOCIATIONS.items():
            origin = "POINT" if as_voxels and association == "CELL" else association
            marked = [_marked(source, kind, origin) for source in sources]
            arrays = mesh.GetAttributesAsFieldData(number)
            getattr(mesh, kind)[association] = {
                name
                for name in set().union(*marked)
                if arrays.GetArray(name) is not None
                and fits(arrays.GetArray(name))
                and all(
                    name in names
                    or not source.GetAttributesAsFieldData(_ASSOCIATIONS[origin]).HasArray(name)
                    for source, names in zip(sources, marked)  # noqa: B905
                )
            }


def _wrap_leaf(output: vtkDataObject, source: pyvista.DataSet, algorithm: vtkWinnowFilter) -> Any:
    wrapped = _wrap(output)
    wrapped.copy_meta_from(source, deep=True)
    # With a cell array to test, the samples stay points, and keep their arrays.
    as_voxels = (
        algorithm.IsA("vtkWinnowThreshold")
        and algorithm.GetSamplesAsVoxels()
        and not any(map(wrapped.GetPointData().HasArray, set(source.point_data) - _OWN_ARRAYS))
        and source.IsA("vtkImageData")
        and any(map(wrapped.GetCellData().HasArray, source.point_data))
    )
    _mark_like(wrapped, [source], as_voxels)
    return wrapped


def wrap_output(algorithm: vtkWinnowFilter, data: pyvista.DataObject, output: Any) -> Any:
    if output.IsA("vtkTable"):
        return output
    if isinstance(data, pyvista.DataSet):
        return _wrap_leaf(output, data, algorithm)
    if output.IsA("vtkDataSet"):
        merged = _wrap(output)
        # VTK scans all of PyVista's blocks for each one that Python lets go, so spare it that.
        if _may_have_marks(merged):
            _mark_like(merged, [place.GetCurrentDataObject() for place in leaves_of(data)], False)
        return merged
    for place in leaves_of(data):
        source = place.GetCurrentDataObject()
        if _has_marks(source) and (leaf := output.GetDataSet(place)) is not None:
            output.SetDataSet(place, _wrap_leaf(leaf, source, algorithm))
    if isinstance(output, pyvista.PartitionedDataSet):
        output.wrap_nested()
    return _wrap(output)
