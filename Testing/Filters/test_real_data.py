"""Real files through every filter that applies. WINNOW_TEST_DATA names their folder."""

import os
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

import create
import numpy as np
import pytest
from compare import same, same_arrays
from harness import between, expected, messages, output_of, stock
from model import CELLS, GHOSTS, POINTS, VTK_VERSION, blocks_of, find, is_empty, leaves, read, view
from parity import same_as_stock, same_faces
from scipy import ndimage
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkFiltersCore import (
    vtkConnectivityFilter,
    vtkFeatureEdges,
    vtkStaticCleanPolyData,
    vtkThreshold,
    vtkTriangleFilter,
)
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter
from vtkmodules.vtkFiltersStatistics import vtkExtractHistogram
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter

READERS = {
    ".nrrd": ("vtkIOImage", "vtkNrrdReader"),
    ".mhd": ("vtkIOImage", "vtkMetaImageReader"),
    ".vtk": ("vtkIOLegacy", "vtkDataSetReader"),
    ".vtr": ("vtkIOXML", "vtkXMLRectilinearGridReader"),
    ".vtu": ("vtkIOXML", "vtkXMLUnstructuredGridReader"),
    ".pvtu": ("vtkIOXML", "vtkXMLPUnstructuredGridReader"),
    ".vtp": ("vtkIOXML", "vtkXMLPolyDataReader"),
    ".vtm": ("vtkIOXML", "vtkXMLMultiBlockDataReader"),
    ".case": ("vtkIOEnSight", "vtkGenericEnSightReader"),
    ".exo": ("vtkIOIOSS", "vtkIOSSReader"),
    ".e": ("vtkIOIOSS", "vtkIOSSReader"),
    ".stl": ("vtkIOGeometry", "vtkSTLReader"),
}
# The numeric arrays to test in each file: of points, of cells, and labels for the last of these.
FILES = {
    "CTChest4.nrrd": ("ImageScalars", None, None),
    "cth.vtr": (None, "Volume Fraction for Body, Nose", None),
    "kitchen.vtk": ("velocity", None, "hpor"),
    "UNISIM-II-D.vtu": (None, "BLOCK_I", "BLOCK_K"),
    "notch_stress.vtk": ("Nodal Stress", None, None),
    "post.vtk": ("Pressure", None, None),
    "elements/elements.case": ("pointTensors", "cellScalars", None),
    "biplane_rms_pressure_bs.exo": ("ids", "thickness", "object_id"),
    "mid_openfoam/internal.vtu": ("pointLevel", "cellLevel", "cellLevel"),
    "political.vtp": (None, None, None),
    "brainImageSmooth.vtk": ("normals", None, None),
    "42400-IDGH.stl": (None, None, None),
    "stars.vtp": ("ci", None, None),
    "mug.e": ("convected", "aux_elem", "object_id"),
    "ogs_phasefield/run_0_resultsts_0_t_0_000000.pvtu": ("displacement", "damage", None),
    "ex-blow/ex-blow_5.vtm": ("THICKNESS", "GlobalElementId", "ObjectId"),
}
ARRAYS = [
    pytest.param(name, (association, array), id=f"{Path(name).name}-{array}")
    for name, arrays in FILES.items()
    for association, array in ((POINTS, arrays[0]), (CELLS, arrays[1]))
    if array
]


def open_file(name):
    folder = os.environ.get("WINNOW_TEST_DATA")
    if not folder or not Path(folder, name).is_file():
        pytest.skip(f"WINNOW_TEST_DATA does not name a folder with {name}")
    module, cls = READERS[Path(name).suffix]
    reader = getattr(import_module(f"vtkmodules.{module}"), cls)()
    (reader.SetCaseFileName if name.endswith(".case") else reader.SetFileName)(
        str(Path(folder, name))
    )
    for kind in ("Scalars", "Vectors", "Normals", "Fields") if name.endswith(".vtk") else ():
        getattr(reader, f"ReadAll{kind}On")()
    if name.endswith(".stl"):
        reader.MergingOff()
    return reader


@cache
def load(name):
    reader = open_file(name)
    reader.Update()
    return reader.GetOutputDataObject(0)


def upper_part(data, array):
    """Bounds from about the median to the largest value of the first component."""
    found = (find(leaf.arrays(array[0]), array[1]) for leaf in leaves(read(data)))
    values = np.concatenate([a.values[:, 0] for a in found if a is not None])
    values = np.unique(values[np.isfinite(values)])
    return between(float(values[len(values) // 2]), float(values[-1]))


def same_bins(ours, theirs):
    assert (ours["bin_extents"], ours["bin_values"]) == (
        theirs["bin_extents"],
        theirs["bin_values"],
    )


@pytest.mark.parametrize(("name", "array"), ARRAYS)
def test_threshold(winnow, name, array):
    data = load(name)
    options = {"Array": array, "AllScalars": False, **upper_part(data, array)}
    ours = winnow.check("Threshold", data, **options)
    assert not is_empty(ours)
    # VTK 9.2 can read this file with face arrays of no length, on which its threshold crashes.
    if VTK_VERSION >= (9, 4) or not name.endswith(".pvtu"):
        same_as_stock(ours, output_of(stock(vtkThreshold, data, **options)), "Threshold")
    if array[0] == POINTS:
        del options["AllScalars"]
        winnow.check("ThresholdPoints", data, **options)


@pytest.mark.parametrize(("name", "array"), ARRAYS)
def test_histogram_and_statistics(winnow, name, array):
    data = load(name)
    ours = winnow.check("Histogram", data, Array=array, BinCount=64, CalculateAverages=True)
    if ours["NonFiniteCount"] == [0]:  # stock counts NaN
        same_bins(ours, output_of(stock(vtkExtractHistogram, data, Array=array, BinCount=64)))
    _, cell_array, label = FILES[name]
    labels = (
        {"Labels": (array[0], label)} if label and (array[0] == CELLS or not cell_array) else {}
    )
    winnow.check("GroupStatistics", data, Array=array, Percentiles=[5, 95], **labels)


def load_if_stock_has_its_surface_right(name):
    has_bits_or_hidden_cells = name in ("kitchen.vtk", "UNISIM-II-D.vtu")
    if ((9, 7) if has_bits_or_hidden_cells else (9, 5)) > VTK_VERSION:
        pytest.skip("this VTK's surface has holes at hidden cells, or wrong data")
    if not name.endswith(".exo"):
        return load(name)
    # Where there are curved cells, stock rounds points to float and drops the arrays of global ids.
    data = load(name).NewInstance()
    data.DeepCopy(load(name))
    for block in blocks_of(data):
        block.SetPoints(create.points(read(block).points.values.astype(np.float32)))
        for attributes in block.GetPointData(), block.GetCellData():
            attributes.SetActiveAttribute(-1, attributes.GLOBALIDS)
    return data


@pytest.mark.parametrize("name", FILES)
def test_surface(winnow, name):
    data = load_if_stock_has_its_surface_right(name)
    # Stock's original ids are wrong where there are curved cells.
    linear = not name.endswith((".case", ".exo"))
    ids = {"PassThroughCellIds": linear, "PassThroughPointIds": linear}
    same_faces(winnow.run("Surface", data, **ids), output_of(stock(vtkGeometryFilter, data, **ids)))


@pytest.mark.parametrize(("name", "array"), ARRAYS)
def test_the_surface_of_a_threshold(winnow, name, array):
    data = load_if_stock_has_its_surface_right(name)
    options = {"Array": array, "AllScalars": False, **upper_part(data, array)}
    kept = winnow.make("Threshold", data, **options)
    kept.Update()
    theirs = output_of(stock(vtkGeometryFilter, kept.GetOutputDataObject(0)))
    same_faces(winnow.run("Threshold", data, OutputMode=2, **options), theirs)


@pytest.mark.parametrize("name", FILES)
def test_merge(winnow, name):
    data = load(name)
    winnow.check("MergePoints", data, ProduceMergeMap=True)
    if data.GetNumberOfPoints() < 6000:  # the reference is quadratic
        winnow.check("MergePoints", data, Tolerance=0.03, AveragePointData=True)


@pytest.mark.parametrize("name", ["political.vtp", "42400-IDGH.stl"])
def test_files_without_numeric_arrays_with_a_coordinate_for_one(winnow, name):
    data = load(name).NewInstance()
    data.ShallowCopy(load(name))
    xyz = data.GetPoints().GetData().NewInstance()
    xyz.DeepCopy(data.GetPoints().GetData())
    xyz.SetName("xyz")
    data.GetPointData().AddArray(xyz)
    array = POINTS, "xyz"
    for kind in ("Threshold", "ThresholdPoints"):
        winnow.check(kind, data, Array=array, **upper_part(data, array))
    for kind in ("Histogram", "GroupStatistics"):
        winnow.check(kind, data, Array=array, Component=3)


def frog():
    """The header understates the compressed size, so the reader leaves the last samples unset."""
    scan = load("frogtissue/frogtissue.mhd")
    view(scan.GetPointData().GetScalars())[30_963_285:] = 0
    return scan


@pytest.mark.parametrize(("step", "counts"), [(1, (128, 437)), (2, (142, 369))])
def test_touching_tissues_of_the_frog_stay_apart(winnow, step, counts):
    """The counts are cc3d's, for all samples and for every second one within each slice."""
    scan = frog()
    samples = view(scan.GetPointData().GetScalars()).reshape(scan.GetDimensions()[::-1])
    samples = samples[:, ::step, ::step]
    data = create.image(samples.shape[::-1], point={"tissue": samples.ravel()})
    voxels = {"Array": (POINTS, "tissue"), "SamplesAsVoxels": True, "OutputMode": 1}
    body = winnow.make("Threshold", data, **voxels, **between(1, 29))
    for options, count in zip(({}, {"LabelArray": "tissue"}), counts, strict=True):
        regions = winnow.make("Connectivity", OutputMode=1, **options)
        regions.SetInputConnection(body.GetOutputPort())
        regions.Update()
        assert regions.GetNumberOfExtractedRegions() == count


def test_the_tissues_of_the_frog(winnow):
    # Too large for the references, so stock and NumPy stand in.
    data, array = frog(), (POINTS, "MetaImage")
    options = {"Array": array, **between(1, 29)}
    threshold = winnow.make("Threshold", data, **options)
    body = winnow.update(threshold)
    assert len(body.cells.types) == 797_515
    same_as_stock(body, output_of(stock(vtkThreshold, data, **options)), "Threshold")
    same(winnow.run("MergePoints", threshold.GetOutput()), body)

    sizes = np.bincount(find(read(data).point_data, array[1]).values[:, 0])
    assert len(winnow.run("ThresholdPoints", data, **options).x) == sizes[1:30].sum()
    edges = list(range(len(sizes) + 1))
    assert (
        winnow.run("Histogram", data, Array=array, BinEdges=edges)["bin_values"] == sizes.tolist()
    )
    table = winnow.run("GroupStatistics", data, Array=array, Labels=array)
    assert table["label"] == table["median"] == np.flatnonzero(sizes).tolist()
    assert table["count"] == sizes[sizes > 0].tolist()


def test_a_triangle_soup_merges_as_in_stock(winnow):
    data = load("42400-IDGH.stl")
    output = winnow.run("MergePoints", data)
    assert (data.GetNumberOfPoints(), len(output.x)) == (33_108, 5_500)
    same(output, output_of(stock(vtkStaticCleanPolyData, data)))


def test_nan_stresses_are_left_out(winnow):
    array = POINTS, "Nodal Stress-normed"
    table = winnow.check("Histogram", load("notch_stress.vtk"), Array=array, BinCount=4)
    assert (table["bin_values"], table["NonFiniteCount"]) == ([1888, 816, 728, 105], [9180])


def test_the_blanked_cells_of_a_reservoir_go(winnow):
    output = winnow.check("Threshold", load("UNISIM-II-D.vtu"), Array=(CELLS, "BLOCK_K"))
    assert output.cell(GHOSTS) == [0] * (47_610 - 14_775)


@pytest.mark.parametrize("keep", [False, True])
def test_a_chain_follows_a_time_series(winnow, keep):
    reader, array = open_file("mug.e"), (POINTS, "convected")
    stages = {
        "MergePoints": {},
        "Threshold": {"Array": array, **between(0, 0.5)},
        "Histogram": {"Array": array},
    }
    last = reader
    for kind, options in stages.items():
        upstream, last = last, winnow.make(kind, KeepOnDevice=keep, **options)
        last.SetInputConnection(upstream.GetOutputPort())
    last.UpdateInformation()
    times = reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS())
    assert len(times) == 21
    seen = set()
    for time in times[::4]:
        last.UpdateTimeStep(time)
        table, wanted = winnow.update(last), read(reader.GetOutputDataObject(0))
        for kind, options in stages.items():
            wanted = expected(kind, wanted, options)
        same(table, wanted)
        seen.add(tuple(table["bin_values"]))
    assert len(seen) == len(times[::4])


@pytest.mark.parametrize(
    "name",
    ["ex-blow/ex-blow_5.vtm", "mug.e", "biplane_rms_pressure_bs.exo", "elements/elements.case"],
)
def test_merging_blocks(winnow, name):
    data = load(name)
    options = {"MergeBlocks": True, "RemoveUnusedPoints": False}
    algorithm = winnow.make("MergePoints", data, **options)
    with messages(algorithm):
        algorithm.Update()
    output = read(algorithm.GetOutputDataObject(0))
    output.field_data = []
    same(output, replace(expected("MergePoints", read(data), options), field_data=[]))
    if "ex-blow" in name:
        # The reader of VTK 9.7 leaves out three of its blocks.
        assert len(output.x) == {945: 686, 724: 610}[data.GetNumberOfPoints()]
        assert algorithm.GetNumberOfMergedPoints() == data.GetNumberOfPoints() - len(output.x)


def corner_sets(mesh):
    return [sorted(mesh.points.values[ids].tolist()) for ids in mesh.cells.lists()]


def test_a_decomposed_foam_case_has_the_surface_of_the_whole(winnow):
    whole = load("mid_openfoam/internal.vtu")
    data = whole.NewInstance()
    data.ShallowCopy(whole)
    count = data.GetNumberOfCells()
    create.attach(data, cell={"part": np.arange(count) * 4 // count})
    parts = [
        winnow.make("Threshold", data, Array=(CELLS, "part"), **between(part, part))
        for part in range(4)
    ]
    for part in parts:
        part.Update()
    # The last block repeats the first.
    blocks = create.blocks(*(part.GetOutput() for part in [*parts, parts[0]]))
    merged = winnow.make("MergePoints", blocks, MergeBlocks=True, RemoveDuplicateCells=True)
    pairs = [
        (winnow.update(merged), winnow.run("MergePoints", data)),
        (winnow.run("Surface", merged.GetOutput()), winnow.run("Surface", data)),
    ]
    for ours, theirs in pairs:
        assert len(ours.x) == len(theirs.x)
        assert corner_sets(ours) == corner_sets(theirs)
        same_arrays(ours.cell_data, theirs.cell_data, "cell data")


@pytest.mark.parametrize("name", ["42400-IDGH.stl", "brainImageSmooth.vtk"])
def test_edges_are_those_that_stock_finds(winnow, name):
    options = {"RemoveDuplicateCells": True, "RemoveDegenerateCells": True, "Tolerance": 0.002}
    # Stock also counts the edges of a strip's collapsed triangles.
    triangles = stock(vtkTriangleFilter, load(name))
    triangles.Update()
    algorithm = winnow.make("MergePoints", triangles.GetOutput(), CountEdges=True, **options)
    winnow.update(algorithm)
    assert algorithm.GetNumberOfRemovedCells() > 0
    for kind, count in (
        ("BoundaryEdges", algorithm.GetNumberOfOpenEdges()),
        ("NonManifoldEdges", algorithm.GetNumberOfNonManifoldEdges()),
    ):
        only = {
            "FeatureEdges": False,
            "BoundaryEdges": False,
            "NonManifoldEdges": False,
            kind: True,
        }
        edges = output_of(stock(vtkFeatureEdges, algorithm.GetOutput(), **only))
        assert count == len(edges.cells.types)


@pytest.mark.parametrize(
    "name", ["UNISIM-II-D.vtu", "mid_openfoam/internal.vtu", "political.vtp", "notch_stress.vtk"]
)
def test_regions_are_stocks(winnow, name):
    options = {"ExtractionMode": 5, "ColorRegions": True, "RegionIdAssignmentMode": 1}
    ours = winnow.run("Connectivity", load(name), **options)
    # Stock would join the reservoir's regions through its hidden cells.
    shown = load(name).NewInstance()
    shown.DeepCopy(load(name))
    shown.RemoveGhostCells()
    theirs = output_of(stock(vtkConnectivityFilter, shown, **options))
    assert (ours.cell("RegionId"), corner_sets(ours)) == (
        theirs.cell("RegionId"),
        corner_sets(theirs),
    )


def test_the_air_in_a_chest_scan(winnow):
    scan = load("CTChest4.nrrd")
    air = {"Array": (POINTS, "ImageScalars"), "SamplesAsVoxels": True, **between(-1e4, -500)}
    kept = winnow.make("Threshold", scan, OutputMode=1, **air)
    regions = winnow.make("Connectivity", ExtractionMode=5, OutputMode=1, Adjacency=2)
    regions.SetInputConnection(kept.GetOutputPort())
    mask = np.reshape(read(scan).point("ImageScalars"), scan.GetDimensions()[::-1]) <= -500
    labels = ndimage.label(mask)[0].ravel()
    assert winnow.update(regions).cell("RegionId") == (labels - 1).tolist()
    by_region = {"Labels": (CELLS, "RegionId"), "ComputeGeometry": True}
    table = winnow.run("GroupStatistics", regions.GetOutputDataObject(0), **by_region)
    sizes = np.bincount(labels)[1:] * abs(np.prod(scan.GetSpacing()))
    np.testing.assert_allclose(table["size"], sizes, 1e-9)


@pytest.mark.parametrize(
    ("name", "slack"), [("post.vtk", 1e-9), ("mid_openfoam/internal.vtu", 1e-3)]
)
def test_the_volume_is_stocks(winnow, name, slack):
    """Stock cuts a warped face, and a polyhedron, in its own way."""
    table = winnow.run("GroupStatistics", load(name), ComputeGeometry=True, Array=(CELLS, ""))
    volumes = output_of(stock(vtkCellSizeFilter, load(name))).cell("Volume")
    assert table["size"] == [pytest.approx(np.abs(volumes).sum(), slack)]


def test_a_point_array_by_the_mug_s_blocks(winnow):
    values = {"Array": (POINTS, "convected")}
    by_label = winnow.run("GroupStatistics", load("mug.e"), Labels=(CELLS, "object_id"), **values)
    blocks = leaves(read(load("mug.e")))
    means = [np.take(m.point("convected"), m.cells.lists()).mean() for m in blocks]
    assert by_label["count"] == [len(mesh.cells.types) for mesh in blocks]
    np.testing.assert_allclose(by_label["mean"], means, 1e-12)
    by_block = winnow.run("GroupStatistics", load("mug.e"), GroupByBlock=True, **values)
    assert by_block["label_name"] == read(load("mug.e")).names[: len(blocks)]


def test_the_volume_of_curved_hexahedra(winnow):
    options = {"ComputeGeometry": True, "Array": (CELLS, "")}
    table = winnow.run("GroupStatistics", load("fichera-q2.vtk"), **options)
    assert table["size"] == [pytest.approx(6.7628, abs=5e-5)]


def test_weighing_by_size_keeps_the_peak(winnow):
    table = winnow.run(
        "GroupStatistics", load("kitchen.vtk"), Array=(POINTS, "ke"), WeightByCellSize=True
    )
    assert table["max"] == [max(read(load("kitchen.vtk")).point("ke"))]
