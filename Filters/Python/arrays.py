"""NumPy's and scikit-image's functions for arrays of any library, on the host or on the GPU.

They take NumPy, CuPy, PyTorch and JAX arrays, or any others that speak DLPack, and give arrays of
the same library on the same device. An array on the GPU is never copied to the host. For arrays on
the host, `backend` is "auto", "cuda" or "cpu".
"""

from __future__ import annotations

from typing import Any

from ._dlpack import call
from ._keywords import Backend

__all__ = ["merge_vertices"]


def merge_vertices(
    vertices: Any, faces: Any = None, tolerance: float = 0, *, backend: Backend | None = None
) -> tuple[Any, Any, Any]:
    """Gives the distinct vertices, the faces on them, and each old vertex's new index.

    `vertices` has the shape (N, 3), and `faces` holds indices into it, in any shape, or is None.
    Going up the indices, each unclaimed vertex stays and claims those within `tolerance`. No face
    is dropped, and nor is a vertex that no face uses.

    >>> vertices, faces, new_index = merge_vertices(corners, np.arange(len(corners)).reshape(-1, 3))
    """
    arrays = {"vertices": vertices, "faces": faces}
    merged, new_index, *new_faces = call(b"merge_vertices", arrays, (tolerance,), backend)
    return merged, new_faces[0] if new_faces else None, new_index
