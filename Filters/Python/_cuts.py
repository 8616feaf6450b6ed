"""The functions that cut cells."""

# PyVista's classes derive from VTK's, and where either has no types, the overloads look alike.
# mypy: disable-error-code="overload-overlap, overload-cannot-match"

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, overload

from vtkmodules.vtkCommonDataModel import vtkPlane

from ._help import described
from ._keywords import ArrayName, ClipOptions, ContourOptions, SliceOptions
from ._meshes import Blocks
from ._options import WinnowError
from ._run import run
from .WinnowFilters import vtkWinnowClip, vtkWinnowContour, vtkWinnowSlice

if TYPE_CHECKING:
    from typing import Unpack

    import pyvista
    from vtkmodules.vtkCommonDataModel import (
        vtkDataObject,
        vtkDataSet,
        vtkPolyData,
        vtkUnstructuredGrid,
    )


def plane(normal: Sequence[float], origin: Sequence[float] = (0, 0, 0)) -> vtkPlane:
    """A plane for clip and slice."""
    if isinstance(normal, str) or len(normal) != 3 or len(origin) != 3:
        raise TypeError("a plane's normal and origin are three numbers each, such as (1, 0, 0)")
    made = vtkPlane()
    made.SetNormal(tuple(normal))
    made.SetOrigin(tuple(origin))
    return made


@overload
def clip(
    data: Blocks, scalars: ArrayName | None = None, **options: Unpack[ClipOptions]
) -> Blocks: ...
@overload
def clip(
    data: pyvista.DataSet, scalars: ArrayName | None = None, **options: Unpack[ClipOptions]
) -> pyvista.UnstructuredGrid: ...
@overload
def clip(
    data: vtkDataSet, scalars: ArrayName | None = None, **options: Unpack[ClipOptions]
) -> vtkUnstructuredGrid: ...
@overload
def clip(
    data: vtkDataObject, scalars: ArrayName | None = None, **options: Unpack[ClipOptions]
) -> vtkDataObject: ...
@described(vtkWinnowClip, ClipOptions)
def clip(data: Any, scalars: ArrayName | None = None, **options: Any) -> Any:
    """The part where the point array `scalars` is below `value`, or else within `clip_function`.

    >>> cool = vtkwinnow.clip(mesh, "RTData", value=150)
    >>> half = vtkwinnow.clip(mesh, clip_function=vtkwinnow.plane((1, 2, 3)))
    """
    if scalars is not None and options.get("clip_function") is not None:
        raise WinnowError("give either scalars or a clip_function, not both")
    return run(vtkWinnowClip(), data, options, ClipOptions, scalars)


@overload
def slice(data: Blocks, **options: Unpack[SliceOptions]) -> Blocks: ...
@overload
def slice(
    data: pyvista.DataSet, **options: Unpack[SliceOptions]
) -> pyvista.PolyData | pyvista.UnstructuredGrid: ...
@overload
def slice(
    data: vtkDataSet, **options: Unpack[SliceOptions]
) -> vtkPolyData | vtkUnstructuredGrid: ...
@overload
def slice(data: vtkDataObject, **options: Unpack[SliceOptions]) -> vtkDataObject: ...
@described(vtkWinnowSlice, SliceOptions)
def slice(data: Any, **options: Any) -> Any:
    """Where `cut_function` passes through the cells, as polydata.

    >>> layer = vtkwinnow.slice(mesh, cut_function=vtkwinnow.plane((0, 0, 1), origin=(0, 0, 2.5)))
    """
    return run(vtkWinnowSlice(), data, options, SliceOptions)


@overload
def contour(
    data: Blocks, scalars: ArrayName | None = None, **options: Unpack[ContourOptions]
) -> Blocks: ...
@overload
def contour(
    data: pyvista.DataSet, scalars: ArrayName | None = None, **options: Unpack[ContourOptions]
) -> pyvista.PolyData: ...
@overload
def contour(
    data: vtkDataSet, scalars: ArrayName | None = None, **options: Unpack[ContourOptions]
) -> vtkPolyData: ...
@overload
def contour(
    data: vtkDataObject, scalars: ArrayName | None = None, **options: Unpack[ContourOptions]
) -> vtkDataObject: ...
@described(vtkWinnowContour, ContourOptions)
def contour(data: Any, scalars: ArrayName | None = None, **options: Any) -> Any:
    """Where the point array `scalars` has one of the `contour_values`, as polydata.

    >>> shells = vtkwinnow.contour(mesh, "RTData", contour_values=[150, 200])
    """
    if options.get("contour_values") is None:
        raise WinnowError("contour needs contour_values")
    return run(vtkWinnowContour(), data, options, ContourOptions, scalars)
