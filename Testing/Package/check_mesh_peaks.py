"""For pvpython, with both plugins on its path: checks Examples/ParaViewFilter."""

import numpy as np
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy


def values(data):
    return vtk_to_numpy(data.GetPointData().GetArray("RTData"))


def peaks_by_brute_force(data):
    heights = values(data)
    is_peak = np.ones(len(heights), bool)
    for cell in range(data.GetNumberOfCells()):
        ids = data.GetCell(cell).GetPointIds()
        corners = [ids.GetId(corner) for corner in range(ids.GetNumberOfIds())]
        is_peak[corners] &= heights[corners] == heights[corners].max()
    return heights[is_peak]


wavelet = simple.Wavelet()
wavelet.UpdatePipeline()
threshold = simple.WinnowThreshold(Input=wavelet, LowerThreshold=100, UpperThreshold=200)
for source in wavelet, threshold:
    expected = peaks_by_brute_force(servermanager.Fetch(source))
    assert len(expected) > 1
    peaks = simple.MeshPeaks(Input=source, Scalars=["POINTS", "RTData"])
    for backend in "Auto", "CPU":
        peaks.Backend = backend
        assert np.array_equal(values(servermanager.Fetch(peaks)), expected)
    peaks.Input = simple.GroupDatasets(Input=[source, source])
    peaks.UpdatePipeline()
    assert peaks.GetDataInformation().GetNumberOfCells() == 2 * len(expected)

print("Mesh Peaks is right")
