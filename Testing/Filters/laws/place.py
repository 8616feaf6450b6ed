"""L8: mirroring, turning or a far origin changes no count and no size."""

import numpy as np
from compare import rounded, same, same_arrays
from model import explicit
from vtkmodules.vtkCommonDataModel import VTK_3D_EXTENT

from laws.cases import update
from laws.inputs import elsewhere, sound_mesh


def _enclosed(surface):
    """The volume within polygons: negative if they face inward."""
    xyz = surface.points.values.astype(float)
    xyz -= xyz.mean(axis=0)
    fans = [
        (ids[0], ids[i], ids[i + 1])
        for ids in surface.cells.lists()
        for i in range(1, len(ids) - 1)
    ]
    return np.linalg.det(xyz[np.array(fans)]).sum() / 6


def _size(winnow, algorithm):
    measure = winnow.make("GroupStatistics", algorithm.GetOutputDataObject(0), ComputeGeometry=True)
    measure.SetInputArrayToProcess(0, 0, 0, 1, "(none)")
    return sum(update(measure).output["size"])


def place_does_not_matter(winnow, row, draw):
    data = sound_mesh(draw, row)
    moved, how = elsewhere(draw, data)
    precision = {"OutputPointsPrecision": None if row.gives == "table" else draw.choice([1, 2])}
    options = row.options(draw, data, row.by_order, row.by_place, precision)
    here, there = (winnow.make(row.kind, each, **options) for each in (data, moved))
    wanted, found = update(here), update(there)
    try:
        assert (found.said, found.report) == (wanted.said, wanted.report), (
            found.said,
            found.report,
        )
        if row.gives == "table":
            for table in found.output, wanted.output:
                table.columns = [c for c in table.columns if c.name not in ("centroid", "bounds")]
            same(found.output, rounded(wanted.output, "", relative=1e-6, absolute=1e-6))
        elif wanted.has_output or found.has_output:
            ours, theirs = explicit(found.output), explicit(wanted.output)
            same_arrays(ours.point_data, theirs.point_data, "point data")
            same_arrays(ours.cell_data, theirs.cell_data, "cell data")
            # Floats stand for a lattice's points as long as they keep each step to 1%.
            slack = 0.03 if ours.points.values.dtype == np.float32 else 1e-6
            np.testing.assert_allclose(_size(winnow, there), _size(winnow, here), rtol=slack)
            is_solid_lattice = (
                data.GetExtentType() == VTK_3D_EXTENT and data.GetDataDimension() == 3
            )
            if row.gives == "faces" and row.kind != "Contour" and is_solid_lattice:
                assert _enclosed(ours) > 0 < _enclosed(theirs), "the faces point inward"
    except AssertionError as error:
        raise AssertionError(f"{how}: {error}") from error
    return wanted.has_output
