"""Compares outputs by fingerprint, so that a reference need not stay in memory."""

import zlib
from collections.abc import Collection
from typing import TypeAlias

import numpy as np

from .arrays import Array
from .contents import Contents
from .parallel import map_slices

# By array: its type, shape and checksum, or its values if they may differ by rounding.
Fingerprint: TypeAlias = dict[str, str | list[float]]


class RunFailed(Exception):
    """A run gave an error or a wrong result, so its time must not be reported."""


def _checksum(values: Array) -> str:
    flat = values.ravel()
    parts = map_slices(lambda part: zlib.crc32(flat[part].data), flat.size)
    return f"{values.dtype}{list(values.shape)} crc {zlib.crc32(repr(parts).encode()):08x}"


def fingerprint(contents: Contents, rounded: Collection[str]) -> Fingerprint:
    return {
        name: values.tolist() if name in rounded else _checksum(values)
        for name, values in contents.items()
    }


def _agree(actual: str | list[float] | None, expected: str | list[float] | None) -> bool:
    if isinstance(actual, list) and isinstance(expected, list):
        return len(actual) == len(expected) and np.allclose(actual, expected, rtol=1e-9, atol=1e-9)
    return actual == expected


def require_equal(actual: Fingerprint, expected: Fingerprint, source: str) -> None:
    wrong = [name for name in expected | actual if not _agree(actual.get(name), expected.get(name))]
    if wrong:
        name = wrong[0]
        raise RunFailed(
            f"differs from {source} in {', '.join(wrong[:6])}; "
            f"{name} is {actual.get(name)!s:.100}, not {expected.get(name)!s:.100}"
        )
