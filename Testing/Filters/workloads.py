"""Regular data sets of any size, with a smooth point array "v" and cell arrays "c" and "label"."""

import create
import numpy as np
from model import explicit, read
from vtkmodules.vtkCommonDataModel import VTK_VOXEL


def _arrays(side):
    wave = np.sin(np.linspace(0, 9, side, dtype=np.float32))
    v = wave[:, None, None] + wave[:, None] * wave
    c = v[1:, 1:, 1:].ravel()
    return {"v": v.ravel()}, {"c": c, "label": (c * 250).astype(np.int32)}


def image(side):
    point, cell = _arrays(side)
    return create.image((side,) * 3, point=point, cell=cell)


def voxels(side, soup=False):
    """The image as an unstructured grid; in a soup, every cell has its own corners."""
    mesh = explicit(read(create.image((side,) * 3)))
    xyz, ids = mesh.points.values.astype(np.float32), mesh.cells.ids
    point, cell = _arrays(side)
    if soup:
        xyz, point, ids = xyz[ids], {"v": point["v"][ids]}, np.arange(len(ids))
    return create.uniform_grid(xyz, VTK_VOXEL, ids.reshape(-1, 8), point=point, cell=cell)
