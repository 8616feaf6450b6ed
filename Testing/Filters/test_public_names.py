"""The names that programs may rely on. One may be added to the list, but none may leave it."""

import inspect
from pathlib import Path

import vtkwinnow
from vtkmodules.vtkCommonExecutionModel import vtkDataObjectAlgorithm


def own_names(cls):
    """A function's parameters, or what a class adds to its base, less VTK's lower-case aliases."""
    if inspect.ismodule(cls):
        return {f"{name}.{own}" for name in cls.__all__ for own in own_names(getattr(cls, name))}
    if not cls.__name__.startswith("vtk"):
        return set(inspect.signature(cls).parameters) if inspect.isfunction(cls) else {"__init__"}
    base = next(b for b in cls.__mro__ if b.__name__ != cls.__name__)
    inherited = set(dir(base)) | set(dir(vtkDataObjectAlgorithm))
    return {name for name in dir(cls) if name[0].isupper()} - inherited


def test_the_public_names_are_those_listed():
    present = {
        f"{name}.{member}"
        for name in vtkwinnow.__all__
        for member in own_names(getattr(vtkwinnow, name))
    }
    listed = set(Path(__file__).with_name("PublicNames.txt").read_text().split())
    assert present == listed
