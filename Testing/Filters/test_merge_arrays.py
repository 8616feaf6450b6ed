"""Merging blocks whose arrays differ in type, or that lack some."""

from functools import partial
from math import nan

import create
import numpy as np
import pytest
from compare import same_values
from harness import messages, within
from model import GHOSTS, find, leaves
from random_data import seeded
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkFiltersSources import vtkConeSource, vtkSphereSource

ROLES = dm.vtkDataSetAttributes
BIG = 2**53 + 1
equal = np.testing.assert_array_equal


@pytest.fixture
def merge(winnow):
    return partial(winnow.check, "MergePoints", MergeBlocks=True)


def line(first, **arrays):
    return create.poly([first, first + 1], lines=[[0, 1]], **arrays)


def apart(winnow, *pieces, **options):
    data = create.partitions(*pieces)
    return leaves(winnow.run("MergePoints", data, GenerateGlobalIds=True, **options))


@pytest.mark.parametrize(
    ("first", "second", "dtype"),
    [
        (np.int8([-1, 2]), np.int64([BIG, 3]), np.int64),
        (np.int64([-1, BIG]), np.uint64([BIG + 2, 3]), np.int64),
        (np.int64([1, BIG]), np.uint64([2**64 - 1, 3]), np.uint64),
        (np.int8([-1, 2]), np.uint64([2**63, 3]), np.float64),
        (np.float32([0.5, 2]), np.int64([2**53, 3]), np.float64),
        (np.float64([-1, 2]), np.int64([BIG, 3]), np.int64),
        (np.float32([0.5, 2]), np.int32([2**24 + 1, 3]), np.float64),
    ],
)
def test_types_are_promoted_so_that_every_value_stays_exact(merge, first, second, dtype):
    output = merge(create.blocks(line(0, point={"v": first}), line(5, point={"v": second})))
    assert output.point("v") == first.tolist() + second.tolist()
    assert output.point_data[0].values.dtype == dtype


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({"v": np.int8([-1, 2])}, "no one type"),
        ({"v": [0.5, 2]}, "no one type"),
        ({}, "some blocks lack it"),
        ({"v": [[1, 2]] * 2}, "components"),
        ({"v": ["a", "b"]}, "text"),
    ],
)
def test_an_array_that_no_type_holds_goes_with_a_warning(merge, other, cause):
    data = create.blocks(line(0, point={"v": np.uint64([2**64 - 1, 3])}), line(5, point=other))
    output = merge(data, warning=f"^Left out: the array 'v' of the points .*{cause}")
    assert (len(output.x), output.point_data) == (4, [])


def test_gaps_are_filled_with_nan_and_one_warning(merge):
    first = line(0, point={"f": np.float32([1, 2])}, cell={"text": ["a"], GHOSTS: create.flags(1)})
    data = create.blocks(first, line(5, point={"i": [3, 2**53]}, cell={"bit": [True]}))
    output = merge(data, warning="^Filled.*'f' of the points, .*'i'.*'text' .*'bit' of the cells.$")
    equal(output.point("f") + output.point("i"), [1, 2, nan, nan, nan, nan, 3, 2**53])
    assert [array.values.dtype for array in output.point_data] == [np.float32, np.float64]
    equal(output.cell("bit"), [nan, 1])
    assert (output.cell("text"), output.cell(GHOSTS)) == (["a", ""], [1, 0])


def test_partial_arrays_can_be_left_out_instead(winnow):
    first = line(0, point={"f": [1, 2], "v": [5, 6]}, cell={"text": ["a"], GHOSTS: create.flags(1)})
    data = create.blocks(first, create.poly([]), line(5, point={"v": [7, 8]}))
    output = winnow.run("MergePoints", data, MergeBlocks=True, RemovePartialArrays=True)
    assert [array.name for array in output.point_data + output.cell_data] == ["v", GHOSTS]
    assert (output.point("v"), output.cell(GHOSTS)) == ([5, 6, 7, 8], [1, 0])


@pytest.mark.parametrize(("means", "seam"), [(0, 10), (1, 25), (2, 30)])
def test_a_seam_takes_real_values_alone(winnow, means, seam):
    long = create.poly([1, 3], lines=[[0, 1]], point={"v": [40.0, 7], "s": list("cd")})
    pieces = line(0), line(1, point={"v": [10.0, 5], "s": list("ab")}), long
    options = {"PointDataWeighingStrategy": means}
    data = create.blocks(*pieces)
    output = winnow.run("MergePoints", data, "^Filled", MergeBlocks=True, **options)
    equal(output.point("v"), [nan, seam, 5, 7])
    assert output.point("s") == ["", "a", "b", "d"]
    lacking, *others = apart(winnow, *pieces, **options)
    assert find(lacking.point_data, "v") is None
    assert [piece.point("v") + piece.point("s") for piece in others] == [
        [seam, 5, "a", "b"],
        [seam, 7, "a", "d"],
    ]


@seeded
def test_random_pieces_get_the_values_of_the_whole(winnow, draw):
    def piece(has_all):
        x = draw.bulk.randint(8, size=draw.randint(1, 12))
        arrays = {name: draw.bulk.randn(len(x), 2) for name in "ab"}
        arrays["s"] = draw.bulk.randint(99, size=len(x)).astype(str)
        return create.cloud(
            x, point={k: v for k, v in arrays.items() if has_all or draw.chance(0.6)}
        )

    pieces = draw.sample([piece(True), create.cloud([0]), piece(False), piece(False)], 4)
    options = {"AveragePointData": draw.chance(0.5)}
    data = create.blocks(*pieces)
    whole = winnow.check("MergePoints", data, "^Filled", MergeBlocks=True, **options)
    pairs = [(m, array) for m in apart(winnow, *pieces, **options) for array in m.point_data[:-2]]
    assert len(pairs) >= 3
    for mesh, array in pairs:
        wanted = find(whole.point_data, array.name).take([whole.x.index(x) for x in mesh.x])
        same_values(array.values, wanted.values, array.name)


def test_ids_stay_integers_and_lose_their_role(merge):
    second = create.cloud([1, 1, 2])
    second.GetPointData().SetGlobalIds(create.array(np.uint64([BIG, 8, 9]), "ids"))
    output = merge(create.blocks(line(0), second), "^Filled", AveragePointData=True)
    assert (output.point("ids"), output.point_data[0].roles) == ([-1, BIG, 9], ())


def test_normals_tangents_and_texture_coordinates_lose_their_role(merge):
    sphere, cone = vtkSphereSource(), vtkConeSource()
    sphere.Update()
    cone.Update()
    data = sphere.GetOutput().GetPointData()
    for role in "Tangents", "TCoords", "Vectors":
        getattr(data, f"Set{role}")(create.array(np.ones((data.GetNumberOfTuples(), 3)), role))
    output = merge(create.blocks(sphere.GetOutput(), cone.GetOutput()), "^Filled.*'Normals'")
    assert [array.roles for array in output.point_data] == [(), (), (), (ROLES.VECTORS,)]


@pytest.mark.parametrize("removes", [False, True])
def test_curved_cells_keep_their_shape(winnow, removes):
    def curved(first, cells):
        starts = np.cumsum([0, *(size for _, size in cells)])
        lists = [(kind, range(starts[i], starts[i + 1])) for i, (kind, _) in enumerate(cells)]
        return create.grid(first + np.arange(starts[-1]), lists)

    given = [curved(first, [(dm.VTK_BEZIER_QUADRILATERAL, 6)]) for first in (-20, -10)]
    for name, block, degrees in zip("ab", given, ([2, 1, 0], [1, 2, 0]), strict=True):
        block.GetPointData().SetRationalWeights(create.array([0.5] * 6, name))
        block.GetCellData().SetHigherOrderDegrees(create.array([degrees], name))
    implied = {
        (dm.VTK_LAGRANGE_HEXAHEDRON, 64): 3,
        (dm.VTK_BEZIER_QUADRILATERAL, 9): 2,
        (dm.VTK_LAGRANGE_WEDGE, 21): 2,
        (dm.VTK_BEZIER_WEDGE, 40): 3,
        (dm.VTK_LAGRANGE_TETRAHEDRON, 15): 2,
        (dm.VTK_LAGRANGE_TRIANGLE, 15): 4,
        (dm.VTK_LAGRANGE_QUADRILATERAL, 4): 1,
        (dm.VTK_BEZIER_CURVE, 5): 4,
        (dm.VTK_QUADRATIC_HEXAHEDRON, 20): 2,
        (dm.VTK_TETRA, 4): 1,
    }
    data = create.blocks(curved(0, list(implied)), *given)
    output = winnow.run("MergePoints", data, MergeBlocks=True, RemovePartialArrays=removes)
    weights, degrees = output.point_data[0], output.cell_data[0]
    assert (weights.roles, degrees.roles) == ((ROLES.RATIONALWEIGHTS,), (ROLES.HIGHERORDERDEGREES,))
    assert output.point("a") == [1] * (len(output.x) - 12) + [0.5] * 12
    assert degrees.values.tolist() == [*([p] * 3 for p in implied.values()), [2, 1, 0], [1, 2, 0]]


def test_a_piece_is_widened_if_its_type_cannot_hold_the_seam_s_value(winnow):
    first = create.cloud([0.1, 1], point={"v": [0.5, 2], "w": [7.0, 8], None: [BIG, 1]})
    narrow = {"v": np.int8([1, 2]), "w": np.int8([1, 2]), None: np.uint8([1, 2])}
    second = create.cloud(np.float32([[0.1, 0, 0], [5, 0, 0]]), point=narrow)
    second.GetPointData().SetActiveScalars("v")
    _, output = apart(winnow, first, second, **within(0.01))
    assert (output.x, output.point("v"), output.point(None)) == ([0.1, 5], [0.5, 2], [BIG, 2])
    assert output.point_data[0].roles == (ROLES.SCALARS,)
    assert (output.point("w"), output.point_data[1].values.dtype) == ([7, 2], np.int8)


def test_an_integer_mean_across_pieces_is_rounded_once(winnow):
    pieces = create.cloud([0, 0], point={"v": [0, 1]}), create.cloud([0], point={"v": [0]})
    assert [mesh.point("v") for mesh in apart(winnow, *pieces, AveragePointData=True)] == [[0], [0]]


def test_pieces_whose_arrays_clash_keep_their_values_with_a_warning(winnow):
    pieces = line(0, point={"v": [1, 2]}), line(1, point={"v": ["a", "b"]})
    outputs = apart(winnow, *pieces, warning="keep their own values in: the array 'v'")
    assert [mesh.point("v") for mesh in outputs] == [[1, 2], ["a", "b"]]


def test_a_block_without_the_merging_array_does_not_merge_by_another_rule(winnow):
    data = create.blocks(create.cloud([0, 0], point={"v": [1, 1]}), create.cloud([1, 1, 1.5]))
    warning = "^No points merge in 1 block without the point array 'v'"
    output = winnow.check("MergePoints", data, warning, MergingArray="v", **within(1))
    assert [mesh.x for mesh in output.children] == [[0], [1, 1, 1.5]]
    for option in "MergeBlocks", "GenerateGlobalIds":
        algorithm = winnow.make("MergePoints", data, MergingArray="v", **{option: True})
        with messages(algorithm):
            algorithm.Update()
        assert "all must have the point array 'v'" in algorithm.GetLastError()


def merged(winnow, data, warning=None, **options):
    algorithm = winnow.make("MergePoints", data, **options)
    winnow.update(algorithm, warning)
    return algorithm.GetOutputDataObject(0)


@pytest.mark.parametrize("averages", [False, True])
@pytest.mark.parametrize("second", ["MergeBlocks", "GenerateGlobalIds", "alone"])
def test_a_second_merge_knows_the_fillers_of_the_first(winnow, second, averages):
    def full(first):
        point = {"v": [first, first + 1], "s": ["a", "b"], "vtkOriginalPointIds": [7, 8]}
        return line(first, point=point)

    if second == "alone":
        parts = create.blocks(full(0), line(1), full(2))
        data = merged(winnow, parts, "Filled", MergeBlocks=True, PointMerging=False)
    else:
        first = merged(winnow, create.blocks(full(0), line(1)), "Filled", MergeBlocks=True)
        data = create.partitions(first, full(2))
    options = {} if second == "alone" else {second: True}
    meshes = leaves(winnow.run("MergePoints", data, AveragePointData=averages, **options))
    assert sum(len(mesh.x) for mesh in meshes) == 4 + (second == "GenerateGlobalIds")
    for mesh in meshes:
        x = np.int64(mesh.x)
        for name, right in (
            ("v", x),
            ("s", np.array(["a", "b"])[x % 2]),
            ("vtkOriginalPointIds", 7 + x % 2),
        ):
            equal(find(mesh.point_data, name).values.ravel(), right)


def test_blocks_of_images_keep_their_digits_in_double_precision(winnow):
    images = [create.image((3, 1, 1), (x, 0, 0)) for x in (0.1, 0.1 + 0.2)]
    for image in images:
        image.SetSpacing(0.1, 1, 1)
    output = winnow.run(
        "MergePoints", create.blocks(*images), MergeBlocks=True, OutputPointsPrecision=1
    )
    np.testing.assert_allclose(output.x, [0.1, 0.2, 0.3, 0.4, 0.5], 1e-15)


def test_pieces_share_global_ids_even_if_nothing_merges(winnow):
    cracked = create.poly([0, 1, 1, 2], lines=[[0, 1], [2, 3]])
    meshes = apart(winnow, cracked, line(2), PointMerging=False)
    ids = [find(mesh.point_data, "GlobalPointIds").values.ravel().tolist() for mesh in meshes]
    assert ids == [[0, 1, 2, 3], [3, 4]]
