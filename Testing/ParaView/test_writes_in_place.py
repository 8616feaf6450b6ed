"""A script on another branch writes to an array and tells nobody. Nothing kept may outlive that."""

import numpy as np
from harness import (
    BACKEND,
    TestCase,
    apply,
    assert_equal,
    cell_data,
    columns,
    main,
    source_of,
    vertices,
)
from harness import output as piece_of  # A Programmable Filter deletes the name "output".
from model import view
from paraview import simple as pv
from vtkmodules.vtkCommonDataModel import VTK_TETRA

import create  # isort: skip

ON_V = {"Scalars": ["CELLS", "v"]}


def move(proxy, **properties):
    for name, value in properties.items():
        setattr(proxy, name, value)
    proxy.UpdatePipeline()


class WritesInPlace(TestCase):
    def test_by_a_programmable_filter(self):
        source = source_of(vertices(v=np.arange(6.0)))
        kept = self.winnow("WinnowThreshold", source, **ON_V, LowerThreshold=1, UpperThreshold=3)
        assert_equal(cell_data(kept)["v"], [1, 2, 3])
        apply("ProgrammableFilter", source, Script="x = inputs[0].CellData['v']\nx += 2")
        move(kept, UpperThreshold=3.5)
        assert_equal(cell_data(kept)["v"], [2, 3])

    def test_to_any_one_value_of_any_type(self):
        for dtype in np.uint8, np.int16, np.float32, np.float64:
            data = vertices(v=np.zeros((40_003, 3), dtype))
            test = {**ON_V, "SelectedComponent": 1, "LowerThreshold": 1}
            kept = self.winnow("WinnowThreshold", source_of(data), **test, UpperThreshold=2)
            for count, cell in enumerate([0, 32_768, 40_002], 1):
                view(data.GetCellData().GetArray("v"))[3 * cell + 1] = 1
                move(kept, UpperThreshold=2 + count)
                self.assertEqual(piece_of(kept).GetNumberOfCells(), count, dtype)

    def test_to_either_end_of_a_gather(self):
        for writes_output, mean in (True, 104.5), (False, 4.5):
            data = vertices(v=np.arange(10.0), w=np.arange(10.0))
            test = {**ON_V, "LowerThreshold": 1, "UpperThreshold": 8}
            kept = self.winnow("WinnowThreshold", source_of(data), **test)
            view((piece_of(kept) if writes_output else data).GetCellData().GetArray("w"))[:] += 100
            table = self.winnow("WinnowGroupStatistics", kept, SelectInputArray=["CELLS", "w"])
            assert_equal(columns(table)["mean"], [mean])

    def test_to_the_cells_of_a_mesh_whose_faces_were_matched(self):
        points = np.random.RandomState(0).rand(8, 3)
        data = create.uniform_grid(points, VTK_TETRA, np.array([[0, 1, 2, 3], [4, 5, 6, 7]]))
        surface = self.winnow("WinnowSurface", source_of(data))
        self.assertEqual(piece_of(surface).GetNumberOfCells(), 8)
        view(data.GetCells().GetConnectivityArray())[4:7] = 2, 1, 0
        move(surface, PassThroughCellIds=not surface.PassThroughCellIds)
        self.assertEqual(surface.GetPropertyValue("ExecutedBackend"), BACKEND)
        self.assertEqual(piece_of(surface).GetNumberOfCells(), 6)

    def test_ranges_follow_a_write_to_an_output(self):
        for mode in "Extract", "Mask":
            source = pv.Wavelet(WholeExtent=[-25, 25] * 3)
            kept = self.winnow("WinnowThreshold", source, LowerThreshold=150, OutputMode=mode)
            values = piece_of(kept).GetPointData().GetArray("RTData")
            view(values)[:] *= 1000
            self.assertEqual(values.GetRange(), (view(values).min(), view(values).max()))
            self.assertGreater(values.GetRange()[1], 200_000)


if __name__ == "__main__":
    main()
