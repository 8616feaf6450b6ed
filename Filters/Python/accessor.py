"""mesh.winnow: PyVista's methods, with their arguments, defaults and results, run by Winnow.

PyVista imports this through its entry point. Where Winnow is on PYTHONPATH, import it yourself.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
import pyvista
from numpy.typing import ArrayLike

from . import _cuts, _meshes
from ._keywords import ArrayName, Extraction, MergeOptions, RegionOrder
from ._options import WinnowError, choose
from ._pyvista import leaves_of
from ._run import run
from ._sides import has_sides, part_sides
from .WinnowFilters import vtkWinnowCleanPolyData

if not hasattr(pyvista, "register_dataset_accessor"):
    raise ImportError(f"mesh.winnow needs PyVista 0.48 or newer, not {pyvista.__version__}")

_GHOSTS = "vtkGhostType"
_ON_POINTS = "WinnowScalarsOnPoints"
_POINT_IDS = "WinnowPointIds"
_APPENDING: dict[str, Any] = {
    "merge_blocks": True,
    "remove_partial_arrays": True,
    "remove_unused_points": False,
    "convert_lines_to_points": False,
    "convert_polys_to_lines": False,
    "convert_strips_to_polys": False,
}

_ANY_INPUT = "variable_input"
_INPUTS = {
    "specified": "region_ids",
    "point_seed": "point_ids",
    "cell_seed": "cell_ids",
    "closest": "closest_point",
}

_AXES = {
    sign + name: np.eye(3)[axis] * (-1 if sign else 1)
    for sign in ("", "-")
    for axis, name in enumerate("xyz")
}

_mask = partial(_meshes.threshold, output_mode="mask")


def _array(mesh: pyvista.DataSet, name: str | None, preference: Any) -> ArrayName:
    """The array that PyVista would take. For a name that is nowhere, the filter gives the error."""
    if name is None:
        name = mesh.active_scalars_name
    if name is None:
        name = pyvista.set_default_active_scalars(mesh.copy(deep=False)).name
    if name not in mesh.point_data and name not in mesh.cell_data:
        return name
    return pyvista.get_array_association(mesh, name, preference=preference).name.lower(), name


def _points_dtype() -> Any:
    return getattr(getattr(pyvista, "global_config", None), "points_dtype", None)


def _sample_block(blocks: pyvista.MultiBlock, name: str | None) -> pyvista.DataSet | None:
    """A block that stands for all, if one run with its array gives what a run on each would."""
    samples = {}
    for place in leaves_of(blocks):
        leaf = place.GetCurrentDataObject()
        if leaf.GetNumberOfPoints() == 0:
            continue
        active = None if name else pyvista.wrap(leaf, validate=False).active_scalars_info
        own = name or (active and active.name)
        if not own or isinstance(leaf, pyvista.PointSet):
            return None
        arrays = leaf.GetPointData().GetArray(own), leaf.GetCellData().GetArray(own)
        samples[own, tuple(0 if a is None else a.GetNumberOfComponents() for a in arrays)] = leaf
    # A block without the array gives an empty one, unless all lack it.
    found = [leaf for (_, widths), leaf in samples.items() if any(widths)] or [*samples.values()]
    is_alike = len(found) == 1 and _points_dtype() is None
    return pyvista.wrap(found[0], validate=False) if is_alike else None


def _on_points(mesh: pyvista.DataSet, array: ArrayName) -> tuple[pyvista.DataSet, ArrayName]:
    """PyVista joins cells by a cell array's means at their points."""
    if isinstance(array, str) or array[0] == "point":
        return mesh, array
    alone, mesh = type(mesh)(), mesh.copy(deep=False)
    alone.copy_structure(mesh)
    alone.cell_data[_ON_POINTS] = mesh.cell_data[array[1]]
    mesh.point_data.set_array(alone.cell_data_to_point_data()[_ON_POINTS], _ON_POINTS)
    return mesh, ("point", _ON_POINTS)


def _ids(given: ArrayLike, option: str, count: float = np.inf) -> list[int]:
    ids = np.asarray(given).ravel()
    if ids.dtype == bool and ids.size == count:
        ids = np.flatnonzero(ids)
    if ids.dtype.kind not in "iuf" or not ((ids >= 0) & (ids < count) & (ids % 1 == 0)).all():
        raise WinnowError(f"{option} must be whole numbers from 0 up to {count}, or a mask of all")
    return list(map(int, ids))


def _pair(given: Any, option: str) -> dict[str, Any]:
    if len(given) != 2 or given[0] > given[1]:
        raise WinnowError(f"{option} must be a range (lower, upper), not {given}")
    return {"lower_threshold": given[0], "upper_threshold": given[1]}


def _choice_of_regions(
    mesh: pyvista.DataSet, mode: Extraction, inputs: dict[str, Any]
) -> dict[str, Any]:
    named = [name for name, value in inputs.items() if value is not None]
    usable = [name for name in named if mode in _INPUTS and name in (_INPUTS[mode], _ANY_INPUT)]
    for name in named:
        if name not in usable[:1]:
            cause = f"beside {usable[0]}" if name in usable else f"with extraction_mode={mode!r}"
            raise WinnowError(f"{name} has no effect {cause}")
    if mode in _INPUTS and not named:
        raise WinnowError(f"the mode {mode!r} needs {_INPUTS[mode]}")
    given: Any = inputs[named[0]] if named else None
    options: dict[str, Any] = {"extraction_mode": mode}
    if mode == "closest":
        options["closest_point"] = np.asarray(given, float).ravel().tolist()
    elif mode == "specified":
        options["specified_regions"] = _ids(given, "region_ids")
    elif mode == "point_seed":
        options["seeds"] = _ids(given, "point_ids", mesh.n_points)
    elif mode == "cell_seed":
        options["seeds"] = _ids(given, "cell_ids", mesh.n_cells)
    return options


def _is_double(mesh: pyvista.DataSet) -> bool:
    """Whether this is a lattice for which vtkDataSetSurfaceFilter makes points of doubles."""
    if mesh.IsA("vtkRectilinearGrid"):
        return bool(mesh.GetXCoordinates().IsA("vtkDoubleArray"))
    return bool(mesh.IsA("vtkImageData"))


def _tidy_regions(regions: pyvista.DataSet, source: pyvista.DataSet, labelled: bool) -> None:
    """Leaves the arrays that PyVista leaves, with the same one active."""
    spare = [_ON_POINTS, "vtkOriginalPointIds", "vtkOriginalCellIds"]
    spare += [] if labelled else ["RegionId"]
    for association in regions.POINT, regions.CELL:
        had_ghosts = source.GetAttributes(association).HasArray(_GHOSTS)
        for name in spare + ([] if had_ghosts else [_GHOSTS]):
            regions.GetAttributes(association).RemoveArray(name)
    regions.copy_meta_from(source, deep=True)
    association, active = ("point", "RegionId") if labelled else source.active_scalars_info
    if not labelled:
        regions.set_active_scalars(None)
    if active in regions.array_names:
        regions.set_active_scalars(active, preference=association)


def _plane_of(mesh: pyvista.DataObject, normal: Any, origin: Any, plane: Any) -> tuple[Any, Any]:
    """The unit normal and the origin."""
    if plane is not None:
        if normal is not None or origin is not None:
            raise WinnowError("give either a plane, or a normal and an origin")
        normal, origin = plane.point_normals[0], plane.points.mean(axis=0)
        if np.ptp((plane.points - origin) @ normal) > 1e-5 * plane.length:
            raise WinnowError("the points of plane do not lie in one plane")
    if normal is None or isinstance(normal, str):
        normal = choose("normal", (normal or "x").lower(), _AXES)
    normal, origin = (
        np.ravel(v).astype(float) for v in (normal, mesh.center if origin is None else origin)
    )
    if normal.size != 3 or origin.size != 3:
        raise WinnowError("normal and origin must each be three numbers")
    return normal / (np.linalg.norm(normal) or 1), origin


@pyvista.register_dataset_accessor("winnow", pyvista.DataObject)
class Accessor:
    """Winnow's versions of this mesh's methods. PyVista's pages describe their arguments."""

    def __new__(cls, mesh: pyvista.DataObject) -> Any:
        for kind, accessor in _ACCESSORS.items():
            if isinstance(mesh, kind):
                return super().__new__(accessor)
        raise AttributeError(f"a {type(mesh).__name__} has no methods that Winnow runs")

    def __init__(self, mesh: pyvista.DataObject) -> None:
        self._mesh = mesh

    def _finish(self, result: pyvista.DataSet, inplace: bool = False) -> pyvista.DataSet:
        dtype = _points_dtype()
        if dtype == "preserve":
            dtype = self._mesh.points.dtype if self._mesh.IsA("vtkPointSet") else None
        if dtype is not None:
            result.points = result.points.astype(dtype, copy=False)
        if isinstance(self._mesh, pyvista.PointSet):
            result = result.cast_to_pointset()
        if inplace and isinstance(self._mesh, type(result)):
            if self._mesh.n_points > 0 and self._mesh.n_cells == 0:
                raise WinnowError(
                    "no cell uses these points, so inplace=True would erase them all."
                    " vtkwinnow.merge_points takes a cloud without cells"
                )
            self._mesh.copy_from(result, deep=False)
            return self._mesh
        return result

    def _with_cells(self) -> Any:
        is_cloud = isinstance(self._mesh, pyvista.PointSet)
        return self._mesh.cast_to_polydata(deep=False) if is_cloud else self._mesh

    def _finish_clips(self, parts: list[Any], inplace: bool) -> Any:
        """Gives one part or both, each as polydata if the mesh is that."""
        if isinstance(self._mesh, pyvista.PolyData):
            parts = list(map(_meshes.surface, parts))
        parts = list(map(self._finish, parts))
        if inplace and not isinstance(self._mesh, type(parts[0])):
            raise TypeError(f"a {type(self._mesh).__name__} cannot be clipped in place")
        if inplace:
            self._mesh.copy_from(parts[0], deep=False)
            parts[0] = self._mesh
        return tuple(parts) if len(parts) > 1 else parts[0]

    def clip(
        self,
        normal: ArrayLike | None = None,
        origin: ArrayLike | None = None,
        invert: bool = True,
        value: float = 0.0,
        inplace: bool = False,
        return_clipped: bool = False,
        progress_bar: bool = False,
        crinkle: bool = False,
        plane: pyvista.PolyData | None = None,
    ) -> Any:
        """The part behind a plane, which by default faces along x through the centre."""
        mesh = self._with_cells()
        normal, origin = _plane_of(mesh, normal, origin, plane)
        if isinstance(mesh, pyvista.MultiBlock):
            if inplace:
                raise TypeError("a MultiBlock cannot be clipped in place")

            def part(block: pyvista.DataSet, side: int) -> Any:
                flags = invert, value, False, side > 0, progress_bar, crinkle
                clipped = block.winnow.clip(normal, origin, *flags)
                return clipped[1] if side else clipped

            blocks = [mesh.generic_filter(part, side) for side in range(1 + return_clipped)]
            return tuple(blocks) if return_clipped else blocks[0]
        if crinkle:
            mesh = mesh.copy(deep=False)
            mesh.cell_data.set_array(np.arange(mesh.n_cells), "cell_ids")
        run_side = partial(
            _cuts.clip,
            mesh,
            clip_function=_cuts.plane(normal, origin + value * normal),
            preserve_input_cells=crinkle,
            progress_bar=progress_bar,
        )
        parts = [run_side(invert=bool(invert))]
        if return_clipped and crinkle:
            kept = parts[0].cell_data.get("cell_ids", [])
            parts.append(_meshes.threshold(mesh, ("cell", "cell_ids"), values=kept, invert=True))
        elif return_clipped:
            parts.append(run_side(invert=not invert))
        return self._finish_clips(parts, inplace)

    def slice(
        self,
        normal: ArrayLike | None = None,
        origin: ArrayLike | None = None,
        generate_triangles: bool = False,
        contour: bool = False,
        progress_bar: bool = False,
        plane: pyvista.PolyData | None = None,
    ) -> Any:
        """Where a plane passes through the cells. Solids always give triangles."""
        if isinstance(self._mesh, pyvista.PointSet):
            raise pyvista.core.errors.PointSetDimensionReductionError
        function = _cuts.plane(*_plane_of(self._mesh, normal, origin, plane))
        cut = _cuts.slice(self._mesh, cut_function=function, progress_bar=progress_bar)

        def finish(part: Any) -> Any:
            return self._finish(part.winnow.contour() if contour and part.n_cells else part)

        if isinstance(cut, pyvista.MultiBlock):
            return cut.generic_filter(finish) if contour or _points_dtype() else cut
        return finish(cut)

    def threshold(
        self,
        value: float | Sequence[float] | None = None,
        scalars: str | None = None,
        invert: bool = False,
        continuous: bool = False,
        preference: Literal["point", "cell"] = "cell",
        all_scalars: bool = False,
        component_mode: Literal["component", "all", "any"] = "all",
        component: int = 0,
        method: Literal["upper", "lower"] = "upper",
        progress_bar: bool = False,
    ) -> Any:
        """The cells at or above `value`, or within it if it is a range. With none, all but NaN.

        A MultiBlock gives a MultiBlock, as generic_filter("threshold", ...) does.
        """
        arguments = {name: given for name, given in locals().items() if name != "self"}
        mesh = self._with_cells()
        sample = _sample_block(mesh, scalars) if isinstance(mesh, pyvista.MultiBlock) else mesh
        if sample is None:
            return mesh.generic_filter(lambda block: block.winnow.threshold(**arguments))
        array = _array(sample, scalars, preference)
        bounds: dict[str, Any] = {}
        is_range = isinstance(value, (Sequence, np.ndarray))
        if method.lower() != "upper" and (is_range or value is None):
            raise WinnowError("method has no effect unless value is one number")
        if component != 0 and component_mode != "component":
            raise WinnowError("component has no effect without component_mode='component'")
        if is_range:
            bounds = _pair(value, "value")
        elif value is not None:
            bound = {"upper": "lower_threshold", "lower": "upper_threshold"}
            bounds = {choose("method", method.lower(), bound): value}
        modes = {"component": "selected", "all": "all", "any": "any"}
        if component_mode == "component" and not isinstance(array, str):
            # The class would take one more for the magnitude.
            count = getattr(sample, f"{array[0]}_data")[array[1]][:1].size
            if isinstance(component, (int, np.integer)) and not 0 <= component < count:
                raise WinnowError(f"'{array[1]}' has {count} components, so none is {component}")
        kept = _meshes.threshold(
            mesh,
            array,
            invert=invert,
            # If all corners lie within the bounds, so does the range between them.
            use_continuous_cell_range=continuous and not all_scalars,
            all_scalars=all_scalars,
            component_mode=choose("component_mode", component_mode, modes),
            selected_component=component,
            progress_bar=progress_bar,
            **bounds,
        )
        if sample is not mesh:
            return kept
        if scalars is None and mesh.active_scalars_name is None and array[1] in kept.array_names:
            kept.set_active_scalars(array[1], preference=array[0])
        return self._finish(kept)

    def extract_surface(
        self,
        pass_pointid: bool = True,
        pass_cellid: bool = True,
        nonlinear_subdivision: int | None = None,
        algorithm: Literal["geometry", "dataset_surface"] | None = "dataset_surface",
        progress_bar: bool = False,
    ) -> pyvista.PolyData:
        """The external faces, as one PolyData.

        With "dataset_surface", each side of an image or a structured grid has its own points.
        """
        mesh = self._mesh
        if isinstance(mesh, pyvista.PointSet):
            raise pyvista.core.errors.PointSetCellOperationError
        if algorithm is not None:
            choose("algorithm", algorithm, dict.fromkeys(["geometry", "dataset_surface"]))
        is_blocks = isinstance(mesh, pyvista.MultiBlock)
        leaves = [leaf.GetCurrentDataObject() for leaf in leaves_of(mesh)] if is_blocks else [mesh]
        is_plain = algorithm == "dataset_surface"
        parts = is_plain and any(map(has_sides, leaves))
        ids = "vtkOriginalPointIds" if pass_pointid else _POINT_IDS
        faces = _meshes.surface(
            mesh,
            pass_through_point_ids=pass_pointid or parts,
            original_point_ids_name=ids if parts else None,
            pass_through_cell_ids=pass_cellid,
            nonlinear_subdivision_level=1
            if nonlinear_subdivision is None
            else nonlinear_subdivision,
            output_points_precision="double" if is_plain and any(map(_is_double, leaves)) else None,
            progress_bar=progress_bar,
        )
        if parts and is_blocks:
            for place in leaves_of(mesh):
                if has_sides(leaf := place.GetCurrentDataObject()):
                    part_sides(faces.GetDataSet(place), leaf, ids)
        elif parts:
            part_sides(faces, mesh, ids)
        if is_blocks:
            faces = _meshes.merge_points(
                faces, point_merging=False, output_data_set_type="poly_data", **_APPENDING
            )
            association, name = getattr(next(iter(leaves), None), "active_scalars_info", (0, None))
            if name in faces.array_names:
                faces.set_active_scalars(name, preference=association)
        faces.GetPointData().RemoveArray(_POINT_IDS)
        return self._finish(faces)


class MultiBlockAccessor(Accessor):
    def combine(
        self, merge_points: bool = False, tolerance: float = 0.0
    ) -> pyvista.UnstructuredGrid:
        """All blocks as one grid, with the arrays that all have. The tolerance is absolute."""
        if tolerance and not merge_points:
            raise WinnowError("tolerance has no effect without merge_points")
        grid = _meshes.merge_points(
            self._mesh,
            point_merging=merge_points,
            absolute_tolerance=tolerance,
            output_data_set_type="unstructured_grid",
            **_APPENDING,
        )
        # PyVista's gives booleans and complex numbers as VTK holds them.
        grid.copy_meta_from(pyvista.UnstructuredGrid())
        return self._finish(grid)


class DataSetAccessor(Accessor):
    def clip_scalar(
        self,
        scalars: str | None = None,
        invert: bool = True,
        value: float | Sequence[float] = 0.0,
        inplace: bool = False,
        progress_bar: bool = False,
        both: bool = False,
    ) -> Any:
        """The part where a point array is below `value`, or within it if it is a range."""
        mesh = self._with_cells()
        array = _array(mesh, scalars, "point")
        options: dict[str, Any] = {"progress_bar": progress_bar}
        if np.ndim(value) == 0:
            sides = [bool(invert), not invert][: 1 + both]
            options["value"] = value
            parts = [_cuts.clip(mesh, array, invert=side, **options) for side in sides]
        elif both or not invert:
            raise WinnowError("a range of values cannot go with both=True or invert=False")
        else:
            options |= _pair(value, "value")
            parts = [_meshes.threshold(mesh, array, cut_cells=True, **options)]
        for part in parts:
            if not isinstance(array, str) and array[1] in part.point_data:
                part.set_active_scalars(array[1], preference="point")
        return self._finish_clips(parts, inplace)

    def contour(
        self,
        isosurfaces: int | Sequence[float] = 10,
        scalars: ArrayLike | None = None,
        compute_normals: bool = False,
        compute_gradients: bool = False,
        compute_scalars: bool = True,
        rng: Sequence[float] | None = None,
        preference: Literal["point", "cell"] = "point",
        method: Literal["contour", "marching_cubes", "flying_edges"] = "contour",
        progress_bar: bool = False,
    ) -> pyvista.PolyData:
        """Where a point array has these values, or so many. Every method gives the same."""
        if isinstance(self._mesh, pyvista.PointSet):
            raise pyvista.core.errors.PointSetNotSupported
        choose("method", method, dict.fromkeys(["contour", "marching_cubes", "flying_edges"]))
        mesh = self._mesh.copy(deep=False)
        if scalars is not None and not isinstance(scalars, str):
            mesh.point_data["Contour Data"], scalars = scalars, "Contour Data"
        array = _array(mesh, scalars, preference)
        name = array if isinstance(array, str) else array[1]
        values: Any = isosurfaces
        if isinstance(isosurfaces, (int, np.integer)):
            ends = mesh.get_data_range(name, preference) if rng is None else rng
            lower, upper = map(float, _pair(ends, "rng").values())
            values = np.linspace(lower, upper, isosurfaces) if mesh.n_points else [0]
        elif rng is not None:
            raise WinnowError("rng has no effect unless isosurfaces is a count")
        if compute_gradients:
            mesh = mesh.compute_derivative(name, gradient="Gradients", preference=preference)
        cut = _cuts.contour(
            mesh,
            array,
            contour_values=np.ravel(values).tolist(),
            compute_normals=compute_normals,
            progress_bar=progress_bar,
        )
        if name in cut.point_data and compute_scalars:
            cut.set_active_scalars(name, preference="point")
        elif name in cut.point_data:
            del cut.point_data[name]
        return self._finish(cut)

    def connectivity(
        self,
        extraction_mode: Extraction = "all",
        variable_input: ArrayLike | None = None,
        scalar_range: Sequence[float] | None = None,
        scalars: str | None = None,
        label_regions: bool = True,
        region_assignment_mode: RegionOrder = "descending",
        region_ids: ArrayLike | None = None,
        point_ids: ArrayLike | None = None,
        cell_ids: ArrayLike | None = None,
        closest_point: ArrayLike | None = None,
        inplace: bool = False,
        progress_bar: bool = False,
    ) -> pyvista.DataSet:
        """The connected regions, numbered in RegionId from the largest down."""
        mesh = self._mesh
        inputs = {
            "region_ids": region_ids,
            "point_ids": point_ids,
            "cell_ids": cell_ids,
            "closest_point": closest_point,
            _ANY_INPUT: variable_input,
        }
        options = _choice_of_regions(mesh, extraction_mode, inputs)
        is_numbered = label_regions or extraction_mode == "specified"
        if not is_numbered and region_assignment_mode != "descending":
            raise WinnowError("region_assignment_mode has no effect without label_regions")

        if scalar_range is not None:
            bounds = _pair(scalar_range, "scalar_range")
            preference = "cell" if scalars else mesh.active_scalars_info.association
            mesh, array = _on_points(mesh, _array(mesh, scalars, preference))
            options |= {"scalars": array, "scalar_range": tuple(bounds.values())}
            if extraction_mode in ("all", "specified", "closest"):
                mesh = _mask(mesh, array, all_scalars=False, **bounds)
        elif scalars is not None:
            raise WinnowError("scalars has no effect without a scalar_range")

        find = partial(
            _meshes.connectivity,
            region_id_assignment_mode=region_assignment_mode if is_numbered else "unspecified",
            color_regions=is_numbered,
            progress_bar=progress_bar,
        )
        if extraction_mode == "specified":
            # The ids are those after sorting, and the regions that stay are numbered anew.
            ids = options.pop("specified_regions")
            options["extraction_mode"] = "all"
            labelled = find(mesh, output_mode="label", **options)
            mesh = _mask(labelled, ("cell", "RegionId"), values=ids)
            options = {"extraction_mode": "all"}
        regions = find(mesh, **options)
        if label_regions and extraction_mode == "largest":
            for data in regions.point_data, regions.cell_data:
                if "RegionId" in data:
                    data["RegionId"][:] = 0
        is_part = (regions.n_points, regions.n_cells) != (mesh.n_points, mesh.n_cells)
        if label_regions and is_part and len(options.get("seeds", ())) > 1:
            # VTK gives all seeded regions one number. PyVista numbers a part of the mesh anew.
            regions = find(regions, extraction_mode="all")
        _tidy_regions(regions, self._mesh, label_regions)
        return self._finish(regions, inplace)


class PolyDataAccessor(DataSetAccessor):
    def clean(
        self,
        point_merging: bool = True,
        tolerance: float | None = None,
        lines_to_points: bool = True,
        polys_to_lines: bool = True,
        strips_to_polys: bool = True,
        inplace: bool = False,
        absolute: bool = True,
        progress_bar: bool = False,
        merge_tol: float | None = None,
    ) -> pyvista.PolyData:
        """Merges points, drops the unused ones, and turns collapsed cells into simpler ones."""
        if tolerance is not None and merge_tol is not None:
            raise WinnowError("give either tolerance or merge_tol, not both")
        tolerance = tolerance or merge_tol or 0
        if tolerance and not point_merging:
            raise WinnowError("tolerance has no effect without point_merging")
        options = {
            "point_merging": point_merging,
            "remove_points_without_cells": True,
            "tolerance_is_absolute": absolute,
            "absolute_tolerance" if absolute else "tolerance": tolerance if point_merging else None,
            "convert_lines_to_points": lines_to_points,
            "convert_polys_to_lines": polys_to_lines,
            "convert_strips_to_polys": strips_to_polys,
            "progress_bar": progress_bar,
        }
        cleaned = run(vtkWinnowCleanPolyData(), self._mesh, options, MergeOptions)
        return self._finish(cleaned, inplace)


class GridAccessor(DataSetAccessor):
    def clean(
        self,
        tolerance: float = 0,
        remove_unused_points: bool = True,
        produce_merge_map: bool = True,
        average_point_data: bool = True,
        merging_array_name: str | None = None,
        progress_bar: bool = False,
    ) -> pyvista.UnstructuredGrid:
        """Merges points. As in PyVista, the tolerance is a fraction of the bounds' diagonal."""
        if tolerance and merging_array_name:
            raise WinnowError("tolerance has no effect with a merging_array_name")
        cleaned = _meshes.merge_points(
            self._mesh,
            tolerance=tolerance,
            remove_unused_points=remove_unused_points,
            produce_merge_map=produce_merge_map,
            average_point_data=average_point_data,
            merging_array=merging_array_name,
            progress_bar=progress_bar,
        )
        # The filter shares these with its input, as stock's does, but PyVista gives that a copy.
        for shared in cleaned.GetCellData(), cleaned.GetFieldData():
            own = shared.NewInstance()
            own.DeepCopy(shared)
            shared.ShallowCopy(own)
        return self._finish(cleaned)


_ACCESSORS = {
    pyvista.PolyData: PolyDataAccessor,
    pyvista.UnstructuredGrid: GridAccessor,
    pyvista.DataSet: DataSetAccessor,
    pyvista.MultiBlock: MultiBlockAccessor,
}

# PyVista would keep each accessor on its mesh, and the two would then outlive their last use.
pyvista.DataObject.winnow = property(Accessor, doc=Accessor.__doc__)
