"""Finds and runs the helper programs, each of which prints one line of JSON."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import vtkwinnow

from .checks import RunFailed

_TIMEOUT_SECONDS = 120


def find(name: str, folders: Sequence[Path]) -> Path | None:
    """Looks in `folders`, then in the bin/ of the build that holds lib/python/vtkwinnow."""
    above_package = Path(vtkwinnow.__file__).resolve().parents
    candidates = [*folders, *(folder / "bin" for folder in above_package[2:4])]
    return next((folder / name for folder in candidates if (folder / name).is_file()), None)


def run(
    command: Sequence[object],
    environment: Mapping[str, str] | None = None,
    descriptors: Sequence[int] = (),
) -> dict[str, Any]:
    try:
        process = subprocess.run(
            [str(word) for word in command],
            env={**os.environ, **(environment or {})},
            pass_fds=descriptors,
            capture_output=True,
            text=True,
            timeout=_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise RunFailed(f"no answer in {_TIMEOUT_SECONDS} s") from error
    if process.returncode != 0:
        message = " ".join(process.stderr.split())[-400:]
        raise RunFailed(f"exit status {process.returncode}: {message}")
    return dict(json.loads(process.stdout.splitlines()[-1]))
