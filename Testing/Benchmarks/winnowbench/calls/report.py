"""The results as Markdown: for each size, the worst ratio first."""

import math
import statistics
from collections.abc import Sequence

from ..markdown import Row, divide, number, table
from .timer import Result


def _best(result: Result) -> float | None:
    forced = [ms for backend, ms in result.winnow.items() if backend != "auto"]
    return min(forced or result.winnow.values(), default=None)


def _speed_up(result: Result) -> float | None:
    return None if result.failures else divide(min(result.peers.values(), default=0), _best(result))


def _cells(result: Result) -> Row:
    peer = min(result.peers, key=result.peers.__getitem__, default=None)
    about = "~" if peer in result.estimated else ""
    notes = [f"**FAILED**: {' '.join(failure.split())}" for failure in result.failures]
    if not result.is_checked:
        notes.append(result.missing or "no peer ran")
    has_choice = len(result.winnow) > 1
    return {
        "Row": result.name,
        "Speed-up": number(_speed_up(result)),
        "Best peer": peer,
        "Its ms": peer and f"{about}{number(result.peers[peer])}",
        **{name: number(result.winnow.get(name.lower())) for name in ("CPU", "CUDA", "Auto")},
        "Auto / best": number(divide(result.winnow.get("auto"), has_choice and _best(result))),
        "Notes": "; ".join(notes),
    }


def line(result: Result) -> str:
    cells = [f"{title}: {cell}" for title, cell in _cells(result).items() if cell]
    return f"{result.size:.0e}  " + "  ".join(cells).removeprefix("Row: ")


def render(results: Sequence[Result]) -> str:
    tables = []
    for size in dict.fromkeys(result.size for result in results):
        rows = [result for result in results if result.size == size]
        rows.sort(key=lambda row: -1 if row.failures else _speed_up(row) or math.inf)
        title = f"## {size:,} items"
        if ratios := list(filter(None, map(_speed_up, rows))):
            title += (
                f"\n\nOf {len(ratios)} rows, {sum(ratio < 1 for ratio in ratios)} are slower than"
                f" their best peer. The median speed-up is {number(statistics.median(ratios))}."
            )
        tables.append(table(title, list(map(_cells, rows))))
    return "\n\n".join(tables) + "\n"
