"""For pvbatch --symmetric on any number of ranks: each one runs this, and checks its own piece."""

import os
from functools import partial
from itertools import product

import numpy as np
from harness import (
    TestCase,
    apply,
    assert_equal,
    assert_same,
    cell_data,
    columns,
    create,
    main,
    output,
    point_data,
    runtime,
    source_of,
    summary,
    vertices,
)
from numpy.testing import assert_allclose
from paraview import simple as pv
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource
from vtkmodules.vtkParallelCore import vtkMultiProcessController
from vtkwinnow import (
    vtkWinnowHistogram,
    vtkWinnowMergePoints,
    vtkWinnowSurface,
    vtkWinnowThreshold,
    vtkWinnowThresholdPoints,
)

WORLD = vtkMultiProcessController.GetGlobalController()
RANK, RANKS = WORLD.GetLocalProcessId(), WORLD.GetNumberOfProcesses()
LAST = RANKS - 1
GHOSTS = "vtkGhostType"
DUPLICATE, HIDDEN_CELL = 1, 32


def share(values, of=RANK):
    """A rank's part. The parts are uneven, and with three ranks or more, rank 1 has none."""
    weights = np.cumsum([0] + [0 if rank == 1 < LAST else rank + 1 for rank in range(RANKS)])
    ends = len(values) * weights // weights[-1]
    return np.asarray(values)[ends[of] : ends[of + 1]]


def spread(**named):
    """Cell arrays, shared out. A rank with no part has no arrays either."""
    own = {name: share(values) for name, values in named.items()}
    return source_of(vertices(**own) if len(next(iter(own.values()))) else vtkPolyData())


def whole_wavelet():
    source = vtkRTAnalyticSource()
    source.Update()
    return vtk_to_numpy(source.GetOutput().GetPointData().GetScalars()).astype(float)


def with_ghosts():
    generator = "GhostCells" if hasattr(pv, "GhostCells") else "GhostCellsGenerator"
    return apply(generator, pv.Wavelet(), BuildIfRequired=0)


def with_global_ids(source):
    name = "GlobalPointAndCellIds"
    return apply(name if hasattr(pv, name) else "GenerateGlobalIds", source)


def abort_from(progress, algorithm, _event):
    if algorithm.GetProgress() >= progress:
        algorithm.SetAbortExecute(1)


class Parallel(TestCase):
    def assert_table(self, proxy, rtol=0, **expected):
        if RANK > 0:
            self.assertEqual(output(proxy).GetNumberOfRows(), 0)
            return
        for name, values in expected.items():
            assert_allclose(columns(proxy)[name], values, rtol=rtol, err_msg=name)

    def histogram(self, source, array=("CELLS", "v"), **properties):
        return self.winnow("WinnowHistogram", source, SelectInputArray=array, **properties)

    def statistics(self, source, array=("CELLS", "v"), **properties):
        return self.winnow("WinnowGroupStatistics", source, SelectInputArray=array, **properties)


class Launch(Parallel):
    def test_every_rank_that_was_asked_for_is_here(self):
        self.assertEqual(RANKS, int(os.environ.get("WINNOW_TEST_RANKS", RANKS)))

    def test_gpus_can_be_hidden(self):
        if os.environ.get("CUDA_VISIBLE_DEVICES") != "-1":
            self.skipTest("CUDA_VISIBLE_DEVICES hides no GPU")
        self.assertFalse(runtime.IsCUDAAvailable())
        proxy = self.histogram(spread(v=[0, 1, 2, 3]), BinCount=2, Backend="Auto")
        self.assert_table(proxy, bin_values=[2, 2])

    def test_ranks_share_the_cores(self):
        if "WINNOW_NUM_THREADS" in os.environ:
            self.skipTest("WINNOW_NUM_THREADS is set")
        self.assertLessEqual(runtime.GetNumberOfThreads(), max(os.cpu_count() // RANKS, 1))


class Pieces(Parallel):
    def test_threshold_is_stocks_on_each_piece_with_its_ghosts(self):
        test = {"Scalars": ["POINTS", "RTData"], "LowerThreshold": 100, "UpperThreshold": 200}
        source = with_ghosts()
        proxy = self.winnow("WinnowThreshold", source, **test)
        assert_same(proxy, apply("Threshold", source, **test))
        if RANKS > 1:
            self.assertIn(DUPLICATE, cell_data(proxy)[GHOSTS])

    def test_merge_keeps_each_piece_and_its_ghosts(self):
        flags = np.array([1, 0, 1, 1], np.uint8)
        piece = vertices([5, 5, 7, 7], {GHOSTS: flags, "rank": [RANK] * 4}, **{GHOSTS: flags})
        proxy = self.winnow("WinnowMergePoints", source_of(piece))
        assert_equal(point_data(proxy)["rank"], [RANK, RANK])
        assert_equal(point_data(proxy)[GHOSTS], [0, 1])
        assert_equal(cell_data(proxy)[GHOSTS], flags)

    def test_list_criteria_and_mask(self):
        index = np.arange(200)
        label, flags = index % 7, (index % 3 == 0).astype(np.uint8)
        source = spread(v=label, index=index, **{GHOSTS: flags})
        passes = share(np.isin(label, [1, 5]) & (index >= 20))
        test = {"Scalars": ["CELLS", "v"], "ThresholdMethod": "In List", "Values": [1, 5]}
        test["Criteria"] = ["CELLS", "index", "0", "20", ""]
        kept = cell_data(self.winnow("WinnowThreshold", source, **test))
        assert_equal(kept.get("index", []), share(index)[passes])
        assert_equal(kept.get(GHOSTS, []), share(flags)[passes])
        masked = cell_data(self.winnow("WinnowThreshold", source, **test, OutputMode="Mask"))
        assert_equal(masked.get(GHOSTS, []), share(flags) | np.where(passes, 0, HIDDEN_CELL))

    def test_ranks_stream_different_numbers_of_pieces(self):
        threshold = vtkWinnowThreshold()
        threshold.SetInputDataObject(create.partitions(vertices(v=[1.0, 2.0])))
        threshold.SetInputArrayToProcess(0, 0, 0, 1, "v")
        for piece in range(RANK + 1):
            threshold.Modified()
            threshold.UpdatePiece(piece, 10, 0)
            self.assertEqual(threshold.GetOutputDataObject(0).GetNumberOfCells(), 2)

    def test_one_rank_can_update_alone(self):
        source, surface = vtkRTAnalyticSource(), vtkWinnowSurface()
        surface.SetInputConnection(source.GetOutputPort())
        if RANK == LAST:
            surface.UpdatePiece(RANK, RANKS, 0)
            self.assertGreater(surface.GetOutput().GetNumberOfCells(), 0)
        for cls in vtkWinnowThreshold, vtkWinnowThresholdPoints, vtkWinnowMergePoints:
            source, algorithm = vtkRTAnalyticSource(), cls()
            algorithm.SetInputConnection(source.GetOutputPort())
            if cls is vtkWinnowMergePoints:
                algorithm.SetMergingArray("RTData")
            if RANK == LAST:
                algorithm.UpdatePiece(RANK, RANKS, 0)
                points = algorithm.GetOutput().GetNumberOfPoints()
                self.assertEqual(points, source.GetOutput().GetNumberOfPoints())
            WORLD.Barrier()

    def test_piece_invariant_merges_all_on_the_first_rank(self):
        for source, points in (pv.Sphere(), 50), (pv.Wavelet(), 21**3):
            proxy = self.winnow("WinnowMergePoints", source, PieceInvariant=1)
            self.assertEqual(output(proxy).GetNumberOfPoints(), points if RANK == 0 else 0)

    def test_piece_invariant_reads_a_file_once(self):
        for name, cells in ("notch_stress.vtk", 2192), ("mug.e", 2476):
            source = pv.OpenDataFile(self.real_file(name))
            proxy = self.winnow("WinnowMergePoints", source, PieceInvariant=1)
            self.assertEqual(output(proxy).GetNumberOfCells(), cells if RANK == 0 else 0)

    def test_threshold_points(self):
        source = pv.Wavelet()
        test = {"Scalars": ["POINTS", "RTData"], "LowerThreshold": 100, "UpperThreshold": 200}
        proxy = self.winnow("WinnowThresholdPoints", source, **test)
        own = point_data(source)["RTData"]
        self.assertLess(len(own), 21**3 * 1.25 / RANKS)
        assert_equal(point_data(proxy)["RTData"], own[(own >= 100) & (own <= 200)])


class Faces(Parallel):
    def assert_faces(self, proxy, count):
        own = output(proxy).GetNumberOfCells()
        counts = self.statistics(source_of(vertices(v=[own])))
        self.assert_table(counts, sum=[count])

    def surface(self, source):
        return self.winnow("WinnowSurface", source, PieceInvariant=0)

    def test_no_walls_after_a_merge_with_global_ids(self):
        merged = self.winnow("WinnowMergePoints", pv.Wavelet(), GenerateGlobalIds=1)
        self.assert_faces(self.surface(merged), 6 * 20**2)

    def test_nor_if_no_piece_is_asked_for(self):
        merge, surface = vtkWinnowMergePoints(), vtkWinnowSurface()
        merge.SetInputDataObject(create.image((2, 2, 2), (RANK, 0, 0)))
        merge.GenerateGlobalIdsOn()
        surface.SetInputConnection(merge.GetOutputPort())
        surface.Update()
        self.assertEqual(surface.GetOutput().GetNumberOfCells(), 4 + (RANK == 0) + (RANK == LAST))

    def test_no_walls_after_a_threshold(self):
        test = {"Scalars": ["POINTS", "RTData"], "LowerThreshold": 150, "UpperThreshold": 300}
        source, whole = vtkRTAnalyticSource(), vtkWinnowThreshold()
        whole.SetInputConnection(source.GetOutputPort())
        whole.SetOutputModeToSurface()
        whole.ThresholdBetween(150, 300)
        whole.Update()
        faces = whole.GetOutputDataObject(0)
        for mode in "Extract", "Mask", "Surface":
            kept = self.winnow("WinnowThreshold", pv.Wavelet(), OutputMode=mode, **test)
            surface = self.surface(kept)
            self.assert_faces(surface, faces.GetNumberOfCells())
            table = self.statistics(surface, ["POINTS", "RTData"])
            self.assert_table(table, count=[faces.GetNumberOfPoints()])

    def test_tiles_that_were_handed_in_on_each_rank(self):
        tile = create.image((4, 2, 2), (0.3 * RANK - 0.3, 0, 0), point={"v": np.ones(16)})
        tile.SetSpacing(0.1, 0.1, 0.1)
        test = {"Scalars": ["POINTS", "v"], "LowerThreshold": 0, "UpperThreshold": 2}
        for data in tile, create.partitions(tile):
            kept = self.winnow("WinnowThreshold", source_of(data), **test)
            self.assert_table(self.statistics(kept, ["POINTS", "v"]), count=[12 * RANKS + 4])
            for source in source_of(data), kept:
                self.assert_faces(self.surface(source), 12 * RANKS + 2)


class Tables(Parallel):
    def test_a_threshold_of_a_lattice_counts_as_the_whole(self):
        for lower, upper, count in (0, 300, 21**3), (100, 200, 6239):
            test = {"LowerThreshold": lower, "UpperThreshold": upper}
            kept = self.winnow(
                "WinnowThreshold", pv.Wavelet(), Scalars=["POINTS", "RTData"], **test
            )
            self.assert_table(self.statistics(kept, ["POINTS", "RTData"]), count=[count])

    def test_an_empty_rank(self):
        pieces = [[0, 1, 2, 3]] if RANKS == 1 else [[0, 1], *[[]] * (RANKS - 2), [2, 3]]
        source = source_of(vertices(v=np.array(pieces[RANK], float)))
        self.assert_table(self.histogram(source, BinCount=2), bin_values=[2, 2])

    def test_no_data_anywhere(self):
        self.assert_table(self.histogram(source_of(vtkPolyData())), bin_values=[0] * 10)
        self.assertEqual(output(self.statistics(source_of(vtkPolyData()))).GetNumberOfRows(), 0)

    def test_only_the_last_rank_has_the_array(self):
        source = source_of(vertices(v=[1, 2, 9]) if RANK == LAST else vertices(other=[4]))
        self.assert_table(self.histogram(source, BinCount=2), bin_values=[2, 1])
        self.assert_table(self.statistics(source), count=[3], median=[2])
        test = {"Scalars": ["CELLS", "v"], "LowerThreshold": 2, "UpperThreshold": 9}
        kept = output(self.winnow("WinnowThreshold", source, **test)).GetNumberOfCells()
        self.assertEqual(kept, 2 if RANK == LAST else 0)
        if RANK != LAST:
            self.assertRegex(self.messages.pop(), "In this piece, the cell array 'v' is missing")

    def test_averages_with_an_empty_bin_and_a_rank_that_misses_the_first(self):
        source = spread(v=[0, 0.5, 3.5, 4], other=[1.0, 2, 5, 7])
        proxy = self.histogram(source, BinCount=4, CalculateAverages=1, Accumulation=1)
        self.assert_table(
            proxy,
            other_total=[3, 0, 0, 12],
            other_average=[1.5, 0, 0, 6],
            bin_accumulation=[2, 2, 2, 4],
        )

    def test_points_shared_by_extents_or_flagged_as_ghosts_count_once(self):
        values = whole_wavelet()
        for source in pv.Wavelet(), with_ghosts():
            proxy = self.histogram(source, ["POINTS", "RTData"])
            self.assert_table(proxy, bin_values=np.histogram(values)[0])
            proxy = self.statistics(source, ["POINTS", "RTData"])
            self.assert_table(proxy, count=[21**3], median=[np.median(values)])

    def test_points_shared_by_global_ids_count_once(self):
        ids = np.array([0, *range(3 * RANK + 1, 3 * RANK + 5)])
        piece = vertices(ids, {"v": ids, "ids": ids})
        piece.GetPointData().SetActiveGlobalIds("ids")
        count = 3 * RANKS + 2
        proxy = self.histogram(source_of(piece), ["POINTS", "v"], BinCount=count)
        self.assert_table(proxy, bin_values=[1] * count)

    def test_a_duplicate_counts_where_a_threshold_has_removed_its_owner(self):
        test = {"Scalars": ["POINTS", "RTData"], "LowerThreshold": 100, "UpperThreshold": 200}
        kept = self.winnow("WinnowThreshold", with_global_ids(pv.Wavelet()), **test)
        self.assert_table(self.statistics(kept, ["POINTS", "RTData"]), count=[6239])

    def test_duplicates_across_blocks_count_once(self):
        def block(ids, flags):
            data = create.cloud(ids, point={"v": ids, GHOSTS: create.flags(*flags)})
            data.GetPointData().SetGlobalIds(create.array(ids, "ids"))
            return data

        # The second block's copy belongs to the first block, on the next rank.
        second = block([(RANK + 1) % RANKS, RANKS + RANK], [DUPLICATE, 0])
        source = source_of(create.blocks(block([RANK], [0]), second))
        self.assert_table(self.statistics(source, ["POINTS", "v"]), count=[2 * RANKS])

    def test_interleaved_ids_of_which_some_are_shared(self):
        ids = np.append(np.arange(RANK + 100, 300_000, RANKS), np.arange(100))
        # The first ten ids are somewhere else on each rank.
        piece = create.cloud(ids + 0.5 * RANK * (ids < 10), point={"v": ids * 0, "ids": ids})
        piece.GetPointData().SetActiveGlobalIds("ids")
        proxy = self.statistics(source_of(piece), ["POINTS", "v"])
        self.assert_table(proxy, count=[300_000 + 10 * LAST])

    def test_more_labels_than_one_batch_takes(self):
        labels = np.random.default_rng(3).permutation(60_000)
        source = source_of(create.samples(share(labels), label=share(labels) // 2))
        proxy = self.statistics(source, LabelArray=["CELLS", "label"])
        rows = np.arange(30_000)
        self.assert_table(proxy, label=rows, median=2 * rows + 0.5, sum=4 * rows + 1, stddev=0.5)

    def test_huge_values_on_some_ranks(self):
        source = spread(v=[1e308, 1e308, 0, 1, -1e308])
        self.assert_table(self.statistics(source), 1e-14, mean=2e307, stddev=1e308 * 0.56**0.5)

    def test_points_that_nothing_marks_as_shared_count_on_each_rank(self):
        source = source_of(vertices([0, 1], {"v": [0, 1]}))
        proxy = self.histogram(source, ["POINTS", "v"], BinCount=2)
        self.assert_table(proxy, bin_values=[RANKS, RANKS])

    def test_weights_log_scale_and_edges(self):
        random = np.random.default_rng(1)
        values, weights = np.sort(random.lognormal(0, 2, 5000)), random.random(5000)
        source = spread(v=[-1, np.nan, *values, 0, np.inf], w=[1, 1, *weights, 1, 1])
        edges = np.geomspace(values[0], values[-1], 13)
        proxy = self.histogram(source, LogScale=1, BinCount=12, WeightArray="w")
        sums = np.histogram(values, edges, weights=weights)[0]
        self.assert_table(proxy, 1e-10, bin_values=sums, bin_lower_edges=edges[:-1])
        if RANK == 0:
            left_out = columns(proxy)
            assert_equal([left_out["NonFiniteCount"], left_out["NonPositiveCount"]], [[2], [2]])
        proxy = self.histogram(source, BinEdges=[0.5, 1, 10], DropOutOfRange=1, Normalize=1)
        counts = np.histogram(values, [0.5, 1, 10])[0]
        self.assert_table(proxy, 1e-15, bin_values=counts / counts.sum())

    def test_statistics_are_numpys(self):
        random = np.random.default_rng(2)
        labels = np.array([*random.choice([-(2**40), 0, 3], 3000), *[2**53] * 5, 2**60])
        percentiles = [0, 0.1, 25, 99.9, 100]
        ties = random.integers(-3, 3, len(labels))
        for values in ties, random.normal(0, 1, len(labels)), 1e9 + random.random(len(labels)):
            source = spread(v=values, label=labels)
            proxy = self.statistics(source, LabelArray=["CELLS", "label"], Percentiles=percentiles)
            groups = [values[labels == label] for label in np.unique(labels)]
            exact = {"count": len, "min": np.min, "max": np.max, "median": np.median}
            expected = {name: list(map(job, groups)) for name, job in exact.items()}
            for rank in percentiles:
                expected[f"p{rank}"] = [np.percentile(group, rank) for group in groups]
            self.assert_table(proxy, 1e-15, label=np.unique(labels), **expected)
            sums = {
                "sum": np.sum,
                "mean": np.mean,
                "stddev": lambda group: np.std(group - group[0]),
            }
            expected = {name: list(map(job, groups)) for name, job in sums.items()}
            self.assert_table(proxy, 1e-10, **expected)


class Failures(Parallel):
    def test_an_array_that_no_rank_has_is_named_on_all(self):
        source = source_of(vertices(on_points={"v": [1, 2]}))
        for name, picker, array in [
            ("WinnowThreshold", "Scalars", ["POINTS", "absent"]),
            ("WinnowMergePoints", "MergingArray", "absent"),
            ("WinnowHistogram", "SelectInputArray", ["POINTS", "absent"]),
        ]:
            proxy = apply(name, source, **{picker: array})
            if RANKS == 1 or name == "WinnowHistogram":
                self.assert_failed(proxy, "'absent' is missing")
            else:
                self.assertRegex(self.messages.pop(), "In this piece, .*'absent' is missing")

    def test_a_bad_array_on_one_rank_fails_the_tables_on_all(self):
        piece = vertices(range(3), v=[1, 2, 3])
        if RANK == LAST:
            piece.GetCellData().GetArray("v").SetNumberOfTuples(2)
        source = source_of(piece)
        for name in "WinnowHistogram", "WinnowGroupStatistics":
            self.assert_failed(apply(name, source, SelectInputArray=["CELLS", "v"]), "'v'")

    def test_bad_cells_on_one_rank_fail_that_piece_alone(self):
        piece = vertices(v=[1, 2, 3])
        if RANK == LAST:
            piece.GetVerts().GetConnectivityArray().SetValue(0, 99)
        source = source_of(piece)
        test = {"Scalars": ["CELLS", "v"], "LowerThreshold": 0, "UpperThreshold": 9}
        for name, options in ("WinnowThreshold", test), ("WinnowMergePoints", {}):
            proxy = apply(name, source, **options)
            if RANK == LAST:
                self.assert_failed(proxy, "point id")
            else:
                self.forget_errors_of_other_ranks()
                self.assertEqual(output(proxy).GetNumberOfCells(), 3)

    def test_abort_on_one_rank_stops_the_tables_on_all(self):
        source = pv.Wavelet()
        for name in "WinnowHistogram", "WinnowGroupStatistics":
            proxy = getattr(pv, name)(Input=source, SelectInputArray=["POINTS", "RTData"])
            if RANK == LAST:
                proxy.GetClientSideObject().AddObserver(
                    "ProgressEvent", lambda algorithm, _: algorithm.SetAbortExecute(1)
                )
            proxy.UpdatePipeline()
            self.assertEqual(summary(proxy), "Aborted")

    def test_after_an_abort_on_one_rank_all_ranks_run_again_or_none(self):
        classes = vtkWinnowHistogram, vtkWinnowThreshold
        for cls, upstream, progress in product(classes, (False, True), (0, 0.99)):
            source, algorithm = vtkRTAnalyticSource(), cls()
            algorithm.SetInputConnection(source.GetOutputPort())
            aborted = source if upstream else algorithm
            if RANK == LAST:
                aborted.AddObserver("ProgressEvent", partial(abort_from, progress))
            algorithm.UpdatePiece(RANK, RANKS, 0)
            if cls is vtkWinnowHistogram and not upstream:
                self.assertEqual(algorithm.GetExecutionSummary(), "Aborted")
            aborted.RemoveObservers("ProgressEvent")
            aborted.SetAbortExecute(0)
            if upstream:
                source.Modified()
            algorithm.UpdatePiece(RANK, RANKS, 0)
            source.Modified()
            algorithm.UpdatePiece(RANK, RANKS, 0)
            self.assertRegex(algorithm.GetExecutionSummary(), " ms$")

    def test_a_backend_that_fails_on_one_rank_fails_the_tables_on_all(self):
        if runtime.IsCUDAAvailable():
            self.skipTest("CUDA works here")
        source = spread(v=np.arange(20))
        for name in "WinnowHistogram", "WinnowGroupStatistics":
            backend = "CUDA" if RANK == LAST else "CPU"
            proxy = apply(name, source, SelectInputArray=["CELLS", "v"], Backend=backend)
            self.assert_failed(proxy, "CUDA")


if __name__ == "__main__":
    main()
