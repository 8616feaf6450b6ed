"""Winnow's mappers draw and pick what VTK's do, by the path that is expected."""

import numpy as np
import pytest
from scenes import (
    CASES,
    CELLS,
    COMPOSITE,
    PLAIN,
    POINTS,
    VTK,
    Scene,
    actor_of,
    array,
    blocks_of,
    colour_by,
    sheet,
    threshold,
)
from vtkmodules import vtkCommonCore as core
from vtkmodules import vtkCommonDataModel as model
from vtkmodules import vtkRenderingCore as rendering
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource
from vtkwinnow import vtkWinnowContour, vtkWinnowRuntime, vtkWinnowThreshold

both_mappers = pytest.mark.parametrize("kinds", [PLAIN, COMPOSITE], ids=["plain", "composite"])


def pair(stage, kinds, data, where=POINTS):
    actors = [actor_of(kind, data) for kind in kinds]
    for actor in actors:
        colour_by(actor.GetMapper(), where)
    stage.hold(*actors)
    return actors


def check_scene(stage, seed, through, path):
    scene = Scene(seed)
    print(scene)
    ours, theirs = actors = scene.actors()
    stage.hold(*actors)
    for side in 5, 11, 4:
        data, _owner = through(scene.data(side))
        scene.feed(actors, data)
        stage.assert_alike(ours, theirs, path)
        if side == 11 and seed % 6 < 2 and scene.map != "fading":
            picked = stage.picks(theirs, seed % 2)
            assert picked and stage.picks(ours, seed % 2) == picked
            stage.assert_alike(ours, theirs, "VTK")


@pytest.mark.parametrize("seed", range(CASES))
def test_random_scenes(stage, seed):
    check_scene(stage, seed, lambda data: (data, None), "Host")


@pytest.mark.parametrize("seed", range(CASES // 3))
def test_random_scenes_from_the_device(stage, device, seed):
    def keep(data):
        algorithm = threshold(data, device)
        return algorithm.GetOutputDataObject(0), algorithm

    check_scene(stage, seed, keep, "Device")


@both_mappers
def test_a_drag_on_the_device_and_an_announced_write(stage, device, kinds):
    image = vtkRTAnalyticSource()
    image.Update()
    grid = image.GetOutput()
    values = np.random.default_rng(0).uniform(0, 1, grid.GetNumberOfCells()).astype("f4")
    grid.GetCellData().AddArray(array(values, "f"))
    algorithm = threshold(grid, device)
    ours, theirs = pair(stage, kinds, algorithm.GetOutputDataObject(0), CELLS)
    for lower in 0.9, 0.3, 0.6:
        algorithm.SetLowerThreshold(lower)
        algorithm.Update()
        stage.assert_alike(ours, theirs, "Device")
    colours = algorithm.GetOutputDataObject(0).GetCellData().GetArray("f")
    vtk_to_numpy(colours)[:] = 0.1
    colours.Modified()
    stage.assert_alike(ours, theirs, "Host")


@both_mappers
@pytest.mark.parametrize("cut", ["contour", "threshold"])
def test_a_cut_is_drawn_from_the_device_with_no_upload(stage, device, kinds, cut):
    image = vtkRTAnalyticSource()
    image.SetWholeExtent(*[-20, 20] * 3)
    image.Update()
    image.GetOutput().GetPointData().GetScalars().SetName("f")
    if cut == "contour":
        algorithm = vtkWinnowContour()
        algorithm.SetContourValues([150])
        algorithm.ComputeNormalsOn()
    else:
        algorithm = vtkWinnowThreshold()
        algorithm.SetLowerThreshold(150)
        algorithm.SetOutputMode(vtkWinnowThreshold.OUTPUT_SURFACE)
        algorithm.CutCellsOn()
    algorithm.SetInputDataObject(image.GetOutput())
    algorithm.SetInputArrayToProcess(0, 0, 0, POINTS, "f")
    algorithm.SetBackend(device)
    algorithm.KeepOnDeviceOn()
    algorithm.Update()
    surface = algorithm.GetOutputDataObject(0)
    actors = pair(stage, kinds, surface)
    for actor in actors:
        actor.GetMapper().SetScalarRange(100, 250)
    before = vtkWinnowRuntime.GetBytesUploaded()
    stage.assert_alike(*actors, "Device")
    # The palette goes up, and from VTK 9.7 the triangles of the cut threshold's outer faces.
    most = 2048 if cut == "contour" else 2 * surface.GetNumberOfCells()
    assert vtkWinnowRuntime.GetBytesUploaded() - before < most


@pytest.mark.parametrize("count, path", [(15, "Device"), (16, "Host")])
def test_many_small_blocks_are_filled_on_the_host(stage, device, count, path):
    # Apart, since the mappers may draw them in different orders.
    origins = [(1.5 * x, 1.5 * y, 0) for x in range(4) for y in range(4)]
    parts = [sheet(np.random.default_rng(i), origin=origins[i]) for i in range(count)]
    algorithm = threshold(blocks_of(parts), device)
    ours, theirs = pair(stage, COMPOSITE, algorithm.GetOutputDataObject(0))
    stage.assert_alike(ours, theirs, path)
    assert ("small blocks" in ours.GetMapper().GetLastReason()) == (path == "Host")


@both_mappers
@pytest.mark.parametrize("edges", [False, True])
def test_a_few_concave_polygons_among_quads(stage, kinds, edges):
    data = sheet(np.random.default_rng(7), side=7, shapes=["quad"] * 9 + ["hexagon"])
    sizes = np.diff(vtk_to_numpy(data.GetPolys().GetOffsetsArray()))
    assert sizes[0] == sizes[-1] == 4 and (sizes == 6).sum() > 1
    actors = pair(stage, kinds, data, CELLS)
    for actor in actors:
        actor.GetProperty().SetEdgeVisibility(edges)
    stage.assert_alike(*actors, "Host")


@both_mappers
def test_a_stock_contour(stage, kinds):
    image, contour = vtkRTAnalyticSource(), vtkFlyingEdges3D()
    contour.SetInputConnection(image.GetOutputPort())
    ours, theirs = actors = [actor_of(kind, None) for kind in kinds]
    for actor in actors:
        actor.GetMapper().SetInputConnection(contour.GetOutputPort())
        actor.GetMapper().SetScalarRange(100, 200)
    stage.hold(*actors)
    for value in 150, 120:
        contour.SetValue(0, value)
        stage.assert_alike(ours, theirs, "Host")


def lines(data, _actor):
    data.SetLines(model.vtkCellArray())
    data.GetLines().InsertNextCell(2, [0, 14])
    data.GetCellData().RemoveArray("f")


def short_polygon(data, _actor):
    data.GetPolys().InsertNextCell(2, [0, 14])
    data.GetCellData().RemoveArray("f")


def edge_flags(data, actor):
    flags = array(np.arange(data.GetNumberOfPoints()).astype("u1") % 2, "flags")
    data.GetPointData().SetAttribute(flags, model.vtkDataSetAttributes.EDGEFLAG)
    actor.GetProperty().EdgeVisibilityOn()


def field_colours(data, actor):
    data.GetFieldData().AddArray(array([0.7], "g"))
    actor.GetMapper().SetScalarModeToUseFieldData()
    actor.GetMapper().SelectColorArray("g")
    actor.GetMapper().SetFieldDataTupleId(0)


def no_range(_data, actor):
    actor.GetMapper().InterpolateScalarsBeforeMappingOn()
    actor.GetMapper().SetScalarRange(0.5, 0.5)


@both_mappers
@pytest.mark.parametrize(
    "change, reason",
    [
        (lines, "lines"),
        (short_polygon, "fewer than three corners"),
        (edge_flags, "edge flags"),
        (field_colours, "field data"),
        (no_range, "range"),
        (lambda _, actor: actor.GetProperty().SetRepresentationToWireframe(), "wireframe"),
        (lambda _, actor: actor.GetProperty().VertexVisibilityOn(), "points"),
        (lambda _, actor: actor.GetMapper().SetVBOShiftScaleMethod(5), "camera"),
    ],
)
def test_what_it_does_not_know_goes_to_vtk(stage, kinds, change, reason):
    ours, theirs = actors = pair(stage, kinds, sheet(np.random.default_rng(1)))
    stage.assert_alike(ours, theirs, "Host")
    for actor in actors:
        data = sheet(np.random.default_rng(2))
        change(data, actor)
        actor.GetMapper().SetInputDataObject(data)
    stage.assert_alike(ours, theirs, "VTK")
    assert reason in ours.GetMapper().GetLastReason()


@both_mappers
def test_the_paths_take_turns_on_the_same_data(stage, kinds):
    data = sheet(np.random.default_rng(3), shapes=["quad", "flat"])
    ours, theirs = actors = pair(stage, kinds, data, CELLS)
    for representation, path in [(2, "Host"), (1, "VTK")] * 2 + [(2, "Host")]:
        for actor in actors:
            actor.GetProperty().SetRepresentation(representation)
        stage.assert_alike(ours, theirs, path)
    assert stage.picks(ours, CELLS) == stage.picks(theirs, CELLS) != []


def test_blocks_that_share_their_points_go_to_vtk(stage):
    left, right = (sheet(np.random.default_rng(4), shapes=[s]) for s in ("flat", "triangle"))
    right.SetPoints(left.GetPoints())
    stage.assert_alike(*pair(stage, COMPOSITE, blocks_of([left, right])), "VTK")


def test_a_block_without_the_array_has_the_colour_of_nan(stage):
    parts = [sheet(np.random.default_rng(i), origin=(i, 0, 0)) for i in range(3)]
    parts[1].GetPointData().RemoveArray("f")
    actors = pair(stage, COMPOSITE, blocks_of(parts))
    for actor in actors:
        actor.GetMapper().ColorMissingArraysWithNanColorOn()
    stage.assert_alike(*actors, "Host")


@pytest.mark.skipif(VTK < (9, 3), reason="blocks have no colour settings of their own")
@pytest.mark.parametrize("where", [POINTS, CELLS])
def test_blocks_have_their_own_arrays_and_ranges(stage, where):
    parts = [sheet(np.random.default_rng(i), origin=(i, 0, 0)) for i in range(3)]
    fields = parts[1].GetAttributes(where)
    fields.AddArray(array(1 - vtk_to_numpy(fields.GetArray("f")), "g"))
    actors = pair(stage, COMPOSITE, blocks_of(parts), where)
    for actor in actors:
        own = rendering.vtkCompositeDataDisplayAttributes()
        own.SetBlockArrayName(parts[1], "g")
        own.SetBlockScalarRange(parts[2], model.vtkVector2d(0.4, 0.6))
        actor.GetMapper().SetCompositeDataDisplayAttributes(own)
    stage.assert_alike(*actors, "Host")


def test_strings_as_categories(stage):
    data = sheet(np.random.default_rng(5))
    names, table = core.vtkStringArray(), core.vtkLookupTable()
    names.SetName("f")
    for cell in range(data.GetNumberOfCells()):
        names.InsertNextValue("abc"[cell % 3])
    data.GetCellData().AddArray(names)
    table.IndexedLookupOn()
    table.SetNumberOfTableValues(2)
    for name in "ab":
        table.SetAnnotation(name, name)
    actors = pair(stage, PLAIN, data, CELLS)
    for actor in actors:
        actor.GetMapper().SetLookupTable(table)
    stage.assert_alike(*actors, "Host")


def test_an_exporter_gets_the_real_colours(stage):
    ours, theirs = pair(stage, PLAIN, sheet(np.random.default_rng(6)))
    stage.assert_alike(ours, theirs, "Host")
    actual, expected = (vtk_to_numpy(a.GetMapper().MapScalars(1.0)) for a in (ours, theirs))
    assert np.array_equal(actual, expected) and len(expected) == 37
    stage.assert_alike(ours, theirs, "Host")
