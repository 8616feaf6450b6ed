"""A cut threshold between two bounds, beside the cuts at each, and its two output modes."""

from collections import Counter
from itertools import pairwise

import create
import numpy as np
import pytest
import solids
from harness import between
from model import POINTS, explicit, is_empty, leaves, look
from reference_cuts import facets, size, sizes, unpaired_edges
from test_cuts import CUT, SURFACE, any_box, exactly, places, seeded, with_field
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkFiltersSources import vtkCellTypeSource


def volumes(winnow, data, lower, upper):
    cut = winnow.run("Threshold", data, **CUT | between(lower, upper))
    return np.bincount(np.array(cut.cell("cell"), int), sizes(cut)[3], data.GetNumberOfCells())


def noise(draw, data):
    """In 0..4. Some or all may be whole, and so lie at a whole bound."""
    values = draw.bulk.rand(data.GetNumberOfPoints()) * 4
    is_whole = draw.bulk.rand(len(values)) < draw.choice([0, 0.5, 1])
    return with_field(data, np.where(is_whole, values.round(), values))


@seeded
def test_a_band_is_the_difference_of_two_cuts_in_every_cell(winnow, draw):
    data = noise(draw, any_box(draw)[0])
    lower, upper = draw.choice([(1, 3), (1, 2), (1.9, 2.1)])
    both = volumes(winnow, data, lower, np.inf) + volumes(winnow, data, -np.inf, upper)
    band = volumes(winnow, data, lower, upper)
    assert band.sum() > 0 and band == exactly(both - sizes(look(data))[3])


@pytest.mark.parametrize("count", [5, 40])
def test_adjoining_bands_of_white_noise_add_up(winnow, count):
    data = with_field(create.image((7, 7, 7)), np.random.default_rng(1).random(343))
    bands = [between(*ends) for ends in pairwise(np.linspace(0, 1, count + 1))]
    cells = np.concatenate([sizes(winnow.run("Threshold", data, **CUT | b))[3] for b in bands])
    assert cells.sum() == exactly(216)
    assert -cells[cells < 0].sum() < 216 * 0.0005


def test_no_band_of_a_smooth_field_has_a_cell_inside_out(winnow):
    def gyroid(xyz):
        return (np.sin(0.6 * xyz + 0.1) * np.cos(0.6 * np.roll(xyz, 1, axis=1) + 0.1)).sum(axis=1)

    data = with_field(create.image((7, 7, 7)), gyroid)
    bands = [between(*ends) for ends in pairwise(np.linspace(-1.5, 1.5, 21))]
    cells = np.concatenate([sizes(winnow.run("Threshold", data, **CUT | b))[3] for b in bands])
    assert cells.min() > 0 and cells.sum() == exactly(216)


@seeded
def test_the_surface_is_that_of_the_cut_cells(winnow, draw):
    data = noise(draw, any_box(draw)[0])
    options = CUT | between(*draw.choice([(1, 3), (2, 9), (-9, 2)])) | {"Invert": draw.chance(0.5)}
    cells = winnow.run("Threshold", data, **options)
    faces = winnow.run("Threshold", data, OutputMode=SURFACE, **options)
    own = [(frozenset(ids), cell, ids) for _, cell, ids in facets(cells) if len(set(ids)) > 2]
    uses = Counter(points for points, _, _ in own)
    outside = [(cell, ids) for points, cell, ids in own if uses[points] % 2]
    skin = look(create.poly(cells.points.values, polys=[ids for _, ids in outside]))
    count = data.GetNumberOfCells()
    wanted = np.bincount(
        np.array(cells.cell("cell"))[[c for c, _ in outside]], sizes(skin)[2], count
    )
    assert wanted.sum() > 0 and unpaired_edges(faces) == []
    assert np.bincount(faces.cell("cell"), sizes(faces)[2], count) == exactly(wanted)
    assert sizes(faces, enclosed=True).sum() == exactly(size(cells, 3))


def in_layers(kind, along):
    """A box of len(along) - 1 by 2 by 2, with these values along x."""
    sides = [len(along) - 1, 2, 2]
    if kind == "image":
        parts = [create.image(np.add(sides, 1).tolist())]
    elif kind == "pieces":
        parts = [create.image((2, 3, 3)) for _ in along[1:]]
        for x, part in enumerate(parts):
            part.SetExtent(x, x + 1, 0, 2, 0, 2)
    else:
        parts = [create.grid(*solids.box(sides, lambda: solids.FILLINGS[kind]))]
    for part in parts:
        with_field(part, np.array(along)[places(part)[:, 0].astype(int)])
    return create.partitions(*parts) if kind == "pieces" else parts[0]


@pytest.mark.parametrize("kind", ["image", "pieces", "tetrahedra", "polyhedron"])
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("along", "within", "beyond"),
    [([0, 1, 0], 0, 24), ([1, 0, 1], 0, 24), ([0, 1, 2], 16, 16), ([0, 1, 1, 0, 1, 0], 16, 48)],
)
def test_a_layer_without_thickness_has_no_surface(winnow, kind, sign, along, within, beyond):
    data = in_layers(kind, [sign * value for value in along])
    options = CUT | between(*sorted([sign, 5 * sign])) | {"OutputMode": SURFACE}
    for invert, area in (False, within), (True, beyond):
        faces = leaves(winnow.run("Threshold", data, Invert=invert, **options))
        assert sum(size(each, 2) for each in faces) == exactly(area)


def test_a_flat_part_goes_and_a_corner_beside_it_stays(winnow):
    cube = create.grid(solids.CUBE, [(dm.VTK_HEXAHEDRON, range(8))])
    with_field(cube, np.array([1.0, 1, 1, 2, 2, 2, 2, 0]))
    faces = winnow.run("Threshold", cube, OutputMode=SURFACE, **CUT | between(-1, 1))
    assert size(faces, 2) == exactly(3 / 8 + 3**0.5 / 8)


def test_a_face_at_the_bound_is_no_polyhedron(winnow):
    turns = np.arange(10) * 2 * np.pi / 5
    xyz = np.column_stack([np.cos(turns), np.sin(turns), np.arange(10) // 5])
    prism = explicit(look(create.grid(xyz, [(dm.VTK_PENTAGONAL_PRISM, range(10))])))
    data = create.grid(xyz, [(dm.VTK_POLYHEDRON, [ids for _, _, ids in facets(prism)])])
    with_field(data, xyz[:, 2])
    for mode in 0, SURFACE:
        assert is_empty(winnow.run("Threshold", data, OutputMode=mode, **CUT | between(1, 2)))


def polyhedron(turned=None, **arrays):
    faces = [face[::-1] if n == turned else face for n, face in enumerate(solids.CUBE_FACES)]
    point = {name: np.array(values, float) for name, values in arrays.items()}
    return create.grid(solids.CUBE, [(dm.VTK_POLYHEDRON, faces)], point=point)


@pytest.mark.parametrize("values", [[0, 0, 1, 1, 1, 1, 0, 0], [1, 0, 1, 0, 1, 0, 1, 0]])
def test_a_sheet_across_a_polyhedron_gives_nothing(winnow, values):
    for mode in 0, SURFACE:
        options = CUT | between(1, 9) | {"OutputMode": mode}
        assert is_empty(winnow.run("Threshold", polyhedron(f=values), **options))


@seeded
def test_two_criteria_on_whole_values_leave_polyhedra_a_closed_surface(winnow, draw):
    data = create.grid(*solids.box([2, 2, 2], lambda: solids.FILLINGS["polyhedron"]))
    create.attach(data, {name: draw.bulk.randint(0, 3, 27) for name in "fg"})
    options = CUT | between(1, 9) | {"Criteria": [(POINTS, "g", 0, 1, 9)]}
    options |= {"CriteriaMode": draw.choice([0, 1]), "Invert": draw.chance(0.5)}
    faces = winnow.run("Threshold", data, OutputMode=SURFACE, **options)
    volume = size(winnow.run("Threshold", data, **options), 3)
    assert 0 < volume == exactly(sizes(faces, enclosed=True).sum())


@pytest.mark.parametrize("turned", range(6))
def test_a_face_that_winds_inward_changes_nothing(winnow, turned):
    data = polyhedron(turned, f=np.array(solids.CUBE) @ [1, 2, 4])
    options = CUT | between(2, 5)
    faces = winnow.run("Threshold", data, OutputMode=SURFACE, **options)
    assert unpaired_edges(faces) == [] and sizes(faces, enclosed=True).sum() == exactly(17 / 24)
    assert size(winnow.run("Threshold", data, **options), 3) == exactly(17 / 24)


@pytest.mark.parametrize("kind", [dm.VTK_QUADRATIC_TETRA, dm.VTK_LAGRANGE_HEXAHEDRON])
def test_a_bound_on_a_layer_of_curved_cells_nodes(winnow, kind):
    source = vtkCellTypeSource()
    source.SetCellType(kind)
    source.SetBlocksDimensions(2, 2, 2)
    source.Update()
    data = with_field(source.GetOutput(), lambda xyz: xyz[:, 0])
    faces = winnow.run("Threshold", data, OutputMode=SURFACE, **CUT | between(1, 9))
    assert size(faces, 2) == exactly(16)


@pytest.mark.parametrize(("invert", "area"), [(False, 16), (True, 24)])
def test_a_single_value_ends_at_the_seam_of_two_pieces(winnow, invert, area):
    options = CUT | between(1, 1) | {"OutputMode": SURFACE, "Invert": invert}
    faces = leaves(winnow.run("Threshold", in_layers("pieces", [1, 1, 2, 2]), **options))
    assert sum(size(each, 2) for each in faces) == exactly(area)
