"""Clip, Slice, Contour and the threshold's CutCells, by what is known exactly."""

from copy import deepcopy
from functools import partial
from itertools import cycle

import create
import numpy as np
import pytest
import solids
from compare import same
from foreign import Foreign, layouts, through
from harness import between, output_of, runtime, stock
from laws.cases import shallow_copy_of
from model import (
    CELLS,
    GHOSTS,
    HIDDEN_CELL,
    POINTS,
    VTK_VERSION,
    blocks_of,
    explicit,
    find,
    is_empty,
    leaves,
    look,
)
from pytest import approx
from random_data import CASES, FIRST_SEED, Draw
from reference_cuts import (
    box_below,
    mixed_box,
    on_a_side,
    size,
    sizes,
    unpaired_edges,
    unpaired_faces,
)
from test_real_data import load
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkFiltersCore import vtkContourFilter, vtkCutter
from vtkmodules.vtkFiltersGeneral import vtkTableBasedClipDataSet
from vtkwinnow import WinnowError, arrays, plane

F = {"Array": (POINTS, "f"), "OutputPointsPrecision": 1}
CUT = {**F, "CutCells": True}
SURFACE = 2
exactly = partial(approx, abs=1e-9)


def seeded(test):
    def loop(winnow):
        for seed in range(FIRST_SEED, FIRST_SEED + CASES // 4):
            try:
                test(winnow, Draw(seed))
            except Exception as error:
                raise AssertionError(f"WINNOW_TEST_SEED={seed} fails: {error}") from error

    return loop


def places(data):
    return explicit(look(data)).points.values


def with_field(data, values):
    values = values(places(data)) if callable(values) else values
    return create.attach(data, {"f": values}, {"cell": np.arange(data.GetNumberOfCells())})


def any_box(draw, warps=False):
    """(data set, sides). It fills the box from the origin to `sides`."""
    sides = np.array([draw.randint(2, 3) for _ in range(3)])
    kind = draw.choice(["image", "mirrored", "rectilinear", "structured", *["mixed"] * 5])
    data = create.image((sides + 1).tolist())
    if kind == "mirrored":
        data.SetSpacing(-1, 1, 1)
        data.SetOrigin(sides[0], 0, 0)
    elif kind == "rectilinear":
        data = create.rectilinear(*(np.linspace(0, 1, n + 1) ** 2 * n for n in sides))
    elif kind == "structured":
        data, image = dm.vtkStructuredGrid(), data
        data.SetExtent(image.GetExtent())
        data.SetPoints(create.points(places(image)))
    elif kind == "mixed":
        data = mixed_box(draw, sides)
    if warps and data.IsA("vtkPointSet"):
        xyz = places(data)
        steps = draw.bulk.uniform(-0.15, 0.15, xyz.shape)
        data.SetPoints(create.points(xyz + steps * ((xyz > 0) & (xyz < sides))))
    return data, sides


def noisy_box(draw):
    """With values in 0..4 that may be whole, so that some lie at a whole level."""
    data, sides = any_box(draw, warps=True)
    values = draw.bulk.rand(data.GetNumberOfPoints()) * 4
    return with_field(data, values.round() if draw.chance(0.4) else values), sides


def function(cls, **options):
    made = cls()
    for name, value in options.items():
        getattr(made, f"Set{name}")(value)
    return made


@seeded
def test_a_linear_field_gives_exact_volumes_and_areas(winnow, draw):
    data, sides = any_box(draw)
    # Whole slopes and levels put the plane through points and along edges.
    is_whole = draw.chance(0.5)
    slope = draw.bulk.randint(1, 3, 3) if is_whole else draw.bulk.uniform(0.3, 2, 3)
    top = slope @ sides
    low, high = sorted(draw.sample(range(1, top), 2) if is_whole else draw.bulk.rand(2) * top)
    (below, area), (up_to, other_area) = (box_below(sides, slope, at) for at in (low, high))
    with_field(data, lambda xyz: xyz @ slope)
    cutter = plane(slope, slope * low / (slope @ slope))
    band = between(low, high)
    for kind, options, dimension, wanted in [
        ("Clip", {**F, "Value": low}, 3, below),
        ("Clip", {**F, "ClipFunction": cutter, "Invert": False}, 3, sides.prod() - below),
        ("Threshold", CUT | band, 3, up_to - below),
        ("Threshold", CUT | band | {"Invert": True}, 3, sides.prod() - up_to + below),
        ("Contour", {**F, "ContourValues": [low, high]}, 2, area + other_area),
        ("Slice", {**F, "CutFunction": cutter}, 2, area),
    ]:
        cut = winnow.run(kind, data, **options)
        assert size(cut, dimension) == exactly(wanted), (kind, options)
        assert sizes(cut).min() > -1e-9, "a cell is inside out"
        assert cut.point("f") == exactly((cut.points.values @ slope).tolist())
        assert len(np.unique(cut.cells.ids)) == len(cut.points.values), "a point is unused"


@seeded
def test_a_clip_and_its_inverse_add_up_to_the_whole(winnow, draw):
    data, sides = noisy_box(draw)
    kind, options = draw.choice([("Clip", {**F, "Value": 2}), ("Threshold", CUT | between(1, 3))])
    parts = [winnow.run(kind, data, Invert=invert, **options) for invert in (False, True)]
    assert sum(size(part, 3) for part in parts) == exactly(sides.prod())
    whole = sizes(look(data))[3]
    by_cell = sum(np.bincount(part.cell("cell"), sizes(part)[3], len(whole)) for part in parts)
    # The pieces of a warped face do not lie in it.
    assert by_cell == approx(whole, abs=0.15)
    for part in parts:
        values = np.array(part.point("f"))
        for face in unpaired_faces(part):
            is_cap = any(np.allclose(values[face], level) for level in (1, 2, 3))
            assert is_cap or on_a_side(part, face, sides), "a crack"
        assert bool(part.cells.faces) <= bool(explicit(look(data)).cells.faces)


@seeded
def test_no_piece_of_a_convex_cell_is_inside_out(winnow, draw):
    data, sides = any_box(draw)
    count = data.GetNumberOfPoints()
    # Crossings anywhere, close to the corners, or on them.
    gaps = draw.choice(
        [
            draw.bulk.rand(count),
            10 ** draw.bulk.uniform(-4, 0, count),
            draw.bulk.randint(0, 3, count),
        ]
    )
    with_field(data, gaps * draw.bulk.choice([-1.0, 1.0], count))
    parts = [winnow.run("Clip", data, Value=0, Invert=side, **F) for side in (False, True)]
    assert sum(abs(sizes(part)[3]).sum() for part in parts) == exactly(sides.prod())


@pytest.mark.parametrize("seed", [8, 9])
@pytest.mark.parametrize("side", [2, 9])
def test_the_clips_of_a_random_image_add_up_without_signs(winnow, side, seed):
    data = with_field(create.image((side,) * 3), np.random.default_rng(seed).random(side**3))
    parts = [winnow.run("Clip", data, Value=0.5, Invert=each, **F) for each in (False, True)]
    volumes = np.concatenate([sizes(part)[3] for part in parts])
    assert volumes.min() > 0 and volumes.sum() == exactly((side - 1) ** 3)


@seeded
def test_a_band_shrinks_to_nothing_as_its_bounds_close(winnow, draw):
    data, sides = any_box(draw)
    with_field(data, draw.bulk.rand(data.GetNumberOfPoints()))
    options = CUT | between(0.5, 0.5 + 1e-9)
    assert 0 < abs(sizes(winnow.run("Threshold", data, **options))[3]).sum() < 1e-6
    beyond = winnow.run("Threshold", data, Invert=True, **options)
    assert size(beyond, 3) == approx(sides.prod(), abs=1e-6)


@seeded
def test_two_cutting_criteria_and_their_inverse_add_up_to_the_whole(winnow, draw):
    data, sides = noisy_box(draw)
    create.attach(data, {"g": draw.bulk.rand(data.GetNumberOfPoints())})
    options = CUT | between(1, 3) | {"Criteria": [(POINTS, "g", 0, 0.3, 0.8)]}
    options["CriteriaMode"] = draw.choice([0, 1])
    parts = [winnow.run("Threshold", data, Invert=invert, **options) for invert in (False, True)]
    assert sum(size(part, 3) for part in parts) == exactly(sides.prod())


@seeded
def test_the_two_sides_of_a_cut_meet_without_walls(winnow, draw):
    data, sides = any_box(draw)
    with_field(data, draw.bulk.rand(data.GetNumberOfPoints()))
    # No cell has any volume at a single value, so all is beyond it.
    value = draw.uniform(0.3, 0.7)
    options = CUT | between(value, value)
    faces = winnow.run("Threshold", data, OutputMode=SURFACE, Invert=True, **options)
    assert size(faces, 2) == exactly(2 * sides @ np.roll(sides, 1))
    assert size(winnow.run("Threshold", data, Invert=True, **options), 3) == exactly(sides.prod())
    assert is_empty(winnow.run("Threshold", data, **options))


@pytest.mark.parametrize(
    ("along", "value", "within", "beyond"),
    [
        ([0, 1, 2, 3, 4], 2, 0, 96),
        ([0, 1, 2, 3, 4], 2.3, 0, 96),
        ([0, 1, 2, 3, 4], 0, 0, 96),
        ([0, 1, 2, 1, 0], 2, 0, 96),
        ([0, 1, 2, 2, 3], 2, 48, 112),
    ],
)
def test_equal_bounds_give_the_surface_of_the_cut_cells(winnow, along, value, within, beyond):
    data = with_field(create.image((5, 5, 5)), np.tile(along, 25))
    for invert, area in (False, within), (True, beyond):
        options = CUT | between(value, value) | {"OutputMode": SURFACE, "Invert": invert}
        faces = winnow.run("Threshold", data, **options)
        assert size(faces, 2) == exactly(area) if area else is_empty(faces)


@seeded
def test_contours_are_closed_and_face_the_lower_values(winnow, draw):
    data, sides = noisy_box(draw)
    xyz, values = places(data), np.array(look(data).point("f"))
    cut = winnow.run("Contour", data, ContourValues=[1.5, 2.5], **F)
    assert set(cut.point("f")) and np.isclose(abs(np.array(cut.point("f")) - 2), 0.5).all()
    assert all(on_a_side(cut, edge, sides) for edge in unpaired_edges(cut))
    assert len(np.unique(cut.points.values, axis=0)) == len(cut.points.values)

    is_inner = ((xyz > 0) & (xyz < sides)).all(axis=1)
    values[np.flatnonzero(is_inner)[0]] = 3
    with_field(data, values * is_inner)
    cut = winnow.run("Contour", data, ContourValues=[2], **F)
    assert unpaired_edges(cut) == []
    above = winnow.run("Clip", data, Value=2, Invert=False, **F)
    assert 0 < sizes(cut, enclosed=True).sum() == approx(size(above, 3), rel=0.25)


@seeded
def test_a_cut_surface_is_closed_around_the_cut_cells(winnow, draw):
    data, sides = any_box(draw)
    slope = draw.bulk.uniform(0.3, 2, 3)
    create.attach(data, {"g": places(data)[:, 0]})
    with_field(data, lambda xyz: xyz @ slope)
    options = CUT | between(*np.sort(draw.bulk.rand(2)) * (slope @ sides))
    options["Invert"] = draw.chance(0.4)
    if draw.chance(0.3):
        options |= {"Criteria": [(POINTS, "g", 0, 0.4, 1.7)], "CriteriaMode": 1}
    faces = winnow.run("Threshold", data, OutputMode=SURFACE, **options)
    volume = size(winnow.run("Threshold", data, **options), 3)
    assert 0 < volume == exactly(sizes(faces, enclosed=True).sum())
    assert unpaired_edges(faces) == []

    data, sides = noisy_box(draw)
    options = CUT | between(draw.choice([1, 1.2]), draw.choice([2.2, 3, np.inf]))
    faces = winnow.run("Threshold", data, OutputMode=SURFACE, Invert=draw.chance(0.4), **options)
    assert not is_empty(faces) and unpaired_edges(faces) == []


@pytest.mark.parametrize("invert", [False, True])
@pytest.mark.parametrize(("mode", "volume"), [(0, 1.5 * 0.5 * 2), (1, 6 + 2 - 1.5)])
def test_further_criteria_cut_too(winnow, mode, volume, invert):
    data = with_field(create.image((3, 3, 3)), lambda xyz: xyz[:, 0])
    create.attach(data, {"y": places(data)[:, 1]}, {"lower": np.repeat([1, 0], 4)})
    options = CUT | between(0.25, 1.75) | {"CriteriaMode": mode, "Invert": invert}
    cut = winnow.run("Threshold", data, Criteria=[(POINTS, "y", 0, 0.75, 1.25)], **options)
    assert size(cut, 3) == exactly(8 - volume if invert else volume)
    cut = winnow.run("Threshold", data, Criteria=[(CELLS, "lower", 0, 1, 1)], **options)
    assert size(cut, 3) == exactly([[3, 5], [7, 1]][mode][invert])


@seeded
def test_polygons_and_lines(winnow, draw):
    image = create.image((4, 3, 1))
    flat = explicit(look(image))
    quads = [[a, b, c, d] for a, b, d, c in flat.cells.lists()]
    mixed = create.poly(
        flat.points.values,
        polys=[[0, 1, 2, 6, 5, 4], quads[2][:3], [2, 7, 6]],
        strips=[[8, 4, 9, 5, 10, 6, 11, 7]],
    )
    data = draw.choice([image, mixed, create.listed(flat), create.poly(places(image), polys=quads)])
    slope, level = draw.choice([([1, 1], 2), (draw.bulk.uniform(0.5, 2, 2), draw.uniform(0.1, 2))])
    area, length = box_below([3, 2], slope, level)
    with_field(data, lambda xyz: xyz[:, :2] @ slope)
    assert size(winnow.run("Clip", data, Value=level, **F), 2) == exactly(area)
    assert size(winnow.run("Contour", data, ContourValues=[level], **F), 1) == exactly(length)
    band = CUT | between(level, 100) | {"OutputMode": draw.choice([0, SURFACE])}
    assert size(winnow.run("Threshold", data, **band), 2) == exactly(6 - area)

    path = draw.choice([create.image((4, 1, 1)), create.poly(range(4), lines=[range(4)])])
    with_field(path, lambda xyz: xyz[:, 0])
    assert size(winnow.run("Clip", path, Value=level, **F), 1) == exactly(level)
    assert winnow.run("Contour", path, ContourValues=[level], **F).x == [exactly(level)]


@pytest.mark.parametrize(
    ("kind", "base"), [(dm.VTK_PENTAGONAL_PRISM, 5), (dm.VTK_HEXAGONAL_PRISM, 6)]
)
def test_prisms(winnow, kind, base):
    turns = np.arange(2 * base) * 2 * np.pi / base
    xyz = np.column_stack([np.cos(turns), np.sin(turns), np.arange(2 * base) // base])
    data = create.grid(xyz, [(kind, range(2 * base))])
    for seed in range(10):
        with_field(data, np.random.RandomState(seed).permutation(2 * base) + 0.0)
        parts = (winnow.run("Clip", data, Value=4.5, Invert=side, **F) for side in (False, True))
        assert sum(size(part, 3) for part in parts) == exactly(size(look(data), 3))
        thin = winnow.run("Threshold", data, **CUT | between(4.5, 4.5 + 1e-9))
        assert 0 < abs(sizes(thin)[3]).sum() < 1e-6


@pytest.mark.parametrize(
    ("shape", "volume", "area"),
    [
        (function(dm.vtkSphere, Center=(6, 6, 6), Radius=5), 500 * np.pi / 3, 100 * np.pi),
        (function(dm.vtkCylinder, Center=(6, 6, 6), Radius=5), 300 * np.pi, 120 * np.pi),
        (function(dm.vtkBox, Bounds=(0.5, 11.5, -1, 13, 2.25, 20)), 11 * 12 * 9.75, 366),
        (function(dm.vtkQuadric, Coefficients=[0] * 6 + [1, 0, 0, -2.5]), 360, 144),
    ],
    ids=["sphere", "cylinder", "box", "any"],
)
def test_shapes(winnow, shape, volume, area):
    data = create.image((13, 13, 13))
    inside, outside = (
        size(winnow.run("Clip", data, ClipFunction=shape, Invert=side), 3) for side in (True, False)
    )
    assert inside == approx(volume, rel=1e-6 if shape.IsA("vtkBox") else 0.03)
    assert inside + outside == approx(12**3)
    assert size(winnow.run("Slice", data, CutFunction=shape), 2) == approx(area, rel=0.03)


def test_offsets_crinkles_and_normals(winnow):
    data = with_field(create.image((5, 3, 3)), lambda xyz: xyz[:, 0])
    cutter = plane((2, 0, 0), (1.5, 0, 0))
    offset = winnow.run("Slice", data, CutFunction=cutter, ContourValues=[-1, 0.25])
    assert set(offset.x) == {0.5, 1.75}
    crinkled = winnow.run("Slice", data, CutFunction=cutter, PreserveInputCells=True)
    assert crinkled.cell("cell") == [1, 5, 9, 13]
    crinkled = winnow.run("Clip", data, ClipFunction=cutter, PreserveInputCells=True)
    assert crinkled.cell("cell") == [0, 1, 4, 5, 8, 9, 12, 13]
    normals = find(winnow.run("Contour", data, ContourValues=[1.5], **F).point_data, "Normals")
    assert normals.values.tolist() == [[-1, 0, 0]] * 9 and normals.roles


@pytest.mark.parametrize("wrap", [lambda data: data, lambda d: create.listed(explicit(look(d)))])
@pytest.mark.parametrize("normal", [1, -1])
@pytest.mark.parametrize("x", [0, 1, 2])
def test_a_cut_along_faces_gives_each_once(winnow, x, normal, wrap):
    cutter = plane((normal, 0, 0), (x, 0, 0))
    assert size(winnow.run("Slice", wrap(create.image((3, 3, 3))), CutFunction=cutter), 2) == 4
    halves = create.blocks(*(wrap(create.image((2, 3, 3), (at, 0, 0))) for at in (0, 1)))
    assert sum(size(m, 2) for m in leaves(winnow.run("Slice", halves, CutFunction=cutter))) == 4


def test_cells_with_nan_and_hidden_cells_give_nothing(winnow):
    data = with_field(create.image((3, 2, 2)), np.tile([0, 2, np.nan], 4))
    masked = with_field(create.image((3, 2, 2)), np.tile([0, 2, 0.0], 4))
    create.attach(masked, cell={GHOSTS: create.flags(0, HIDDEN_CELL)})
    for each in data, masked:
        assert winnow.run("Contour", each, ContourValues=[1], **F).x == [0.5] * 4
        for invert in False, True:
            assert size(winnow.run("Clip", each, Value=1, Invert=invert, **F), 3) == exactly(0.5)
            options = CUT | between(0.5, 1.5) | {"Invert": invert}
            assert size(winnow.run("Threshold", each, **options), 3) == exactly(0.5)
            faces = winnow.run("Threshold", each, OutputMode=SURFACE, **options)
            assert sizes(faces, enclosed=True).sum() == exactly(0.5)


def test_integers_are_rounded_only_in_the_output(winnow):
    cube = with_field(create.image((2, 2, 2)), np.tile(create.flags(0, 1), 4))
    assert size(winnow.run("Threshold", cube, **CUT, **between(0.25, 0.75)), 3) == exactly(0.5)
    edge = with_field(create.poly([0, 1], lines=[[0, 1]]), np.array([0, 22]))
    create.attach(edge, {"large": np.array([2**62 + 1, 2**62 + 23]), "text": ["far", "near"]})
    cut = winnow.run("Clip", edge, Value=15, Invert=False, **F)
    assert (cut.point("f"), cut.point("text")) == ([22, 15], ["near"] * 2)
    assert cut.point("large") == [2**62 + 23, 2**62 + 16]


def test_each_kind_of_polydata_keeps_its_cell_values(winnow):
    square = np.array(solids.CUBE[:4], float)
    data = with_field(create.poly(square, [[0]], [[0, 1]], [range(4)]), square[:, 0])
    cut = winnow.run("Clip", data, Value=0.5, **F)
    assert sizes(cut)[:3, np.argsort(cut.cell("cell"))].tolist() == np.diag([1, 0.5, 0.5]).tolist()


def test_polyhedra_do_not_crack(winnow):
    data = create.grid(*solids.box([2, 1, 1], lambda: solids.FILLINGS["polyhedron"]))
    values = np.array([6, 9, 3, 7, 1, 4, 0, 4, 0, 8, 9, 0])
    with_field(data, lambda xyz: values[(xyz @ [1, 3, 6]).astype(int)])
    cut = winnow.run("Contour", data, ContourValues=[4.5], **F)
    rim = unpaired_edges(cut)
    assert rim and all(on_a_side(cut, edge, [2, 1, 1]) for edge in rim)


def test_a_polyhedron_that_a_cut_has_pinched_is_cut_again(winnow):
    cube = create.grid(*solids.box([1, 1, 1], lambda: solids.FILLINGS["polyhedron"]))
    options = CUT | between(1, 3) | {"Criteria": [(POINTS, "g", 0, 0.3, 0.8)]}
    for seed in 28, 30, 44, 53:
        random = np.random.default_rng(seed)
        create.attach(cube, {"f": random.integers(0, 5, 8) + 0.0, "g": random.random(8)})
        parts = (winnow.run("Threshold", cube, Invert=side, **options) for side in (False, True))
        assert sum(size(part, 3) for part in parts) == exactly(1)


def test_a_far_image_gets_points_that_hold_its_spacing(winnow):
    data = create.image((3, 3, 3), (684000, 5613000, 0))
    data.SetSpacing(0.1, 0.1, 0.1)
    cut = winnow.run("Slice", data, CutFunction=plane((0, 0, 1), (0, 0, 0.05)))
    assert size(cut, 2) == approx(0.04)
    data.SetSpacing(1, 1, 1)
    cut = winnow.run("Slice", data, CutFunction=plane((0, 1, 0), (0, 5613000.3, 0)))
    assert set(cut.points.values[:, 1].tolist()) == {5613000.3}


@pytest.mark.parametrize(
    ("kind", "options", "cause"),
    [
        ("Slice", {}, "no function"),
        ("Slice", {"CutFunction": plane((0, 0, 0))}, "normal"),
        ("Clip", {"ClipFunction": plane((np.nan, 0, 1))}, "normal"),
        ("Clip", {"ClipFunction": plane((1, 0, 0), (np.inf, 0, 0))}, "finite"),
        ("Clip", {"ClipFunction": function(dm.vtkBox, Bounds=(1, 0, 0, 1, 0, 1))}, "negative"),
        ("Clip", {**F, "Value": np.nan}, "NaN"),
        ("Contour", {**F, "ContourValues": [1, np.nan]}, "NaN"),
        ("Contour", {"Array": (POINTS, "none")}, "none"),
        ("Contour", {"Array": (CELLS, "cell"), "ContourValues": [1]}, "point array"),
        ("Threshold", {**CUT, "Array": (CELLS, "cell")}, "point array"),
        ("Threshold", {**CUT, "LowerThreshold": np.nan}, "NaN"),
        ("Threshold", {**CUT, "OutputMode": 1}, "Mask"),
        ("Threshold", {**CUT, "ThresholdFunction": 3, "Values": [1]}, "list"),
        ("Threshold", {**CUT, "SamplesAsVoxels": True}, "SamplesAsVoxels"),
    ],
)
def test_bad_options_get_an_error(winnow, kind, options, cause):
    winnow.fails(kind, with_field(create.image((3, 3, 3)), np.arange(27.0)), cause, **options)


@pytest.mark.parametrize("name", ["post.vtk", "kitchen.vtk", "mug.e", "mid_openfoam/internal.vtu"])
def test_sizes_on_real_files_are_within_a_hundredth_of_stocks(winnow, name):
    def measure(algorithm, dimension):
        return abs(sizes(output_of(algorithm))[dimension]).sum()

    data = shallow_copy_of(blocks_of(load(name))[0])
    xyz = places(data)
    values = np.linalg.norm(xyz - xyz.mean(axis=0), axis=1)
    level, cutter = float(np.median(values)), plane((1, 2, 3), data.GetCenter())
    with_field(data, values).GetPointData().SetActiveScalars("f")
    contour = stock(vtkContourFilter, data)
    contour.SetValue(0, level)
    pairs = [
        (winnow.make("Contour", data, ContourValues=[level]), contour, 2),
        (
            winnow.make("Slice", data, CutFunction=cutter),
            stock(vtkCutter, data, CutFunction=cutter),
            2,
        ),
    ]
    # The tables of ParaView 5.11 can crash on hexahedra, and VTK 9.5 adds a third to the polyhedra.
    right_since = {"post.vtk": (9, 2), "mid_openfoam/internal.vtu": (9, 7)}.get(name, (9, 3))
    if right_since <= VTK_VERSION:
        clip = stock(vtkTableBasedClipDataSet, data, Value=level, InsideOut=True)
        pairs.append((winnow.make("Clip", data, Value=level), clip, 3))
    for ours, theirs, dimension in pairs:
        assert 0 < measure(ours, dimension) == approx(measure(theirs, dimension), rel=0.01)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("Contour", {**F, "ContourValues": [0.5]}),
        ("Clip", {**F, "Value": 0.5}),
        ("Threshold", {**CUT, **between(0.3, 0.7)}),
        ("Threshold", {**CUT, **between(0.3, 0.7), "OutputMode": SURFACE}),
    ],
)
def test_the_next_filter_finds_a_cut_on_the_device(device, kind, options):
    for seed in range(6):
        data, _ = any_box(Draw(seed))
        with_field(data, np.random.default_rng(seed).random(data.GetNumberOfPoints()))
        outputs, uploads = [], []
        for keeps in True, False:
            cut = device.make(kind, data, KeepOnDevice=keeps, **options)
            device.update(cut)
            made, before = cut.GetOutputDataObject(0), runtime.GetBytesUploaded()
            second = device.make("Clip", made, KeepOnDevice=keeps, Value=0.55, **F)
            outputs.append(deepcopy(device.update(second)))
            uploads.append(runtime.GetBytesUploaded() - before)
        assert not is_empty(outputs[0]) and uploads[0] < uploads[1]
        same(*outputs)


@pytest.mark.parametrize("wrap", [np.asarray, Foreign])
@pytest.mark.parametrize("dtype", ["u1", "i4", "f4", "f8"])
def test_marching_cubes_has_a_vertex_on_each_crossed_edge(wrap, dtype):
    volume = np.pad(np.random.default_rng(1).integers(0, 10, (3, 4, 5)), 1).astype(dtype)
    spacing, wanted = (2, 1, 0.5), []
    for step in np.eye(3, dtype=int):
        starts = np.argwhere(np.diff(volume > 4.5, axis=step.argmax()))
        first, second = (volume[tuple(at.T)].astype(float) for at in (starts, starts + step))
        wanted += ((starts + np.outer((4.5 - first) / (second - first), step)) * spacing).tolist()
    for laid, level in zip(layouts(volume), cycle([4.5, None])):
        vertices, faces = through(wrap, arrays.marching_cubes, laid, level, spacing)
        assert (vertices.dtype, faces.dtype) == (np.float32, np.int32)
        assert sorted(vertices.tolist()) == sorted(np.float32(wanted).tolist())
        surface = look(create.poly(vertices, polys=faces))
        # As scikit-image's do, they face the higher values.
        assert unpaired_edges(surface) == [] and sizes(surface, enclosed=True).sum() < 0
    assert [each.shape for each in through(wrap, arrays.marching_cubes, volume, 99)] == [(0, 3)] * 2


@pytest.mark.parametrize(
    ("shape", "options", "cause"),
    [
        ((3, 3), {}, "three axes"),
        ((3, 1, 3), {}, "2 or more"),
        ((2, 2, 2), {"level": np.nan}, "NaN"),
        ((2, 2, 2), {"spacing": (1, 0, 1)}, "positive"),
        ((2, 2, 2), {"spacing": (1, 1)}, "three numbers"),
    ],
)
def test_marching_cubes_refuses(shape, options, cause):
    with pytest.raises(WinnowError, match=cause):
        arrays.marching_cubes(np.zeros(shape), **options)
