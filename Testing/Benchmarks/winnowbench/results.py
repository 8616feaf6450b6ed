"""The results, as they are stored in JSON."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self


@dataclass
class Timing:
    """The median run of a series."""

    ms: float
    samples_ms: list[float] = field(default_factory=list)
    backend: str | None = None
    upload_ms: float | None = None
    compute_ms: float | None = None
    download_ms: float | None = None
    draw_ms: float | None = None
    first_draw_ms: float | None = None
    # A frame with nothing changed, which is the card's share of a drawing.
    redraw_ms: float | None = None
    # The first frame of a camera's move, after that of a bound.
    turn_ms: float | None = None
    # Who filled the mapper's buffers.
    path: str | None = None
    bytes_uploaded: int | None = None
    bytes_downloaded: int | None = None
    peak_host_bytes: int | None = None
    peak_device_bytes: int | None = None
    device_limit_bytes: int | None = None


def median(series: list[Timing]) -> Timing:
    """The middle run, or the faster of the two, with the times of all."""
    middle = sorted(series, key=lambda run: run.ms)[(len(series) - 1) // 2]
    middle.samples_ms = [run.ms for run in series]
    return middle


@dataclass
class Record:
    """Everything measured of one job at one size. A run is here only if its output was right."""

    name: str
    # Points, cells or rows, and bytes.
    input: dict[str, int]
    output: dict[str, int] = field(default_factory=dict)
    checked_against: str = ""
    # These two are by run name: "cuda", "cuda-warm", "cpu", "stock" and so on.
    runs: dict[str, Timing] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    # The least that a "cold" and a "warm" run can take.
    memory_ms: dict[str, float] = field(default_factory=dict)
    # The most that a cold run should take, in memory times.
    target: float | None = None

    def ms(self, run: str) -> float | None:
        return self.runs[run].ms if run in self.runs else None


@dataclass
class Results:
    command: str
    machine: dict[str, Any]
    notes: list[str] = field(default_factory=list)
    suites: dict[str, list[Record]] = field(default_factory=dict)
    suite_seconds: dict[str, float] = field(default_factory=dict)
    complete: bool = False

    def failures(self) -> list[str]:
        return [
            f"{suite}, {record.name}, {run}: {message}"
            for suite, records in self.suites.items()
            for record in records
            for run, message in record.failures.items()
        ]

    def save(self, path: Path) -> None:
        """Replaces the file in one step, so that a run that is cut off leaves valid JSON."""
        stored = asdict(self, dict_factory=lambda items: {k: v for k, v in items if v is not None})
        draft = path.with_suffix(".part")
        draft.write_text(json.dumps(stored, indent=1) + "\n")
        draft.replace(path)

    @classmethod
    def load(cls, path: Path) -> Self:
        results = json.loads(path.read_text())
        for records in results["suites"].values():
            for index, record in enumerate(records):
                runs = {name: Timing(**run) for name, run in record["runs"].items()}
                records[index] = Record(**record | {"runs": runs})
        return cls(**results)
