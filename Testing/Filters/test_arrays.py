"""vtkwinnow.arrays beside NumPy and scikit-image, with NumPy as the DLPack peer."""

import gc
import weakref
from functools import partial

import numpy as np
import pytest
from foreign import STAGED, Foreign, gpu_library, in_cupy, layouts, through
from harness import runtime
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from skimage import measure
from vtkwinnow import WinnowError, arrays, group_statistics


@pytest.fixture(params=[np.asarray, Foreign, in_cupy], ids=["numpy", "foreign", "cupy"])
def call(request):
    if request.param is in_cupy:
        gpu_library("cupy")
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
    gc.collect()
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


def assert_same_histogram(ours, theirs):
    for own, other in zip(ours, theirs, strict=True):
        assert own.dtype == other.dtype
        assert_array_equal(own, other)


@pytest.mark.parametrize("dtype", ["u1", "i2", "i8", "f8"])
@pytest.mark.parametrize(
    "bins", [(), (1,), (37, (20, 90)), (300, (-0.1, 1e3)), (3, (7, 7)), ([0, 5, 6, 50],)], ids=str
)
def test_histograms_are_numpys(call, rng, dtype, bins):
    values = (rng.integers(0, 1000, (9, 20, 31)) / 10).astype(dtype)
    expected = np.histogram(values, *bins)
    assert expected[0].any()
    for laid in layouts(values):
        counts, edges = call(arrays.histogram, laid, *bins)
        assert_same_histogram([counts, edges.astype(expected[1].dtype)], expected)


@pytest.mark.parametrize("ends", [None, (0, 1), (0.1, 0.7), (0.5, 0.5001)])
@pytest.mark.parametrize("count", [10, 100, 333])
def test_single_precision_has_edges_of_its_own(call, rng, ends, count):
    values = (np.append(rng.integers(10, 900, 5000), [0, 500, 1000]) / 1000).astype("f4")
    counts, edges = call(arrays.histogram, values, count, ends)
    assert counts.any()
    assert_same_histogram((counts, edges), np.histogram(values, edges))
    # Before 2.0, NumPy took the steps in double precision.
    if ends or int(np.__version__[0]) >= 2:
        assert_array_equal(edges, np.histogram_bin_edges(values, count, ends))
    assert_allclose(edges, np.histogram_bin_edges(values, count, ends), 3e-7)
    on_edges = np.concatenate([edges, np.nextafter(edges[1:], np.float32(-1))])
    assert_same_histogram(
        call(arrays.histogram, on_edges, count, ends), np.histogram(on_edges, edges)
    )


@pytest.mark.parametrize("dtype", ["i8", "f4", "f8"])
@pytest.mark.parametrize("density", [False, True])
def test_weights_and_densities(call, rng, dtype, density):
    values, weights = rng.normal(size=(40, 50)), rng.integers(-2, 9, (40, 50)).astype(dtype)
    for bins in 12, np.array([-1, 0, 0.25, 3]):
        expected, edges = np.histogram(values, bins, (-1, 2), density, weights)
        for laid, weighing in zip(layouts(values), reversed([*layouts(weights)]), strict=True):
            found = call(arrays.histogram, laid, bins, (-1, 2), density, weighing)
            assert_allclose(found[0], expected, 1e-13)
            assert found[0].dtype == expected.dtype
            assert_array_equal(found[1], edges)
    assert_allclose(call(arrays.histogram, values, bins, None, weights, density)[0], expected)
    plain = np.histogram(values, density=density)[0]
    assert_allclose(call(arrays.histogram, values, density=density)[0], plain, 1e-13)


def test_histograms_of_odd_values(call):
    odd = np.array([0.5, np.nan, 1.5, np.inf, 2.5, 3.5])
    assert call(arrays.histogram, odd, 2, (0, 4))[0].tolist() == [2, 2]
    weighed = call(arrays.histogram, np.array([0, 1, 2, 3, 3, 3.0]), 4, weights=odd)[0]
    assert_array_equal(weighed, [0.5, np.nan, 1.5, np.inf])
    for values in np.zeros((0, 3)), np.array(4.0), np.broadcast_to(np.arange(3), (4, 3)).copy():
        assert_same_histogram(call(arrays.histogram, values), np.histogram(values))


@pytest.mark.parametrize("shape", [(200,), (33, 70), (7, 9, 67), (1, 12, 1, 13), (0, 4)], ids=str)
@pytest.mark.parametrize("dtype", ["?", "u1", "i8", "f4"])
def test_labels_are_scikit_images(call, rng, shape, dtype):
    image = (rng.integers(0, 3, shape) * (rng.random(shape) < 0.6)).astype(dtype)
    if image.size == 0:
        labels, count = call(arrays.label, image, return_num=True)
        assert (labels.shape, count) == (shape, 0)
        return
    flat = image.squeeze()
    for background, connectivity in (None, None), (None, 1), (1, min(flat.ndim, 2)), (-1, 1):
        expected, count = measure.label(flat.astype(int), background, True, connectivity)
        assert count > 0
        for laid in layouts(image):
            labels, found = call(arrays.label, laid, background, True, connectivity)
            assert (found, labels.dtype) == (count, np.int32)
            assert_array_equal(labels, expected.reshape(shape))


@pytest.mark.parametrize("periodic", [True, (True, False, False), (False, False, True)], ids=str)
def test_periodic_labels(call, rng, periodic):
    mask = rng.random((6, 7, 8)) < 0.3
    ids = np.arange(mask.size).reshape(mask.shape)
    pairs = []
    for axis, wraps in enumerate(np.broadcast_to(periodic, 3)):
        touch = mask & np.roll(mask, 1, axis) & (wraps | (np.indices(mask.shape)[axis] > 0))
        pairs.append([ids[touch], np.roll(ids, 1, axis)[touch]])
    ends = np.hstack(pairs)
    trees = connected_components(coo_matrix((ends[0] + 1, tuple(ends)), (mask.size,) * 2))[1]
    labels = call(arrays.label, mask, connectivity=1, periodic=periodic)
    assert_array_equal(labels[mask], np.unique(trees[mask.ravel()], return_inverse=True)[1] + 1)
    assert 1 < labels.max() < measure.label(mask, connectivity=1).max()


def test_a_large_background_is_exact(call):
    image = np.array([2**60, 2**60 + 1, 2**60])
    assert call(arrays.label, image, 2**60 + 1).tolist() == [1, 0, 2]


OF_SHAPE = ["label", "area", "bbox", "centroid", "equivalent_diameter_area"]
OF_SHAPE += ["inertia_tensor_eigvals", "axis_major_length", "axis_minor_length"]
OF_VALUES = ["centroid_weighted", "intensity_mean", "intensity_min", "intensity_max"]


def assert_same_table(ours, theirs):
    assert list(ours) == list(theirs)
    for key, column in theirs.items():
        assert_allclose(ours[key], column, 1e-9, 1e-9, err_msg=key)


@pytest.mark.parametrize("shape", [(20, 70), (9, 14, 11)], ids=str)
def test_region_tables_are_scikit_images(call, rng, shape):
    slanted = np.tensordot(rng.uniform(0.05, 0.3, len(shape)), np.indices(shape), 1)
    labels = np.array([0, 3, 4, 90, 1], "i4")[(slanted + rng.random(shape)).astype(int) % 5]
    values = rng.random(shape)
    expected = measure.regionprops_table(labels, values, OF_SHAPE + OF_VALUES)
    assert len(expected["label"]) > 2
    for laid, beside in zip(layouts(labels), reversed([*layouts(values)]), strict=True):
        table = call(arrays.regionprops_table, laid, beside, OF_SHAPE + OF_VALUES)
        assert_same_table(table, expected)
    assert [table[key].dtype for key in ("label", "bbox-0", "area")] == ["i8", "i8", "f8"]
    for options in {}, {"properties": ["intensity_mean"], "separator": "_"}:
        expected = measure.regionprops_table(labels, values, **options)
        assert_same_table(call(arrays.regionprops_table, labels, values, **options), expected)


def test_each_channel_has_its_columns(call, rng):
    labels, values = rng.integers(0, 4, (20, 30)), rng.random((20, 30, 3))
    apart = [measure.regionprops_table(labels, values[..., c], OF_VALUES) for c in range(3)]
    expected = {f"{key}-{c}": apart[c][key] for key in apart[0] for c in range(3)}
    for laid in layouts(values):
        assert_same_table(call(arrays.regionprops_table, labels, laid, OF_VALUES), expected)


@pytest.mark.parametrize("names", [[-3, 0, 2, 7], [-(2**40), 0, 5, 2**62]], ids=["near", "far"])
def test_spacing_and_deviations(call, rng, names):
    labels = np.asfortranarray(rng.choice(names, (5, 6, 7)))
    values, spacing = rng.integers(1, 99, labels.shape).astype("u1"), np.array([2, 0.5, 3])
    wanted = [*OF_SHAPE, "centroid_weighted", "intensity_std"]
    table = call(arrays.regionprops_table, labels, values, wanted, spacing=spacing.tolist())
    assert table["label"].tolist() == names[2:]
    for row, name in enumerate(names[2:]):
        at, own = np.argwhere(labels == name), values[labels == name]
        spread = np.linalg.eigvalsh(np.cov((at * spacing).T, bias=True))
        size = len(at) * spacing.prod()
        expected = [name, size, *at.min(0), *at.max(0) + 1, *at.mean(0) * spacing]
        expected += [np.cbrt(6 * size / np.pi), *spread.sum() - spread, *(20 * spread[::-2]) ** 0.5]
        expected += [*np.average(at, 0, own) * spacing, own.std()]
        assert_allclose([column[row] for column in table.values()], expected, 1e-12)


@pytest.mark.parametrize("shape", [(3, 4), (0, 4)], ids=str)
def test_no_regions(call, shape):
    table = call(
        arrays.regionprops_table, np.zeros(shape, int), np.ones(shape), OF_SHAPE + OF_VALUES
    )
    assert [column.shape for column in table.values()] == [(0,)] * 18


@pytest.mark.parametrize("dtype", ["f4", "i8"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"percentiles": [2.5, 90], "sample_deviation": True},
        {"statistics": ["mean"]},
        {"statistics": ["max"], "percentiles": [5]},
    ],
    ids=str,
)
def test_statistics_on_a_device_are_those_on_the_host(call, rng, dtype, options):
    if call.args[0] is not in_cupy and not (STAGED and call.args[0] is Foreign):
        pytest.skip("these arrays are on the host")
    values, labels = rng.normal(0, 99, (30, 40)).astype(dtype), rng.integers(-2, 9, (40, 30)).T
    values[0, 0] = np.nan if dtype == "f4" else 2**40
    for more in {}, {"label_array": labels}, {"label_array": labels, "weight_array": labels + 2}:
        expected = group_statistics(values, **more, **options)
        assert_same_table(call(group_statistics, values, **more, **options), expected)
    with pytest.raises(WinnowError, match="compute_geometry is not supported"):
        call(group_statistics, values, compute_geometry=True)
    with pytest.raises(WinnowError, match="negative weight"):
        call(group_statistics, values, weight_array=labels)


ONES = np.ones((2, 3), int)


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (arrays.histogram, (ONES, "auto"), "bins='auto' is not supported"),
        (arrays.histogram, (ONES, 0), "bins must be positive"),
        (arrays.histogram, (ONES, [1, 0]), "must increase"),
        (arrays.histogram, (ONES, ONES), "bins must be flat"),
        (arrays.histogram, (ONES, 2, (1, 0)), "range must not end below"),
        (arrays.histogram, (ONES, 2, (0, np.inf)), "range must be finite"),
        (arrays.histogram, (np.array([1, np.nan]),), "not finite; give a range"),
        (arrays.histogram, (ONES, 2, None, False, ONES.T), r"weights has the shape \(3, 2\)"),
        (arrays.label, (ONES, 0, False, 3), "connectivity must be from 1 to 2"),
        (arrays.label, (ONES, 0, False, 1, [True] * 3), "periodic needs one flag"),
        (arrays.label, (np.ones((2,) * 4),), "more than 3 dimensions"),
        (arrays.regionprops_table, (ONES, None, ["solidity"]), "'solidity' is none of"),
        (arrays.regionprops_table, (ONES, None, ["intensity_max"]), "needs an intensity_image"),
        (arrays.regionprops_table, (ONES, ONES.T), "intensity_image has the shape"),
        (arrays.regionprops_table, (ONES, None, ["area"], (1, 0)), "spacing needs a positive"),
        (arrays.regionprops_table, (ONES / 2,), "must hold integers"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(call, function, arguments, cause):
    with pytest.raises(WinnowError, match=cause):
        call(function, *arguments)


def test_masked_values_do_not_pass_for_data():
    with pytest.raises(WinnowError, match="masked"):
        arrays.histogram(np.ma.array([1, 2], mask=[0, 1]))


def test_device_arrays_stay_there_and_labels_take_little_more_than_their_own_memory(call, rng):
    if call.args[0] is not in_cupy and not (STAGED and call.args[0] is Foreign):
        pytest.skip("these arrays are on the host")
    scan = rng.random((64, 64, 128), "f4")
    gc.collect()
    runtime.ResetPeakDeviceBytes()
    used, moved = runtime.GetDeviceBytesInUse(), runtime.GetBytesDownloaded()
    labels = call(arrays.label, scan < 0.2, connectivity=1)
    assert labels.nbytes <= runtime.GetPeakDeviceBytes() - used <= 1.3 * labels.nbytes
    assert (
        len(call(arrays.regionprops_table, labels.copy(), scan, OF_VALUES)["intensity_mean"])
        > 10000
    )
    assert call(arrays.histogram, scan)[0].sum() == scan.size
    assert runtime.GetBytesDownloaded() - moved < 4096
