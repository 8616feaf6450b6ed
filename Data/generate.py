"""Writes the samples in this folder. Run it with pvpython, or any Python with VTK and NumPy."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints, vtkStringArray
from vtkmodules.vtkCommonDataModel import (
    VTK_VOXEL,
    vtkCellArray,
    vtkDataSet,
    vtkImageData,
    vtkRectilinearGrid,
    vtkUnstructuredGrid,
)
from vtkmodules.vtkIOXML import vtkXMLDataSetWriter


def lattice(size: int) -> NDArray[Any]:
    """The indices of a cube's cells in VTK's order, one row of x, y, z for each."""
    return np.indices((size, size, size)).reshape(3, -1)[::-1].T


def add_cell_array(data: vtkDataSet, name: str, values: NDArray[Any]) -> None:
    array = numpy_to_vtk(values, deep=True)
    array.SetName(name)
    data.GetCellData().AddArray(array)


def foam(size: int = 40) -> vtkUnstructuredGrid:
    """A ball of voxels that share no points, with a gyroid in its density."""
    cells = lattice(size)
    centres = (cells + 0.5) * 2 / size - 1
    radius = np.linalg.norm(centres, axis=1)
    cells, centres, radius = (values[radius < 1] for values in (cells, centres, radius))
    corners = (cells[:, None, :] + lattice(2)).reshape(-1, 3) - size / 2

    points = vtkPoints()
    points.SetData(numpy_to_vtk(corners.astype(np.float32), deep=True))
    voxels = vtkCellArray()
    voxels.SetData(8, numpy_to_vtk(np.arange(len(corners), dtype=np.int32), deep=True))
    grid = vtkUnstructuredGrid()
    grid.SetPoints(points)
    grid.SetCells(VTK_VOXEL, voxels)

    phase = 7 * centres
    gyroid = (np.sin(phase) * np.cos(np.roll(phase, -1, axis=1))).sum(axis=1)
    # Rounded, so that the file stays small.
    add_cell_array(grid, "density", np.round(0.5 + gyroid / 3, 3).astype(np.float32))
    temperature = 300 + 900 * np.exp(-2 * radius**2) - 120 * centres[:, 1]
    add_cell_array(grid, "temperature", np.round(temperature).astype(np.float32))
    return grid


def phantom(size: int = 40) -> vtkImageData:
    """A label volume: seven ellipsoids for tissues in a background of 0, and an intensity."""
    centres = (lattice(size) + 0.5) * 2 / size - 1
    tissue: NDArray[np.uint8] = np.zeros(len(centres), np.uint8)
    ellipsoids = [
        ((0, 0, 0), (0.9, 0.7, 0.95)),
        ((-0.4, 0, 0.35), (0.25, 0.35, 0.4)),
        ((0.4, 0, 0.35), (0.25, 0.35, 0.45)),
        ((0, 0.2, 0.2), (0.2, 0.2, 0.25)),
        ((-0.2, 0, -0.35), (0.45, 0.35, 0.2)),
        ((0.45, -0.1, -0.4), (0.12, 0.15, 0.2)),
        ((0, -0.45, 0), (0.1, 0.1, 0.7)),
    ]
    for label, (centre, radii) in enumerate(ellipsoids, start=1):
        tissue[np.linalg.norm((centres - centre) / radii, axis=1) < 1] = label

    image = vtkImageData()
    image.SetDimensions(size + 1, size + 1, size + 1)
    image.SetSpacing(2, 2, 2.5)
    add_cell_array(image, "tissue", tissue)
    image.GetCellData().SetActiveScalars("tissue")
    texture = 10 + 10 * np.prod(np.sin(9 * centres), axis=1)
    add_cell_array(image, "intensity", ((30 * tissue + texture) * (tissue > 0)).astype(np.uint8))
    return image


def channel(layers: int = 48) -> vtkRectilinearGrid:
    """Flow between two walls, on a grid whose cells crowd at the walls, where the flow is slow."""
    across = np.tanh(np.linspace(-2.5, 2.5, layers + 1)) / np.tanh(2.5)
    grid = vtkRectilinearGrid()
    grid.SetDimensions(17, layers + 1, 9)
    grid.SetXCoordinates(numpy_to_vtk(np.linspace(0, 4, 17), deep=True))
    grid.SetYCoordinates(numpy_to_vtk(across, deep=True))
    grid.SetZCoordinates(numpy_to_vtk(np.linspace(0, 1, 9), deep=True))
    speed = 1 - ((across[1:] + across[:-1]) / 2) ** 2
    add_cell_array(grid, "speed", np.tile(np.repeat(speed, 16), 8))
    material = vtkStringArray()
    material.SetName("material")
    for height in np.tile(np.repeat(across[1:], 16), 8):
        material.InsertNextValue("water" if height < -0.3 else "oil")
    grid.GetCellData().AddArray(material)
    return grid


def cracked_ring(around: int = 24, across: int = 12) -> bytes:
    """A torus as a binary STL file, whose corners are a little off, with some faces twice."""
    first = np.indices((around, across)).reshape(2, -1, 1, 1)
    steps = np.array([[[0, 1, 1], [0, 1, 0]], [[0, 0, 1], [0, 1, 1]]])[:, None]
    turns = (first + steps).reshape(2, -1, 3) / np.array([around, across])[:, None, None]
    u, v = 2 * np.pi * turns
    corners = np.stack([(3 + np.cos(v)) * np.cos(u), (3 + np.cos(v)) * np.sin(u), np.sin(v)], -1)
    corners = np.concatenate([corners, corners[::50]])
    faces = np.zeros(len(corners), [("normal", "<f4", 3), ("at", "<f4", (3, 3)), ("end", "<u2")])
    faces["at"] = corners + np.random.default_rng(0).uniform(-1e-3, 1e-3, corners.shape)
    return bytes(80) + len(faces).to_bytes(4, "little") + bytes(faces.data)


def rock(size: int = 56) -> vtkImageData:
    """A scan: dark, round pores in a bright solid, and a few dark specks, as point data."""
    random = np.random.default_rng(1)
    places = lattice(size)
    density = np.where(random.random(len(places)) < 0.002, 60.0, 200.0)
    for centre, radius in zip(random.random((90, 3)) * size, random.uniform(2, 6, 90), strict=True):
        depth = np.clip(radius - np.linalg.norm(places - centre, axis=1), 0, 1)
        density = np.minimum(density, 200 - 160 * depth)
    image = vtkImageData()
    image.SetDimensions(size, size, size)
    image.SetSpacing(0.5, 0.5, 0.5)
    values = numpy_to_vtk(density.astype(np.uint8), deep=True)
    values.SetName("density")
    image.GetPointData().SetScalars(values)
    return image


def main() -> None:
    samples = {"foam.vtu": foam, "phantom.vti": phantom, "channel.vtr": channel, "rock.vti": rock}
    for name, make in samples.items():
        writer = vtkXMLDataSetWriter()
        writer.SetFileName(str(Path(__file__).parent / name))
        writer.SetInputData(make())
        writer.SetCompressorTypeToLZMA()
        writer.SetBlockSize(1 << 24)
        # With a current Expat, ParaView 5.11 cannot read appended data.
        writer.SetDataModeToBinary()
        writer.Write()
    (Path(__file__).parent / "ring.stl").write_bytes(cracked_ring())


if __name__ == "__main__":
    main()
