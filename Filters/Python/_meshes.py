"""The functions that give a mesh.

Each takes a VTK or PyVista data set or composite, and returns one of the same family.
"""

# PyVista's classes derive from VTK's, and where either has no types, the overloads look alike.
# mypy: disable-error-code="overload-overlap, overload-cannot-match"

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

from vtkmodules.vtkCommonCore import vtkIdTypeArray

from ._help import described
from ._keywords import (
    ArrayName,
    CellTests,
    ConnectivityOptions,
    MergeOptions,
    Merging,
    PointTests,
    Regions,
    SurfaceOptions,
    ThresholdOptions,
    ThresholdPointsOptions,
)
from ._options import WinnowError
from ._run import run
from ._thresholds import vtkWinnowThreshold, vtkWinnowThresholdPoints
from .WinnowFilters import vtkWinnowConnectivity, vtkWinnowMergePoints, vtkWinnowSurface

if TYPE_CHECKING:
    from typing import Unpack

    import pyvista
    from vtkmodules.vtkCommonDataModel import (
        vtkDataObject,
        vtkDataObjectTree,
        vtkDataSet,
        vtkPolyData,
        vtkUnstructuredGrid,
    )

Mesh = TypeVar("Mesh", bound="vtkDataSet")
Faces = TypeVar("Faces", bound="vtkPolyData")
Blocks = TypeVar("Blocks", bound="vtkDataObjectTree")

_CLIPPING = {
    "cell_minimum": "cell_clipping",
    "cell_maximum": "cell_clipping",
    "point_minimum": "point_clipping",
    "point_maximum": "point_clipping",
    "extent": "extent_clipping",
}


def _with_test(options: dict[str, Any]) -> dict[str, Any]:
    if options.get("values") is None and options.get("exact_values") is None:
        return options
    bounds = options.get("lower_threshold", -inf), options.get("upper_threshold", inf)
    if bounds != (-inf, inf) or options.get("threshold_function") not in (None, "in_list"):
        raise WinnowError("give either values or bounds, not both")
    return {**options, "threshold_function": "in_list"}


@overload
def threshold(
    data: Blocks, scalars: ArrayName | None = None, **options: Unpack[ThresholdOptions]
) -> Blocks: ...
@overload
def threshold(
    data: Mesh,
    scalars: ArrayName | None = None,
    *,
    output_mode: Literal["mask"],
    **options: Unpack[CellTests],
) -> Mesh: ...
@overload
def threshold(
    data: pyvista.DataSet,
    scalars: ArrayName | None = None,
    *,
    output_mode: Literal["extract"] = ...,
    **options: Unpack[CellTests],
) -> pyvista.UnstructuredGrid: ...
@overload
def threshold(
    data: pyvista.DataSet,
    scalars: ArrayName | None = None,
    *,
    output_mode: Literal["surface"],
    **options: Unpack[CellTests],
) -> pyvista.PolyData: ...
@overload
def threshold(
    data: vtkDataSet,
    scalars: ArrayName | None = None,
    *,
    output_mode: Literal["extract"] = ...,
    **options: Unpack[CellTests],
) -> vtkUnstructuredGrid: ...
@overload
def threshold(
    data: vtkDataSet,
    scalars: ArrayName | None = None,
    *,
    output_mode: Literal["surface"],
    **options: Unpack[CellTests],
) -> vtkPolyData: ...
@overload
def threshold(
    data: vtkDataObject, scalars: ArrayName | None = None, **options: Unpack[ThresholdOptions]
) -> vtkDataObject: ...
@described(vtkWinnowThreshold, ThresholdOptions)
def threshold(data: Any, scalars: ArrayName | None = None, **options: Any) -> Any:
    """The cells whose `scalars` lie within the inclusive bounds, or are among `values`.

    `scalars` is a name, or a pair such as ("cell", name); by default, the active scalars.

    >>> skin = vtkwinnow.threshold(mesh, "RTData", lower_threshold=150, output_mode="surface")
    """
    return run(vtkWinnowThreshold(), data, _with_test(options), ThresholdOptions, scalars)


@overload
def threshold_points(
    data: Blocks, scalars: ArrayName | None = None, **options: Unpack[ThresholdPointsOptions]
) -> Blocks: ...
@overload
def threshold_points(
    data: Mesh,
    scalars: ArrayName | None = None,
    *,
    output_mode: Literal["mask"],
    **options: Unpack[PointTests],
) -> Mesh: ...
@overload
def threshold_points(
    data: pyvista.DataSet,
    scalars: ArrayName | None = None,
    *,
    output_mode: Literal["extract"] = ...,
    **options: Unpack[PointTests],
) -> pyvista.PolyData: ...
@overload
def threshold_points(
    data: vtkDataSet,
    scalars: ArrayName | None = None,
    *,
    output_mode: Literal["extract"] = ...,
    **options: Unpack[PointTests],
) -> vtkPolyData: ...
@overload
def threshold_points(
    data: vtkDataObject, scalars: ArrayName | None = None, **options: Unpack[ThresholdPointsOptions]
) -> vtkDataObject: ...
@described(vtkWinnowThresholdPoints, ThresholdPointsOptions)
def threshold_points(data: Any, scalars: ArrayName | None = None, **options: Any) -> Any:
    """The points that pass, as polydata with a vertex for each.

    The tests are those of threshold.

    >>> hot = vtkwinnow.threshold_points(mesh, "RTData", lower_threshold=250)
    """
    algorithm = vtkWinnowThresholdPoints()
    return run(algorithm, data, _with_test(options), ThresholdPointsOptions, scalars)


@overload
def merge_points(
    data: Blocks, *, merge_blocks: Literal[False] = ..., **options: Unpack[Merging]
) -> Blocks: ...
@overload
def merge_points(data: Faces, **options: Unpack[Merging]) -> Faces: ...
@overload
def merge_points(data: pyvista.DataSet, **options: Unpack[Merging]) -> pyvista.UnstructuredGrid: ...
@overload
def merge_points(data: vtkDataSet, **options: Unpack[Merging]) -> vtkUnstructuredGrid: ...
@overload
def merge_points(
    data: pyvista.MultiBlock, *, merge_blocks: Literal[True], **options: Unpack[Merging]
) -> pyvista.UnstructuredGrid | pyvista.PolyData: ...
@overload
def merge_points(
    data: vtkDataObject, *, merge_blocks: Literal[True], **options: Unpack[Merging]
) -> vtkUnstructuredGrid | vtkPolyData: ...
@overload
def merge_points(data: vtkDataObject, **options: Unpack[MergeOptions]) -> vtkDataObject: ...
@described(vtkWinnowMergePoints, MergeOptions)
def merge_points(data: Any, **options: Any) -> Any:
    """The mesh with its coincident points merged; with `merge_blocks`, one mesh of all blocks.

    With a tolerance, points that are close merge too.

    >>> report = vtkwinnow.merge_points(vtkwinnow.surface(mesh), count_edges=True).GetFieldData()
    """
    relative, absolute = options.get("tolerance") or 0, options.get("absolute_tolerance") or 0
    if absolute != 0:
        options.setdefault("tolerance_is_absolute", True)
    if (relative if options.get("tolerance_is_absolute") else absolute) != 0:
        raise WinnowError("give either tolerance, which is relative, or absolute_tolerance")
    algorithm = vtkWinnowMergePoints()
    merged = run(algorithm, data, options, MergeOptions)
    if options.get("count_edges"):
        for counted in "OpenEdges", "NonManifoldEdges", "MergedPoints", "RemovedCells":
            count = vtkIdTypeArray()
            count.SetName(f"NumberOf{counted}")
            count.InsertNextValue(getattr(algorithm, f"GetNumberOf{counted}")())
            merged.GetFieldData().AddArray(count)
    return merged


@overload
def surface(data: Blocks, **options: Unpack[SurfaceOptions]) -> Blocks: ...
@overload
def surface(data: pyvista.DataSet, **options: Unpack[SurfaceOptions]) -> pyvista.PolyData: ...
@overload
def surface(data: vtkDataSet, **options: Unpack[SurfaceOptions]) -> vtkPolyData: ...
@overload
def surface(data: vtkDataObject, **options: Unpack[SurfaceOptions]) -> vtkDataObject: ...
@described(vtkWinnowSurface, SurfaceOptions)
def surface(data: Any, **options: Any) -> Any:
    """The external faces, as polydata.

    Any 2-D cells, lines and vertices come too.

    >>> faces = vtkwinnow.surface(mesh, pass_through_cell_ids=True)
    """
    switches = {_CLIPPING[key]: True for key in _CLIPPING if options.get(key) is not None}
    return run(vtkWinnowSurface(), data, switches | options, SurfaceOptions)


@overload
def connectivity(
    data: Blocks, scalars: ArrayName | None = None, **options: Unpack[ConnectivityOptions]
) -> Blocks: ...
@overload
def connectivity(
    data: Mesh,
    scalars: ArrayName | None = None,
    *,
    output_mode: Literal["label"],
    **options: Unpack[Regions],
) -> Mesh: ...
@overload
def connectivity(
    data: Faces,
    scalars: ArrayName | None = None,
    *,
    output_mode: Literal["extract"] = ...,
    **options: Unpack[Regions],
) -> Faces: ...
@overload
def connectivity(
    data: pyvista.DataSet,
    scalars: ArrayName | None = None,
    *,
    output_mode: Literal["extract"] = ...,
    **options: Unpack[Regions],
) -> pyvista.UnstructuredGrid: ...
@overload
def connectivity(
    data: vtkDataSet,
    scalars: ArrayName | None = None,
    *,
    output_mode: Literal["extract"] = ...,
    **options: Unpack[Regions],
) -> vtkUnstructuredGrid: ...
@overload
def connectivity(
    data: vtkDataObject, scalars: ArrayName | None = None, **options: Unpack[ConnectivityOptions]
) -> vtkDataObject: ...
@described(vtkWinnowConnectivity, ConnectivityOptions)
def connectivity(data: Any, scalars: ArrayName | None = None, **options: Any) -> Any:
    """The largest connected region, or those that `extraction_mode` names.

    `specified_regions` and `closest_point` choose their own mode. `scalars` names the point array
    for a `scalar_range`.

    >>> hot = vtkwinnow.threshold(mesh, "RTData", lower_threshold=200, output_mode="mask")
    >>> labelled = vtkwinnow.connectivity(hot, output_mode="label", adjacency="face")
    """
    for option, mode in ("specified_regions", "specified"), ("closest_point", "closest"):
        if options.get("extraction_mode") is None and options.get(option) is not None:
            options["extraction_mode"] = mode
    if options.get("scalar_range") is not None:
        options.setdefault("scalar_connectivity", True)
    if isinstance(periodic := options.get("periodic"), Iterable):
        options["periodic"] = [int(flag) for flag in periodic]
    if scalars is not None and not options.get("scalar_connectivity"):
        raise WinnowError("scalars has no effect without a scalar_range")
    return run(vtkWinnowConnectivity(), data, options, ConnectivityOptions, scalars)
