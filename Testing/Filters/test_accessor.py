"""The functions on PyVista objects, and mesh.winnow against PyVista's own methods."""

import gc
import inspect
import pickle
import weakref
from importlib import import_module

import numpy as np
import pytest
import vtkwinnow

pv = pytest.importorskip("pyvista", minversion="0.49", reason="PyVista 0.49 is not installed")
import_module("vtkwinnow.accessor")


@pytest.fixture(autouse=True)
def on_each_backend(winnow, monkeypatch):
    monkeypatch.setenv("WINNOW_BACKEND", str(winnow.backend))


def dressed(mesh):
    random = np.random.default_rng(3)
    mesh.point_data["xy"] = random.random((mesh.n_points, 2))
    mesh.point_data["v"] = mesh.points @ [1.0, 0.3, 0.1]
    mesh.point_data["flag"] = mesh.point_data["v"] > 1
    mesh.cell_data["v"] = random.random(mesh.n_cells)
    mesh.cell_data["id"] = np.arange(mesh.n_cells)
    mesh.field_data["note"] = [7]
    mesh.set_active_scalars("v", preference="point")
    return mesh


def image():
    return dressed(pv.ImageData(dimensions=(6, 5, 4), spacing=(0.5, 0.5, 0.5)))


def spheres():
    parts = [
        pv.Sphere(radius=0.3, center=(n, 0, 0), theta_resolution=5 + n, phi_resolution=6)
        for n in (1, 2, 0)
    ]
    return dressed(pv.merge(parts))


def grid():
    return spheres().cast_to_unstructured_grid()


def cells_of(mesh):
    """What does not depend on the order of points, cells or corners."""
    point_names, cell_names = sorted(mesh.point_data), sorted(mesh.cell_data)
    points = np.column_stack([mesh.points, *(mesh.point_data[name] for name in point_names)])
    return sorted(
        (
            [mesh.cell_data[name][index].tolist() for name in cell_names],
            sorted(points[cell.point_ids].astype(float).round(5).tolist()),
            cell.type,
        )
        for index, cell in enumerate(mesh.cell)
    )


def describe(mesh):
    arrays = [
        {name: data[name].dtype for name in data} for data in (mesh.point_data, mesh.cell_data)
    ]
    active = mesh.point_data.active_scalars_name, mesh.cell_data.active_scalars_name
    active += tuple(mesh.active_scalars_info) if mesh.active_scalars_name else ()
    return type(mesh), mesh.n_points, mesh.n_cells, arrays, sorted(mesh.field_data), active


def buffers(mesh):
    found = {
        (kind, name): data[name]
        for kind, data in enumerate([mesh.point_data, mesh.cell_data, mesh.field_data])
        for name in data
    }
    if mesh.IsA("vtkPointSet"):
        found["points"] = mesh.points
    if mesh.IsA("vtkPolyData") or mesh.IsA("vtkUnstructuredGrid"):
        cells = mesh.GetPolys() if mesh.IsA("vtkPolyData") else mesh.GetCells()
        found["cells"] = pv.convert_array(cells.GetConnectivityArray())
    return found


def shared(result, mesh):
    own = buffers(mesh).values()
    return {key for key, a in buffers(result).items() if any(np.shares_memory(a, b) for b in own)}


def check(mesh, method, /, *args, **options):
    before = describe(mesh) if isinstance(mesh, pv.DataSet) else None
    ours = getattr(mesh.winnow, method)(*args, **options)
    assert before is None or describe(mesh) == before
    theirs = getattr(mesh, method)(*args, **options)
    assert describe(ours) == describe(theirs)
    assert cells_of(ours) == cells_of(theirs)
    assert shared(ours, mesh) <= shared(theirs, mesh)
    return ours


@pytest.mark.parametrize(
    ("make", "method"),
    [
        *((image, name) for name in ("threshold", "extract_surface", "connectivity")),
        *((image, name) for name in ("clip", "clip_scalar", "slice", "contour")),
        (spheres, "clean"),
        (grid, "clean"),
        (pv.MultiBlock, "combine"),
    ],
)
def test_the_arguments_and_defaults_are_pyvistas(make, method):
    def parameters(owner):
        found = inspect.signature(getattr(owner, method)).parameters
        others = {"kwargs", "merge_tol", "algorithm"}
        return [(name, found[name].default) for name in found if name not in others]

    assert parameters(make().winnow) == parameters(make())


@pytest.mark.parametrize("make", [image, spheres, grid])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"value": 0.5},
        {"value": 0.5, "method": "lower", "invert": True},
        {"value": [1, 1.2], "preference": "point"},
        {"value": (1, 1.01), "preference": "point", "continuous": True},
        {"value": 1, "preference": "point", "all_scalars": True},
        {"value": 0.8, "scalars": "xy"},
        {"value": 0.9, "scalars": "xy", "component_mode": "any"},
        {"value": 0.9, "scalars": "xy", "component_mode": "component", "component": 1},
        {"value": 0.5, "scalars": "flag"},
    ],
    ids=str,
)
def test_threshold(make, options):
    assert check(make(), "threshold", **options).n_cells > 0


def test_threshold_of_a_point_set():
    cloud = pv.PointSet(spheres().points)
    cloud["x"] = cloud.points[:, 0]
    ours, theirs = cloud.winnow.threshold(1), cloud.threshold(1)
    assert (type(ours), ours["x"].tolist()) == (pv.PointSet, theirs["x"].tolist())


@pytest.mark.parametrize(
    "options",
    [{}, {"point_merging": False}, {"tolerance": 1e-4}, {"tolerance": 1e-5, "absolute": False}],
    ids=str,
)
def test_clean_of_polydata(options):
    soup = spheres().separate_cells().extract_surface(algorithm=None, pass_pointid=False)
    check(soup, "clean", **options)


@pytest.mark.parametrize("options", [{}, {"tolerance": 1e-5, "produce_merge_map": False}], ids=str)
def test_clean_of_a_grid(options):
    soup = grid().separate_cells()
    # Stock rounds the mean of equal flags down.
    del soup.point_data["flag"]
    assert check(soup, "clean", **options).n_points < soup.n_points


@pytest.mark.parametrize("make", [spheres, grid, lambda: image().to_tetrahedra()])
@pytest.mark.parametrize("algorithm", [None, "dataset_surface"])
def test_extract_surface(make, algorithm):
    check(make(), "extract_surface", algorithm=algorithm)
    check(image(), "extract_surface", algorithm=None, pass_pointid=False)


@pytest.mark.parametrize("make", [spheres, grid])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"label_regions": False},
        {"region_assignment_mode": "ascending"},
        {"extraction_mode": "largest"},
        {"extraction_mode": "largest", "region_assignment_mode": "ascending"},
        {"extraction_mode": "largest", "region_assignment_mode": "unspecified"},
        {"extraction_mode": "specified", "region_ids": [1], "label_regions": False},
        {"extraction_mode": "cell_seed", "cell_ids": [0, 50]},
        {"extraction_mode": "specified", "region_ids": [0, 2]},
        {"extraction_mode": "cell_seed", "variable_input": 0},
        {"extraction_mode": "point_seed", "point_ids": [0]},
        {"extraction_mode": "closest", "closest_point": (2, 0, 0)},
        {"scalar_range": (0.9, 2.5)},
        {"scalar_range": (0, 60), "scalars": "id"},
    ],
    ids=str,
)
def test_connectivity(make, options):
    check(make(), "connectivity", **options)


def hexahedra():
    return image().cast_to_unstructured_grid()


def rectilinear():
    return dressed(pv.RectilinearGrid([0.0, 1, 3], [0.0, 2], [-1.0, 0, 1, 5]))


def structured():
    return image().cast_to_structured_grid()


def flat():
    return dressed(pv.ImageData(dimensions=(4, 1, 3)))


KINDS = [image, flat, rectilinear, structured, hexahedra, spheres, grid]


@pytest.mark.filterwarnings("ignore:The default value of `algorithm`")
@pytest.mark.parametrize("make", KINDS)
@pytest.mark.parametrize("method", ["threshold", "extract_surface", "connectivity"])
def test_the_defaults_on_every_kind_of_mesh(make, method):
    mesh = make()
    mesh.point_data["z"] = mesh.points[:, 0] * 1j
    mesh.point_data["text"] = mesh.points[:, 0].astype(str)
    ours, theirs = getattr(mesh.winnow, method)(), getattr(mesh, method)()
    assert describe(ours) == describe(theirs)
    assert ours["z"].imag.astype(ours.points.dtype).tolist() == ours.points[:, 0].tolist()
    assert sorted(ours["text"]) == sorted(theirs["text"])
    assert check(make(), method).n_cells > 0


@pytest.mark.parametrize("make", [hexahedra, spheres, grid])
@pytest.mark.parametrize("nothing_to_do", [False, True])
def test_a_cleaned_mesh_is_its_own(make, nothing_to_do):
    mesh, options = make(), {}
    # Stock's mean of flags is no flag.
    del mesh.point_data["flag"]
    if nothing_to_do:
        options = {"average_point_data": False, "remove_unused_points": False}
        options = {"point_merging": False} if make is spheres else options
    assert shared(check(mesh, "clean", **options), mesh) <= {(2, "note")}


def test_the_sides_of_a_lattice_have_their_own_points():
    for mesh in image(), rectilinear(), pv.ImageData(dimensions=(2, 2, 2), offset=(3, -1, 0)):
        faces = check(mesh, "extract_surface", algorithm="dataset_surface", pass_pointid=False)
        assert len(np.unique(faces.connectivity()["RegionId"])) == 6
    masked = vtkwinnow.threshold(image(), "id", lower_threshold=1, output_mode="mask")
    assert masked.winnow.extract_surface().n_open_edges == 0


def test_the_only_array_becomes_the_active_one():
    mesh = pv.ImageData(dimensions=(3, 3, 3))
    mesh.cell_data.set_array(np.arange(8), "id")
    assert mesh.winnow.threshold(4).active_scalars_name == "id"
    assert mesh.active_scalars_name is None


def test_a_mesh_goes_with_its_last_use():
    assert pv.Wavelet().winnow.threshold(150).n_cells == pv.Wavelet().threshold(150).n_cells
    gc.disable()
    try:
        mesh = hexahedra()
        methods = "threshold", "extract_surface", "connectivity", "clean"
        results = [getattr(mesh.winnow, method)() for method in methods]
        watched = [weakref.ref(each) for each in (mesh, *results)]
        del mesh
        assert watched[0]() is None
        del results
        assert [each() for each in watched] == [None] * 5
    finally:
        gc.enable()
    assert not hasattr(pv.Table(), "winnow")


def blocks():
    right = image().translate((2.5, 0, 0))
    right.cell_data["partial"] = np.zeros(right.n_cells)
    return pv.MultiBlock({"left": image(), "none": None, "nested": pv.MultiBlock([right])})


def test_combine_and_the_surface_of_blocks():
    surfaces = (("extract_surface", {"algorithm": name}) for name in (None, "dataset_surface"))
    for method, options in ("combine", {}), *surfaces:
        ours, theirs = (getattr(mesh, method)(**options) for mesh in (blocks().winnow, blocks()))
        assert describe(ours) == describe(theirs)
        assert cells_of(ours) == cells_of(theirs)
    for options in {}, {"tolerance": 0.01}:
        ours = blocks().winnow.combine(merge_points=True, **options)
        assert ours.n_points == blocks().combine(merge_points=True, **options).n_points == 220
    assert pv.MultiBlock().winnow.combine() == pv.UnstructuredGrid()


def test_clean_drops_points_without_cells():
    bare = pv.PolyData()
    bare.points = [[0.0, 0, 0]]
    assert bare.winnow.clean().n_points == bare.clean().n_points == 0
    for method in bare.winnow.clean, bare.winnow.connectivity:
        with pytest.raises(ValueError, match="would erase"):
            method(inplace=True)
    assert bare.n_points == 1


def test_inplace():
    mesh = spheres()
    assert mesh.winnow.connectivity("largest", inplace=True) is mesh
    assert mesh.n_cells == spheres().connectivity("largest").n_cells
    doubled = mesh.append_polydata(mesh)
    assert doubled.winnow.clean(inplace=True) is doubled
    assert doubled.n_points == mesh.n_points
    assert isinstance(image().winnow.connectivity(inplace=True), pv.UnstructuredGrid)


def test_a_progress_bar(capsys):
    pytest.importorskip("tqdm", reason="tqdm is not installed")
    image().winnow.threshold(0.5, progress_bar=True)
    assert "Threshold: 100%" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("method", "options", "cause"),
    [
        ("threshold", {"scalars": "typo"}, "'typo'.*Point arrays: .*'xy'"),
        ("threshold", {"value": (2, 1)}, "range"),
        ("threshold", {"value": 1, "method": "above"}, "method"),
        ("threshold", {"scalars": "xy", "component_mode": "component", "component": 2}, "has 2"),
        ("connectivity", {"extraction_mode": "closest"}, "needs"),
        ("connectivity", {"extraction_mode": "cell_seed", "cell_ids": 10**6}, "whole numbers"),
        ("clean", {"tolerance": -1}, "tolerance"),
        ("clean", {"tolerance": 1, "point_merging": False}, "no effect"),
        ("clean", {"tolerance": 1, "merge_tol": 2}, "not both"),
        ("threshold", {"value": (1, 2), "method": "lower"}, "no effect"),
        ("threshold", {"scalars": "xy", "component": 1}, "no effect"),
        ("connectivity", {"region_ids": [0]}, "region_ids has no effect"),
        ("connectivity", {"closest_point": (0, 0, 0)}, "no effect"),
        ("connectivity", {"extraction_mode": "largest", "variable_input": 0}, "no effect"),
        ("connectivity", {"extraction_mode": "cell_seed", "point_ids": 0}, "no effect"),
    ],
)
def test_errors_are_value_errors_as_pyvistas(method, options, cause):
    with pytest.raises(ValueError, match=cause):
        getattr(spheres().winnow, method)(**options)


def test_functions_take_the_active_array_and_return_pyvista_with_no_copy():
    mesh = image()
    mesh.set_active_scalars("id")
    masked = vtkwinnow.threshold(mesh, upper_threshold=9, output_mode="mask")
    assert isinstance(masked, pv.ImageData)
    assert np.shares_memory(masked["xy"], mesh["xy"])
    assert (masked["flag"].dtype, vtkwinnow.surface(masked).active_scalars_name) == (bool, "id")
    assert vtkwinnow.group_statistics(masked)["count"].tolist() == [10]
    assert vtkwinnow.histogram(pv.Table({"a": np.arange(4.0)}), "a")["bin_values"].sum() == 4


def test_blocks_come_back_as_blocks_that_keep_changes():
    kept = vtkwinnow.threshold(blocks(), "id", upper_threshold=2)
    assert isinstance(kept, pv.MultiBlock)
    assert (kept.keys(), kept["none"]) == (["left", "none", "nested"], None)
    kept["nested"][0].cell_data["new"] = [1, 2, 3]
    for copy in kept, kept.copy(), pickle.loads(pickle.dumps(kept)):
        assert copy["nested"][0]["new"].tolist() == [1, 2, 3]
        assert copy.combine().n_cells == 6


@pytest.mark.parametrize("mode", ["extract", "mask", "surface"])
def test_booleans_and_complex_numbers_keep_their_types(mode):
    mesh = image()
    mesh.point_data["z"] = mesh.point_data["v"] * 1j
    mesh.cell_data["xy"] = np.ones(mesh.n_cells, complex)
    options = {"samples_as_voxels": True, "output_mode": mode}
    tree = pv.MultiBlock([None, pv.MultiBlock([mesh])])
    for voxels in (
        vtkwinnow.threshold(mesh, ("point", "v"), **options),
        vtkwinnow.threshold(tree, ("point", "v"), **options)[1][0],
        vtkwinnow.threshold(pv.PartitionedDataSet([mesh]), ("point", "v"), **options)[0],
    ):
        data = voxels.cell_data
        assert (data["flag"].dtype, data["xy"].dtype) == (bool, float)
        assert data["z"].tolist() == (data["v"] * 1j).tolist()
    for kept in (
        vtkwinnow.threshold(mesh, "id", **options),
        vtkwinnow.merge_points(tree, merge_blocks=True),
    ):
        assert (kept.point_data["flag"].dtype, kept.cell_data["xy"].dtype) == (bool, complex)


@pytest.mark.parametrize("scalars", [None, "v", "id"])
@pytest.mark.parametrize("are_alike", [True, False])
def test_threshold_on_blocks_is_that_of_each(scalars, are_alike):
    odd = grid()
    if not are_alike:
        del odd.cell_data["v"]
        odd.set_active_scalars("id")
    blocks = pv.MultiBlock({"image": image(), "none": None, "inner": pv.MultiBlock([odd])})
    ours = blocks.winnow.threshold(0.7, scalars=scalars)
    theirs = blocks.generic_filter("threshold", 0.7, scalars=scalars)
    assert ours.keys() == theirs.keys() and ours["none"] is None
    for mine, other in (ours["image"], theirs["image"]), (ours["inner"][0], theirs["inner"][0]):
        assert mine.n_cells > 0
        assert (describe(mine), cells_of(mine)) == (describe(other), cells_of(other))


def same_cut(ours, theirs):
    """The cells differ, but not what they cover."""

    def extent(mesh):
        sizes = mesh.compute_cell_sizes()
        return [abs(sizes[name]).sum() for name in ("Length", "Area", "Volume")] + [*mesh.bounds]

    assert type(ours) is type(theirs) and ours.n_cells > 0
    assert extent(ours) == pytest.approx(extent(theirs), rel=1e-4, abs=1e-5)
    assert {*theirs.array_names} <= {*ours.array_names}


@pytest.mark.parametrize("make", [image, spheres, grid])
@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("clip", {}),
        ("clip", {"normal": (1, 2, 3), "origin": (1, 0.1, 0), "value": 0.13, "invert": False}),
        ("clip", {"normal": "-y", "value": 0.04, "return_clipped": True}),
        ("clip", {"normal": "y", "value": 0.04, "return_clipped": True, "crinkle": True}),
        ("clip", {"plane": pv.Plane(center=(1.1, 0, 0), direction=(3, 1, 0))}),
        ("clip_scalar", {"value": 1.07}),
        ("clip_scalar", {"scalars": "v", "value": 1.07, "invert": False, "both": True}),
        ("clip_scalar", {"value": (0.93, 1.07)}),
        ("slice", {"normal": (1, 2, 3), "origin": (1, 0.1, 0)}),
        ("contour", {"isosurfaces": [0.93, 1.07]}),
        ("contour", {"isosurfaces": 3, "rng": (0.93, 2.07), "scalars": "v"}),
    ],
)
def test_cuts_cover_what_pyvistas_do(make, method, options):
    mesh = make()
    mesh.cell_data.remove("v")
    before = describe(mesh)
    ours = getattr(mesh.winnow, method)(**options)
    assert describe(mesh) == before
    theirs = getattr(mesh, method)(**options)
    for pair in zip(ours, theirs, strict=True) if isinstance(ours, tuple) else [(ours, theirs)]:
        same_cut(*pair)


def test_cuts_of_blocks_and_in_place():
    blocks = pv.MultiBlock({"solid": image(), "shells": spheres()})
    for method in "clip", "slice":
        ours, theirs = (
            getattr(m, method)("z", origin=(0, 0, 0.1)) for m in (blocks.winnow, blocks)
        )
        assert ours.keys() == theirs.keys()
        for pair in zip(ours, theirs, strict=True):
            same_cut(*pair)
    mesh = spheres()
    assert mesh.winnow.clip(inplace=True) is mesh
    same_cut(mesh, spheres().clip())
    with pytest.raises(TypeError, match="in place"):
        image().winnow.clip(inplace=True)


def test_a_contour_takes_values_and_gives_gradients():
    mesh = image()
    cut = mesh.winnow.contour([1.1], mesh.points[:, 0], compute_gradients=True)
    assert cut.active_scalars_name == "Contour Data" not in mesh.array_names
    assert cut.area == pytest.approx(3) and np.allclose(cut["Gradients"], [1, 0, 0])
    assert "v" not in mesh.winnow.contour([1], compute_scalars=False).point_data
