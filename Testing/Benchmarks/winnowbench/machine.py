"""The hardware and the versions that a run's times belong to."""

import os
import platform
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules.vtkCommonCore import vtkSMPTools, vtkVersion

from .parallel import CORES


def _search(pattern: str, file: str) -> str:
    path = Path(file)
    found = re.search(pattern, path.read_text()) if path.exists() else None
    return found[1] if found else "unknown"


def describe(threads: int) -> dict[str, Any]:
    return {
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "cpu": _search(r"model name\s*: (.*)", "/proc/cpuinfo"),
        "cores": CORES,
        "threads": threads or CORES,
        "host_bytes": os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"),
        "huge_pages": _search(r"\[(.*)\]", "/sys/kernel/mm/transparent_hugepage/enabled"),
        "system": platform.platform(),
        "python": platform.python_version(),
        "numpy": np.__version__,
        "vtk": vtkVersion.GetVTKVersion(),
        "vtk_smp_backend": vtkSMPTools.GetBackend(),
        "vtk_smp_threads": vtkSMPTools.GetEstimatedNumberOfThreads(),
    }
