"""Merging across ranks, for pvbatch --symmetric on any number of them."""

import numpy as np
from harness import (
    apply,
    assert_equal,
    columns,
    create,
    main,
    output,
    point_data,
    read,
    source_of,
    summary,
)
from paraview import simple as pv
from seams import global_ids, owners
from test_mpi import GHOSTS, LAST, RANK, RANKS, Parallel, share
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkwinnow import vtkWinnowMergePoints

IDS = "GlobalPointIds"


def cloud(xyz, **arrays):
    verts = [[point] for point in range(len(xyz))]
    return create.poly(xyz, verts=verts, point=arrays) if len(xyz) else vtkPolyData()


def merged_alone(data, **options):
    algorithm = vtkWinnowMergePoints()
    algorithm.SetController(None)
    algorithm.SetInputDataObject(data)
    for name, value in options.items():
        getattr(algorithm, f"Set{name}")(value)
    algorithm.Update()
    return read(algorithm.GetOutputDataObject(0))


def report(proxy, name):
    return proxy.GetPropertyValue(f"NumberOf{name}")


class AcrossRanks(Parallel):
    def merge(self, source, **properties):
        return self.winnow("WinnowMergePoints", source, GenerateGlobalIds=1, **properties)

    def test_random_points_get_the_ids_of_the_rule(self):
        for seed in range(24):
            # Every rank draws all of the data.
            random = np.random.default_rng(seed)
            tolerance = (0, 1, 0.6, 2.5)[seed % 4]
            xyz = random.integers(0, [(7, 7, 3), (300, 2, 1)][seed % 3 == 0], (500, 3)) * 1.0
            xyz += random.normal(size=xyz.shape) * 0.2 * (tolerance % 1)
            xyz = xyz[np.argsort(xyz[:, 0] + random.normal(size=500) * 3 ** (seed % 5))]
            arrays = {"v": 2**53 + np.arange(500), "text": np.array(["x" * i for i in range(500)])}
            arrays[GHOSTS] = (random.random(500) < 0.2 * (seed % 2)).astype(np.uint8)
            # Each rank has two pieces in the later cases.
            each = 1 + seed // 12
            parts = [p for r in range(RANKS) for p in np.array_split(share(range(500), r), each)]
            pieces = [cloud(xyz[p], **{k: a[p] for k, a in arrays.items()}) for p in parts]
            options = {"ToleranceIsAbsolute": 1, "AbsoluteTolerance": tolerance}
            alone = [merged_alone(piece, **options) for piece in pieces]
            whole = {k: np.concatenate([m.point(k) for m in alone if m.x]) for k in arrays}
            points = [mesh.points.values for mesh in alone]
            owner = owners(points, whole[GHOSTS], tolerance)

            own = create.partitions(*pieces[each * RANK : each * (RANK + 1)])
            proxy = self.merge(source_of(own), **options)

            self.assertEqual(report(proxy, "MergedPoints"), 500 - len(set(owner)))
            starts = np.cumsum([0, *map(len, points)])[each * RANK :]
            for index, mesh in enumerate(read(output(proxy)).children):
                ids = np.arange(starts[index], starts[index + 1])
                assert_equal(mesh.point(IDS), global_ids(owner)[ids], seed)
                assert_equal(mesh.point(GHOSTS), owner[ids] != ids)
                assert_equal(mesh.points.values, np.concatenate(points)[owner[ids]])
                for name in ("v", "text") if mesh.x else ():
                    assert_equal(mesh.point(name), whole[name][owner[ids]])
            if tolerance == 0:
                self.assertEqual(len(set(owner)), len(np.unique(xyz, axis=0)))

    def test_a_relative_tolerance_and_means_refer_to_all_ranks(self):
        piece = cloud([10.0 * (RANK + 1), RANK / 1000], v=[0.0, RANK])
        proxy = self.merge(source_of(piece), Tolerance=0.01, AveragePointData=1)
        assert_equal(point_data(proxy)["v"], [0, LAST / 2])
        self.assertEqual(point_data(proxy)[IDS][1], 1)
        self.assertAlmostEqual(output(proxy).GetPoint(1)[0], LAST / 2000)

    def test_the_histogram_and_stocks_ghost_cells_accept_the_result(self):
        proxy = self.merge(pv.Wavelet())
        table = self.histogram(proxy, ("POINTS", "RTData"))
        if RANK == 0:
            self.assertEqual(columns(table)["bin_values"].sum(), 21**3)
        name = "GhostCells" if hasattr(pv, "GhostCells") else "GhostCellsGenerator"
        ghosted = apply(name, proxy, BuildIfRequired=0)
        self.assertEqual(
            output(ghosted).GetNumberOfCells() > output(proxy).GetNumberOfCells(), RANKS > 1
        )
        surface = self.winnow("WinnowSurface", ghosted)
        checked = self.merge(surface, CountEdges=1)
        self.assertEqual(report(checked, "OpenEdges"), 0)
        self.assertEqual(report(checked, "NonManifoldEdges"), 0)

    def test_a_sphere_in_pieces_is_closed_only_across_the_ranks(self):
        sphere = pv.Sphere(ThetaResolution=12)
        self.assertEqual(report(self.merge(sphere, CountEdges=1, Tolerance=1e-6), "OpenEdges"), 0)
        apart = self.winnow("WinnowMergePoints", sphere, CountEdges=1)
        self.assertEqual(report(apart, "OpenEdges"), 14 * RANKS if RANKS > 1 else 0)

    def test_ranks_agree_on_the_type_and_the_arrays_of_merged_blocks(self):
        data = create.blocks(*[cloud([0, 1], v=np.array([1, 2], np.int8))] * (RANK == LAST), None)
        proxy = self.winnow("WinnowMergePoints", source_of(data), MergeBlocks=1)
        self.assertEqual(output(proxy).GetClassName(), "vtkPolyData")
        assert_equal(point_data(proxy)["v"], [1, 2] * (RANK == LAST))
        self.assertEqual(proxy.GetDataInformation().GetDataSetTypeAsString(), "vtkPolyData")

    def test_seams_take_real_values_from_any_rank(self):
        def blocks(rank):
            lacking = cloud([0, 10 + rank])
            held = {"v": [1, 1e17] if rank < LAST else [1, -1e17 * LAST], "s": [f"of {rank}", ""]}
            return create.blocks(lacking, cloud([0, 0], **held) if rank or not LAST else None)

        holders = max(LAST, 1)
        total = (LAST - 1) * (1 + 10**17) + 1 - LAST * 10**17 if LAST else 1
        for joins in 0, 1:
            for means, value in (0, 1), (1, total / (2 * holders)):
                proxy = apply(
                    "WinnowMergePoints",
                    source_of(blocks(RANK)),
                    GenerateGlobalIds=1,
                    MergeBlocks=joins,
                    AveragePointData=means,
                )
                if joins and RANK == 0:
                    self.assertIn("Filled", self.messages.pop())
                mesh = read(output(proxy)) if joins else read(output(proxy)).children[1]
                self.assertEqual(mesh is None, not joins and RANK == 0 < LAST)
                if mesh is not None:
                    self.assertEqual(mesh.point("v")[0], value)
                    self.assertEqual(mesh.point("s")[0], f"of {min(LAST, 1)}")

    def test_hidden_points_own_nothing(self):
        flags = create.flags(2 if RANK < LAST else 0, 0)
        proxy = self.merge(source_of(cloud([0, 1 + RANK], v=[RANK, 0], **{GHOSTS: flags})))
        assert_equal(point_data(proxy)["v"], [LAST, 0][RANK < LAST :])
        self.assertEqual(report(proxy, "MergedPoints"), 0)

    def test_an_error_on_one_rank_fails_all(self):
        piece = cloud([0, 1])
        if RANK == LAST:
            piece.GetVerts().GetConnectivityArray().SetValue(0, 99)
        for joins in 0, 1:
            source = source_of(create.blocks(piece))
            proxy = apply("WinnowMergePoints", source, GenerateGlobalIds=1, MergeBlocks=joins)
            self.assert_failed(proxy, "point id")

    def test_an_abort_on_one_rank_stops_all(self):
        proxy = pv.WinnowMergePoints(Input=pv.Wavelet(), GenerateGlobalIds=1)
        if RANK == LAST:
            proxy.GetClientSideObject().AddObserver(
                "ProgressEvent", lambda algorithm, _: algorithm.SetAbortExecute(1)
            )
        proxy.UpdatePipeline()
        self.assertEqual(summary(proxy), "Aborted")


if __name__ == "__main__":
    main()
