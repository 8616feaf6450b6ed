"""vtkwinnow.arrays beside NumPy and scikit-image, with NumPy as the DLPack peer."""

import gc
import weakref
from functools import partial

import numpy as np
import pytest
from foreign import STAGED, Foreign, layouts, through
from harness import runtime
from numpy.testing import assert_array_equal
from vtkwinnow import WinnowError, arrays


@pytest.fixture(params=[np.asarray, Foreign], ids=["numpy", "foreign"])
def call(request):
    return partial(through, request.param)


@pytest.fixture
def rng():
    return np.random.default_rng(30)


def first_occurrences(vertices):
    _, firsts, inverse = np.unique(vertices, axis=0, return_index=True, return_inverse=True)
    return vertices[np.sort(firsts)], np.argsort(np.argsort(firsts))[inverse.ravel()]


@pytest.mark.parametrize("real", ["f2", "f4", "f8", "i4"])
@pytest.mark.parametrize("index", ["i1", "u2", "i4", "i8"])
def test_vertices_merge_as_numpy_finds_them_equal(call, rng, real, index):
    vertices = rng.integers(-2, 3, (300, 3)).astype(real)
    faces = rng.integers(0, min(np.iinfo(index).max + 1, 300), (70, 4)).astype(index)
    expected, inverse = first_occurrences(vertices)
    assert len(expected) < 130
    for laid_vertices, laid_faces in zip(layouts(vertices), layouts(faces), strict=True):
        merged, new_faces, new_index = call(arrays.merge_vertices, laid_vertices, laid_faces)
        assert_array_equal(merged, expected)
        assert_array_equal(new_index, inverse)
        assert_array_equal(new_faces, inverse[faces])
        assert (merged.dtype, new_faces.dtype) == ("f4" if real == "f2" else real, index)
        assert new_index.dtype == np.int64


def test_vertices_merge_within_a_tolerance(call, rng):
    exact = rng.integers(0, 6, (2000, 3)).astype(float)
    moved = exact + rng.uniform(-1e-3, 1e-3, exact.shape)
    merged, faces, new_index = call(arrays.merge_vertices, moved, tolerance=0.01)
    assert faces is None
    assert_array_equal(new_index, first_occurrences(exact)[1])
    assert_array_equal(merged, moved[np.unique(new_index, return_index=True)[1]])


def test_no_vertices(call):
    results = call(arrays.merge_vertices, np.zeros((0, 3)), np.zeros((0, 3), int))
    assert [each.shape for each in results] == [(0, 3), (0, 3), (0,)]


@pytest.mark.parametrize(
    ("vertices", "faces", "tolerance", "cause"),
    [
        (np.eye(3), np.array([0, 3]), 0, "not below the number of points"),
        (np.zeros((300, 3)), np.array([-1], "i1"), 0, "negative"),
        (np.eye(3), np.array([1 << 32]), 0, "not below the number of points"),
        (np.eye(3), np.array([0.0]), 0, "faces must hold integers"),
        (np.eye(4), None, 0, r"shape \(N, 3\), not \(4, 4\)"),
        (np.eye(3), None, -1, "tolerance"),
        (np.eye(3, dtype=complex), None, 0, "complex"),
    ],
)
def test_bad_meshes_are_refused(call, vertices, faces, tolerance, cause):
    with pytest.raises(WinnowError, match=cause):
        call(arrays.merge_vertices, vertices, faces, tolerance)


def test_what_numpy_does_not_export_is_taken(rng):
    vertices = rng.integers(0, 2, (40, 3))
    frozen = vertices.copy()
    frozen.flags.writeable = False
    records = np.zeros(vertices.shape, "i1,f8")
    records["f1"] = vertices
    for form in frozen, vertices.astype(">f4"), vertices > 0, records["f1"], vertices.tolist():
        assert_array_equal(arrays.merge_vertices(form)[0], first_occurrences(vertices)[0])
    with pytest.raises(WinnowError, match="type <U1"):
        arrays.merge_vertices([["a", "b", "c"]])


def test_other_devices_are_refused():
    with pytest.raises(WinnowError, match="DLPack's type 10"):
        arrays.merge_vertices(Foreign(np.eye(3), (10, 0)))
    with pytest.raises(WinnowError, match="faces is not on the same device as vertices"):
        arrays.merge_vertices(np.eye(3), Foreign([0], (2, 0)))


def test_results_are_their_own_and_everything_is_let_go(call):
    before = runtime.GetDeviceBytesInUse()
    vertices = np.arange(300000.0).reshape(-1, 3).copy()
    watched = weakref.ref(vertices)
    merged = call(arrays.merge_vertices, vertices)[0]
    assert not np.shares_memory(merged, vertices)
    with pytest.raises(WinnowError):
        call(arrays.merge_vertices, vertices, np.array([-1]))
    del vertices
    gc.collect()
    assert watched() is None
    on_device = STAGED and call.args[0] is Foreign
    assert runtime.GetDeviceBytesInUse() == before + merged.nbytes * on_device
    del merged
    assert runtime.GetDeviceBytesInUse() == before
    assert arrays.merge_vertices(np.eye(3))[0].flags.writeable
