"""Cells and tables in Markdown. None stands for a figure that was not measured."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

Row: TypeAlias = Mapping[str, str | None]


def number(value: float | None) -> str | None:
    """Three significant digits, or all before the point."""
    if value is None:
        return None
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 3):.3g}"


def mebibytes(size: float | None) -> str | None:
    return None if size is None else f"{size / 2**20:,.0f}"


def divide(value: float | None, unit: float | None) -> float | None:
    return value / unit if value is not None and unit else None


def verdict(value: float | None, limit: float | None, unit: str = "") -> str | None:
    """Whether `value` is within `limit`."""
    if value is None or limit is None:
        return None
    return f"{number(limit)}{unit}: {'met' if value <= limit else '**missed**'}"


def table(title: str, rows: Sequence[Row]) -> str:
    """Leaves out the rows and columns that are empty, and the table if all are."""
    columns = [name for name in rows[0] if any(row[name] for row in rows)] if rows else []
    if len(columns) < 2:
        return ""
    lines = [columns, ["---"] + ["--:"] * (len(columns) - 1)]
    filled = [row for row in rows if any(row[name] for name in columns[1:])]
    lines += [[row[name] or "" for name in columns] for row in filled]
    return f"{title}\n\n" + "\n".join("| " + " | ".join(line) + " |" for line in lines)
