"""CuPy, PyTorch and JAX, each on a stream of its own that is still busy when Winnow is called."""

from contextlib import nullcontext
from types import SimpleNamespace

import create
import numpy as np
import pytest
import vtkwinnow
from foreign import gpu_library
from numpy.testing import assert_allclose, assert_array_equal
from skimage import measure
from vtkwinnow import WinnowError, arrays

SIDE = 96


def with_cupy():
    cupy = gpu_library("cupy")
    linger = cupy.RawKernel(
        'extern "C" __global__ void linger() {'
        " for (long long start = clock64(); clock64() - start < 50000000;); }",
        "linger",
    )

    def late(array):
        result = cupy.zeros_like(array)
        linger((1,), (1,), ())
        result += array
        return result

    stream = cupy.cuda.Stream(non_blocking=True)
    return SimpleNamespace(stream=stream, put=cupy.asarray, get=cupy.asnumpy, late=late)


def with_torch():
    torch = gpu_library("torch")

    def late(array):
        result = torch.zeros_like(array)
        torch.cuda._sleep(50_000_000)
        return result.add_(array)

    return SimpleNamespace(
        stream=torch.cuda.stream(torch.cuda.Stream()),
        put=lambda values: torch.from_numpy(values).cuda(),
        get=lambda array: array.cpu().numpy(),
        late=late,
    )


def with_jax():
    jax = gpu_library("jax")

    @jax.jit
    def late(array):
        spun = jax.lax.fori_loop(0, 200, lambda _, x: jax.numpy.sin(x), jax.numpy.ones(1 << 22))
        return jax.numpy.where(spun.sum() > 0, array, jax.numpy.zeros_like(array))

    return SimpleNamespace(stream=nullcontext(), put=jax.numpy.asarray, get=np.asarray, late=late)


@pytest.fixture(params=[with_cupy, with_torch, with_jax], ids=["cupy", "torch", "jax"])
def library(request):
    """`late` gives a copy whose values are written some milliseconds after it returns."""
    library = request.param()
    with library.stream:
        yield library


@pytest.fixture
def scan():
    return np.random.default_rng(30).random((SIDE,) * 3, "f4")


def test_inputs_are_awaited_and_results_are_the_callers(library, scan):
    there = library.put(scan)
    expected = measure.label(scan < 0.2, connectivity=1)
    sums = np.bincount(expected.ravel(), scan.ravel())
    sizes = np.bincount(expected.ravel())
    # The first round compiles the libraries' kernels, which hides any race.
    for _ in range(2):
        counts, edges = arrays.histogram(library.late(there), 64, (0, 1))
        labels = arrays.label(library.late(there < 0.2), connectivity=1)
        table = arrays.regionprops_table(labels, library.late(there), ["area", "intensity_mean"])
        rows = vtkwinnow.group_statistics(library.late(there), label_array=library.late(labels))
        for result in counts, edges, labels, *table.values(), *rows.values():
            assert type(result) is type(there)
            assert result.__dlpack_device__() == there.__dlpack_device__()
        assert_array_equal(library.get(counts), np.histogram(scan, 64, (0, 1))[0])
        assert_array_equal(library.get(labels), expected)
        assert_array_equal(library.get(table["area"]), sizes[1:])
        assert_allclose(library.get(table["intensity_mean"]), (sums / sizes)[1:], 1e-6)
        assert_allclose(library.get(rows["sum"]), sums, 1e-6)


def test_a_result_is_not_reused_while_its_reader_is_queued(library, scan):
    first, second = library.put(scan < 0.2), library.put(scan > 0.8)
    for _ in range(2):
        copy = library.late(arrays.label(first))
        arrays.label(second)
        assert_array_equal(library.get(copy), measure.label(scan < 0.2))


def test_vertices_merge_and_bad_ids_are_found_there(library):
    vertices = np.random.default_rng(30).integers(0, 20, (30000, 3)).astype("f4")
    faces = np.arange(30000, dtype="i4").reshape(-1, 3)
    there = library.put(vertices)
    merged, new_faces, _ = arrays.merge_vertices(library.late(there), library.put(faces))
    assert len(merged) == len(np.unique(vertices, axis=0))
    assert_array_equal(library.get(merged)[library.get(new_faces)], vertices[faces])
    with pytest.raises(WinnowError, match="not below the number of points"):
        arrays.merge_vertices(there, library.put(faces + 1))
    with pytest.raises(WinnowError, match="never copied to the host"):
        arrays.merge_vertices(there, backend="cpu")


def test_host_arrays_can_visit_the_gpu(cuda, scan):
    labels = arrays.label(scan < 0.2, connectivity=1, backend="cuda")
    assert_array_equal(labels, measure.label(scan < 0.2, connectivity=1))
    assert_array_equal(arrays.histogram(scan, backend="cuda")[0], arrays.histogram(scan)[0])
    wanted = ["area", "bbox", "centroid_weighted", "intensity_std", "inertia_tensor_eigvals"]
    there, here = (
        arrays.regionprops_table(labels, scan + 1, wanted, backend=each) for each in ("cuda", "cpu")
    )
    for key, column in here.items():
        assert_allclose(there[key], column, 1e-9, 1e-9, err_msg=key)


def test_a_pipeline_awaits_its_array(library, scan):
    there, image = library.put(scan.ravel()), create.image(scan.shape)
    for _ in range(2):
        array = vtkwinnow.as_vtk_array(library.late(there), "f")
        image.GetPointData().AddArray(array)
        points = vtkwinnow.threshold_points(image, "f", lower_threshold=0.5)
        assert points.GetNumberOfPoints() == (scan >= 0.5).sum()
        assert array.GetNumberOfHostCopies() == 0
