"""Regions and measured statistics across ranks, for pvbatch --symmetric on any number of them."""

import numpy as np
from harness import (
    apply,
    assert_equal,
    cell_data,
    columns,
    create,
    main,
    output,
    read,
    source_of,
    vertices,
)
from numpy.testing import assert_allclose
from paraview import simple as pv
from scipy import ndimage
from test_mpi import GHOSTS, LAST, RANK, Parallel, share, spread, whole_wavelet, with_ghosts
from vtkmodules import vtkCommonDataModel as dm

ADJACENCIES = "Point", "Edge", "Face"


def label(mask, adjacency):
    neighbours = ndimage.generate_binary_structure(3, 3 - ADJACENCIES.index(adjacency))
    return ndimage.label(mask, neighbours)[0] - 1


class Regions(Parallel):
    def test_slabs_of_an_image_get_the_labels_of_the_whole(self):
        for adjacency, filled in zip(ADJACENCIES, (0.12, 0.18, 0.35), strict=True):
            mask = np.random.default_rng(0).random((14, 9, 8)) < filled
            layers = share(range(14))
            piece = dm.vtkImageData()
            if len(layers):
                flags = {GHOSTS: np.where(mask[layers], 0, 32).astype(np.uint8).ravel()}
                piece = create.image((9, 10, len(layers) + 1), first=(0, 0, layers[0]), cell=flags)
            options = {"Adjacency": adjacency, "OutputMode": "Label"}
            proxy = self.winnow("WinnowConnectivity", source_of(create.blocks(piece)), **options)
            whole = label(mask, adjacency)
            self.assertEqual(proxy.GetPropertyValue("NumberOfExtractedRegions"), whole.max() + 1)
            assert_equal(read(output(proxy)).children[0].cell("RegionId"), whole[layers].ravel())

    def test_a_periodic_box_joins_its_first_and_last_slabs(self):
        values = np.array([1, 2, 2, 2, 3, 3, 2, 2, 2, 2, 2, 2, 1, 1])
        layers = share(range(14))
        piece = dm.vtkImageData()
        if len(layers):
            arrays = {"v": values[layers]}
            piece = create.image((2, 2, len(layers) + 1), first=(0, 0, layers[0]), cell=arrays)
        options = {"LabelArray": "v", "Periodic": [0, 0, 1], "PassRegionSizes": 1}
        source = source_of(create.blocks(piece))
        proxy = self.winnow("WinnowConnectivity", source, OutputMode="Label", **options)
        ids = np.repeat([0, 1, 2, 3, 0], [1, 3, 2, 6, 2])
        found = read(output(proxy)).children[0]
        assert_equal(found.cell("RegionId"), ids[layers])
        assert_equal(found.cell("RegionSize"), np.bincount(ids)[ids][layers])

    def test_from_a_scan_to_its_pores(self):
        values = whole_wavelet().reshape(21, 21, 21)
        whole = label((values >= 140) & (values <= 150), "Face")
        sizes = np.bincount(whole[whole >= 0])
        test = {"Scalars": ["POINTS", "RTData"], "LowerThreshold": 140, "UpperThreshold": 150}
        for source, mode in (
            (pv.Wavelet(), "Mask"),
            (with_ghosts(), "Mask"),
            (pv.Wavelet(), "Extract"),
        ):
            kept = self.winnow(
                "WinnowThreshold", source, SamplesAsVoxels=1, OutputMode=mode, **test
            )
            regions = self.winnow(
                "WinnowConnectivity",
                kept,
                Adjacency="Face",
                MinimumRegionSize=3,
                RegionIdAssignmentMode="Cell Count Ascending",
                OutputMode="Label" if mode == "Mask" else "Extract",
            )
            table = self.statistics(
                regions, ("CELLS", "RTData"), LabelArray=["CELLS", "RegionId"], ComputeGeometry=1
            )
            self.assert_table(table, size=np.sort(sizes[sizes >= 3]))

    def test_the_largest_and_the_closest_are_those_of_all_ranks(self):
        count = 1 + (RANK == LAST)
        piece = create.poly(10.0 * RANK + np.arange(3), lines=[[i, i + 1] for i in range(count)])
        for mode, rank in ("Largest", LAST), ("Closest Point", 0):
            proxy = self.winnow(
                "WinnowConnectivity", source_of(piece), ExtractionMode=f"Extract {mode} Region"
            )
            self.assertEqual(len(cell_data(proxy)["RegionId"]), count * (rank == RANK))

    def test_the_labels_of_an_image_do_not_depend_on_the_ranks(self):
        values = whole_wavelet().reshape(21, 21, 21)
        whole = label((values >= 140) & (values <= 150), "Face")
        test = {"Scalars": ["POINTS", "RTData"], "LowerThreshold": 140, "UpperThreshold": 150}
        for mode in "Mask", "Extract":
            kept = self.winnow(
                "WinnowThreshold", pv.Wavelet(), SamplesAsVoxels=1, OutputMode=mode, **test
            )
            regions = self.winnow("WinnowConnectivity", kept, Adjacency="Face", OutputMode="Label")
            table = self.statistics(regions, ("CELLS", "RTData"), LabelArray=["CELLS", "RegionId"])
            self.assert_table(table, count=np.bincount(whole[whole >= 0]))

    def test_a_solid_box_of_amr(self):
        reader = pv.OpenDataFile(self.real_file("amr/HierarchicalBoxDataset.v1.1.vthb"))
        test = {"Scalars": ["CELLS", "Depth"], "LowerThreshold": 0, "UpperThreshold": 9}
        for levels, mode in (0, None), (2, None), (0, "Mask"), (0, "Extract"):
            reader.DefaultNumberOfLevels = levels
            box = (
                self.winnow("WinnowThreshold", reader, OutputMode=mode, **test) if mode else reader
            )
            table = self.statistics(box, ("CELLS", "Depth"), ComputeGeometry=1)
            self.assert_table(table, 1e-6, size=50 / 3, max=(levels or 4) - 1)
            for adjacency in "Point", "Face":
                options = {"Adjacency": adjacency, "AcrossBlocks": mode == "Extract"}
                proxy = self.winnow("WinnowConnectivity", box, **options)
                self.assertEqual(proxy.GetPropertyValue("NumberOfExtractedRegions"), 1)

    def test_partitions_are_numbered_by_block_and_join_by_their_ids(self):
        """Each rank has a link of a chain, and of one that is cracked at every joint."""
        chains = []
        for first in RANK, 2 * RANK:
            piece = create.poly([RANK, RANK + 1], lines=[[0, 1]])
            piece.GetPointData().SetGlobalIds(create.array([first, first + 1], "ids"))
            chains.append(create.partitions(piece, cls=dm.vtkMultiPieceDataSet))
        proxy = self.winnow("WinnowConnectivity", source_of(create.blocks(*chains[::-1])))
        ids = [chain.children[0].cell("RegionId") for chain in read(output(proxy)).children]
        self.assertEqual(ids, [[RANK], [LAST + 1]])

    def test_an_error_on_one_rank_fails_all(self):
        piece = vertices([0, 1])
        if RANK == LAST:
            piece.GetVerts().GetConnectivityArray().SetValue(0, 99)
        self.assert_failed(apply("WinnowConnectivity", source_of(piece)), "point id")


class Measures(Parallel):
    def test_the_mean_of_a_point_array_by_volume(self):
        table = self.statistics(
            pv.Wavelet(), ("POINTS", "RTData"), WeightByCellSize=1, ComputeGeometry=1
        )
        means = ndimage.uniform_filter(whole_wavelet().reshape(21, 21, 21), 2)[1:, 1:, 1:]
        # Two Gauss points along each axis are exact for the square of a trilinear field.
        samples = whole_wavelet().reshape(21, 21, 21).astype(float)
        near, far = 0.5 + np.array([0.5, -0.5]) / np.sqrt(3)
        for _axis in range(3):
            low, high = samples[:-1], samples[1:]
            both = np.concatenate([near * low + far * high, far * low + near * high])
            samples = np.moveaxis(both, 0, 2)
        self.assert_table(
            table, 1e-12, size=8000, weighted_mean=samples.mean(), weighted_stddev=samples.std()
        )
        bins = self.histogram(pv.Wavelet(), ("POINTS", "RTData"), WeightByCellSize=1)
        self.assert_table(bins, bin_values=np.histogram(means, 10)[0])

    def test_texts_weights_further_arrays_and_fixed_rows(self):
        v, texts = np.arange(12.0), np.array(list("cccabbabbbdd"), object)
        source = spread(v=v, w=v % 3, m=texts)
        options = {"LabelArray": ["CELLS", "m"], "WeightArray": "w", "Arrays": ["w"]}
        table = self.statistics(source, **options)
        if RANK == 0:
            assert_equal(columns(table)["label_name"], list("abcd"))
            assert_allclose(
                columns(table)["weighted_sum"], [(v * (v % 3))[texts == t].sum() for t in "abcd"]
            )
        self.assert_table(table, w_max=[0, 2, 2, 2])
        self.assert_table(self.statistics(source, LabelNames=["d", "z"], **options), count=[2, 0])
        self.assert_table(self.statistics(source, Labels=[0, 4]), count=[12, 0])

    def test_blocks_keep_their_labels_with_any_partitions(self):
        parts = create.partitions(*[vertices(v=[1.0])] * (RANK + 1), cls=dm.vtkMultiPieceDataSet)
        table = self.statistics(source_of(create.blocks(parts, vertices(v=[1.0]))), GroupByBlock=1)
        self.assert_table(table, count=[(LAST + 1) * (LAST + 2) // 2, LAST + 1])

    def test_a_negative_weight_on_one_rank_fails_all(self):
        source = source_of(vertices(v=[1.0], w=[-1.0 * (RANK == LAST)]))
        proxy = apply(
            "WinnowGroupStatistics", source, SelectInputArray=["CELLS", "v"], WeightArray="w"
        )
        self.assert_failed(proxy, "negative weight")


if __name__ == "__main__":
    main()
