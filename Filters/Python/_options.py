"""From keywords to a filter's setters."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from numbers import Real
from typing import Any, Literal, Union, get_args, get_origin

from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm

from ._keywords import NUMBERS, ArrayName, Association, Component


class WinnowError(ValueError, RuntimeError):
    """A filter refused its input or its options, or could not finish. The text says why."""


_ADDERS = {
    "arrays": "AddArray",
    "bin_edges": "AddBinEdge",
    "labels": "AddLabel",
    "percentiles": "AddPercentile",
    "seeds": "AddSeed",
    "specified_regions": "AddSpecifiedRegion",
    "statistics": "AddStatistic",
    "values": "AddValue",
}
# These are given even if they change nothing, as an empty list does.
_NONE_BY_DEFAULT = {"criteria", "seeds", "specified_regions", "closest_point"}
# From here on, a list of values goes to its filter as one array.
_LONG_LIST = 50


def choose(option: str, word: object, choices: Mapping[Any, Any]) -> Any:
    if not isinstance(word, str) or word not in choices:
        raise WinnowError(f"{option} must be one of {', '.join(map(repr, choices))}, not {word!r}")
    return choices[word]


def alternatives(kind: Any) -> list[Any]:
    """The members of a union, without None."""
    members = get_args(kind) if get_origin(kind) is Union else [kind]
    return [member for member in members if member is not type(None)]


def words_of(kind: Any) -> dict[str, int]:
    """The words that a type allows, each with the class's number for it."""
    for member in alternatives(kind):
        if get_origin(member) is Literal:
            words = get_args(member)
            return NUMBERS.get(member) or {word: place for place, word in enumerate(words)}
    return {}


_ASSOCIATIONS = words_of(Association)
_COMPONENTS = words_of(Component)


def locate(array: ArrayName) -> tuple[int, str]:
    """An array's association and name. A bare name is looked for on the points, then the cells."""
    if isinstance(array, str):
        return vtkDataObject.FIELD_ASSOCIATION_POINTS_THEN_CELLS, array
    if not isinstance(array, (tuple, list)) or len(array) != 2:
        raise TypeError("give an array's name, or a pair such as ('cell', name)")
    return choose("an association", array[0], _ASSOCIATIONS), array[1]


def setter_name(option: str) -> str:
    """Without its Set."""
    return option.title().replace("_", "").replace("Nan", "NaN")


def _cell_array(array: Any) -> Any:
    association, name = locate(array)
    if association == vtkDataObject.FIELD_ASSOCIATION_POINTS:
        raise WinnowError("label_array must be a cell array")
    return name


# The other forms in which people give these options.
_LOOSELY: dict[str, Callable[[Any], Any]] = {
    "contour_values": lambda values: [values] if isinstance(values, Real) else values,
    "periodic": lambda flags: [flags] * 3 if isinstance(flags, bool) else flags,
    "label_array": _cell_array,
}


def _add_criteria(algorithm: vtkAlgorithm, criteria: Any) -> None:
    for array, lower, upper, *rest in criteria:
        parts = [choose("a component", c, _COMPONENTS) if isinstance(c, str) else c for c in rest]
        algorithm.AddCriterion(*locate(array), *(parts or [0]), lower, upper)


def _exact_array(values: Any) -> Any:
    """A long list as a VTK array, if one holds it exactly."""
    if not hasattr(values, "__len__") or len(values) < _LONG_LIST:
        return None
    try:
        import numpy as np
    except ImportError:
        return None
    from ._convert import to_vtk

    if not hasattr(values, "dtype"):
        values = list(values)
    array = np.asanyarray(values)
    # Beside a float, NumPy would round a large integer.
    is_exact = array.dtype.kind in "iu" or (
        array.dtype.char in "efd" and not (abs(array) >= 2.0**53).any()
    )
    return to_vtk("values", array) if is_exact and array.ndim == 1 else None


def _add_all(algorithm: vtkAlgorithm, adder: str, items: Any) -> None:
    if isinstance(items, str):
        raise TypeError("give a list, not one string")
    if hasattr(algorithm, f"{adder}s") and (array := _exact_array(items)) is not None:
        getattr(algorithm, f"{adder}s")(array)
        return
    add = getattr(algorithm, adder)
    for item in (
        items.tolist() if getattr(items, "ndim", 0) == 1 and hasattr(items, "tolist") else items
    ):
        add(item)


@cache
def _setter(kind: type, keywords: type, option: str) -> Callable[[vtkAlgorithm, Any], None]:
    declared = keywords.__annotations__.get(option)
    name = setter_name(option)
    if option == "scalars" or (
        option == "label_array" and declared and not hasattr(kind, f"Set{name}")
    ):
        index = int(option != "scalars")
        return lambda algorithm, array: algorithm.SetInputArrayToProcess(
            index, 0, 0, *locate(array)
        )
    if option == "criteria" and declared:
        return _add_criteria
    if option in _ADDERS and hasattr(kind, _ADDERS[option]):
        return lambda algorithm, items: _add_all(algorithm, _ADDERS[option], items)
    if not hasattr(kind, f"Set{name}"):
        raise TypeError("there is no such option")
    annotation = get_args(declared)[0] if declared else None
    words, takes_numbers = words_of(annotation), int in alternatives(annotation)
    setter, getter = f"Set{name}", f"Get{name}"

    def set_value(algorithm: vtkAlgorithm, value: Any) -> None:
        if words and (isinstance(value, str) or not takes_numbers):
            value = choose(option, value, words)
        # Some setters refuse NumPy's booleans.
        value = value.item() if getattr(value, "ndim", None) == 0 else value
        value = _LOOSELY.get(option, lambda given: given)(value)
        try:
            getattr(algorithm, setter)(value)
        except TypeError:
            # VTK's own message names no cause.
            such_as = "".join(f"; give one such as {text}" for text in get_args(declared)[2:])
            raise TypeError(f"{value!r} is not a value that it takes{such_as}") from None
        # Setters clamp and round without a word. NaN equals nothing, and the filter judges it.
        kept = getattr(algorithm, getter)() if isinstance(value, (int, float, Real)) else None
        if kept is not None and kept == kept and kept != value:
            raise WinnowError(f"{option} cannot be {value}; the nearest that it can be is {kept}")

    return set_value


def set_options(
    algorithm: vtkAlgorithm, options: Mapping[str, Any], keywords: type
) -> dict[str, Any]:
    """None leaves an option as the class has it. Gives those that changed something."""
    given = {}
    changed = algorithm.GetMTime()
    for option, value in options.items():
        if value is None:
            continue
        try:
            _setter(algorithm.__class__, keywords, option)(algorithm, value)
        except (TypeError, OverflowError) as error:
            raise TypeError(f"{option}: {error}") from None
        before, changed = changed, algorithm.GetMTime()
        if changed != before or option in _NONE_BY_DEFAULT:
            given[option] = value
    return given
