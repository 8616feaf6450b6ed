"""ComputeShape, label scans, and the table that follows Connectivity."""

from functools import partial
from itertools import product
from math import pi

import create
import numpy as np
import pytest
from harness import between
from model import CELLS, POINTS
from vtkmodules.vtkCommonDataModel import VTK_HEXAHEDRON, VTK_QUAD, VTK_TETRA

SHAPE = ["equivalent_diameter", "surface_area", "sphericity", "axes", "touches_border"]
close = partial(pytest.approx, rel=1e-9, abs=1e-9)


def voxels(labels, spacing=(1, 1, 1), first=(0, 0, 0)):
    """The axes of `labels` are x, y and z."""
    dims = [*np.add(labels.shape, 1), 1][:3]
    image = create.image(dims, first=first, cell={"id": labels.ravel("F").astype(np.int32)})
    image.SetSpacing(spacing)
    return image


def ball(radius, spacing):
    axes = [np.arange(-radius - 2, radius + 2, step) + 0.31 for step in spacing]
    return sum(axis**2 for axis in np.meshgrid(*axes, indexing="ij")) < radius**2


def blobs(seed, shape=(9, 7, 8)):
    noise = np.random.RandomState(seed).randint(0, 4, np.add(shape, 1) // 2)
    labels = np.kron(noise, np.ones([2] * len(shape), int))[tuple(map(slice, shape))]
    labels[(2,) * len(shape)] = 7
    return labels


@pytest.fixture
def shapes(winnow):
    def run(data, label="id", **options):
        options = {"Labels": (CELLS, label), "ComputeShape": True} | options
        table = winnow.run("GroupStatistics", data, **options)
        return {
            c.name: c.values if c.values.shape[1] > 1 else c.values[:, 0] for c in table.columns
        }

    return run


def assert_alike(found, wanted, names=SHAPE, rel=1e-9):
    assert len(wanted["label"]) > 1
    for name in ["label", *names]:
        assert found[name] == pytest.approx(wanted[name], rel=rel, abs=1e-7), name


@pytest.mark.parametrize(
    "radius, spacing, error",
    [(5, (1, 1, 1), 0.03), (20, (1, 1, 1), 0.005), (12, (0.5, 0.7, 1.5), 0.01)],
)
def test_a_ball(shapes, radius, spacing, error):
    table = shapes(voxels(ball(radius, spacing), spacing))
    assert list(table) == ["label", "count", *SHAPE]
    assert table["surface_area"][1] == pytest.approx(4 * pi * radius**2, rel=error)
    assert table["equivalent_diameter"][1] == pytest.approx(2 * radius, rel=error)
    assert table["sphericity"][1] == pytest.approx(1, rel=error)
    assert table["axes"][1] == pytest.approx([2 * radius] * 3, rel=error)
    assert table["touches_border"].tolist() == [1, 0]


def test_a_cube_is_less_round_and_loses_some_of_its_area(shapes):
    table = shapes(voxels(np.pad(np.ones((20, 20, 20)), 1)))
    assert 0.89 < table["surface_area"][1] / 2400 < 0.93
    assert table["sphericity"][1] < 0.91


@pytest.mark.parametrize("layers", [(), (1,)], ids=["pixels", "one layer of voxels"])
def test_a_disc_has_a_perimeter(shapes, layers):
    disc = ball(30, (1, 0.5))
    table = shapes(voxels(disc.reshape(disc.shape + layers), (1, 0.5, 3)))
    assert table["surface_area"][1] == pytest.approx(60 * pi, rel=0.005)
    assert table["sphericity"][1] == pytest.approx(1, rel=0.005)
    assert table["axes"][1] == pytest.approx([60, 60, 0], rel=0.005)
    assert table["touches_border"].tolist() == [1, 0]


@pytest.mark.parametrize("seed", range(3))
def test_random_labels_against_numpy(shapes, seed):
    labels, spacing = blobs(seed), (0.5, 2, 1.25)
    table = shapes(voxels(labels, spacing))
    for row, label in enumerate(np.unique(labels)):
        at = np.argwhere(labels == label)
        moments = np.linalg.eigvalsh(np.cov((at * spacing).T, bias=True))[::-1]
        assert table["axes"][row] ** 2 == close(20 * moments)
        assert table["equivalent_diameter"][row] == close((6 * 1.25 * len(at) / pi) ** (1 / 3))
        assert table["touches_border"][row] == ((at == 0) | (at + 1 == labels.shape)).any()


def test_the_area_is_croftons_with_the_published_weights(shapes):
    """Ohser and Muecklich's shares of the sphere, for a side, a face's diagonal and the cube's."""
    labels = blobs(3)
    padded, areas = np.pad(labels, 1, constant_values=-1), np.zeros(8)
    for step in set(product([-1, 0, 1], repeat=3)) - {(0, 0, 0)}:
        kind = np.count_nonzero(step)
        leaves = labels != np.roll(padded, step, (0, 1, 2))[1:-1, 1:-1, 1:-1]
        share = [0.0457779, 0.0369806, 0.0351956][kind - 1]
        areas += 4 * share / kind**0.5 * np.bincount(labels[leaves], minlength=8)
    assert shapes(voxels(labels))["surface_area"] == pytest.approx(areas[areas > 0], rel=2e-3)


def test_turning_and_mirroring_change_nothing(shapes):
    image = voxels(blobs(4), (0.5, 2, 1))
    wanted = shapes(image)
    image.SetDirectionMatrix(0.6, 0.8, 0, 0.8, -0.6, 0, 0, 0, 1)
    image.SetOrigin(1e4, -3, 7)
    assert_alike(shapes(image), wanted)


def test_partitions_give_the_shapes_of_the_whole(shapes):
    labels = blobs(5)
    cuts = [[0, 3, 9], [0, 1, 7], [0, 5, 8]]
    pieces = []
    for corner in product([0, 1], repeat=3):
        box = [slice(cut[i], cut[i + 1]) for cut, i in zip(cuts, corner, strict=True)]
        pieces.append(voxels(labels[tuple(box)], first=[part.start for part in box]))
    assert_alike(shapes(create.partitions(*pieces)), shapes(voxels(labels)))


@pytest.mark.parametrize("shape", [(9, 7, 8), (12, 9)])
def test_masked_and_extracted_voxels_are_the_same_voxels(winnow, shapes, shape):
    image = voxels(blobs(6, shape), (0.5, 2, 1))
    wanted = {name: column[1:] for name, column in shapes(image).items()}
    for mode in 0, 1:
        kept = winnow.make("Threshold", image, Array=(CELLS, "id"), OutputMode=mode)
        kept.SetLowerThreshold(1)
        kept.Update()
        assert_alike(shapes(kept.GetOutputDataObject(0)), wanted)


def test_other_cells_go_by_their_faces(shapes):
    labels = np.pad(blobs(7, (5, 4, 3)), 1)
    x, y, z = (np.cumsum(np.arange(n + 1) % 3 + 1.0) for n in labels.shape)
    areas = np.zeros(8)
    for axis in range(3):
        widths = np.meshgrid(*map(np.diff, (x, y, z)), indexing="ij")
        faces = np.prod(widths, 0) / widths[axis]
        for step in -1, 1:
            beside = np.roll(np.pad(labels, 1, constant_values=-1), step, axis)[1:-1, 1:-1, 1:-1]
            np.add.at(areas, labels[labels != beside], faces[labels != beside])

    def grid(start, end):
        return create.rectilinear(
            x[start : end + 1], y, z, cell={"id": labels[start:end].ravel("F")}
        )

    whole = shapes(grid(0, 7))
    assert whole["surface_area"] == close(areas[areas > 0])
    assert whole["touches_border"].tolist() == [1] + [0] * (len(whole["label"]) - 1)
    assert_alike(shapes(create.partitions(grid(0, 3), grid(3, 7))), whole)


def test_listed_cells_of_each_dimension(shapes):
    cube = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]
    cells = [(VTK_HEXAHEDRON, range(8)), (VTK_TETRA, [0, 1, 3, 4]), (VTK_QUAD, range(4))]
    table = shapes(create.grid(np.array(cube) * 2.0, cells, cell={"id": [0, 1, 2]}))
    assert table["surface_area"] == close([24, 6 + 12**0.5, 8])
    assert table["sphericity"][[0, 2]] == close([(pi / 6) ** (1 / 3), pi**0.5 / 2])


def test_an_absent_label_has_no_shape(shapes):
    table = shapes(voxels(blobs(0)), Rows=[99])
    assert np.isnan([*(table[name][0] for name in SHAPE[:3]), *table["axes"][0]]).all()
    assert table["touches_border"].tolist() == [0]


def scan(labels, first=(0, 0, 0)):
    arrays = {"id": labels.ravel("F"), "twice": 2.0 * labels.ravel("F")}
    image = create.image(labels.shape, first=first, point=arrays)
    image.GetPointData().SetActiveScalars("id")
    image.SetSpacing(0.5, 2, 3)
    return image


def test_the_samples_of_a_label_scan_are_voxels(shapes):
    labels = blobs(8)
    options = {"Labels": (POINTS, "id"), "ComputeGeometry": True}
    table = shapes(scan(labels), **options)
    assert list(table)[:3] == ["label", "size", "count"]
    assert "mean" not in table
    for row, label in enumerate(np.unique(labels)):
        at = np.argwhere(labels == label) * (0.5, 2, 3)
        assert table["size"][row] == 3 * len(at)
        assert table["centroid"][row] == close(at.mean(axis=0))
    assert_alike(table, shapes(voxels(labels, (0.5, 2, 3))))
    halves = create.partitions(scan(labels[:5]), scan(labels[4:], (4, 0, 0)))
    assert_alike(shapes(halves, **options), table, list(table))
    valued = shapes(scan(labels), Array=(POINTS, "twice"), WeightByCellSize=True, **options)
    assert valued["weighted_mean"] == close(2 * table["label"])
    assert valued["weight"] == close(table["size"])


@pytest.mark.parametrize("mode", [0, 1], ids=["extract", "label"])
def test_after_connectivity_the_table_is_of_the_regions(winnow, shapes, mode):
    row = voxels(np.reshape([1, 1, 0, 1, 1, 1], (6, 1, 1)), (2, 1, 1))
    kept = winnow.make("Threshold", row, Array=(CELLS, "id"), OutputMode=1, **between(1, 1))
    regions = winnow.make("Connectivity", OutputMode=mode, ExtractionMode=5, ColorRegions=True)
    regions.SetInputConnection(kept.GetOutputPort())
    regions.Update()
    output = regions.GetOutputDataObject(0)
    for options in {}, {"Labels": (CELLS, "RegionId")}, {"Array": (CELLS, "RegionId")}:
        table = winnow.run("GroupStatistics", output, **options)
        assert table.names == ["label", "size", "count", "centroid", "bounds", "dimension"]
        assert (table["label"], table["size"]) == ([0, 1], [4, 6])
    assert winnow.run("GroupStatistics", output, Statistics=["max"])["max"] == [1]
    assert winnow.run("GroupStatistics", output, Array=(CELLS, "id"))["count"] == [5]
