"""Mappers that take a new surface in at once, and a switch that puts them behind PyVista."""

from typing import NamedTuple

try:
    from .WinnowRendering import vtkWinnowCompositeMapper, vtkWinnowMapper
except ModuleNotFoundError as error:
    raise ImportError(
        "This Winnow was built without its mappers, or this VTK has no OpenGL rendering. "
        "See docs/rendering.md."
    ) from error

__all__ = [
    "Build",
    "disable",
    "enable",
    "is_enabled",
    "last_build",
    "vtkWinnowCompositeMapper",
    "vtkWinnowMapper",
]


class Build(NamedTuple):
    """Who filled a mapper's buffers ("Device", "Host" or "VTK"), and why no quicker path did."""

    path: str
    reason: str


def enable() -> None:
    """Makes Winnow's the polydata mappers that anyone in this process creates from now on."""
    vtkWinnowMapper.SetOverridesVTK(True)


def disable() -> None:
    """Undoes `enable`. Mappers that exist stay as they are."""
    vtkWinnowMapper.SetOverridesVTK(False)


def is_enabled() -> bool:
    return bool(vtkWinnowMapper.GetOverridesVTK())


def last_build() -> Build:
    """The latest of any of Winnow's mappers. Both fields are empty before the first."""
    return Build(vtkWinnowMapper.GetLatestPath(), vtkWinnowMapper.GetLatestReason())
