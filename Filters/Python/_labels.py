"""Labels that VTK has no quick array for: text, categories, and those with missing values.

They go through the filter as codes, and get their names back in its table.
"""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ._columns import Table, restore
from ._convert import is_missing
from ._options import WinnowError
from ._run import LIBRARY

_POINTER, _ID = ctypes.c_void_p, ctypes.c_int64
LIBRARY.WinnowNumberItems.argtypes = [_POINTER, _ID, _ID, _POINTER, _POINTER, ctypes.c_int]
LIBRARY.WinnowRenumberItems.argtypes = [_POINTER, _ID, _POINTER]
_MOST_ITEMS = 1 << 17
MISSING = -1


class Coded(NamedTuple):
    """Each code is a place among the names, which are all text or all whole numbers."""

    codes: Any
    names: list[Any]

    def has_text(self) -> bool:
        return not self.names or isinstance(self.names[0], str)

    def spelled_out(self) -> Any:
        """The labels themselves, with the missing ones masked."""
        names = np.array(self.names or [""], object if self.has_text() else None)
        codes = np.ma.filled(self.codes, MISSING)
        return np.ma.array(names[codes], mask=codes == MISSING)


def _distinct(items: Any) -> tuple[Any, list[Any]]:
    """A number for each of a flat array's items, and an item for each number, maybe with repeats.

    A column of text mostly holds the same few objects again and again, so their addresses serve.
    """
    numbers = np.empty(items.size, np.int32)
    examples = np.empty(min(items.size, _MOST_ITEMS, 1024 + items.size // 8), np.int64)
    # NumPy's strings of variable width do not lie in the array.
    if items.dtype.kind != "T":
        arguments = items.ctypes.data, items.size, items.itemsize, numbers.ctypes.data
        count = LIBRARY.WinnowNumberItems(*arguments, examples.ctypes.data, examples.size)
        if count >= 0:
            return numbers, items[examples[:count]].tolist()
    if pandas := sys.modules.get("pandas"):
        numbers[:], names = pandas.factorize(items.astype(object, copy=False))
        numbers[numbers < 0] = len(names)
        return numbers, [*names, None]
    listed = items.tolist()
    places = {item: place for place, item in enumerate(dict.fromkeys(listed))}
    return np.fromiter(map(places.__getitem__, listed), np.int32, len(listed)), list(places)


def _whole(item: Any) -> int | None:
    try:
        return int(item) if int(item) == item else None
    except (TypeError, ValueError, OverflowError):
        return None


def _names_of(items: list[Any], are_categories: bool) -> tuple[list[Any], Any]:
    """Each item's name, or None if it is missing; and the key that orders the names."""
    present = {place: item for place, item in enumerate(items) if not is_missing(item)}
    key: Any = None
    names: dict[int, Any] = {}
    if all(isinstance(item, (str, bytes)) for item in present.values()):
        names, key = {place: os.fsdecode(item) for place, item in present.items()}, os.fsencode
    else:
        names = {place: _whole(item) for place, item in present.items()}
    if None in names.values() and are_categories:
        # Such as the intervals of pandas.cut, which keep their order.
        names = {place: str(item) for place, item in present.items()}
        order = {name: place for place, name in names.items()}
        key = lambda name: (order.get(name, len(items)), name)  # noqa: E731
    elif None in names.values():
        kinds = ", ".join(sorted({type(item).__name__ for item in present.values()}))
        raise WinnowError(f"label_array must hold whole numbers or text, not {kinds}")
    return list(map(names.get, range(len(items)))), key


def encode(labels: Any, wanted: Sequence[Any]) -> Coded | None:
    """None for plain numbers. The `wanted` labels get codes too, if they are of the same kind."""
    dtype = getattr(labels, "dtype", None)
    column = getattr(labels, "array", labels)
    are_categories = hasattr(dtype, "categories")
    holds_objects = getattr(dtype, "storage", None) == "python"
    mask = None
    if are_categories:
        codes, items = column.codes, column.categories.tolist()
    elif hasattr(column, "factorize") and not isinstance(dtype, np.dtype) and not holds_objects:
        codes, found = column.factorize()
        items = found.tolist()
    else:
        array = np.asanyarray(labels)
        if array.dtype.kind not in "SUTO":
            return None
        if dtype is None:
            # NumPy would have made text of a NaN among a list's strings.
            array = np.array(labels, object)
        mask = array.mask if np.ma.is_masked(array) else None
        codes, items = _distinct(np.asarray(array).ravel())
        codes = codes.reshape(array.shape)
        column = None

    given, key = _names_of(items, are_categories)
    distinct = set(given) - {None}
    distinct |= {name for name in wanted if isinstance(name, str) == (key is not None)}
    names = sorted(distinct, key=key)
    places = {name: place for place, name in enumerate(names)}
    new_codes = np.array([places.get(name, MISSING) for name in [*given, None]], np.int32)
    if column is None and codes.size > 0:
        LIBRARY.WinnowRenumberItems(codes.ctypes.data, codes.size, new_codes.ctypes.data)
    elif given != names[: len(given)]:
        codes = new_codes[codes]
    return Coded(codes if mask is None else np.ma.array(codes, mask=mask), names)


def decode(table: Table, coded: Coded) -> Table:
    """Drops the row of the missing labels, whose values count as those of a NaN label do."""
    columns, packed, fields, state = table.__reduce__()[1]
    first = int(columns["label"][:1].tolist() == [MISSING])
    fields["NonFiniteCount"] = fields["NonFiniteCount"] + columns["count"][:first].sum()
    names = [coded.names[code] for code in columns.pop("label")[first:].tolist()]
    if coded.has_text():
        labels = {"label": np.arange(len(names)), "label_name": np.array(names, object)}
    else:
        labels = {
            "label": np.array(names, np.uint64 if max(names, default=0) >= 2**63 else np.int64)
        }
    rest = {name: column[first:] for name, column in columns.items()}
    return restore(labels | rest, packed, fields, state)
