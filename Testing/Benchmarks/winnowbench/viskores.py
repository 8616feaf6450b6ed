"""Runs a job in the Viskores program, whose input travels in memory files."""

import ctypes
import mmap
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from model import look
from vtkmodules.vtkCommonDataModel import vtkDataObject

from . import programs
from .arrays import Array
from .checks import RunFailed
from .job import Operation
from .options import Options
from .parallel import map_slices
from .results import Record, Timing, median
from .timing import BUDGET_MS, PEER_REPEAT


def _memory_file(values: Array, stack: ExitStack) -> int:
    # The Python of conda-forge has no os.memfd_create.
    descriptor: int = ctypes.CDLL(None).memfd_create(b"input", 0)
    stack.callback(os.close, descriptor)
    os.ftruncate(descriptor, values.nbytes)
    source = values.ravel()
    target = np.frombuffer(mmap.mmap(descriptor, values.nbytes), values.dtype)
    map_slices(lambda part: np.copyto(target[part], source[part]), source.size)
    return descriptor


def run(
    program: Path, operation: Operation, data: vtkDataObject, options: Options
) -> dict[str, Any]:
    mesh = look(data)
    arrays = {array.name: array.values for array in mesh.point_data}
    arguments = dict(operation.viskores)
    arguments |= {"repeat": min(options.repeat, PEER_REPEAT), "budget": BUDGET_MS / 1e3}
    if mesh.cells:
        doubles = mesh.points.values.dtype == np.float64
        arrays["double-points" if doubles else "points"] = mesh.points.values
        arrays["connectivity"] = mesh.cells.ids
        arrays |= {f"cell-{array.name}": array.values for array in mesh.cell_data}
        arguments["corners"] = mesh.cells.offsets[1]
    else:
        arguments["side"] = data.GetDimensions()[0]
    with ExitStack() as stack:
        files = {name: _memory_file(values, stack) for name, values in arrays.items()}
        arguments |= {key: f"/proc/self/fd/{descriptor}" for key, descriptor in files.items()}
        words = [f"{key}={value}" for key, value in arguments.items()]
        return programs.run(
            [program, f"--viskores-device={options.viskores_device}", *words],
            {"NO_VISKORES_MANAGED_MEMORY": "1"},
            list(files.values()),
        )


def timings(report: dict[str, Any], record: Record) -> dict[str, Timing]:
    """The reported times. Viskores orders and bins in its own way, so only counts are checked."""
    expected = record.output | {"counted": record.input["points"]}
    for name, count in report["output"].items():
        if count != expected[name]:
            raise RunFailed(f"{count} {name}, not {expected[name]}")
    return {
        "viskores": median([Timing(ms) for ms in report["cold_ms"]]),
        "viskores-warm": median([Timing(ms) for ms in report["warm_ms"]]),
    }
