"""What pip's build is for, and so the package's version and what it requires."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

# The releases on PyPI that Winnow fits, and whose headers conda-forge has.
OLDEST_VTK, NEWEST_VTK = (9, 5), (9, 7)


class Vtk(NamedTuple):
    folder: Path
    # As "9.7". None for conda's or Debian's VTK, which has headers and needs no pin.
    pypi_release: str | None


def _find_vtk(*flags: str) -> Vtk | None:
    code = "import vtkmodules; print(*vtkmodules.__path__, vtkmodules.__version__, sep='\\n')"
    found = subprocess.run([sys.executable, *flags, "-c", code], capture_output=True, text=True)
    if found.returncode != 0:
        return None
    folder, *_, version = found.stdout.splitlines()
    if not any(Path(folder).glob("libvtkCommonCore*")):
        return Vtk(Path(folder), None)
    major, minor = map(int, version.split(".")[:2])
    if not OLDEST_VTK <= (major, minor) <= NEWEST_VTK:
        sys.exit(f"Winnow cannot be built for VTK {version}. Run: pip install '{_any_vtk()}'")
    return Vtk(Path(folder), f"{major}.{minor}")


def _any_vtk() -> str:
    return f"vtk>={OLDEST_VTK[0]}.{OLDEST_VTK[1]},<{NEWEST_VTK[0]}.{NEWEST_VTK[1] + 1}"


@cache
def _own_vtk() -> Vtk | None:
    # With -E, Python sees its own packages, which pip hides during a build.
    return _find_vtk("-E")


def target_vtk() -> Vtk:
    """The environment's, or else the one that pip has installed for the build."""
    return (
        _own_vtk() or _find_vtk() or sys.exit(f"There is no VTK. Run: pip install '{_any_vtk()}'")
    )


def find_nvcc() -> tuple[str | None, str]:
    """A compiler for the CUDA backend, or why there is none."""
    wish = os.environ.get("WINNOW_CUDA", "AUTO")
    if wish == "OFF":
        return None, "WINNOW_CUDA is OFF"
    names = (
        [os.environ["CUDACXX"]] if "CUDACXX" in os.environ else ["nvcc", "/usr/local/cuda/bin/nvcc"]
    )
    lack = "there is no nvcc"
    for nvcc in filter(None, map(shutil.which, names)):
        printed = subprocess.run([nvcc, "--version"], capture_output=True, text=True).stdout
        release = re.search(r"release (\d+)\.(\d+)", printed)
        if release and (12, 8) <= (int(release[1]), int(release[2])) < (14, 0):
            return nvcc, ""
        lack = f"{nvcc} is not of CUDA 12.8 to 13.x"
    if wish == "ON":
        sys.exit(f"WINNOW_CUDA is ON, but {lack}.")
    return None, lack


def get_requires_for_dynamic_metadata(_settings: object) -> list[str]:
    own = _own_vtk()
    if own and not own.pypi_release:
        return []
    return ["py-rattler>=0.30,<0.31", "patchelf", *([] if own else [_any_vtk()])]


def dynamic_metadata(_settings: object, _project: object) -> Mapping[str, object]:
    version = re.findall(r"Winnow VERSION (\S+)", Path("CMakeLists.txt").read_text())[0]
    vtk = target_vtk().pypi_release
    # pip hides what a build prints, but not its version.
    labels = ([f"vtk{vtk}"] if vtk else []) + ([] if find_nvcc()[0] else ["nocuda"])
    return {
        "version": f"{version}+{'.'.join(labels)}" if labels else version,
        "dependencies": ["numpy", f"vtk=={vtk}.*"] if vtk else [],
    }
