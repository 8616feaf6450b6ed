"""vtkWinnowMergePoints on small inputs whose answers can be read off."""

from fractions import Fraction
from functools import partial
from itertools import permutations, product
from math import inf, nan

import create
import numpy as np
import pytest
from compare import same
from harness import stock, within
from model import GHOSTS, GROUP_OF_TYPE, find, flat, leaves, look, read, view
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules import vtkFiltersCore as filters

SWITCHES = "ConvertLinesToPoints", "ConvertPolysToLines", "ConvertStripsToPolys"
NO_CONVERSIONS = dict.fromkeys(SWITCHES, False)


@pytest.fixture
def merge(winnow):
    return partial(winnow.check, "MergePoints", ProduceMergeMap=True)


def merge_map(output):
    return flat(find(output.field_data, "PointMergeMap"))


def test_the_lowest_id_survives_used_or_not(merge):
    data = create.poly([5, 7, 5, 9, 7], verts=[[4], [2], [1]], point={"id": range(5)})
    output = merge(data)
    assert (output.x, output.point("id"), merge_map(output)) == ([5, 7], [0, 1], [0, 1, 0, -1, 1])
    assert merge(data, RemoveUnusedPoints=False).x == [5, 7, 9]


def test_data_comes_from_the_first_point_however_cells_use_them(merge):
    data = create.poly([1, 1], verts=[[0], [1], [0]], point={"v": ["a", "b"]})
    assert merge(data).point("v") == ["a"]


def test_integer_string_and_bit_arrays_are_copied_exactly(merge):
    arrays = {
        "int": np.int32([2**24 + 1, 0, 3]),
        "long": np.int64([2**53 + 1, 0, -(2**53) - 1]),
        "text": ["a", "b", "c"],
        "bit": [True, False, True],
    }
    output = merge(create.cloud([0, 0, 1], point=arrays))
    for name, values in arrays.items():
        assert output.point(name) == [values[0], values[2]]


def test_the_data_of_a_twin_does_not_leak_into_the_survivor(merge):
    data = create.cloud([0, 0, 1, 1, 2, 2], point={"v": [1, nan, 2, inf, -0.0, 5]})
    assert repr(merge(data).point("v")) == "[1.0, 2.0, -0.0]"


def test_a_six_component_array_survives(merge):
    output = merge(create.cloud([0, 0, 1], point={"stress": np.arange(18.0).reshape(3, 6)}))
    assert output.point("stress") == [*range(6), *range(12, 18)]


def test_integer_means_round_half_away_from_zero(merge):
    data = create.cloud([0, 0, 1, 1, 2, 2], point={"v": np.int8([1, 1, 126, 127, -1, -2])})
    assert merge(data, AveragePointData=True).point("v") == [1, 127, -2]


def test_averaging_leaves_flags_ids_strings_and_bits_alone(merge):
    arrays = {
        "v": [1, 2, 6],
        GHOSTS: create.flags(1, 1, 5),
        "s": list("abc"),
        "bit": [False, True, True],
    }
    data = create.cloud([0, 0, 0], point=arrays)
    data.GetPointData().SetGlobalIds(create.array([10, 20, 60], "global"))
    data.GetPointData().SetPedigreeIds(create.array([10, 20, 60], "pedigree"))
    output = merge(data, AveragePointData=True)
    assert [output.point(name) for name in (*arrays, "global", "pedigree")] == [
        [3],
        [1],
        ["a"],
        [0],
        [10],
        [10],
    ]


def test_averaging_keeps_the_value_of_a_point_that_merges_with_nothing(merge):
    data = create.cloud([0, 1, 1], point={"v": np.int64([2**53 + 1, 1, 3])})
    assert merge(data, AveragePointData=True).point("v") == [2**53 + 1, 2]


def test_averaging_moves_points_and_includes_unused_ones(merge):
    data = create.poly([0, 1], verts=[[0]], point={"v": [1.0, 2.0]})
    output = merge(data, AveragePointData=True, **within(1))
    assert (output.x, output.point("v")) == ([0.5], [1.5])


def test_polyhedral_cubes_that_share_a_face(winnow):
    cube = np.array(list(product((0.0, 1.0), repeat=3)))
    faces = np.array(
        [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
    )
    cells = [(dm.VTK_POLYHEDRON, (faces + first).tolist()) for first in (0, 8)]
    data = create.grid(np.vstack([cube, np.add(cube, (1, 0, 0))]), cells)
    before = read(data)
    cleaner = winnow.make("MergePoints", data)
    first = winnow.update(cleaner)
    assert len(first.x) == 12
    assert list(first.cells.faces.values()) == [faces.tolist(), (faces + 4).tolist()]
    cleaner.Modified()
    same(winnow.update(cleaner), first, "second output")
    same(read(data), before, "input")


@pytest.mark.parametrize(
    ("x", "tolerance", "survivors", "new_ids"),
    [
        ([6, 8, 4, 3], 2, [6, 3], [0, 0, 0, 1]),
        ([0, 1, 2, 3], 1, [0, 2], [0, 0, 1, 1]),
        ([0, 1.5, 0.9], 1, [0, 1.5], [0, 1, 0]),
        ([1, 0, 2, 3], 1, [1, 3], [0, 0, 0, 1]),
    ],
)
def test_merging_is_greedy_in_id_order_and_not_transitive(merge, x, tolerance, survivors, new_ids):
    output = merge(create.cloud(x), **within(tolerance))
    assert (output.x, merge_map(output)) == (survivors, new_ids)


@pytest.mark.parametrize("options", [{}, within(0.5), {"Tolerance": 0.1}])
def test_infinite_points_merge_and_nan_points_do_not(merge, options):
    assert merge(create.cloud([0, inf, inf, 1, 1]), **options).x == [0, inf, 1]
    assert merge_map(merge(create.cloud([nan, nan, 1, 1]), **options)) == [0, 1, 2, 2]


def test_negative_zero_merges_with_zero_and_keeps_its_sign(merge):
    assert repr(merge(create.cloud([-0.0, 0.0])).x) == "[-0.0]"


def test_points_are_compared_before_they_are_narrowed(merge):
    assert merge(create.cloud([1, 1 + 1e-12]), OutputPointsPrecision=0).x == [1, 1]


def test_a_relative_tolerance_is_a_fraction_of_the_diagonal_up_to_one(merge):
    assert merge(create.cloud([0, 2, 3, 8]), Tolerance=0.25).x == [0, 3, 8]
    assert merge(create.cloud([0, 2, 3, 8]), Tolerance=5).x == [0]


def test_a_long_chain_in_id_order(winnow):
    output = winnow.run("MergePoints", create.cloud(np.arange(200_000)), **within(1.5))
    assert output.x == list(range(0, 200_000, 2))


def test_a_far_outlier_does_not_change_what_merges(winnow):
    lattice = np.array(list(product(range(30), repeat=3)), float)
    data = create.cloud(np.vstack([lattice, lattice + 0.01, [[1e300, -1e300, 0]]]))
    assert len(winnow.run("MergePoints", data, **within(0.1)).x) == len(lattice) + 1


def test_a_tolerance_that_spans_most_points(merge):
    xyz = np.random.RandomState(0).rand(100_000, 3)
    assert len(merge(create.cloud(xyz), **within(0.7)).x) < 20


def test_closed_polylines_and_strips_with_repeats_stay_as_they_are(merge):
    cells = [[0, 1, 2, 0], [0, 1, 2, 1, 3, 4], [0, 1, 2, 3, 0]]
    assert merge(create.poly(range(5), lines=cells[:1], strips=cells[1:])).cells.lists() == cells


def test_a_strip_of_one_triangle_is_kept(merge):
    data = create.poly(range(3), strips=[[0, 1, 2]])
    assert merge(data).cells.types.tolist() == [dm.VTK_TRIANGLE]
    assert merge(data, **NO_CONVERSIONS).cells.types.tolist() == [dm.VTK_TRIANGLE_STRIP]


def test_collapsed_cells_are_demoted_after_the_native_ones_or_deleted(merge):
    cells = {
        "verts": [[0, 1]],
        "lines": [[0, 1], [0, 2]],
        "polys": [[0, 2, 1], [0, 2, 3]],
        "strips": [[0, 1, 2, 3]],
    }
    data = create.poly([0, 0, 1, 2], **cells, cell={"id": range(6)})
    output = merge(data)
    assert output.cells.lists() == [[0, 0], [0], [0, 1], [0, 1], [0, 1, 2], [0, 1, 2]]
    assert output.cell("id") == list(range(6))
    assert merge(data, **NO_CONVERSIONS).cell("id") == [0, 2, 4]


def test_cells_of_an_unstructured_grid_never_collapse(merge):
    output = merge(create.grid([0, 0, 1], [(dm.VTK_TRIANGLE, [0, 1, 2])]))
    assert output.cells.lists() == [[0, 0, 1]]


def test_global_ids_are_kept_and_do_not_decide(merge):
    data = create.poly([5, 5, 7], verts=[[0], [1], [2]])
    data.GetPointData().SetGlobalIds(create.array([1, 2, 1], "global"))
    output = merge(data)
    assert (output.x, output.point("global")) == ([5, 7], [1, 1])


def test_a_survivor_is_a_ghost_only_if_its_whole_group_is(merge):
    data = create.cloud([0, 0, 1, 1], point={GHOSTS: create.flags(1, 0, 1, 1)})
    assert merge(data).point(GHOSTS) == [0, 1]


@pytest.mark.parametrize(
    ("values", "new_ids"),
    [
        ([1, 2, 1], [0, 1, 0]),
        (np.int64([2**53, 2**53 + 1, 2**53]), [0, 1, 0]),
        ([[1, 2], [1, 3], [1, 2]], [0, 1, 0]),
        ([0.0, -0.0, 1], [0, 0, 1]),
        ([nan, nan, 1], [0, 1, 2]),
    ],
)
def test_points_merge_only_if_the_merging_array_is_equal_too(merge, values, new_ids):
    assert (
        merge_map(merge(create.cloud([0, 0, 0], point={"v": values}), MergingArray="v")) == new_ids
    )


def test_a_merging_array_makes_the_tolerance_zero(merge):
    assert merge(create.cloud([0, 1], point={"v": [1, 1]}), MergingArray="v", **within(2)).x == [
        0,
        1,
    ]


def test_a_merging_array_can_keep_the_tolerance(merge):
    data = create.cloud([0, 0.5, 1, 1.5, 9, 9], point={"v": [1, 2, 1, 2, nan, nan]})
    output = merge(data, MergingArray="v", MergingArrayKeepsTolerance=True, **within(1))
    assert merge_map(output) == [0, 1, 0, 1, 2, 3]


def test_chains_and_crowds_keep_their_classes_apart(merge):
    ids = np.arange(6000)
    options = {"MergingArray": "v", "MergingArrayKeepsTolerance": True, **within(1.5)}
    assert len(merge(create.cloud(ids // 3, point={"v": ids % 3}), **options).x) == 3000
    assert len(merge(create.cloud(ids * 0, point={"v": ids % 2000}), **options).x) == 2000


def test_points_merge_where_there_are_no_cells(merge):
    for data in create.poly([1, 1, 2]), create.grid([1, 1, 2], []):
        assert merge(data).x == [1, 2]
        assert merge(data, RemovePointsWithoutCells=True).x == []


@pytest.mark.parametrize(
    ("kind", "x", "cell_type", "ids"),
    [
        ("strips", [0, 0, 1, 0], dm.VTK_LINE, [0, 1]),
        ("strips", [0, 0, 1, 0, 1], dm.VTK_LINE, [0, 1]),
        ("strips", [0, 1, 0, 1, 2], dm.VTK_TRIANGLE, [0, 1, 2]),
        ("strips", [0, 1, 2, 0, 1, 2], dm.VTK_TRIANGLE, [0, 1, 2]),
        ("strips", [0] * 5, dm.VTK_VERTEX, [0]),
        ("polys", [0, 1, 0, 1], dm.VTK_LINE, [0, 1]),
        ("polys", [0, 1, 1, 0, 1, 0], dm.VTK_LINE, [0, 1]),
        ("polys", [0, 1, 0, 2], dm.VTK_QUAD, [0, 1, 0, 2]),
        ("lines", [0] * 3, dm.VTK_VERTEX, [0]),
        ("lines", [0, 0, 1, 1], dm.VTK_LINE, [0, 1]),
        ("lines", [0, 1, 0], dm.VTK_POLY_LINE, [0, 1, 0]),
    ],
)
def test_a_cell_becomes_what_its_distinct_points_make_it(merge, kind, x, cell_type, ids):
    cells = merge(create.poly(x, **{kind: [list(range(len(x)))]})).cells
    assert (cells.types.tolist(), cells.lists()) == ([cell_type], [ids])


@pytest.mark.parametrize("switches", [{}, NO_CONVERSIONS])
def test_every_short_cell_has_enough_distinct_points_for_its_kind(merge, switches):
    lists = [list(ids) for size in range(1, 6) for ids in product(range(4), repeat=size)]
    cells = merge(create.poly(range(4), lines=lists, polys=lists, strips=lists), **switches).cells
    assert len(cells.types) > len(lists)
    for cell_type, ids in zip(cells.types.tolist(), cells.lists(), strict=True):
        assert len(set(ids)) > min(GROUP_OF_TYPE[cell_type], 2)


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        *((order, float) for order in permutations([1, 1e17, -1e17])),
        ([1e300, 1e150, 1, -1e150, -1e300], float),
        ([1e-300, 1.7e308, 1.7e308, -1.7e308, -1.7e308], float),
        ([1, 1e30, -1e30], np.float32),
        ([2**62, 6, -(2**62)], np.int64),
    ],
)
def test_means_lose_nothing_to_values_that_cancel(winnow, values, dtype):
    values = np.array(values, dtype)
    mean = pytest.approx(dtype(sum(map(Fraction, values.tolist())) / len(values)), rel=1e-15, abs=0)

    def star(own):
        """Lines of one length from one place, so that their points there weigh alike."""
        lines = np.arange(2 * len(own)).reshape(-1, 2).tolist()
        return create.poly([0, 0.3] * len(own), lines=lines, point={"v": own.repeat(2)})

    for strategy in 1, 2:
        for data in star(values), create.partitions(star(values[:2]), star(values[2:])):
            options = {"PointDataWeighingStrategy": strategy, "GenerateGlobalIds": True}
            outputs = leaves(winnow.run("MergePoints", data, **options))
            assert outputs
            assert [output.point("v") for output in outputs] == [[mean, mean]] * len(outputs)


@pytest.mark.parametrize(
    ("kind", "cls", "data"),
    [
        ("CleanPolyData", filters.vtkCleanPolyData, partial(create.poly, verts=[[0], [1]])),
        ("MergePoints", filters.vtkStaticCleanPolyData, partial(create.poly, verts=[[0], [1]])),
        ("MergePoints", filters.vtkStaticCleanUnstructuredGrid, create.cloud),
    ],
)
def test_the_output_shares_with_its_input_only_what_stocks_does(winnow, kind, cls, data):
    source = data([0, 1], point={"p": [1.0, 2.0]}, cell={"c": [3.0, 4.0]})

    def shared(algorithm):
        def arrays(of):
            cells = of.GetVerts() if of.IsA("vtkPolyData") else of.GetCells()
            mesh = look(of)
            ids = view(cells.GetConnectivityArray())
            return mesh.points.values, ids, mesh.point_data[0].values, mesh.cell_data[0].values

        algorithm.Update()
        return list(map(np.shares_memory, arrays(source), arrays(algorithm.GetOutputDataObject(0))))

    ours, theirs = shared(winnow.make(kind, source)), shared(stock(cls, source))
    assert ours[:3] == [False] * 3
    assert ours[3] <= theirs[3]


def test_process_ids_are_never_averaged(winnow):
    data = create.cloud([0, 0], point={name: [0, 4] for name in ("ProcessId", "rank", "v")})
    has_role = hasattr(data.GetPointData(), "SetActiveProcessIds")
    if has_role:
        data.GetPointData().SetActiveProcessIds("rank")
    output = winnow.run("MergePoints", data, AveragePointData=True)
    assert (output.point("ProcessId"), output.point("v")) == ([0], [2])
    assert output.point("rank") == [0 if has_role else 2]


def test_polydata_can_become_a_grid_whose_cells_do_not_collapse(merge):
    output = merge(create.poly([0, 0, 1], polys=[[0, 1, 2]]), OutputDataSetType=4)
    assert (output.kind, output.cells.lists()) == ("vtkUnstructuredGrid", [[0, 0, 1]])


def test_a_flat_grid_can_become_polydata(winnow):
    corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [1, 1, 0]]
    cells = [(dm.VTK_PIXEL, [0, 1, 2, 3]), (dm.VTK_TRIANGLE, [0, 3, 4]), (dm.VTK_VERTEX, [4])]
    grid = create.grid(np.array(corners, float), cells, cell={"id": range(3)})
    output = winnow.run("MergePoints", grid, OutputDataSetType=0)
    assert (output.kind, output.cell("id")) == ("vtkPolyData", [2, 1, 0])
    assert output.cells.lists() == [[3], [0, 3], [0, 1, 3, 2]]
    output = winnow.run("MergePoints", create.image((2, 2, 1)), OutputDataSetType=0)
    assert (output.cells.types.tolist(), output.cells.lists()) == ([dm.VTK_QUAD], [[0, 1, 3, 2]])
    winnow.fails("MergePoints", create.image((2, 2, 2)), "cannot be polydata", OutputDataSetType=0)
    winnow.fails("MergePoints", grid, "output data set type 6", OutputDataSetType=6)
