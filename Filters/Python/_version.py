"""This build's version, and its refusal of any VTK but the one that it fits. CMake fills it in."""

from pathlib import Path

import vtkmodules
from vtkmodules.vtkCommonCore import vtkVersion

__version__ = "@version@"


def _describe(version: str, from_pypi: bool) -> str:
    return f"VTK {version}" + (" from PyPI" if from_pypi else "")


def _check(built_for: str, built_for_pypi: bool) -> None:
    # From VTK 9.4 on, the wheels' libraries have no version in their names to stop the loader.
    present = vtkVersion.GetVTKVersion()
    from_pypi = any(Path(vtkmodules.__path__[0]).glob("libvtkCommonCore*"))
    if (present.split(".")[:2], from_pypi) != (built_for.split(".")[:2], built_for_pypi):
        raise ImportError(
            f"vtkwinnow {__version__} was built for {_describe(built_for, built_for_pypi)}, but "
            f"this Python has {_describe(present, from_pypi)}. Install that VTK, or build Winnow "
            "for this one."
        )


_check("@VTK_VERSION@", bool(int("@from_pypi@")))
