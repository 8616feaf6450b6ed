"""The functions of vtkwinnow on VTK objects and NumPy arrays."""

import logging
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from math import nan

import create
import numpy as np
import pytest
import vtkwinnow
from compare import same
from harness import CUDA
from model import CELLS, GHOSTS, POINTS, read
from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow
from vtkmodules.vtkParallelCore import vtkDummyController
from vtkwinnow import WinnowError

FUNCTIONS = {
    "threshold": "Threshold",
    "threshold_points": "ThresholdPoints",
    "merge_points": "MergePoints",
    "surface": "Surface",
    "connectivity": "Connectivity",
    "histogram": "Histogram",
    "group_statistics": "GroupStatistics",
}


@pytest.fixture
def call(winnow):
    backend = "cuda" if winnow.backend == CUDA else "cpu"
    return lambda name, *args, **options: getattr(vtkwinnow, name)(
        *args, backend=backend, **options
    )


def image():
    random = np.random.default_rng(5)
    point = {"p": random.random(6 * 5 * 4), "xy": random.random((6 * 5 * 4, 2))}
    data = create.image((6, 5, 4), point=point, cell={"id": random.integers(0, 5, 5 * 4 * 3)})
    data.GetPointData().SetActiveScalars("p")
    return data


def sparse():
    return vtkwinnow.threshold(image(), "id", values=[2])


def result(output):
    return read(output.__vtk__() if isinstance(output, vtkwinnow.Table) else output)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_defaults_are_those_of_the_class(winnow, call, name):
    setters = {"PassBinEdges": True} if name == "histogram" else {}
    for data in sparse(), create.blocks(image(), None, sparse()):
        same(result(call(name, data)), winnow.run(FUNCTIONS[name], data, **setters))


ID = (CELLS, "id")
CASES = [
    ("threshold", {"lower_threshold": 0.2}, {"LowerThreshold": 0.2}),
    (
        "threshold",
        {"scalars": "id", "values": np.array([2, 3]), "output_mode": "surface"},
        {"Array": ID, "ThresholdFunction": 3, "Values": [2, 3], "OutputMode": 2},
    ),
    (
        "threshold",
        {"scalars": ("cell", "id"), "threshold_function": "lower", "lower_threshold": 1},
        {"Array": ID, "ThresholdFunction": 1, "LowerThreshold": 1},
    ),
    (
        "threshold",
        {"scalars": "xy", "component_mode": "any", "upper_threshold": 0.7, "drop_nan": True},
        {"Array": (POINTS, "xy"), "ComponentMode": 2, "UpperThreshold": 0.7},
    ),
    (
        "threshold_points",
        {"criteria": [("xy", 0, 0.5, 1), ("p", 0.2, 1)], "output_points_precision": "double"},
        {
            "Criteria": [(POINTS, "xy", 1, 0, 0.5), (POINTS, "p", 0, 0.2, 1)],
            "OutputPointsPrecision": 1,
        },
    ),
    (
        "merge_points",
        {"absolute_tolerance": 1.1, "point_data_weighing_strategy": "averaging"},
        {"AbsoluteTolerance": 1.1, "ToleranceIsAbsolute": True, "PointDataWeighingStrategy": 1},
    ),
    ("surface", {"cell_maximum": 3}, {"CellClipping": 1, "CellMaximum": 3}),
    (
        "connectivity",
        {"extraction_mode": "all", "scalar_range": (0.9, 1), "color_regions": True},
        {"ExtractionMode": 5, "ScalarConnectivity": 1, "ScalarRange": (0.9, 1), "ColorRegions": 1},
    ),
    (
        "histogram",
        {"custom_bin_ranges": (0, 2), "bin_count": np.int64(4), "normalize": True},
        {"UseCustomBinRanges": True, "CustomBinRanges": (0, 2), "BinCount": 4, "Normalize": True},
    ),
    (
        "group_statistics",
        {"label_array": "id", "percentiles": [90], "weight_by_cell_size": True},
        {"Labels": ID, "Percentiles": [90], "WeightByCellSize": True},
    ),
]


@pytest.mark.parametrize(("name", "keywords", "setters"), CASES)
def test_keywords_reach_the_setters(winnow, call, name, keywords, setters):
    setters = setters | ({"PassBinEdges": True} if name == "histogram" else {})
    same(result(call(name, image(), **keywords)), winnow.run(FUNCTIONS[name], image(), **setters))


@pytest.mark.parametrize(
    ("keywords", "kept"),
    [
        ({"extraction_mode": "point_seed", "seeds": [0]}, [0, -1, -1, -1]),
        ({"extraction_mode": "cell_seed", "seeds": np.array([3])}, [-1, -1, -1, 0]),
        ({"extraction_mode": "specified", "specified_regions": [1]}, [-1, 1, 1, -1]),
        ({"extraction_mode": "closest", "closest_point": (9, 0, 0)}, [-1, -1, -1, 0]),
        ({"specified_regions": [1]}, [-1, 1, 1, -1]),
        ({"closest_point": (0, 0, 0)}, [0, -1, -1, -1]),
        ({"extraction_mode": "largest"}, [-1, 1, 1, -1]),
        ({"extraction_mode": "all", "region_id_assignment_mode": "ascending"}, [0, 2, 2, 1]),
        ({"extraction_mode": "all", "minimum_region_size": 2}, [-1, 0, 0, -1]),
    ],
)
def test_the_words_for_regions(call, keywords, kept):
    data = create.poly(range(7), lines=[[0, 1], [2, 3], [3, 4], [5, 6]])
    labelled = read(call("connectivity", data, output_mode="label", **keywords))
    assert labelled.cell("RegionId") == kept


@pytest.mark.parametrize(
    ("name", "option", "value"),
    [
        *((name, "scalars", "typo") for name in ("threshold", "threshold_points", "histogram")),
        ("threshold", "criteria", [("typo", 0, 1)]),
        ("merge_points", "merging_array", "typo"),
        ("histogram", "weight_array", "typo"),
        ("group_statistics", "label_array", "typo"),
        ("group_statistics", "arrays", ["typo"]),
    ],
)
def test_a_wrong_name_lists_the_arrays_and_prints_nothing(call, name, option, value):
    before, window = vtkOutputWindow.GetInstance(), vtkStringOutputWindow()
    vtkOutputWindow.SetInstance(window)
    try:
        for data in image(), create.blocks(None, image()):
            with pytest.raises(
                WinnowError, match=r"'typo'.* Point arrays: 'p', 'xy'\. Cell arrays: 'id'\.$"
            ):
                call(name, data, **{option: value})
    finally:
        vtkOutputWindow.SetInstance(before)
    assert window.GetOutput() == ""


@pytest.mark.parametrize(
    ("name", "keywords", "error", "cause"),
    [
        ("threshold", {"output_mode": "skin"}, WinnowError, "one of 'extract', .*not 'skin'"),
        ("threshold", {"backend": 1}, WinnowError, "backend must be one of"),
        ("threshold", {"values": [1], "lower_threshold": 0}, WinnowError, "not both"),
        ("threshold", {"lower_threshold": 2**53 + 1}, WinnowError, "nearest"),
        ("threshold", {"lower_threshold": "1"}, TypeError, "^lower_threshold"),
        ("threshold", {"lower": 1}, TypeError, "lower: there is no such option"),
        ("threshold", {"scalars": np.zeros(2)}, TypeError, "array's name"),
        ("threshold_points", {"output_mode": "surface"}, WinnowError, "output_mode must be"),
        ("histogram", {"component": "length"}, WinnowError, "one of 'magnitude'"),
        ("merge_points", {"tolerance": 0.1, "absolute_tolerance": 1}, WinnowError, "either"),
        ("merge_points", {"tolerance": nan}, WinnowError, "tolerance"),
        ("surface", {"values": [1]}, TypeError, "no such option"),
        ("surface", {"criteria": [("p", 0, 1)]}, TypeError, "no such option"),
        ("merge_points", {"scalars": "p"}, TypeError, "no such option"),
        ("histogram", {"label_array": "id"}, TypeError, "no such option"),
        ("histogram", {"bin_count": 0}, WinnowError, "bin_count cannot be 0"),
        ("group_statistics", {"labels": [0, 1]}, WinnowError, "as label_array"),
        ("group_statistics", {"arrays": "id"}, TypeError, "not one string"),
    ],
)
def test_bad_options_are_refused_by_name(name, keywords, error, cause):
    with pytest.raises(error, match=cause):
        getattr(vtkwinnow, name)(image(), **keywords)


# The first keyword of each is idle beside the others.
IDLE = [
    ("threshold", {"lower_threshold": 0, "threshold_function": "upper"}),
    ("threshold_points", {"upper_threshold": 0, "threshold_function": "lower"}),
    ("threshold", {"upper_threshold": 0, "threshold_function": "in_list"}),
    ("threshold", {"use_continuous_cell_range": True}),
    ("threshold", {"use_continuous_cell_range": True, "all_scalars": False, "values": [1]}),
    ("threshold", {"selected_component": 1, "scalars": "xy", "component_mode": "any"}),
    ("threshold", {"criteria_mode": "any"}),
    ("threshold", {"output_points_precision": "single", "output_mode": "mask"}),
    ("merge_points", {"tolerance": 0.1, "point_merging": False}),
    ("merge_points", {"average_point_data": True, "point_merging": 0}),
    ("merge_points", {"absolute_tolerance": 1, "merging_array": "p"}),
    ("merge_points", {"merging_array_keeps_tolerance": True}),
    ("merge_points", {"remove_partial_arrays": True}),
    ("surface", {"cell_maximum": 3, "cell_clipping": False}),
    ("surface", {"original_cell_ids_name": "was"}),
    ("connectivity", {"seeds": [0]}),
    ("connectivity", {"seeds": [0], "specified_regions": [0]}),
    ("connectivity", {"closest_point": (0, 0, 0), "extraction_mode": "all"}),
    ("connectivity", {"specified_regions": [0], "extraction_mode": "largest"}),
    ("connectivity", {"scalars": "p"}),
    ("connectivity", {"region_id_assignment_mode": "ascending"}),
    ("histogram", {"bin_count": 3, "bin_edges": [0, 1]}),
    ("histogram", {"log_scale": True, "bin_edges": [1, 2]}),
    ("histogram", {"custom_bin_ranges": (0, 1), "bin_edges": [0, 1]}),
    ("histogram", {"drop_out_of_range": True}),
    ("histogram", {"weight_averages": True, "calculate_averages": True}),
    ("histogram", {"weight_averages": True, "weight_by_cell_size": True}),
    ("histogram", {"bin_accumulation_array_name": "sum"}),
    ("group_statistics", {"label_array": "id", "group_by_block": True}),
]


@pytest.mark.parametrize(("name", "keywords"), IDLE, ids=str)
def test_a_keyword_that_cannot_act_is_refused(name, keywords):
    with pytest.raises(WinnowError, match=f"^{next(iter(keywords))} has no effect with"):
        getattr(vtkwinnow, name)(image(), **keywords)


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("threshold", {"use_continuous_cell_range": True, "all_scalars": np.False_}),
        ("threshold", {"criteria_mode": "any", "criteria": []}),
        ("threshold", {"scalars": "id", "exact_values": "2 3"}),
        (
            "merge_points",
            {"tolerance": 0.1, "merging_array": "p", "merging_array_keeps_tolerance": 1},
        ),
        ("merge_points", {"tolerance": 0, "point_merging": False}),
        ("surface", {"extent": (0, 3, 0, 3, 0, 3), "point_maximum": 100}),
        ("surface", {"original_cell_ids_name": "was", "pass_through_cell_ids": True}),
    ],
    ids=str,
)
def test_keywords_that_act_together(call, name, keywords):
    assert call(name, image(), **keywords).GetNumberOfCells() > 0


def test_a_function_takes_a_controller_only_when_given(monkeypatch):
    used = []
    apply = vtkwinnow._run._apply
    monkeypatch.setattr(
        vtkwinnow._run,
        "_apply",
        lambda made, *rest: used.append(made.GetController()) or apply(made, *rest),
    )
    before, world = vtkDummyController.GetGlobalController(), vtkDummyController()
    vtkDummyController.SetGlobalController(world)
    try:
        assert vtkwinnow.vtkWinnowHistogram().GetController() is world
        for name in FUNCTIONS:
            getattr(vtkwinnow, name)(image())
        vtkwinnow.histogram(np.arange(10.0), controller=world)
    finally:
        vtkDummyController.SetGlobalController(before)
    assert used == [None] * len(FUNCTIONS) + [world]


def test_an_old_processor_is_refused(tmp_path):
    description = tmp_path / "cpuinfo"
    description.write_text("processor : 0\nflags : sse2 ssse3\n")
    with pytest.raises(ImportError, match="x86-64-v2"):
        vtkwinnow._version._check_processor(description)


def test_other_data_is_refused():
    with pytest.raises(TypeError, match="VTK or PyVista object, not ndarray"):
        vtkwinnow.threshold(np.zeros(3))


def test_a_mask_shares_the_arrays_of_its_input(call):
    data = image()
    masked = call("threshold", data, "id", values=[1], output_mode="mask")
    assert masked.GetPointData().GetArray("p") is data.GetPointData().GetArray("p")
    assert not data.GetCellData().HasArray(GHOSTS)


def test_a_repair_reports_in_field_data(call):
    soup = create.poly([[0, 0, 0], [1, 0, 0], [0, 1, 0]] * 2, polys=[[0, 1, 2], [3, 4, 5]])
    fields = call(
        "merge_points", soup, remove_duplicate_cells=True, count_edges=True
    ).GetFieldData()
    names = "OpenEdges", "NonManifoldEdges", "MergedPoints", "RemovedCells"
    assert [fields.GetArray(f"NumberOf{name}").GetValue(0) for name in names] == [3, 0, 3, 1]
    assert soup.GetFieldData().GetNumberOfArrays() == 0


def test_warnings_are_pythons_and_summaries_are_logged(call, caplog):
    data = create.blocks(create.cloud([0], point={"v": [1.0]}), create.cloud([1]))
    with (
        pytest.warns(RuntimeWarning, match="^Filled .*with NaN") as heard,
        caplog.at_level(logging.INFO),
    ):
        call("merge_points", data, merge_blocks=True)
    assert heard[0].filename == __file__
    assert caplog.messages[0].startswith("vtkWinnowMergePoints: C")


VALUES = np.random.default_rng(2).integers(0, 100, (4, 5, 6))
LAYOUTS = {
    **{dtype: VALUES.astype(dtype) for dtype in "?bBhHiIlLqQefd"},
    "big-endian": VALUES.astype(">f4"),
    "fortran": np.asfortranarray(VALUES),
    "strided": VALUES[::2, ::-1, 1:],
    "read-only": np.broadcast_to(VALUES, VALUES.shape),
    "list": VALUES.ravel().tolist(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_numpy_arrays_of_any_kind(call, layout):
    values = LAYOUTS[layout]
    plain = np.array(values, float)
    weights = np.arange(plain.size).reshape(plain.shape)
    edges = np.arange(-0.5, 110, 10)
    table = call("histogram", values, bin_edges=edges, weight_array=weights)
    assert table["bin_values"].tolist() == np.histogram(plain, edges, weights=weights)[0].tolist()
    groups = call("group_statistics", values, label_array=weights % 3)
    assert groups["sum"].tolist() == [plain[weights % 3 == label].sum() for label in range(3)]


def test_masked_entries_do_not_count_and_labels_may_be_text(call):
    values = np.ma.array([1, 2, 4, 8], mask=[0, 1, 0, 0])
    table = call("group_statistics", values, label_array=["oil", "oil", "=é", "oil"])
    assert dict(zip(table["label_name"], table["sum"], strict=True)) == {"oil": 9, "=é": 4}


def test_bad_numpy_arrays_are_refused():
    with pytest.raises(WinnowError, match="real numbers or text, not complex128"):
        vtkwinnow.histogram(np.array([1j]))
    with pytest.raises(WinnowError, match=r"differ in shape: scalars \(2,\), weight_array \(3,\)"):
        vtkwinnow.histogram([1, 2], weight_array=[1, 2, 3])
    assert vtkwinnow.histogram([])["bin_values"].sum() == 0


def test_threads_may_share_an_input(call):
    data = image()

    def count(label):
        return call("threshold", data, "id", values=[label % 5]).GetNumberOfCells()

    with ThreadPoolExecutor(4) as pool:
        counts = list(pool.map(count, range(200)))
    assert counts == np.bincount(read(data).cell("id")).tolist() * 40


def test_python_runs_meanwhile_and_ctrl_c_stops_the_run(clean_runtime):
    # A run stops between batches of blocks, and 16 threads would take most of these as one.
    vtkwinnow.vtkWinnowRuntime.SetNumberOfThreads(2)
    cloud = create.cloud(np.random.default_rng(1).random((50_000, 3)))
    data = create.blocks(*[cloud] * 400)

    # Processor time, so that other programs do not matter.
    start = time.process_time()
    vtkwinnow.merge_points(create.blocks(*[cloud] * 40), tolerance=1e-3, backend="cpu")
    whole = 10 * (time.process_time() - start)

    def interrupt():
        while time.process_time() - start < whole / 20:
            time.sleep(0.001)
        os.kill(os.getpid(), signal.SIGINT)

    # A process that a script starts in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    start = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        # This thread needs the GIL to send it.
        threading.Thread(target=interrupt).start()
        vtkwinnow.merge_points(data, tolerance=1e-3, backend="cpu")
    assert time.process_time() - start < whole / 2
    assert vtkwinnow.merge_points(cloud).GetNumberOfPoints() == 50_000


def test_magnitude_is_a_component(call):
    data = image()
    lengths = np.linalg.norm(np.reshape(read(data).point("xy"), (-1, 2)), axis=1)
    by_number = call("threshold", data, "xy", upper_threshold=1, selected_component=2)
    assert 0 < by_number.GetNumberOfCells() < data.GetNumberOfCells()
    for keywords in (
        {"scalars": "xy", "upper_threshold": 1, "selected_component": "magnitude"},
        {"criteria": [("xy", 0, 1, "magnitude")]},
    ):
        same(read(call("threshold", data, **keywords)), read(by_number))
    kept = call(
        "threshold_points", data, "xy", upper_threshold=1, input_array_component="magnitude"
    )
    assert kept.GetNumberOfPoints() == (lengths <= 1).sum()
    table = call("group_statistics", data, "xy", component="magnitude")
    assert table["sum"] == pytest.approx(lengths.sum())
    assert call("histogram", [[3, 4], [5, 12]], component="magnitude").edges[[0, -1]].tolist() == [
        5,
        13,
    ]
    signed = create.poly(range(2), verts=[[0], [1]], point={"v": [-2.0, 0.5]})
    far = call("threshold", signed, "v", lower_threshold=1, selected_component="magnitude")
    assert read(far).point("v") == [-2]


@pytest.mark.parametrize("dtype", ["int8", "int64", "uint64", "float32", "float64"])
@pytest.mark.parametrize("container", [np.array, lambda values: values.tolist(), set])
def test_a_long_list_of_values_stays_exact(call, dtype, container):
    first = {"int64": -(2**62), "uint64": 2**63, "int8": -100}.get(dtype, 0)
    labels = np.array([first + step for step in range(200)], dtype)
    data = create.cloud(range(200), point={"label": labels})
    kept = call("threshold_points", data, "label", values=container(labels[::3]))
    assert read(kept).point("label") == labels[::3].tolist()


def test_a_long_list_may_mix_floats_and_large_integers(call):
    data = create.cloud(range(3), point={"label": np.array([2**60, 2**60 + 1, 7])})
    kept = call("threshold_points", data, "label", values=[2**60 + 1, *[7.0] * 99])
    assert read(kept).point("label") == [2**60 + 1, 7]


def test_an_option_may_connect_another_port(call):
    tetrahedron = create.grid(np.eye(4, 3), [(10, [0, 1, 2, 3])])
    excluded = create.poly(np.eye(4, 3), polys=[[0, 1, 2]])
    assert call("surface", tetrahedron, excluded_faces_data=excluded).GetNumberOfCells() == 3


def test_a_result_keeps_the_time_of_its_input(call):
    data = image()
    data.GetInformation().Set(data.DATA_TIME_STEP(), 2.5)
    assert call("surface", data).GetInformation().Get(data.DATA_TIME_STEP()) == 2.5


def test_one_value_stands_for_a_list_of_them(call):
    row = create.image((5, 2, 2), point={"x": np.tile(np.arange(5.0), 4)}, cell={"l": [1, 2, 2, 1]})
    assert call("contour", row, "x", contour_values=1.5).GetBounds()[:2] == (1.5, 1.5)
    options = {"label_array": ("cell", "l"), "output_mode": "label", "periodic": True}
    assert read(call("connectivity", row, **options)).cell("RegionId") == [0, 1, 1, 0]
    with pytest.raises(TypeError, match=r"clip_function: 'x' is not a value .* vtkwinnow\.plane"):
        call("clip", row, clip_function="x")
