"""From the arrays, data frames and meshes that the table functions take, to one VTK object."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkTable

from ._columns import Table
from ._convert import as_array, to_vtk
from ._labels import MISSING, Coded, encode
from ._options import WinnowError, choose, locate
from ._run import is_pyvista

_ROLES = "scalars", "label_array", "weight_array"
_PLACES = {"point": vtkDataObject.POINT, "cell": vtkDataObject.CELL, "row": vtkDataObject.ROW}


def _is_pair(given: Any) -> bool:
    return isinstance(given, (tuple, list)) and len(given) == 2 and isinstance(given[0], str)


def is_name(given: Any) -> bool:
    return isinstance(given, str) or (_is_pair(given) and isinstance(given[1], str))


def _coordinates(array: Any) -> Any:
    indexes = getattr(array, "indexes", {})
    return getattr(array, "dims", None), {name: indexes[name].tolist() for name in indexes}


def _paired(arrays: dict[str, Any]) -> dict[str, Any]:
    """pandas pairs its entries by their labels, and xarray its own by their coordinates."""
    framed = [key for key, array in arrays.items() if hasattr(array, "reindex_like")]
    paired = dict(arrays)
    for key in framed[1:]:
        first, array = arrays[framed[0]], arrays[key]
        if hasattr(first, "axes") and hasattr(array, "axes"):
            axes = list(zip(first.axes, array.axes))  # noqa: B905  Python 3.9 has no strict.
            if all(ours.equals(theirs) for ours, theirs in axes):
                continue
            if all(a.is_unique and len(a) == len(b) and a.isin(b).all() for a, b in axes):
                paired[key] = array.reindex_like(first)
                continue
        elif _coordinates(first) == _coordinates(array):
            continue
        raise WinnowError(
            f"{framed[0]} and {key} have different indexes. Align them, or pair them by position"
            " with to_numpy()"
        )
    return paired


def _code_labels(labels: Any, options: dict[str, Any]) -> tuple[Any, Coded | None]:
    """The array for the filter, and the names of its codes if it has codes."""
    wanted = options.get("labels")
    if wanted is not None and not isinstance(wanted, str):
        options["labels"] = wanted = list(wanted)
    coded = encode(labels, wanted or ())
    if coded is None:
        return labels, None
    places = {name: place for place, name in enumerate(coded.names)}
    # The filter alone knows the texts of other ranks, and what a number among `labels` stands for.
    if options.get("controller") is not None or not places.keys() >= set(wanted or ()):
        return coded.spelled_out(), None
    if wanted and not isinstance(wanted, str):
        options["labels"] = [MISSING, *map(places.__getitem__, wanted)]
    return coded.codes, coded


def _table_of(given: dict[str, Any], wide: set[str]) -> vtkTable:
    """A flat column for each of these arrays. The last axis of the `wide` ones has components."""
    arrays = {key: as_array(array) for key, array in given.items()}
    wide = {key for key in wide if arrays[key].ndim > 1}
    shapes = {key: array.shape[: -1 if key in wide else None] for key, array in arrays.items()}
    if len(set(shapes.values())) > 1:
        listed = ", ".join(f"{key} {array.shape}" for key, array in arrays.items())
        raise WinnowError(f"the arrays differ in shape: {listed}")
    hidden = None
    for key, array in arrays.items():
        if isinstance(array, np.ma.MaskedArray) and array.mask is not np.ma.nomask:
            mask = array.mask.any(axis=-1) if key in wide else array.mask
            hidden = mask if hidden is None else hidden | mask
    if hidden is not None:
        # True is the flag of a duplicate, which no filter counts.
        arrays["vtkGhostType"] = hidden
    table = vtkTable()
    order: Any = "F" if not wide and next(iter(arrays.values())).flags.fnc else "C"
    for key, array in arrays.items():
        plain = np.asarray(array)
        flat = plain.reshape(-1, plain.shape[-1]) if key in wide else plain.ravel(order)
        table.AddColumn(to_vtk(key, flat))
    return table


def _column_names(data: Any) -> list[Any] | None:
    """Of a data frame, a mapping or a structured array."""
    if isinstance(data, np.ndarray):
        return list(data.dtype.names) if data.dtype.names else None
    names = data if isinstance(data, Mapping) else getattr(data, "columns", None)
    return None if names is None else list(names)


def _from_columns(data: Any, names: list[Any], options: dict[str, Any]) -> dict[str, Any]:
    """The columns that the options name, and the arrays that they give."""

    def column(name: Any) -> Any:
        if names.count(name) != 1:
            fault = "is more than one" if name in names else "is none"
            raise WinnowError(f"{name!r} {fault} of the columns {names}")
        return data[name]

    arrays = {}
    for role in _ROLES:
        if (given := options.get(role)) is not None:
            is_column = isinstance(given, (str, int))
            # The labels may become codes, and the same column may be among the further arrays.
            options[role] = str(given) if is_column and role != "label_array" else role
            arrays[options[role]] = column(given) if is_column else given
    further = options.get("arrays")
    if further is not None and not isinstance(further, str):
        further = {str(name): column(name) for name in further}
        options["arrays"], arrays = list(further), arrays | further
    if options.get("calculate_averages"):
        columns = {str(name): column(name) for name in names}
        arrays |= {key: c for key, c in columns.items() if as_array(c).dtype.kind in "biuf"}
    return arrays


def _place_of(mesh: vtkDataObject, role: str, count: int, scalars: Any) -> str:
    places = ["row"] if mesh.IsA("vtkTable") else ["point", "cell"]
    counts = {word: mesh.GetNumberOfElements(_PLACES[word]) for word in places}
    fitting = [word for word in counts if counts[word] == count]
    if not fitting:
        has = " and ".join(f"{number} {word}s" for word, number in counts.items())
        raise WinnowError(f"{role} has {count} values, but the data have {has}")
    if len(fitting) == 1:
        return fitting[0]
    # There are as many points as cells, so it goes beside the values.
    if scalars is None and is_pyvista(mesh) and mesh.active_scalars_name is not None:
        return str(mesh.active_scalars_info.association.name.lower())
    if scalars is None:
        return "point" if mesh.GetPointData().GetScalars() else "cell"
    if _is_pair(scalars) and scalars[0] in fitting:
        return str(scalars[0])
    return (
        "cell"
        if is_name(scalars) and not mesh.GetPointData().HasArray(locate(scalars)[1])
        else "point"
    )


def _beside(data: Any, arrays: dict[str, Any], options: dict[str, Any]) -> Any:
    """A shallow copy that has these arrays too."""
    if not (data.IsA("vtkDataSet") or data.IsA("vtkTable")):
        raise WinnowError(f"beside a {data.GetClassName()}, {next(iter(arrays))} must be a name")
    if is_pyvista(data):
        copy = data.copy(deep=False)
    else:
        copy = data.NewInstance()
        copy.ShallowCopy(data)
    for role, values in arrays.items():
        values = as_array(values)
        if values.ndim != 1 and not (role == "scalars" and values.ndim == 2):
            raise WinnowError(
                f"beside a mesh, {role} must be flat and in the mesh's order, not of the shape"
                f" {values.shape}"
            )
        if _is_pair(options[role]):
            place = options[role][0]
            count = copy.GetNumberOfElements(choose("an association", place, _PLACES))
            if count != len(values):
                raise WinnowError(
                    f"{role} has {len(values)} values, but the data have {count} {place}s"
                )
        else:
            place = _place_of(data, role, len(values), options["scalars"])
        name = role
        while any(d and d.HasArray(name) for d in map(copy.GetAttributes, _PLACES.values())):
            name += "_"
        copy.GetAttributes(_PLACES[place]).AddArray(to_vtk(name, values))
        options[role] = name if place == "row" or role == "weight_array" else (place, name)
    return copy


def to_data_object(data: Any, options: dict[str, Any]) -> tuple[Any, Coded | None]:
    """Leaves names in place of the arrays among the options, of which `scalars` is one."""
    data = data.__vtk__() if isinstance(data, Table) else data
    is_vtk = isinstance(data, vtkDataObject) or is_pyvista(data)
    given = {role: options[role] for role in _ROLES if options.get(role) is not None}
    names = None if is_vtk else _column_names(data)
    wide: set[str] = set()
    if is_vtk:
        arrays = {r: a[1] if _is_pair(a) else a for r, a in given.items() if not is_name(a)}
    elif names is not None and ("scalars" in given or not hasattr(data, "to_numpy")):
        if "scalars" not in given:
            raise WinnowError(f"scalars must say which of the columns {names} has the values")
        arrays = _paired(_from_columns(data, names, options))
        wide = arrays.keys() - {options.get("label_array"), options.get("weight_array")}
    elif "scalars" in given:
        raise WinnowError("scalars names an array of a data set; here the data are the values")
    else:
        for role in given:
            if isinstance(given[role], str):
                raise WinnowError(f"{role} is a name, so scalars must name the values too")
        arrays = _paired({"scalars": data, **given})
        options.update({role: role for role in arrays})
        wide = {"scalars"} if isinstance(options.get("component"), str) else set()
    coded = None
    if "label_array" in arrays:
        arrays["label_array"], coded = _code_labels(arrays["label_array"], options)
    if not is_vtk:
        return _table_of(arrays, wide), coded
    if coded is not None:
        arrays["label_array"] = np.ma.filled(coded.codes, MISSING)
    return _beside(data, arrays, options) if arrays else data, coded
