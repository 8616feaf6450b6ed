"""This build's version, and its refusal of an unfit VTK or processor. CMake fills it in."""

from contextlib import suppress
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


def _check_processor(description: Path) -> None:
    # The compiled module could only end the process.
    with suppress(OSError), description.open() as lines:
        # Only x86 has this line.
        flags = next((line.split() for line in lines if line.startswith("flags")), None)
        if flags and not {"ssse3", "sse4_1", "sse4_2", "popcnt"}.issubset(flags):
            raise ImportError(
                "Winnow needs a processor with SSE4.2 and POPCNT (x86-64-v2), and this one lacks "
                "them. In a virtual machine, choose a newer CPU model."
            )


_check_processor(Path("/proc/cpuinfo"))
_check("@VTK_VERSION@", bool(int("@from_pypi@")))
