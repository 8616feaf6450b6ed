"""A table as text, as HTML and as a chart."""

from __future__ import annotations

import html
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._options import WinnowError

_MOST_ROWS = 20
_MOST_BARS = 50


def _cells(table: Mapping[str, Any]) -> tuple[list[list[str]], str]:
    """The columns as text, each under its name and without the middle of a long one; and a note."""
    arrays = {name: np.atleast_1d(column) for name, column in table.items()}
    count = max(map(len, arrays.values()), default=0)
    half = _MOST_ROWS // 2
    rows = [*range(half), None, *range(count - half, count)] if count > _MOST_ROWS else range(count)

    def text(column: Any, row: int | None) -> str:
        if row is None or row >= len(column):
            return "..." if row is None else ""
        return f"{column[row]:.6g}" if isinstance(column[row], np.floating) else str(column[row])

    columns = [[str(name), *(text(array, row) for row in rows)] for name, array in arrays.items()]
    return columns, f"{count:,} rows, {len(columns)} columns"


def as_text(table: Mapping[str, Any]) -> str:
    columns, note = _cells(table)
    padded = [[cell.rjust(max(map(len, column))) for cell in column] for column in columns]
    return "\n".join([*map("  ".join, zip(*padded)), f"[{note}]"])  # noqa: B905


def as_html(table: Mapping[str, Any]) -> str:
    columns, note = _cells(table)

    def line(tag: str, cells: Any) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    head, *rows = list(zip(*columns)) or [()]  # noqa: B905
    body = "".join(line("td", row) for row in rows)
    return f"<table><thead>{line('th', head)}</thead><tbody>{body}</tbody></table><p>{note}</p>"


def plot(table: Any, column: str | None, axes: Any, style: dict[str, Any]) -> Any:
    if "label" not in table and "bin_lower_edges" not in table:
        raise WinnowError("plot needs the column label, or a histogram's edges")
    usual = [table._heights, "weighted_mean", "mean", "size", "count"]
    column = column or next((name for name in usual if name in table), usual[-1])
    heights = table[column]
    if axes is None:
        from matplotlib import pyplot

        axes = pyplot.gca()
    if "label" not in table:
        axes.stairs(heights, table.edges, **{"fill": True, **style})
        if table._is_logarithmic:
            axes.set_xscale("log")
    elif len(heights) > _MOST_BARS:
        axes.plot(table["label"], heights, **{"marker": ".", "linestyle": "", **style})
    else:
        names = list(map(str, table.get("label_name", table["label"])))
        axes.bar(range(len(names)), heights, **{"tick_label": names, **style})
    if "label" in table:
        axes.set_xlabel("label")
    axes.set_ylabel(column)
    return axes
