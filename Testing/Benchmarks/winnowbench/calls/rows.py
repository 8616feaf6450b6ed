"""What a row is: Winnow's call, its peers, and the figures by which their results are compared."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeAlias

import numpy as np
from model import view
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm

Figures: TypeAlias = Callable[[Any], Sequence[Any]]


@dataclass(frozen=True)
class Call:
    """`run` is timed. `figures` turns its result into numbers or arrays, and is not."""

    run: Callable[[], Any]
    figures: Figures = lambda result: [result]


@dataclass(frozen=True)
class Case:
    """A peer that needs a package which is not installed is left out."""

    winnow: Call
    peers: Mapping[str, Call]
    tolerance: float = 1e-6


Row: TypeAlias = Callable[[int], Case]
ROWS: dict[str, Row] = {}


def add(name: str, make: Callable[..., Case], *arguments: Any, **options: Any) -> None:
    """`make` takes the number of items, and then the rest."""
    assert name not in ROWS, name
    ROWS[name] = lambda size: make(size, *arguments, **options)


@cache
def package(name: str) -> Any:
    return importlib.import_module(name)


def update(make: Callable[[], vtkAlgorithm], data: vtkDataObject, **settings: Any) -> Any:
    """Runs a stock filter. Each setting names a setter."""
    algorithm = make()
    algorithm.SetInputDataObject(data)
    for name, value in settings.items():
        getattr(algorithm, f"Set{name}")(*(value if isinstance(value, tuple) else [value]))
    algorithm.Update()
    return algorithm.GetOutputDataObject(0)


def leaves(data: Any) -> list[Any]:
    if not data.IsA("vtkMultiBlockDataSet"):
        return [data]
    return [leaf for leaf in map(data.GetBlock, range(data.GetNumberOfBlocks())) if leaf]


def counts(data: Any) -> list[Any]:
    parts = leaves(data)
    return [sum(p.GetNumberOfPoints() for p in parts), sum(p.GetNumberOfCells() for p in parts)]


def shape(data: Any) -> list[Any]:
    """The counts, and a sum over the points that their order does not change."""
    points = [view(p.GetPoints().GetData()) for p in leaves(data) if p.GetNumberOfPoints()]
    return [*counts(data), sum(xyz.sum(dtype=np.float64) for xyz in points)]


def stock(
    make: Callable[[], vtkAlgorithm], data: vtkDataObject, figures: Figures = shape, **settings: Any
) -> dict[str, Call]:
    return {make.__name__: Call(partial(update, make, data, **settings), figures)}
