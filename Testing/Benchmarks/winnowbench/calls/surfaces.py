"""Rows for surface."""

from functools import partial
from typing import Any

import vtkwinnow
from vtkmodules.vtkFiltersGeometry import vtkDataSetSurfaceFilter, vtkGeometryFilter

from . import inputs
from .rows import Call, Case, add, counts, stock


def _faces(surface: Any) -> list[Any]:
    """Stock keeps unused points, or gives each side of a lattice its own."""
    return counts(surface)[1:]


def _surface(size: int, kind: str, ids: bool = False) -> Case:
    mesh = inputs.KINDS[kind](size)
    ours = partial(vtkwinnow.surface, mesh, pass_through_cell_ids=ids, pass_through_point_ids=ids)
    settings = {"PassThroughCellIds": ids, "PassThroughPointIds": ids}
    peers = stock(vtkGeometryFilter, mesh, _faces, **settings)
    peers |= stock(vtkDataSetSurfaceFilter, mesh, _faces, **settings)
    return Case(Call(ours, _faces), peers)


for kind in inputs.KINDS:
    add(f"surface/{kind}", _surface, kind)
add("surface/hexahedra/ids", _surface, "hexahedra", ids=True)
