"""Bad input gives one error that names the cause and an empty output; empty input gives none."""

from math import inf, nan

import create
import pytest
from harness import FILTERS, bin_range, configure, within
from model import CELLS, FIELD, GHOSTS, POINTS, ROWS, is_empty, view
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkCommonCore import vtkIdTypeArray
from vtkwinnow import plane

V = POINTS, "v"
THRESHOLDS, TABLES = ["Threshold", "ThresholdPoints"], ["Histogram", "GroupStatistics"]
CUTS = {
    "Clip": {"Array": V, "Value": 1.5},
    "Contour": {"Array": V, "ContourValues": [0.5, 1.5]},
    "Slice": {"CutFunction": plane((1, 0, 0), (1.5, 0, 0))},
}
CELL_READERS = ["Threshold", "MergePoints", "Surface", *CUTS]
SHORT = "short|tuples|length|fewer"


def assert_nothing(kind, output):
    assert output["bin_values"] == [0] * 10 if kind == "Histogram" else is_empty(output)


def usual(kind):
    return {} if kind in ("MergePoints", "Surface") else CUTS.get(kind, {"Array": V})


def mesh(cls="grid"):
    arrays = {
        "point": {
            "v": [0.0, 1, 2, 3],
            "vector": [[1, 2]] * 4,
            "text": list("abcd"),
            "halves": [0.5] * 4,
        },
        "cell": {"per_cell": [0, 1, 2]},
        "field": {"note": [1, 2, 3]},
    }
    lines = [[0, 1], [1, 2], [2, 3]]
    if cls == "poly":
        return create.poly(range(4), lines=lines, **arrays)
    return create.grid(range(4), [(dm.VTK_LINE, ids) for ids in lines], **arrays)


def cases(kinds, cause, **options):
    label = ",".join(f"{name}={value}" for name, value in options.items())
    return [pytest.param(kind, options, cause, id=f"{kind}-{label}") for kind in kinds]


BAD_OPTIONS = [
    *cases(THRESHOLDS + TABLES, "nowhere", Array=(POINTS, "nowhere")),
    *cases(THRESHOLDS + TABLES, "per_cell", Array=(POINTS, "per_cell")),
    *cases(THRESHOLDS + TABLES, "text|string", Array=(POINTS, "text")),
    *cases(THRESHOLDS, "field", Array=(FIELD, "note")),
    *cases(["ThresholdPoints"], "cell|point", Array=(CELLS, "per_cell")),
    *cases(["Threshold"], "component", Array=(POINTS, "vector"), SelectedComponent=3),
    *cases(["Threshold"], "component", SelectedComponent=2),
    *cases(["ThresholdPoints"], "component", InputArrayComponent=-1),
    *cases(TABLES, "component", Array=(POINTS, "vector"), Component=3),
    *cases(THRESHOLDS, "nowhere", Criteria=[(POINTS, "nowhere", 0, 0, 1)]),
    *cases(THRESHOLDS, "text|string", Criteria=[(POINTS, "text", 0, 0, 1)]),
    *cases(THRESHOLDS, "field|association", Criteria=[(FIELD, "note", 0, 0, 1)]),
    *cases(THRESHOLDS, "component", Criteria=[(POINTS, "vector", -1, 0, 1)]),
    *cases(["Threshold"], "component", Criteria=[(POINTS, "vector", 3, 0, 1)]),
    *cases(["MergePoints"], "tolerance", Tolerance=-0.1),
    *cases(["MergePoints"], "tolerance", Tolerance=nan),
    *cases(["MergePoints"], "tolerance", **within(-1)),
    *cases(["MergePoints"], "tolerance", **within(nan)),
    *cases(["MergePoints"], "nowhere", MergingArray="nowhere"),
    *cases(["Histogram"], "bin ?count|bins", BinCount=2**24 + 1),
    *cases(["Histogram"], "range", **bin_range(0, inf)),
    *cases(["Histogram"], "range", **bin_range(nan, 1)),
    *cases(["Histogram"], "positive|log", LogScale=True, **bin_range(0, 10)),
    *cases(["Histogram"], "edge", BinEdges=[1, 3, 2]),
    *cases(["Histogram"], "edge", BinEdges=[1, 1, 2]),
    *cases(["Histogram"], "edge", BinEdges=[1, nan, 2]),
    *cases(["Histogram"], "edge", BinEdges=[1]),
    *cases(["Histogram"], "nowhere", WeightArray="nowhere"),
    *cases(TABLES, "association", Array=(CELLS, "per_cell"), WeightArray="v"),
    *cases(["Histogram"], "text|string", WeightArray="text"),
    *cases(["GroupStatistics"], "nowhere", Labels=(POINTS, "nowhere")),
    *cases(["GroupStatistics"], "association", Array=(CELLS, "per_cell"), Labels=V),
    *cases(["GroupStatistics"], "component", Labels=(POINTS, "vector")),
    *cases(["GroupStatistics"], "text|string", WeightArray="text"),
    *cases(["GroupStatistics"], "whole|integer", Labels=(POINTS, "halves")),
    *cases(["GroupStatistics"], "percentile", Percentiles=[50, 100.5]),
    *cases(["GroupStatistics"], "percentile", Percentiles=[-1]),
    *cases(["GroupStatistics"], "percentile", Percentiles=[nan]),
]


@pytest.mark.parametrize(("kind", "options", "cause"), BAD_OPTIONS)
def test_a_bad_option(winnow, kind, options, cause):
    for data in (mesh(), create.blocks(mesh(), mesh("poly"))):
        winnow.fails(kind, data, cause, **usual(kind) | options)


def test_only_the_tolerance_in_use_must_be_valid(winnow):
    assert len(winnow.run("MergePoints", mesh(), AbsoluteTolerance=-1).x) == 4


@pytest.mark.parametrize("kind", THRESHOLDS + TABLES)
def test_no_array_chosen_and_no_active_scalars(winnow, kind):
    winnow.fails(kind, mesh(), "array|scalars")


@pytest.mark.parametrize("kind", [*FILTERS, *CUTS])
def test_a_hyper_tree_grid_is_refused(winnow, kind):
    winnow.update_fails(winnow.make(kind, dm.vtkHyperTreeGrid(), **usual(kind)), "vtkHyperTreeGrid")


@pytest.mark.parametrize("kind", [*THRESHOLDS, "MergePoints", "Surface", *CUTS])
def test_a_table_is_refused_by_the_mesh_filters(winnow, kind):
    winnow.fails(kind, create.table(v=[1, 2]), "vtkTable", **usual(kind))


@pytest.mark.parametrize("kind", CELL_READERS)
@pytest.mark.parametrize("cls", ["grid", "poly"])
@pytest.mark.parametrize(
    ("part", "index", "value", "cause"),
    [
        ("Connectivity", 3, 4, "point id"),
        ("Connectivity", 0, -1, "point id"),
        ("Connectivity", 5, 2**32 + 1, "point id"),
        ("Offsets", 1, 5, "offset"),
        ("Offsets", 1, -2, "offset"),
        ("Offsets", 2, 2**40, "offset"),
        ("Offsets", 3, 7, "offset"),
    ],
)
def test_broken_cells(winnow, kind, cls, part, index, value, cause):
    # Polydata without hidden cells is its own surface, and is not read.
    data = create.attach(
        mesh(cls), cell={GHOSTS: create.flags(0, 0, 32)} if kind == "Surface" else {}
    )
    cells = data.GetLines() if cls == "poly" else data.GetCells()
    cells.ConvertTo64BitStorage()
    view(getattr(cells, f"Get{part}Array")())[index] = value
    winnow.fails(kind, data, cause, **usual(kind))


def test_a_bad_point_id_is_found_when_a_cell_array_decides(winnow):
    data = create.grid([0, 1], [(dm.VTK_LINE, [0, 2])] * 2, cell={"v": [0, 1]})
    winnow.fails("Threshold", data, "point id", Array=(CELLS, "v"), LowerThreshold=1)
    create.attach(data, point={"v": [0, 1]})
    winnow.fails("ThresholdPoints", data, "point id", Array=V, Criteria=[(CELLS, "v", 0, 0, 9)])


@pytest.mark.parametrize("kind", CELL_READERS)
def test_a_polyhedron_with_a_bad_point_id(winnow, kind):
    faces = [[0, 1, 2], [0, 1, 9], [1, 2, 9], [0, 2, 9]]
    data = create.grid(range(4), [(dm.VTK_POLYHEDRON, faces)], point={"v": range(4)})
    winnow.fails(kind, data, "point id", **usual(kind))


@pytest.mark.skipif(
    hasattr(dm.vtkUnstructuredGrid, "GetPolyhedronFaces"), reason="faces are in cell arrays"
)
@pytest.mark.parametrize("kind", [kind for kind in CELL_READERS if kind not in CUTS])
def test_face_arrays_of_no_length_are_harmless_without_polyhedra(winnow, kind):
    data = mesh()
    data.SetCells(data.GetCellTypesArray(), data.GetCells(), vtkIdTypeArray(), vtkIdTypeArray())
    winnow.check(kind, data, **({"Array": V, "LowerThreshold": 1} if kind == "Threshold" else {}))


@pytest.mark.parametrize("kind", [*FILTERS, *CUTS])
@pytest.mark.parametrize(("name", "values"), [("v", [0.0, 1]), (GHOSTS, create.flags(0, 0))])
def test_a_deciding_array_shorter_than_its_data_set(winnow, kind, name, values):
    winnow.fails(kind, create.attach(mesh(), point={name: values}), SHORT, **usual(kind))


@pytest.mark.parametrize("kind", CELL_READERS)
@pytest.mark.parametrize("association", ["point", "cell"])
@pytest.mark.parametrize("values", [[1.0], ["a"], [True]])
def test_a_carried_array_shorter_than_its_data_set(winnow, kind, association, values):
    data = create.attach(mesh(), **{association: {"stub": values}})
    winnow.fails(kind, data, "stub", **usual(kind))


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("Threshold", {"Criteria": [(POINTS, "stub", 0, 0, 9)]}),
        ("Histogram", {"WeightArray": "stub"}),
        ("Histogram", {"CalculateAverages": True}),
        ("GroupStatistics", {"Labels": (POINTS, "stub")}),
    ],
)
def test_a_second_array_shorter_than_its_data_set(winnow, kind, options):
    winnow.fails(kind, create.attach(mesh(), point={"stub": [1]}), "stub", Array=V, **options)


@pytest.mark.parametrize("kind", [*THRESHOLDS, "MergePoints", "Surface", *CUTS])
def test_a_grid_with_fewer_coordinates_than_its_extent(winnow, kind):
    structured = dm.vtkStructuredGrid()
    structured.SetDimensions(4, 1, 1)
    structured.SetPoints(create.points([0, 1]))
    rectilinear = create.rectilinear([0.0, 1], [0.0], [0.0])
    rectilinear.SetDimensions(4, 1, 1)
    for data in (structured, rectilinear):
        create.attach(data, point={"v": range(4)})
        winnow.update_fails(winnow.make(kind, data, **usual(kind)), "point|coordinate")


@pytest.mark.parametrize("kind", CELL_READERS)
def test_one_bad_block_empties_the_whole_output(winnow, kind):
    bad = create.grid([0], [(dm.VTK_VERTEX, [5])], point={"v": [0]})
    winnow.fails(kind, create.blocks(mesh(), bad, mesh()), "point id", **usual(kind))


@pytest.mark.parametrize("kind", THRESHOLDS + TABLES)
def test_a_failure_leaves_no_old_output_and_the_next_update_works(winnow, kind):
    algorithm = winnow.make(kind, mesh(), Array=V)
    assert not is_empty(winnow.update(algorithm))
    winnow.update_fails(configure(algorithm, Array=(POINTS, "nowhere")), "nowhere")
    assert not is_empty(winnow.update(configure(algorithm, Array=V)))


@pytest.mark.parametrize("kind", [*FILTERS, *CUTS])
@pytest.mark.parametrize(
    "cls",
    [
        dm.vtkImageData,
        dm.vtkRectilinearGrid,
        dm.vtkStructuredGrid,
        dm.vtkExplicitStructuredGrid,
        dm.vtkUnstructuredGrid,
        dm.vtkPolyData,
        dm.vtkMultiBlockDataSet,
        dm.vtkPartitionedDataSet,
        dm.vtkPartitionedDataSetCollection,
        dm.vtkNonOverlappingAMR,
    ],
)
def test_a_new_data_object_gives_an_empty_output(winnow, kind, cls):
    assert_nothing(kind, winnow.run(kind, cls(), **usual(kind)))


@pytest.mark.parametrize("kind", [*FILTERS, *CUTS])
def test_arrays_of_no_length_give_an_empty_output(winnow, kind):
    data = create.cloud([], point={"v": []})
    assert_nothing(kind, winnow.run(kind, data, **usual(kind)))
    assert_nothing(kind, winnow.run(kind, create.blocks(None, data), **usual(kind)))


@pytest.mark.parametrize("kind", TABLES)
def test_an_empty_table_gives_an_empty_table(winnow, kind):
    assert_nothing(kind, winnow.run(kind, create.table(), Array=(ROWS, "v")))
