"""What a benchmark job is, and the kinds of filter that jobs use."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import vtkwinnow
from compare import rounded
from model import Mesh, Table, find
from parity import comparable
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm
from vtkmodules.vtkFiltersCore import (
    vtkStaticCleanPolyData,
    vtkStaticCleanUnstructuredGrid,
    vtkThreshold,
)
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter
from vtkmodules.vtkFiltersStatistics import vtkExtractHistogram

from .checks import fingerprint, fingerprint_of_cover, fingerprint_of_faces


@dataclass(frozen=True)
class Operation:
    """A filter and its parameters. Winnow's class and stock's share their setters."""

    winnow: type[vtkAlgorithm]
    stock: type[vtkAlgorithm] | None = None
    # The arrays to process.
    arrays: tuple[str, ...] = ()
    association: int = vtkDataObject.FIELD_ASSOCIATION_POINTS
    # Values by setter name, less its "Set".
    settings: Mapping[str, Any] = field(default_factory=dict)
    # Other values for some settings, which leave the amount of work about the same.
    nudged: Mapping[str, Any] = field(default_factory=dict)
    # The list of an In List threshold.
    values: tuple[int, ...] = ()
    # What stock needs further filters for, Winnow does with settings that stock lacks.
    stock_after: tuple[type[vtkAlgorithm], ...] = ()
    own_settings: Mapping[str, float | str] = field(default_factory=dict)
    # In place of `settings`, where stock's setters differ. A tuple is several arguments.
    stock_settings: Mapping[str, Any] | None = None
    # Winnow's filter upstream, which is timed with this one.
    before: "Operation | None" = None


@dataclass(frozen=True)
class Job:
    name: str
    make_input: Callable[[], vtkDataObject]
    operation: Operation
    # Gives the right output without VTK, where stock cannot.
    oracle: Callable[[vtkDataObject], Mesh | Table] | None = None
    # Or stock's ways to do it, by run name, where that takes more than a chain with defaults.
    stock_routes: Mapping[str, Callable[[vtkDataObject], vtkDataObject]] = field(
        default_factory=dict
    )
    stock_changes_input: bool = False
    # The most that a cold run should take, in memory times.
    target: float | None = None
    # Output arrays that hold sums, and so may differ by rounding.
    rounded: tuple[str, ...] = ()
    # Output arrays that are the input's own, and so add no memory time.
    shared: tuple[str, ...] = ()
    # If given, the columns or cell arrays to compare, and nothing else.
    only: tuple[str, ...] = ()
    any_point_order: bool = False
    any_face_order: bool = False
    # Other cells will do if they cover the same.
    any_cells: bool = False

    def fingerprint(self, output: Mesh | Table) -> Mesh | Table:
        if self.any_cells:
            return fingerprint_of_cover(output)
        if self.any_face_order:
            return fingerprint_of_faces(output)
        if self.only and isinstance(output, Table):
            output = Table([find(output.columns, name) for name in self.only], [])
        elif self.only:
            arrays = [find(output.cell_data, name) for name in self.only]
            output = Mesh(output.kind, None, None, [], arrays, [])
        stock = None if self.oracle else self.operation.stock
        output = comparable(output, stock.__name__ if stock else "")
        return rounded(fingerprint(output, self.any_point_order), self.rounded)


def threshold(lower: float, upper: float) -> Operation:
    return Operation(
        vtkwinnow.vtkWinnowThreshold,
        vtkThreshold,
        arrays=("f",),
        settings={"LowerThreshold": lower, "UpperThreshold": upper},
        nudged={"LowerThreshold": lower + 1e-3},
    )


def threshold_to_surface(lower: float, upper: float) -> Operation:
    plain = threshold(lower, upper)
    return replace(
        plain,
        stock_after=(vtkGeometryFilter,),
        own_settings={"OutputMode": vtkwinnow.vtkWinnowThreshold.OUTPUT_SURFACE},
    )


def surface() -> Operation:
    return Operation(vtkwinnow.vtkWinnowSurface, vtkGeometryFilter)


def merge(tolerance: float, *, polydata: bool = False) -> Operation:
    return Operation(
        vtkwinnow.vtkWinnowMergePoints,
        vtkStaticCleanPolyData if polydata else vtkStaticCleanUnstructuredGrid,
        settings={"ToleranceIsAbsolute": True, "AbsoluteTolerance": tolerance},
        # Any tolerance above 0 is another job, so 0 changes to a relative tolerance of 0.
        nudged={"AbsoluteTolerance": 1.01 * tolerance, "ToleranceIsAbsolute": tolerance > 0},
    )


def histogram(bins: int) -> Operation:
    return Operation(
        vtkwinnow.vtkWinnowHistogram,
        vtkExtractHistogram,
        arrays=("f",),
        settings={"BinCount": bins},
        nudged={"BinCount": bins - 1},
    )
