"""Arrays on a lattice of points in the unit cube, x fastest."""

import numpy as np
from vtkmodules.vtkCommonCore import vtkDataArray

from .arrays import Array, generate

LABEL_COUNT = 1000


def axis(side: int) -> Array:
    return np.linspace(0, 1, side)


def gyroid_values(x: Array, y: Array, z: Array) -> Array:
    """sin x cos y + sin y cos z + sin z cos x, with 0..1 scaled to 0..8 pi, indexed [z, y, x]."""
    angles = [8 * np.pi * values for values in (x, y[:, None], z[:, None, None])]
    sin_x, sin_y, sin_z = (np.sin(angle).astype(np.float32) for angle in angles)
    cos_x, cos_y, cos_z = (np.cos(angle).astype(np.float32) for angle in angles)
    return np.asarray(sin_x * cos_y + sin_y * cos_z + sin_z * cos_x)


def position_values(x: Array, y: Array, z: Array) -> Array:
    """Coordinates, indexed [z, y, x, component]."""
    values: Array = np.empty((len(z), len(y), len(x), 3), np.float32)
    values[..., 0] = x
    values[..., 1] = y[:, None]
    values[..., 2] = z[:, None, None]
    return values


def gyroid(side: int) -> vtkDataArray:
    t = axis(side)
    return generate("float32", (side,) * 3, lambda z: gyroid_values(t, t, t[z]))


def positions(side: int, scale: float = 1) -> vtkDataArray:
    t = scale * axis(side)
    return generate("float32", (side, side, side, 3), lambda z: position_values(t, t, t[z]), 3)


def weights(side: int, seed: int = 0, dtype: str = "float32") -> vtkDataArray:
    """Values from 0 to 3 that differ along every axis."""
    x, y, z = np.random.default_rng(seed).random((3, side)).astype(dtype)
    return generate(dtype, (side,) * 3, lambda part: x + y[:, None] + z[part, None, None])


def labels(side: int) -> vtkDataArray:
    """A segmentation into 10 x 10 x 10 boxes, numbered from 0 to 999 in no order."""
    numbers = np.random.default_rng(0).permutation(LABEL_COUNT).astype(np.int32).reshape(10, 10, 10)
    box: Array = np.arange(side) * 10 // side
    planes = numbers[:, box][:, :, box]
    return generate("int32", (side,) * 3, lambda z: planes[box[z]])


def doubles(side: int, components: int) -> vtkDataArray:
    """Each component is the gyroid, scaled and shifted in its own way."""
    t, k = axis(side), np.arange(components)
    return generate(
        "float64",
        (side, side, side, components),
        lambda z: gyroid_values(t, t, t[z])[..., None] * (1 + k / 7) + k / 3,
        components,
    )


def noise(side: int) -> vtkDataArray:
    def planes(z: slice) -> Array:
        shape = z.stop - z.start, side, side
        return np.random.default_rng(z.start).integers(0, 256, shape, np.uint8)

    return generate("uint8", (side,) * 3, planes)
