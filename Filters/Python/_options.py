"""From keywords to a filter's setters."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Real
from typing import Any, Literal, Union, get_args

from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm


class WinnowError(ValueError, RuntimeError):
    """A filter refused its input or its options, or could not finish. The text says why."""


Association = Literal["point", "cell", "field"]
ArrayName = Union[str, tuple[Association, str]]  # noqa: UP007  ParaView 5.11 may have Python 3.9.

# Each word's place is the number that the class takes for it.
Backend = Literal["auto", "cuda", "cpu"]
ThresholdFunction = Literal["between", "lower", "upper", "in_list"]
ThresholdOutput = Literal["extract", "mask", "surface"]
ComponentMode = Literal["selected", "all", "any"]
CriteriaMode = Literal["all", "any"]
Weighing = Literal["first_point", "averaging", "spatial_density"]
Adjacency = Literal["point", "edge", "face"]
RegionOrder = Literal["unspecified", "descending", "ascending"]
RegionOutput = Literal["extract", "label"]
# These two have numbers of their own.
Extraction = Literal["point_seed", "cell_seed", "specified", "largest", "all", "closest"]
DataSetType = Literal["poly_data", "unstructured_grid"]


def numbered(choices: object, first: int = 0) -> dict[str, int]:
    return {word: number for number, word in enumerate(get_args(choices), first)}


Words = Mapping[str, Mapping[str, int]]
_COMMON_WORDS: Words = {
    "backend": numbered(Backend),
    "output_points_precision": {"single": 0, "double": 1, "default": 2},
}
_ADDERS = {
    "arrays": "AddArray",
    "bin_edges": "AddBinEdge",
    "labels": "AddLabel",
    "percentiles": "AddPercentile",
    "seeds": "AddSeed",
    "specified_regions": "AddSpecifiedRegion",
    "values": "AddValue",
}
# These are given even if they change nothing, as an empty list does.
_NONE_BY_DEFAULT = {"criteria", "seeds", "specified_regions", "closest_point"}
ARRAY_INDICES = {"scalars": 0, "label_array": 1}


def choose(option: str, word: object, choices: Mapping[Any, Any]) -> Any:
    if not isinstance(word, str) or word not in choices:
        raise WinnowError(f"{option} must be one of {', '.join(map(repr, choices))}, not {word!r}")
    return choices[word]


def locate(array: ArrayName) -> tuple[int, str]:
    """An array's association and name. A bare name is looked for on the points, then the cells."""
    if isinstance(array, str):
        return vtkDataObject.FIELD_ASSOCIATION_POINTS_THEN_CELLS, array
    if not isinstance(array, (tuple, list)) or len(array) != 2:
        raise TypeError("give an array's name, or a pair such as ('cell', name)")
    return choose("an association", array[0], numbered(Association)), array[1]


def _set(algorithm: vtkAlgorithm, option: str, value: Any) -> None:
    name = option.title().replace("_", "").replace("Nan", "NaN")
    if option in ARRAY_INDICES:
        algorithm.SetInputArrayToProcess(ARRAY_INDICES[option], 0, 0, *locate(value))
    elif option == "criteria" and hasattr(algorithm, "AddCriterion"):
        for array, lower, upper, *component in value:
            algorithm.AddCriterion(*locate(array), *(component or [0]), lower, upper)
    elif option in _ADDERS and hasattr(algorithm, _ADDERS[option]):
        if isinstance(value, str):
            raise TypeError("give a list, not one string")
        for item in value:
            getattr(algorithm, _ADDERS[option])(item)
    elif hasattr(algorithm, f"Set{name}"):
        # Some setters refuse NumPy's booleans.
        value = value.item() if getattr(value, "ndim", None) == 0 else value
        getattr(algorithm, f"Set{name}")(value)
        # Setters clamp and round without a word. NaN equals nothing, and the filter judges it.
        kept = getattr(algorithm, f"Get{name}")() if isinstance(value, Real) else None
        if kept is not None and kept == kept and kept != value:
            raise WinnowError(f"{option} cannot be {value}; the nearest that it can be is {kept}")
    else:
        raise TypeError("there is no such option")


def set_options(
    algorithm: vtkAlgorithm, options: Mapping[str, Any], words: Words
) -> dict[str, Any]:
    """None leaves an option as the class has it. Gives those that changed something."""
    words = {**_COMMON_WORDS, **words}
    given = {}
    for option, value in options.items():
        if value is None:
            continue
        before = algorithm.GetMTime()
        try:
            number = choose(option, value, words[option]) if option in words else value
            _set(algorithm, option, number)
        except (TypeError, OverflowError) as error:
            raise TypeError(f"{option}: {error}") from None
        if algorithm.GetMTime() != before or option in _NONE_BY_DEFAULT:
            given[option] = value
    return given
