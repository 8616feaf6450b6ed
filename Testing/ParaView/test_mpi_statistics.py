"""Exact sums, integrals and dimensions across ranks, for pvbatch --symmetric on any number."""

import numpy as np
import vtkwinnow
from harness import create, main, source_of
from test_mpi import LAST, RANK, RANKS, Parallel, share, spread
from vtkmodules.vtkParallelCore import vtkMultiProcessController


class Statistics(Parallel):
    def test_sums_that_cancel_between_ranks(self):
        source = spread(v=[1e17, 1, -1e17], w=[2.0, 2, 2])
        proxy = self.statistics(source, WeightArray="w")
        self.assert_table(proxy, 1e-15, sum=1, mean=1 / 3, weighted_sum=2, weighted_mean=1 / 3)

    def test_time_stamps_that_a_double_cannot_tell_apart(self):
        stamps = share(np.int64([0, 2, 0, 2]) + 2**62 + 511)
        stamps = stamps.astype(np.uint64) if RANK == LAST else stamps
        source = source_of(create.samples(stamps, w=np.ones(len(stamps))))
        self.assert_table(
            self.statistics(source, WeightArray="w"), 1e-13, stddev=1, weighted_stddev=1
        )

    def test_a_group_has_the_highest_dimension_of_any_rank(self):
        depth = 2 if RANK == LAST else 1
        point = {"v": np.tile([0.0, 1, 4], 2 * depth)}
        piece = create.image((3, 2, depth), point=point, cell={"id": [0, 1 + (RANK == LAST)]})
        options = {"LabelArray": ["CELLS", "id"], "WeightByCellSize": 1}
        proxy = self.statistics(source_of(piece), ["POINTS", "v"], **options)
        rows = [(3, 1, 0.5, 0, 1), (2, LAST, 2.5, 1, 4), (3, 1, 2.5, 1, 4)]
        columns = np.transpose([row for row in rows if row[1] > 0])
        names = "dimension", "weight", "weighted_mean", "min", "max"
        self.assert_table(proxy, 1e-14, **dict(zip(names, columns, strict=True)))

    def test_only_the_last_rank_has_the_labels(self):
        piece = create.samples([1, 2], **{"id": [7, 7]} if RANK == LAST else {})
        proxy = self.statistics(source_of(piece), LabelArray=["CELLS", "id"])
        self.assert_table(proxy, label=7, count=2)
        summary = proxy.GetClientSideObject().GetExecutionSummary()
        self.assertEqual(f"{2 * LAST} values not finite or not labelled" in summary, RANKS > 1)

    def test_shapes_are_those_of_the_whole(self):
        labels = np.random.RandomState(0).randint(0, 3, (2 * RANKS, 4, 5))
        labels[1:-1, 1:3, 2] = 3
        options = {"label_array": "id", "compute_shape": True}

        def slab(start, end, is_image):
            cell = {"id": labels[start:end].ravel(), "v": labels[start:end].ravel() / 2}
            if is_image:
                return create.image((6, 5, end - start + 1), first=(0, 0, start), cell=cell)
            z = np.arange(start, end + 1) ** 2.0
            return create.rectilinear(np.arange(6.0), np.arange(5.0), z, cell=cell)

        for is_image in True, False:
            whole = vtkwinnow.group_statistics(slab(0, 2 * RANKS, is_image), "v", **options)
            own = slab(2 * RANK, 2 * RANK + 2, is_image)
            controller = vtkMultiProcessController.GetGlobalController()
            table = vtkwinnow.group_statistics(own, "v", controller=controller, **options)
            for name in whole if RANK == 0 else []:
                np.testing.assert_allclose(table[name], whole[name], 1e-9, 1e-9, err_msg=name)


if __name__ == "__main__":
    main()
